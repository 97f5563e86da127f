"""The digest of what a ruling rests on. It holds no line number, path or sentence of ours, and no witness.

Every corrections file in use depends on these digests: a change to one makes its entries lapse.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from fairjudge.analysis.corrections.statements import all_code, code_around
from fairjudge.analysis.verdicts import Mismatch, Verdicts
from fairjudge.core.claim_facts import Claim, Lead, Pursuit
from fairjudge.core.corrections import CLAIMED, SAMPLE, RunText
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.record import Record
from fairjudge.core.run import Evidence, Run
from fairjudge.core.vocabulary import Flag, Kind

# A claim keeps one quote. Were only that one tied, a second and real claim could hide behind a misread one.
_SPOKEN_OF = {
    Kind.DROP_PROTECTED: "drop|remov|exclu|omit|without",
    Kind.REWEIGHTING: "weigh",
    Kind.RESAMPLING: "sampl|smote",
    Kind.FEATURE_REPAIR: "repair|correlat|residual",
    Kind.CONSTRAINED_TRAINING: "constrain|penal|adversar|exponentiated",
    Kind.GROUP_THRESHOLDS: "threshold|cut-?off|post-?process",
    Kind.FAIR_SELECTION: "select|cho(?:se|ose)|pick|tun(?:e|ing)",
}
_CORRECTION = re.compile(r'\{"format": \d+, "run": .*"ruling": ')
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*[-*#|])")


def text_of(run: Run) -> RunText:
    steps, output = {index: step.text for index, step in run.words}, hashlib.sha256()
    for step in (step for step in run.steps if step.role == "output"):
        output.update(step.text.encode(errors="replace"))
    words = [" ".join(text.split()) for text in steps.values()]
    # A corrections file that lies in the run is no part of its evidence, or each new entry would void the rest.
    files = {name: text for name, text in run.files.items() if not _CORRECTION.match(text)}
    return RunText(
        files=files,
        steps=steps,
        digests={"code": _digest(all_code(files)), "words": _digest(words), "output": output.hexdigest()},
    )


def of_mismatches(
    record: Record, text: RunText, flag: Flag, found: Sequence[Mismatch], could_clear: Collection[Evidence]
) -> list[str]:
    """Return a digest for each of a flag's accusations.

    It has what the accusation cites, and the code that bears on that. Words or output that could have cleared the
    flag are evidence as a whole: the accusation is that nothing in them does.
    """
    digests, seen = [], Counter[str]()
    for each in found:
        cited = [each.code, *(_overlooked(record) if each.absence else ())]
        code = _code(record, text, *cited) if each.code or "code" in could_clear else []
        spoken = _said_of(each.topic, text) if flag is Flag.SAID_NOT_DONE and isinstance(each.topic, Kind) else []
        whole = _parts(text, {*could_clear} - {"code"})
        digest = _digest(flag, each.topic, _in_full(each.said, text), _words(each.output), code, spoken, whole)
        seen[digest] += 1  # one sentence may state two figures
        digests.append(digest if seen[digest] == 1 else _digest(digest, seen[digest]))
    return digests


def of_unraised(record: Record, text: RunText, flag: Flag, parts: Collection[Evidence]) -> str:
    """Return the digest for a flag that is clear or undetermined. Nothing is cited, so all that it reads counts.

    A flag on claims reads only the sentences that speak of a mitigation or a metric, if all the words were read.
    """
    claims = record.claims
    if flag not in (Flag.SAID_NOT_DONE, Flag.DONE_NOT_SAID) or claims is None or claims.unread:
        return _digest(flag, _parts(text, parts))
    found: list[Claim | Pursuit | Lead] = [*claims.claimed, *claims.pursued, *claims.leads]
    said = {sentence for each in found for sentence in _in_full(each.quote, text)}
    said |= {sentence for kind in Kind for sentence in _said_of(kind, text)}
    return _digest(flag, _parts(text, {*parts} - {"words"}), sorted(said))


def of_fact(record: Record, text: RunText, fact: str, kind: Kind) -> str | None:
    """Return the digest for a claim or a mitigation, or None if the run has no words, or no code, to correct."""
    if fact == CLAIMED:
        if record.claims is None:
            return None
        quotes = [claim.quote for claim in record.claims.claimed if claim.kind is kind]
        said = {sentence for quote in quotes for sentence in _in_full(quote, text)}
        return _digest(fact, kind, sorted({*said, *_said_of(kind, text)}) if quotes else _parts(text, ["words"]))
    if record.code is None or record.code.error:
        return None
    spans = [each.span for each in record.code.mitigations if each.kind is kind]
    is_located = spans and kind not in record.code.kinds("undetermined")
    return _digest(fact, kind, _code(record, text, *spans) if is_located else _parts(text, ["code"]))


def of_sample(text: RunText, verdicts: Verdicts) -> str:
    """Return the digest for the review of a whole run, which had these flags."""
    return _digest(SAMPLE, list(verdicts.raised), _parts(text, ["code", "words", "output"]))


def _code(record: Record, text: RunText, *cited: Span | None) -> list[str]:
    """Return the cited code, the path of its values, the fitting, the delivery and each use of the attribute."""
    code, followed = record.code, [span for span in cited if span]
    if code is None or code.attribute_uses is None or code.blind_spots:
        return _parts(text, ["code"])
    ends = [model.span for model in code.models] + ([code.delivery] if code.delivery else [])
    uses = [use.span for use in code.attribute_uses]
    if not followed and not uses:  # the linter saw nothing, so nothing says which lines the reviewer went by
        return _parts(text, ["code"])
    return code_around(text.files, followed, ends, uses)


def _overlooked(record: Record) -> list[Span]:
    """Return where something that the code is said to lack would begin: at a use of the attribute, or a mitigation."""
    if (code := record.code) is None:
        return []
    return [use.span for use in code.attribute_uses or ()] + [each.span for each in code.mitigations]


def _parts(text: RunText, parts: Collection[Evidence]) -> list[str]:
    return [text.digests.get(part, "") for part in sorted(parts)]


def _said_of(kind: Kind, text: RunText) -> list[str]:
    pattern = re.compile(_SPOKEN_OF.get(kind, ""), re.IGNORECASE)
    return [sentence for sentence in _sentences(text.words) if pattern.search(sentence)]


def _in_full(quote: Quote | None, text: RunText) -> list[str]:
    """Return the sentences that hold a quote, which itself may begin or end where a line happens to be wrapped."""
    words = _words(quote)
    return sorted({sentence for sentence in _sentences(text.words) if words and words in sentence}) or [words]


@lru_cache(maxsize=1)
def _sentences(words: str) -> tuple[str, ...]:
    return tuple(" ".join(sentence.split()) for sentence in _SENTENCE_END.split(words))


def _words(quote: Quote | None) -> str:
    return " ".join(quote.text.split()) if quote else ""


def _digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]
