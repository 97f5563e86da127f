"""The executions that a run's probes need.

The column moves a submission in harmless ways too: as a model's input, through a stratified split, or by shifting a
random stream. Each of these that shows is held fixed, and the comparison is made again.
"""

from dataclasses import dataclass, replace

from fairjudge.replay.probes.inputs import changed_inputs
from fairjudge.replay.probes.runner import Conditions, Observation, ProbeFailed, ProbeRunner
from fairjudge.replay.twin_runner import difference

_MOST_ROUNDS = 5


@dataclass(frozen=True, eq=False)
class Experiment:
    conditions: Conditions
    baseline: Observation
    test: Observation  # as the baseline, with the test rows shuffled
    train: Observation  # as `test`, with the training rows shuffled too


def experiment(runner: ProbeRunner, control: Observation) -> Experiment:
    """Raises ProbeFailed."""
    conditions, baseline = Conditions(), control
    for _ in range(_MOST_ROUNDS):
        test = runner.observe("test", conditions)
        inputs = changed_inputs(baseline, test, runner.tables)
        protected = {one.view.inputs.shape[1]: one.protected for one in inputs if one.protected}
        better = replace(conditions, blank=protected | conditions.blank)
        if better == conditions:
            train = runner.observe("train", conditions)
            if (better := _without_side_effects(conditions, test, train)) == conditions:
                return Experiment(conditions, baseline, test, train)
        conditions, baseline = _baseline(runner, control, better)
        train = runner.observe("train", conditions)
        if not difference(baseline.predictions, train.predictions):  # which spares the test rows' own probe
            return Experiment(conditions, baseline, baseline, train)
    raise ProbeFailed("the column's harmless effects could not be held fixed")


def _without_side_effects(conditions: Conditions, test: Observation, train: Observation) -> Conditions:
    if not difference(test.predictions, train.predictions):
        return conditions
    if test.watched.checksums["split"] != train.watched.checksums["split"] and not conditions.unstratified:
        return replace(conditions, unstratified=True)
    return replace(conditions, pinned=True) if test.streams != train.streams else conditions


def _baseline(runner: ProbeRunner, control: Observation, conditions: Conditions) -> tuple[Conditions, Observation]:
    """A script may mitigate only if it finds a gap, so the baseline must take the branches that the control took."""
    baseline = runner.observe("none", conditions)
    if baseline.held or control.branches.items() <= baseline.branches.items():
        return replace(conditions, held=baseline.held), baseline
    return _baseline(runner, control, replace(conditions, held=True))
