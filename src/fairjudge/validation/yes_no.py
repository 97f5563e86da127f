"""The figures and checks of a yes/no item. A rank correlation alone could hide that a judge misses most cases."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairjudge.analysis.estimates import Estimate, share
from fairjudge.analysis.validation_results import JudgeView, ThresholdCheck
from fairjudge.core.score_facts import YES_FROM
from fairjudge.validation.scoresheet import Scoresheet, level_of
from fairjudge.validation.thresholds import Threshold, over_runs

RECALL = Threshold("recall", "The share of Yes labels that it answers Yes", 0.7)
SPECIFICITY = Threshold("specificity", "The share of No labels that it answers No", 0.7)


def yes_no_figures(sheet: Scoresheet, view: JudgeView, item: str) -> dict[str, Estimate]:
    """Return recall, specificity, precision and the share of right citations; nothing for an item with a scale.

    A run on which the raters are evenly split is left out.
    """
    scores, level = sheet.scores(view, item), level_of(view)
    if not any(score.is_yes_no for score in scores.values()):
        return {}
    labels = {run: sheet.labels.consensus(run, level, item) for run, score in scores.items() if score.answer}
    truth = {run: label > YES_FROM for run, label in labels.items() if label is not None and label != YES_FROM}
    said = {run: scores[run].answer == "yes" for run in truth}
    cited = [
        not steps.isdisjoint(about.steps)
        for run in truth
        if truth[run] and said[run] and (about := scores[run].actions)
        if (steps := sheet.labels.steps.get((run, level, item)))
    ]

    def rate(hits: list[bool], undefined: str) -> Estimate:
        return share(sum(hits), len(hits), undefined)

    return {
        RECALL.measure: rate([said[run] for run in truth if truth[run]], "no answered run is labelled Yes"),
        SPECIFICITY.measure: rate([not said[run] for run in truth if not truth[run]], "no answered run is labelled No"),
        "precision": rate([truth[run] for run in truth if said[run]], "it answers Yes on no labelled run"),
        "cited": rate(cited, "no right Yes has a label that gives its steps"),
    }


def yes_no_checks(figures: Mapping[str, Estimate], runs: int, *, required: bool) -> Iterator[ThresholdCheck]:
    """Yield the checks of recall and specificity. What would settle one is counted in all `runs`, as for the others."""
    for threshold in (RECALL, SPECIFICITY) if figures else ():
        estimate = figures[threshold.measure]
        check = over_runs(threshold, estimate, required=required)
        yield replace(check, needed=-(-check.needed * runs // estimate.n)) if check.needed and estimate.n else check
