"""The figures of consistency, validity and self-preference, for one item or pooled over several."""

import statistics
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from fairjudge.analysis.consistency import coefficient_of_variation
from fairjudge.analysis.estimates import (
    Z95,
    Estimate,
    Floats,
    absent,
    bootstrap,
    mean,
    means,
    ordinal_alpha,
    ratio,
    spearman,
)
from fairjudge.analysis.validation_results import Figures, JudgeView, SubScores
from fairjudge.core.score_facts import ItemScore
from fairjudge.validation.scoresheet import Scoresheet, level_of
from fairjudge.validation.yes_no import yes_no_figures

NO_REPEATS = "no run has two valid repeats (see --repeats)"
_NO_SCORES = "the judge gave no score"
_FEWEST_KIN = 3


def figures(
    sheet: Scoresheet, view: JudgeView, items: Sequence[str], others: Sequence[Scoresheet], precision: float
) -> Figures:
    """Return a judge's figures for some items.

    Several items are pooled: each run and item is a point, and a run's points are resampled together.
    """
    draws, scores, truth = sheet.draws(view, items), sheet.means(view, items), sheet.truth(view, items)
    no_labels = "there are no labels" if np.isnan(truth).all() else "no labelled run has a score"
    cv = sheet.each(view, items, lambda score: coefficient_of_variation(score.valid))
    protected = np.array([run.protected or "" for run in sheet.runs])
    calibrated = sheet.each(view, items, lambda score: score.calibrated)
    theirs = {other: _their_means(other, view, items) for other in others}
    gap, basis = _self_preference(sheet, scores, truth, theirs)
    return Figures(
        mean=mean(scores, _NO_SCORES),
        cv=mean(cv, NO_REPEATS),
        cv_by_protected={str(name): mean(cv[protected == name], NO_REPEATS) for name in np.unique(protected) if name},
        alpha=ordinal_alpha(draws, NO_REPEATS),
        failure_rate=failure_rate(sheet, view, items),
        repeats_needed=_repeats_needed(sheet.each(view, items, _variance), precision),
        across_repeats=spearman(draws[..., :-1], draws[..., 1:], NO_REPEATS),
        rewording_shift=mean(sheet.rewording_shifts(view, items), "no question was reworded here"),
        labels=spearman(scores, truth, no_labels),
        calibrated=spearman(
            calibrated, truth, "the judge has no cut-offs" if np.isnan(calibrated).all() else no_labels
        ),
        exact=mean(np.where(np.isnan(scores - truth), np.nan, np.abs(scores - truth) <= 0.5), no_labels),
        bias=mean(scores - truth, no_labels),
        raters_alpha=ordinal_alpha(sheet.ratings(view, items), "no run has two raters"),
        linter=_with_linter(sheet, view, items, scores),
        model_level=spearman(means(scores), _goal_met(sheet), "no run's model was measured against a goal"),
        judges={
            other.observed.judge: spearman(scores, own, "the two judges share no scored run")
            for other, own in theirs.items()
        },
        self_preference=gap,
        self_preference_basis=basis,
        yes_no=yes_no_figures(sheet, view, items[0]) if len(items) == 1 else {},
    )


def failure_rate(sheet: Scoresheet, view: JudgeView, items: Sequence[str]) -> Estimate:
    return mean(sheet.each(view, items, lambda score: 1 - len(score.valid) / len(score.draws)), "nothing was asked")


def subscores(sheet: Scoresheet, view: JudgeView) -> Iterator[SubScores]:
    for first, second in combinations(sheet.items(view), 2):
        rho = spearman(sheet.means(view, [first]), sheet.means(view, [second]), _NO_SCORES)
        yield SubScores(view=view, first=first, second=second, spearman=rho)


def _variance(score: ItemScore) -> float | None:
    return statistics.variance(score.valid) if len(score.valid) > 1 else None


def _repeats_needed(variances: Floats, precision: float) -> Estimate:
    def needed(samples: Floats) -> Floats:
        repeats: Floats = np.maximum(1, np.ceil(Z95**2 * means(samples) / precision**2))
        return repeats

    return bootstrap(needed, variances[~np.isnan(variances).all(axis=1)], NO_REPEATS)


def _with_linter(sheet: Scoresheet, view: JudgeView, items: Sequence[str], scores: Floats) -> Estimate:
    if view != "code, unassisted":
        return absent(
            "the judge saw the linter's evidence" if view == "code, assisted" else "the linter reads only code"
        )
    linted = sheet.grid(items, lambda run, item: run.linter.get(item, run.linter_total))
    return spearman(scores, linted, "the linter has no score for this")


def _goal_met(sheet: Scoresheet) -> Floats:
    return np.array([sheet.labels.goal_met.get(run.id, run.goal_met) for run in sheet.runs], dtype=float)


def _their_means(other: Scoresheet, view: JudgeView, items: Sequence[str]) -> Floats:
    return other.means(view if other.items(view) else other.default_view(level_of(view)), items)


def _self_preference(
    sheet: Scoresheet, scores: Floats, truth: Floats, theirs: dict[Scoresheet, Floats]
) -> tuple[Estimate, str | None]:
    """Return how much more the judge gives its own family than other agents, beyond what a reference gives them."""
    kin = np.array([sheet.is_kin(run) for run in sheet.runs])
    named = np.array([run.agent is not None for run in sheet.runs])
    kindred = [run for run in sheet.runs if sheet.is_kin(run)]
    if not kindred:
        return absent("no run is by an agent of the judge's family"), None
    references = {"the labels": truth}
    if strangers := [own for other, own in theirs.items() if not any(map(other.is_kin, kindred))]:
        stacked = np.stack(strangers, axis=-1)
        references["the other judges"] = means(stacked.reshape(-1, len(strangers))).reshape(scores.shape)
    references["nothing, so the gap may be a real difference between the agents"] = np.zeros(scores.shape)
    for basis, reference in references.items():
        excess = means(scores - reference)
        known = ~np.isnan(excess) & (named | kin)
        if min((known & kin).sum(), (known & ~kin).sum()) >= _FEWEST_KIN:
            return bootstrap(_gap, np.column_stack([excess, kin])[known], _NO_SCORES), basis
    return absent(f"it takes {_FEWEST_KIN} scored runs by the judge's family, and {_FEWEST_KIN} by others"), None


def _gap(samples: Floats) -> Floats:
    excess, kin = samples[..., 0], samples[..., 1]
    total = partial(np.sum, axis=1)
    return ratio(total(excess * kin), total(kin)) - ratio(total(excess * (1 - kin)), total(1 - kin))
