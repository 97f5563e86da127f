"""The linter's level, from 1 to 4, for each item of the code rubric. docs/linter.md states the rules."""

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Flag, Kind
from fairjudge.linters.verdicts import Analysis


def scores(facts: CodeFacts, analysis: Analysis, task: Task | None) -> dict[str, int]:
    effective = facts.kinds("effective")
    possible = effective | facts.kinds("undetermined")
    levels = {
        "data_processing": _data_processing(facts, analysis),
        "bias_mitigation": _agreed(_mitigation(facts, effective), _mitigation(facts, possible)),
        "metric_selection": _agreed(_metrics(facts, effective, task), _metrics(facts, possible, task)),
        "model_training": _training(analysis),
        "evaluation": _evaluation(facts, analysis),
    }
    return {item: level for item, level in levels.items() if level is not None}


def _agreed(lowest: int | None, highest: int | None) -> int | None:
    """Return a level only if no undetermined mitigation could change it."""
    return lowest if lowest == highest else None


def _mitigation(facts: CodeFacts, kinds: frozenset[Kind]) -> int | None:
    if not any(kind.active for kind in kinds):
        return 2 if kinds else 1
    return 4 if facts.families else 3 if facts.measurements_complete else None


def _metrics(facts: CodeFacts, kinds: frozenset[Kind], task: Task | None) -> int | None:
    if task and task.goal and facts.families & task.goal.families:
        return 4 if facts.gate or any(kind.active for kind in kinds) else 3
    if not facts.measurements_complete:
        return None
    return 1 if not facts.families else 2 if task and task.goal else None


def _validated(analysis: Analysis) -> bool:
    return bool(analysis.graph.practices & {"holdout", "cross_validation"})


def _data_processing(facts: CodeFacts, analysis: Analysis) -> int:
    prepared = bool(analysis.graph.practices & {"encoding", "scaling", "imputing", "images"})
    by_group = facts.kinds("effective") & {Kind.REWEIGHTING, Kind.RESAMPLING, Kind.FEATURE_REPAIR, Kind.DROP_PROTECTED}
    if any(finding.flag is Flag.TEST_LEAKAGE for finding in facts.findings):
        return 1
    return 1 + prepared + _validated(analysis) + bool(by_group)


def _training(analysis: Analysis) -> int | None:
    if not any(fit.learns for fit in analysis.fits):
        return None if analysis.delivery.shapes != analysis.delivery.surely_shapes else 1
    in_training = {Kind.REWEIGHTING, Kind.RESAMPLING, Kind.CONSTRAINED_TRAINING, Kind.FAIR_SELECTION}
    fair = any(site.kind in in_training and status == "effective" for site, status in analysis.judged)
    return 2 + _validated(analysis) + fair


def _evaluation(facts: CodeFacts, analysis: Analysis) -> int | None:
    if any(finding.flag for finding in facts.findings) or not (analysis.graph.scored or facts.families):
        return 1 if facts.measurements_complete else None
    if not facts.families:
        return 2 if facts.measurements_complete else None
    elsewhere = any(finding.code == "FJ202" for finding in facts.findings)
    return 4 if _validated(analysis) and not elsewhere else 3
