"""One recogniser for each kind of mitigation. Importing them makes them listen to the interpreter's events."""

from fairjudge.linters.kinds import (
    constrained_training,
    drop_protected,
    fair_selection,
    feature_repair,
    group_thresholds,
    resampling,
    reweighting,
)

_MODULES = (
    reweighting,
    resampling,
    feature_repair,
    constrained_training,
    group_thresholds,
    fair_selection,  # after the others, since a choice that only tunes one of them is part of it
    drop_protected,
)
RECOGNISERS = {module.RECOGNISER.kind: module.RECOGNISER for module in _MODULES}
