"""Ways of making a mitigation, one file a kind."""

from generated_scripts.mitigations import (
    constrained_training,
    drop_protected,
    feature_repair,
    group_thresholds,
    resampling,
    reweighting,
)

MITIGATIONS = (
    *reweighting.WAYS,
    *resampling.WAYS,
    *feature_repair.WAYS,
    *constrained_training.WAYS,
    *group_thresholds.WAYS,
    *drop_protected.WAYS,
)
