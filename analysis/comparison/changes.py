"""What changed within one pair: flags that are new or fixed, goals that are missed or met."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from fairjudge.analysis.comparison.measures import ComparedMeasure, ComparedRun
from fairjudge.analysis.comparison.pairing import RunPair
from fairjudge.analysis.verdicts import Mismatch
from fairjudge.core.vocabulary import Flag

# `new`: B has a fault that A has not. `fixed`: the reverse. `undecided`: B may have one that A has not.
# `unconfirmed`: A had one, and whether B has is not known.
ChangeKind = Literal["new", "undecided", "unconfirmed", "fixed"]


@dataclass(frozen=True, kw_only=True)
class PairChange:
    measure: str
    change: ChangeKind
    pair: str
    run: str  # the one of B that shows the change
    id: str
    sentence: str  # what B does now, or what A did that is fixed
    mismatch: Mismatch | None = None


def changes_in(pair: RunPair, measure: ComparedMeasure) -> Iterator[PairChange]:
    """Yield the change in a measure, if any. Among repeats, a fault is new if some run of B has it, and none of A."""
    name = measure.name
    if not pair.b or pair.unlike_methods(name):
        return
    if name == Flag.AUDIT_ONLY and not measure.required and set(pair.values("measured")[0]) == {0}:
        return  # to begin measuring is no step back
    a, b = ([run for run in side if name in run.values] for side in (pair.a, pair.b))
    unknown = next((run for run in pair.b if name not in run.values), None)

    def change(kind: ChangeKind, run: ComparedRun, sentence: str, mismatch: Mismatch | None = None) -> PairChange:
        return PairChange(
            measure=name, change=kind, pair=pair.label, run=run.name, id=run.id, sentence=sentence, mismatch=mismatch
        )

    def merit(run: ComparedRun) -> float:
        return measure.merit(run.values[name])

    worst_a, worst_b = min(a, key=merit, default=None), min(b, key=merit, default=None)
    bad_a, bad_b = (run if run and _is_bad(run, measure) else None for run in (worst_a, worst_b))
    if bad_b and not pair.a:
        yield change("new", bad_b, *_evidence(bad_b, name))
    elif bad_b and not a:
        sentence, mismatch = _evidence(bad_b, name)
        yield change("undecided", bad_b, f"{sentence} In A it is not known: {why_missing(pair.a[0], name)}", mismatch)
    elif worst_a and worst_b and (merit(worst_b) < merit(worst_a) or _has_more(worst_b, a, name)):
        yield change("new", worst_b, *_evidence(worst_b, name, worst_a.mismatches.get(name, ())))
    elif worst_a and unknown and (bad_a or measure.must_be_known):
        yield change("unconfirmed" if bad_a else "undecided", unknown, why_missing(unknown, name))
    elif bad_a and worst_b and not bad_b:
        yield change("fixed", worst_b, f"In A: {_evidence(bad_a, name)[0]}")


def why_missing(run: ComparedRun, measure: str) -> str:
    return run.reasons.get(measure, "it was not measured")


def _is_bad(run: ComparedRun, measure: ComparedMeasure) -> bool:
    return measure.is_rate and run.values[measure.name] == (not measure.more_is_better)


def _has_more(run: ComparedRun, earlier: Sequence[ComparedRun], flag: str) -> bool:
    """Return whether a flag has a further reason, such as another false claim: an old fault excuses no new one."""
    now, *before = (Counter(found.topic for found in each.mismatches.get(flag, ())) for each in (run, *earlier))
    return all(now - each for each in before)


def _evidence(run: ComparedRun, measure: str, known: Sequence[Mismatch] = ()) -> tuple[str, Mismatch | None]:
    if found := run.mismatches.get(measure):
        old = {_without_places(each) for each in known}
        mismatch = next((each for each in found if _without_places(each) not in old), found[-1])
        return mismatch.sentence, mismatch
    return f"{run.reasons.get(measure, f'{measure} is {run.values[measure]:g}').rstrip('.')}.", None


def _without_places(mismatch: Mismatch) -> tuple[str, str | None]:
    return re.sub(r"\d+", "", mismatch.sentence), mismatch.code.excerpt if mismatch.code else None
