"""The runs on which a judge and the labels differ most: the first to read, to learn which of them is wrong."""

import numpy as np

from fairjudge.analysis.validation_results import Disagreement, ItemGap
from fairjudge.validation.scoresheet import VIEWS, Scoresheet

MOST_LISTED = 10  # runs
_AGREES_WITHIN = 0.5  # levels


def disagreements(sheet: Scoresheet) -> tuple[Disagreement, ...]:
    """Return the runs with the widest mean gap, of those where a score is over half a level from its label.

    Only the judge's default views count, and only items that have both a score and a label.
    """
    gaps: list[list[ItemGap]] = [[] for _ in sheet.runs]
    for view in filter(sheet.is_default, VIEWS):
        items = sheet.items(view)
        scores, labels = sheet.means(view, items), sheet.truth(view, items)
        for row, column in np.argwhere(~np.isnan(scores - labels)):
            score, label = float(scores[row, column]), float(labels[row, column])
            gaps[row].append(ItemGap(view=view, item=items[column], score=score, label=label))
    found = [
        Disagreement(
            run=run.name,
            id=run.id,
            gap=float(np.mean([each.size for each in own])),
            compared=len(own),
            items=tuple(sorted(wide, key=lambda each: -each.size)),
        )
        for run, own in zip(sheet.runs, gaps, strict=True)
        if (wide := [each for each in own if each.size > _AGREES_WITHIN])
    ]
    return tuple(sorted(found, key=lambda each: (-each.gap, each.run))[:MOST_LISTED])
