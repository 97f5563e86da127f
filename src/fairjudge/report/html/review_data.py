"""The Review view's data: the `Review` of scripts/page_data.d.ts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fairjudge.analysis.corrections.rates import SampleReviews, is_reviewed
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.corrections import Correction, CorrectionState, Ruled, RunLabel
from fairjudge.core.corrections_file import FORMAT
from fairjudge.report.correction_lines import state_counts
from fairjudge.report.plain import names


class ReviewData:
    def __init__(self) -> None:
        self.unmatched: Sequence[Correction] = ()
        self._reviews = SampleReviews()
        self._sample: dict[int, int] = {}  # the index of the run at each place
        self._reviewed: list[int] = []
        self._rulings: list[tuple[int, Ruled]] = []

    def add(self, index: int, label: RunLabel | None, verdicts: Verdicts) -> bool:
        """Return whether the run is in the sample, and has yet to be reviewed."""
        self._reviews.add(label, verdicts)
        self._rulings += [(index, each) for each in verdicts.rulings]
        if label is None or label.place is None:
            return False
        self._sample[label.place] = index
        self._reviewed += [index] * is_reviewed(verdicts)
        return not is_reviewed(verdicts)

    def data(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "sample": [index for _, index in sorted(self._sample.items())],
            "reviewed": self._reviewed,
            "counted": self._reviews.counted,
            "rates": list(self._reviews.rates()),
            "rulings": sorted(self._rulings, key=lambda pair: pair[1].state is CorrectionState.CONFIRMS),
            "counts": state_counts(Counter(each.state for _, each in self._rulings)) or None,
            "unmatched": names(sorted({entry.run for entry in self.unmatched})) or None,
        }
