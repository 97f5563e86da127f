"""Which judge is best, on the runs and items that all of them scored."""

from collections.abc import Sequence

import numpy as np

from fairjudge.analysis.estimates import Floats, bootstrap, means, rank_correlations
from fairjudge.analysis.validation_results import Ranking
from fairjudge.core.vocabulary import Level
from fairjudge.validation.scoresheet import Scoresheet

_BY_LABELS = "the mean, over labelled items, of Spearman's rho with the labels"
_BY_REPEATS = "the mean, over items, of Spearman's rho between odd and even repeats: with no labels, only steadiness"
_FEWEST_SHARED = 3


def rankings(sheets: Sequence[Scoresheet]) -> dict[str, Ranking]:
    """Return each judge's ranking, the best first.

    A judge that stopped early or gave no score is left out, or it would leave the rest few runs.
    """
    sheets = [s for s in sheets if not s.observed.error and any(_has_score(s, run.id) for run in s.runs)]
    if not sheets:
        return {}
    shared = np.array([all(_has_score(sheet, run.id) for sheet in sheets) for run in sheets[0].runs])
    topics = [
        (level, item)
        for level in Level
        for item in sheets[0].items(sheets[0].default_view(level))
        if all(item in sheet.items(sheet.default_view(level)) for sheet in sheets)
    ]
    if not topics or shared.sum() < _FEWEST_SHARED:
        return {}
    for basis, points_of in ((_BY_LABELS, _against_labels), (_BY_REPEATS, _against_itself)):
        points = [np.stack([points_of(sheet, *topic)[shared] for topic in topics], axis=1) for sheet in sheets]
        # What one judge left unscored is left out for all, or it would gain by failing where it is hard.
        gaps = np.isnan(np.sum(points, axis=(0, -1)))
        points = [np.where(gaps[..., None], np.nan, each)[~gaps.all(axis=1)] for each in points]
        if len(points[0]) < _FEWEST_SHARED:
            continue
        scores = [bootstrap(_mean_rho, each, "its scores do not vary") for each in points]
        known = {place: score.value for place, score in enumerate(scores) if score.value is not None}
        if known:
            order = [*sorted(known, key=lambda place: -known[place]), *sorted(set(range(len(sheets))) - known.keys())]
            leads = [np.stack([points[order[0]], each], axis=1) for each in points]
            return {
                sheets[place].observed.judge: Ranking(
                    basis=basis, score=scores[place], behind=bootstrap(_lead, leads[place], "its scores do not vary")
                )
                for place in order
            }
    return {}


def _has_score(sheet: Scoresheet, run: str) -> bool:
    facts = sheet.observed.scores.get(run)
    return facts is not None and any(item.valid for reading in facts.readings.values() for item in reading.items)


def _against_labels(sheet: Scoresheet, level: Level, item: str) -> Floats:
    view = sheet.default_view(level)
    return np.column_stack([sheet.means(view, [item]), sheet.truth(view, [item])])


def _against_itself(sheet: Scoresheet, level: Level, item: str) -> Floats:
    draws = sheet.draws(sheet.default_view(level), [item])[:, 0]
    return np.column_stack([means(draws[:, ::2]), means(draws[:, 1::2])])


def _mean_rho(samples: Floats) -> Floats:
    """Return each sample's rho, averaged over the items of an array (sample, run, item, 2)."""
    return means(np.stack([rank_correlations(samples[:, :, item]) for item in range(samples.shape[2])], axis=1))


def _lead(samples: Floats) -> Floats:
    return _mean_rho(samples[:, :, 0]) - _mean_rho(samples[:, :, 1])
