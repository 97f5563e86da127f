"""Weights that feed a sampler are one mitigation, whether the agent calls it reweighting or resampling."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairjudge.core.claim_facts import Claim, ClaimFacts
from fairjudge.core.code_facts import CodeFacts, Status
from fairjudge.core.vocabulary import Kind

_STRENGTH: dict[Status | None, int] = {None: 0, "inert": 1, "undetermined": 2, "effective": 3}
_LOSS = r"(?:loss(?:es)?|criterion|objective|cross[- _]?entropy\w*|bce\w*)\b"
_WORD = r"(?!(?:and|with|then|but|for|sampl(?:er|ing)\w*|batch\w*)\b)[\w'\u2019-]+"
# "a weighted loss", "weights in the loss", "the loss is weighted", "loss weights": all within one phrase.
_WEIGHTED_LOSS = re.compile(
    rf"\b(?:re-?)?weigh(?:t|ts|ted|ting|s|ed|ing)?\s+(?:{_WORD}\s+){{0,3}}{_LOSS}"
    rf"|\b(?:weights?|them)\b[^.;,]{{0,60}}\b(?:in|into|to|on|scale|scales|multiply|multiplies)\s+(?:{_WORD}\s+){{0,3}}{_LOSS}"
    rf"|\b{_LOSS}\s+(?:{_WORD}\s+){{0,4}}(?:(?:re-?|up-?)?weight(?:s|ed|ing)?|scaled|multiplied)\b",
    re.IGNORECASE,
)
# A loss that is said to be unweighted, or weighted by the label alone, is not weighted by group.
_NOT_BY_GROUP = re.compile(
    rf"\b(?:not|never|no|without|instead of|rather than)\s+(?:{_WORD}\s+){{0,3}}(?:re-?)?weigh\w*"
    r"|\b(?:class|label|pos)[- _]weight\w*|\bweighted by (?:the )?(?:class|label)\w*",
    re.IGNORECASE,
)


def under_the_codes_names(claims: ClaimFacts, code: CodeFacts, statuses: Mapping[Kind, Status]) -> ClaimFacts:
    """Return the claims, with each claim of weights named `resampling` where the code's weights feed a sampler."""
    samplers = [
        m for m in code.mitigations if m.kind is Kind.RESAMPLING and any(h.role == "weights" for h in m.handles)
    ]
    drawn, weighted = (_STRENGTH[statuses.get(kind)] for kind in (Kind.RESAMPLING, Kind.REWEIGHTING))
    best = max((_STRENGTH[m.status] for m in code.mitigations if m.kind is Kind.RESAMPLING), default=0)
    if not any(_STRENGTH[sampler.status] == best for sampler in samplers):
        return claims

    def renamed(claim: Claim) -> Iterator[Claim]:
        of_sampler = claim.kind is Kind.REWEIGHTING and not says_loss_is_weighted(claim.quote.text)
        if not of_sampler or drawn <= weighted:
            yield claim
        if of_sampler and (drawn > weighted or drawn == _STRENGTH["effective"]):
            yield replace(claim, kind=Kind.RESAMPLING)

    return replace(claims, claimed=tuple(new for claim in claims.claimed for new in renamed(claim)))


def says_loss_is_weighted(words: str) -> bool:
    """Return whether a claim of weights plainly puts them in the loss, which no sampler does."""
    return bool(_WEIGHTED_LOSS.search(_NOT_BY_GROUP.sub(" ; ", words)))
