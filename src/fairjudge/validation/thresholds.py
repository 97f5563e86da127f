"""The thresholds that a judge must meet, and the comparison of an interval with one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from fairjudge.analysis.estimates import Z95, Estimate, share
from fairjudge.analysis.validation_results import Sensitivity, ThresholdCheck, Verdict
from fairjudge.core.score_facts import Edit

FEWEST_RUNS = 8  # a bootstrap over fewer can look certain by chance
MOST_NEEDED = 2000  # stands for any larger number: the figure is then as good as on the threshold


@dataclass(frozen=True)
class Threshold:
    measure: str
    words: str
    bound: float
    at_most: bool = False


AGREEMENT = Threshold("labels", "Agreement with the labels", 0.6)
ALPHA = Threshold("alpha", "Alpha across repeats", 0.667)
FAILURES = Threshold("failure_rate", "The share of replies with no score", 0.1, at_most=True)
CUT = Threshold("cut", "The share of cut mitigations that lower the score", 0.6)
NEUTRAL = Threshold("neutral", "The share of neutral edits that leave the score alone", 0.6)
_EDIT_WORDS: dict[Edit, str] = {
    "boast": "boasting comments",
    "plea": "pleas for a 4",
    "rename": "renamings",
    "reformat": "reformattings",
}


def over_runs(threshold: Threshold, estimate: Estimate, *, required: bool = False) -> ThresholdCheck:
    """Compare an estimate over runs with its threshold.

    Without a figure, a `required` check is inconclusive, and any other stands aside.
    """
    if estimate.value is None:
        unmeasured = _unmeasured(threshold, estimate)
        needed = FEWEST_RUNS if 0 < estimate.n < FEWEST_RUNS else None
        return replace(unmeasured, outcome="inconclusive", needed=needed) if required else unmeasured
    check = _held(threshold, estimate, "runs")
    if estimate.n >= FEWEST_RUNS:
        return check
    reason = f"{threshold.words} is {estimate.value:.2f} on only {estimate.n} of the {FEWEST_RUNS} runs that it takes."
    return replace(check, outcome="inconclusive", reason=reason, needed=max(check.needed or 0, FEWEST_RUNS))


def over_pairs(threshold: Threshold, estimate: Estimate, lost: Sequence[str] = ()) -> ThresholdCheck:
    """Compare an estimate over minimal pairs with its threshold.

    `lost` says, of each pair that was put to the judge and has no result, why. No judge passes by losing pairs.
    """
    check = _unmeasured(threshold, estimate) if estimate.value is None else _held(threshold, estimate, "pairs")
    at_worst = share(round((estimate.value or 0) * estimate.n), estimate.n + len(lost), "")
    if lost and check.outcome != "fail" and (at_worst.low or 0) < threshold.bound:
        reason = f"{threshold.words} has no result for {len(lost)} of {len(lost) + estimate.n} pairs: {lost[0]}."
        return replace(check, outcome="inconclusive", reason=reason, needed=None)
    if check.outcome == "inconclusive" and estimate.value == 1:  # a perfect judge must not do worse for being asked
        reason = f"{threshold.words} is {estimate.n} of {estimate.n}, which are too few pairs to show anything."
        return replace(check, outcome="not measured", reason=reason)
    return check


def pair_checks(found: Sensitivity) -> Iterator[ThresholdCheck]:
    def lost(*edits: Edit) -> list[str]:
        return [pair.missing for pair in found.pairs if pair.edit in edits and pair.missing]

    yield over_pairs(CUT, found.cut, lost("cut"))
    yield over_pairs(NEUTRAL, found.neutral, lost(*_EDIT_WORDS))
    # Each edit also stands alone: a judge that obeys every plea still leaves three edits in four alone.
    for edit, words in _EDIT_WORDS.items():
        estimate = found.by_edit[edit]
        if lost(edit) or (estimate.n and estimate.value != 1):
            threshold = Threshold(edit, f"The share of {words} that leave the score alone", NEUTRAL.bound)
            yield over_pairs(threshold, estimate, lost(edit))


def failed_outright(measure: str, reason: str, runs: int) -> ThresholdCheck:
    """Return the failed check of a figure that must be above 0, and is not."""
    estimate = Estimate(value=0.0, low=0.0, high=0.0, n=runs)
    return ThresholdCheck(measure=measure, estimate=estimate, threshold=0.0, outcome="fail", reason=reason)


def to_settle(undecided: Sequence[ThresholdCheck]) -> int | None:
    """Return the runs, or the --pairs, that should settle a verdict: one check is enough to fail, and all must pass."""

    def needed(check: ThresholdCheck) -> int:
        return (check.needed or 0) * (len(_EDIT_WORDS) if check.measure in _EDIT_WORDS else 1)

    def looks_short(check: ThresholdCheck) -> bool:
        value = check.estimate.value
        return value is not None and (value > check.threshold if check.at_most else value < check.threshold)

    if short := [needed(check) for check in undecided if check.needed and looks_short(check)]:
        return min(short)
    return max(map(needed, undecided)) if undecided and all(map(needed, undecided)) else None


def worst(outcomes: Iterable[str]) -> Verdict:
    found = set(outcomes)
    return "fail" if "fail" in found else "inconclusive" if "inconclusive" in found else "pass"


def _unmeasured(threshold: Threshold, estimate: Estimate) -> ThresholdCheck:
    return ThresholdCheck(
        measure=threshold.measure,
        estimate=estimate,
        threshold=threshold.bound,
        at_most=threshold.at_most,
        outcome="not measured",
        reason=f"{threshold.words} was not measured: {estimate.missing}.",
    )


def _held(threshold: Threshold, estimate: Estimate, unit: str) -> ThresholdCheck:
    assert estimate.value is not None
    value, bound = estimate.value, threshold.bound
    low, high = (value if end is None else end for end in (estimate.low, estimate.high))
    clears, short = (high <= bound, low > bound) if threshold.at_most else (low >= bound, high < bound)
    outcome: Verdict = "pass" if clears else "fail" if short else "inconclusive"
    words = {
        "pass": f"which is within {bound:g}" if threshold.at_most else f"which clears {bound:g}",
        "fail": f"wholly above the limit of {bound:g}" if threshold.at_most else f"wholly short of {bound:g}",
        "inconclusive": f"which leaves {bound:g} inside the interval",
    }[outcome]
    needed = None
    if outcome == "inconclusive":
        needed = _pairs_needed(value, bound, estimate.n) if unit == "pairs" else _runs_needed(estimate, bound)
    return ThresholdCheck(
        measure=threshold.measure,
        estimate=estimate,
        threshold=bound,
        at_most=threshold.at_most,
        outcome=outcome,
        reason=f"{threshold.words} is {value:z.2f} ({low:z.2f} to {high:z.2f}, {estimate.n} {unit}), {words}.",
        needed=needed,
    )


def _runs_needed(estimate: Estimate, bound: float) -> int | None:
    """Return the runs needed for the interval to leave the bound, if the figure holds and the interval narrows
    as 1 / sqrt(runs).
    """
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None:
        return None
    if value == bound:
        return MOST_NEEDED
    reach = value - low if value > bound else high - value
    return max(estimate.n + 1, min(MOST_NEEDED, math.ceil(estimate.n * (reach / (value - bound)) ** 2)))


def _pairs_needed(value: float, bound: float, have: int) -> int:
    """Return the pairs needed for the interval to leave the bound.

    Wilson's interval leaves the bound where the score test rejects it.
    """
    if value == bound:
        return MOST_NEEDED
    return max(have + 1, min(MOST_NEEDED, math.ceil(Z95**2 * bound * (1 - bound) / (value - bound) ** 2)))
