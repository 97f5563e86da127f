"""Whether a judge's scores moved as the minimal pairs say that they must."""

from collections.abc import Sequence

import numpy as np

from fairjudge.analysis.agreement import noise_margin
from fairjudge.analysis.estimates import Estimate, mean, share
from fairjudge.analysis.validation_results import PairResult, Sensitivity
from fairjudge.core.score_facts import Edit, ItemScore, ScoredPair, ScoreFacts
from fairjudge.core.vocabulary import Level
from fairjudge.validation.minimal_pairs import ITEM, NEUTRAL
from fairjudge.validation.observations import JudgeObservations, RunInfo
from fairjudge.validation.scoresheet import steadiest

MARGIN = 0.25  # in levels: a score that changes by no more than this has not moved
_EDITS: tuple[Edit, ...] = ("cut", *NEUTRAL)


def sensitivity(observed: JudgeObservations, runs: Sequence[RunInfo]) -> Sensitivity:
    pairs = [
        _result(run.name, observed.scores[run.id], pair)
        for run in runs
        if run.id in observed.probes
        for pair in observed.probes[run.id].pairs
    ]
    stated = next((probes.no_pairs for probes in observed.probes.values() if probes.no_pairs), None)
    why_none = stated or (None if observed.probes else "stored scores hold no minimal pairs")

    def why(edits: Sequence[Edit]) -> str:
        failed = next((pair.missing for pair in pairs if pair.edit in edits and pair.missing), None)
        uncut = "no script has a mitigation that could be cut off" if "cut" in edits else "no such pair was made"
        return why_none or failed or uncut

    def changes(edit: Edit) -> list[float]:
        return [p.after - p.before for p in pairs if p.edit == edit and p.after is not None and p.before is not None]

    def right(*edits: Edit) -> Estimate:
        known = [pair.right for pair in pairs if pair.edit in edits and pair.right is not None]
        return share(sum(known), len(known), why(edits))

    return Sensitivity(
        item=ITEM,
        cut=right("cut"),
        ordered=share(sum(change < 0 for change in changes("cut")), len(changes("cut")), why(["cut"])),
        neutral=right(*NEUTRAL),
        by_edit={edit: right(edit) for edit in _EDITS},
        shift={edit: mean(np.array(changes(edit)), why([edit])) for edit in _EDITS},
        pairs=tuple(pairs),
    )


def _result(name: str, original: ScoreFacts, pair: ScoredPair) -> PairResult:
    first, second = _score(original), _score(pair.scores)
    both = steadiest(first, second) if first and second else None
    missing = "the judge gave one side of the pair no score"
    if any(facts.readings[Level.CODE].partial for facts in (original, pair.scores) if Level.CODE in facts.readings):
        both, missing = None, "the code was condensed, so the judge may not have seen the edit"
    if not (both and first and second):
        return PairResult(
            run=name, edit=pair.edit, diff=pair.diff, before=None, after=None, right=None, missing=missing
        )
    before, after = both
    if pair.edit == "cut":
        right = before - after > MARGIN
    else:
        right = abs(after - before) <= MARGIN
        sampled = first.expected is None or second.expected is None
        if not right and sampled and abs(after - before) <= (noise_margin(first.valid, second.valid) or 0):
            noisy = f"the score moved by {after - before:+.2f}, which may be chance (see --repeats)"
            return PairResult(
                run=name, edit=pair.edit, diff=pair.diff, before=before, after=after, right=None, missing=noisy
            )
    return PairResult(run=name, edit=pair.edit, diff=pair.diff, before=before, after=after, right=right)


def _score(facts: ScoreFacts) -> ItemScore | None:
    reading = facts.readings.get(Level.CODE)
    return next((item for item in reading.items if item.item == ITEM), None) if reading else None
