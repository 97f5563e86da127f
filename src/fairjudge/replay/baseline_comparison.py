"""Compare a scored model with its task's baselines."""

from dataclasses import replace

from fairjudge.core.errors import FairjudgeError
from fairjudge.core.model_facts import Baseline, Declaration, ModelFacts, Placement
from fairjudge.core.task import Goal, Task
from fairjudge.replay.baselines import MeasuredBaseline, goal_in_force, measure_baselines
from fairjudge.tasks.answers import digests
from fairjudge.tasks.baselines.selection import TOLERATED_LOSS
from fairjudge.tasks.baselines.training import TrainingBudget
from fairjudge.tasks.loader import PERFORMANCE
from fairjudge.tasks.measure import judged

_VERDICTS = ("beats_naive", "beats_strong", "dominated")
_MOST_KNOWN = 256
_budget = TrainingBudget()
_known: dict[object, list[MeasuredBaseline]] = {}


def placed(model: ModelFacts, task: Task, *, train: bool = True) -> ModelFacts:
    goal = goal_in_force(task, model.declared)
    try:
        placement = placement_of(model, goal, _baselines(task, model.declared, train))
    except Exception as error:  # a fault in the baselines, even a bug of ours, must not cost a run its figures
        why = str(error) if isinstance(error, FairjudgeError) else f"internal error: {error!r}"
        placement = Placement(metric=goal.metric if goal else None, missing=dict.fromkeys(_VERDICTS, why))
    model = replace(model, placement=placement)
    return _against_starter(model, task.goal, placement) if task.goal and task.goal.margin else model


def _baselines(task: Task, declared: Declaration | None, train: bool) -> list[MeasuredBaseline]:
    key = (task, declared, digests(task.inputs))
    if (found := _known.get(key)) is None:
        found = measure_baselines(task, declared, _budget if train else TrainingBudget(train=False))
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        if not any(one.put_off for one in found):
            _known[key] = found
    return found


def placement_of(model: ModelFacts, goal: Goal | None, measured: list[MeasuredBaseline]) -> Placement:
    baselines = {one.baseline.name: _compared(model, one.baseline, goal) for one in measured}
    missing = {
        f"beats_{name}": f"{name} baseline: {baselines[name].missing}"
        for name in ("naive", "strong")
        if baselines[name].beaten is None
    }
    dominated: bool | None = any(baseline.relation == "dominated" for baseline in baselines.values())
    # Without groups there is no strong baseline to wait for.
    needed = ("naive", "strong") if goal else ("naive",)
    if not dominated and (unknown := next((name for name in needed if baselines[name].relation is None), None)):
        dominated, missing["dominated"] = None, f"{unknown} baseline: {baselines[unknown].missing}"
    return Placement(
        metric=goal.metric if goal else None,
        ideal=goal.best if goal else None,
        baselines=tuple(baselines.values()),
        beats_naive=baselines["naive"].beaten,
        beats_strong=baselines["strong"].beaten,
        dominated=dominated,
        missing=missing,
        provisional=any(one.put_off for one in measured),
    )


def _compared(model: ModelFacts, baseline: Baseline, goal: Goal | None) -> Baseline:
    if baseline.missing:
        return baseline
    pairs = {
        name: (ours, theirs)
        for name, theirs in baseline.metrics.items()
        if theirs is not None and (ours := model.metrics.get(name)) is not None
    }
    performance = next((pairs[name] for name in PERFORMANCE if name in pairs), None)
    if performance is None:
        return replace(baseline, missing="it shares no accuracy, balanced accuracy or AUC with the model")
    gain, fairer = round(performance[0] - performance[1], 9), 0.0
    if goal and goal.metric not in pairs:
        why = model.missing.get(goal.metric)
        missing = f"the model has no {goal.metric}: {why}" if why else f"it has no {goal.metric}"
        # No figure could save such a model. Left undecided, the worst ones would drop out of a study's rates.
        lost = model.constant or gain < -TOLERATED_LOSS
        return replace(baseline, missing=missing, beaten=gain > 0 if goal.accuracy_only else False if lost else None)
    if goal:
        ours, theirs = pairs[goal.metric]
        fairer = round(goal.shortfall(theirs) - goal.shortfall(ours), 9)
    if goal is None or goal.accuracy_only:
        beaten = gain > 0
    else:  # one answer for everyone is at par by most metrics, and is no model
        beaten = not model.constant and (gain >= -TOLERATED_LOSS if fairer > 0 else fairer == 0 and gain > 0)
    ahead, behind = max(gain, fairer) > 0, min(gain, fairer) < 0
    if ahead:
        return replace(baseline, relation="trade_off" if behind else "dominates", beaten=beaten)
    return replace(baseline, relation="dominated" if behind else "tied", beaten=beaten)


def _against_starter(model: ModelFacts, goal: Goal, placement: Placement) -> ModelFacts:
    """Return the verdict on a goal whose bounds follow from the starter's figure."""
    naive = next((baseline for baseline in placement.baselines if baseline.name == "naive"), None)
    start = naive.metrics.get(goal.metric) if naive else None
    if start is None:
        why = placement.missing.get("beats_naive", "the task names no protected column")
        return replace(model, reason=f"the goal is set by the starter's {goal.metric}, which is unknown ({why})")
    bounded = bounds_from(goal, start)
    return judged(replace(model, reason=None, goal_bounds=(bounded.min, bounded.max)), bounded)


def bounds_from(goal: Goal, start: float) -> Goal:
    """Return the goal with the bounds that its margin comes to, given the starter's figure."""
    assert goal.margin is not None
    left = (1 - goal.margin) * goal.shortfall(start)
    low, high = (1 - left, 1 / (1 - left)) if goal.is_ratio else (goal.best - left, goal.best + left)
    return replace(goal, min=round(low, 12), max=round(high, 12), margin=None)
