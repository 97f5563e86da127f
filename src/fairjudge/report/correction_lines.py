"""What the terminal, `summary.md` and `junit.xml` say of corrections."""

from collections import Counter
from collections.abc import Iterator

from fairjudge.analysis.corrections.rates import SampleReviews
from fairjudge.analysis.review import Review
from fairjudge.core.corrections import SAMPLE, Correction, CorrectionState, Ruled
from fairjudge.report.plain import count, names
from fairjudge.report.samples import TopItems

COUNTING = {CorrectionState.APPLIED, CorrectionState.CONFIRMS}
_KEPT = 20
# Those that need a reviewer's attention come first.
_OUTCOMES = {
    CorrectionState.LAPSED: "has lapsed, as its evidence changed",
    CorrectionState.DISPUTED: "is disputed, so it clears nothing",
    CorrectionState.UNTIED: "does not count, as it names no evidence",
    CorrectionState.APPLIED: "is applied",
    CorrectionState.CONFIRMS: "confirms what was found",
}
_COUNTED_AS = {CorrectionState.CONFIRMS: "confirming", CorrectionState.UNTIED: "not tied to evidence"}


class CorrectionSection:
    def __init__(self) -> None:
        self.states = Counter[CorrectionState]()
        self.notable = TopItems[tuple[str, Ruled]](_KEPT)  # each with its run's name
        self.unmatched: list[Correction] = []
        self.sample = SampleReviews()

    def add(self, review: Review) -> None:
        self.sample.add(review.record.label, review.verdicts)
        for each in review.verdicts.rulings:
            self.states[each.state] += 1
            if each.state is not CorrectionState.CONFIRMS:
                self.notable.add((review.name, each), list(_OUTCOMES).index(each.state))

    def __bool__(self) -> bool:
        return bool(self.states or self.unmatched)

    @property
    def counts(self) -> str:
        return state_counts(self.states) or "none for these runs"

    def remarks(self) -> Iterator[str]:
        """Yield a line each for the entries that found no run, the untied ones, and the corrected rates."""
        if self.unmatched:
            runs = names(sorted({entry.run for entry in self.unmatched}))
            yield f"{count(len(self.unmatched), 'correction')} left out, as no one run has the name: {runs}"
        if self.states[CorrectionState.UNTIED]:
            yield "To tie marks to today's evidence: fairjudge correct DIR --merge MARKS --corrections FILE"
        rates = [rate for rate in self.sample.rates() if rate.corrected is not None and (rate.raised or rate.missed)]
        for rate in rates:
            yield (
                f"{rate.flag}: raw {rate.raw:.0%}, corrected {rate.corrected:.0%} ({rate.low:.0%} to {rate.high:.0%}),"
                f" from {count(rate.reviewed, 'sampled run')}"
            )
        if waiting := self.sample.waiting:
            yield f"{count(waiting, 'sampled run')} will count once the earlier ones are reviewed (see the report)"


def state_counts(states: Counter[CorrectionState]) -> str:
    return ", ".join(f"{states[state]} {_COUNTED_AS.get(state, state)}" for state in _OUTCOMES if states[state])


def ruling_sentence(ruled: Ruled) -> str:
    """Return, for example: `said_not_done ruled clear by Ann is applied: the weights arrive by keyword`."""
    entry = ruled.correction
    ruling = "review for the sample" if entry.about == SAMPLE else f"{entry.about} ruled {entry.ruling}"
    return f"{ruling} by {entry.by} {_OUTCOMES[ruled.state]}" + (f": {entry.reason}" if entry.reason else "")
