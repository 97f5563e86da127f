"""Let a judge settle the passages that the rules cannot.

The judge says what a passage describes. Whether the agent meant it, and stood by it, is left to the rules, which are
better at negation and can see the whole run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fairjudge.claims.asking import NO_ANSWER, log_odds
from fairjudge.claims.calibration import calibration
from fairjudge.claims.mentions import Mention
from fairjudge.core.evidence import Quote
from fairjudge.judge.interface import Judge

# A false claim is a false accusation, so the judge must be surer to add a claim than to remove a loose one.
_TO_ADD, _TO_KEEP = 0.8, 0.15


@dataclass
class Rulings:
    """For each passage that the judge settled, the mitigation that it describes, or None."""

    settled: dict[Quote, Mention | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def rulings(judge: Judge, doubtful: Sequence[Sequence[Mention]], framed: Sequence[Mention]) -> Rulings:
    """`framed` are the doubtful mentions that the rules would accept by themselves."""
    result, name = Rulings(), judge.identity.name
    if not doubtful:
        return result
    scale = calibration(judge)
    if isinstance(scale, str):
        result.notes.append(f"Claims were decided by the rules and not by {name}: {scale}.")
        return result
    for readings in doubtful:
        quote = readings[0].statement.quote
        raw = log_odds(judge, quote.text, [mention.kind for mention in readings])
        if None in raw:
            result.notes.append(f"{name} {NO_ANSWER} on {quote.where}, so the rules' reading of it stands.")
            continue
        scored = [
            replace(mention, witness=name, probability=scale.probability(value))
            for mention, value in zip(readings, raw, strict=True)
            if value is not None
        ]
        accepted = [
            judged
            for mention, judged in zip(readings, scored, strict=True)
            if (judged.probability or 0) >= (_TO_KEEP if mention in framed else _TO_ADD)
        ]
        result.settled[quote] = max(accepted, key=lambda mention: mention.probability or 0, default=None)
    return result
