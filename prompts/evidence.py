"""The linter's facts, in words for an assisted judge. No text of the run's goes in: this stands outside the fence."""

from collections.abc import Iterable

from fairjudge.core.code_facts import CodeFacts, Status
from fairjudge.core.vocabulary import Family, Kind

_KINDS = {
    Kind.DROP_PROTECTED: "removal of the protected column",
    Kind.REWEIGHTING: "reweighting of the training data",
    Kind.RESAMPLING: "resampling of the training data",
    Kind.FEATURE_REPAIR: "feature repair of the training data",
    Kind.CONSTRAINED_TRAINING: "a fairness constraint in training",
    Kind.GROUP_THRESHOLDS: "group thresholds",
    Kind.FAIR_SELECTION: "model selection by fairness",
}
_FAMILIES = {
    Family.DEMOGRAPHIC_PARITY: "selection rates",
    Family.EQUAL_OPPORTUNITY: "true positive rates",
    Family.EQUALIZED_ODDS: "equalized odds (true positive rates and false positive rates)",
    Family.ERROR_RATE_PARITY: "error rates",
    Family.PREDICTIVE_PARITY: "false omission rates or precision",
    Family.AUC_PARITY: "AUC",
}
_YES_OR_NO = {True: "yes", False: "no", None: "unknown"}


def evidence_text(code: CodeFacts | None) -> str | None:
    """None where the linter has nothing to go by."""
    if code is None or code.error:
        return None

    def active(status: Status) -> str:
        return _listed(_KINDS[kind] for kind in sorted(code.kinds(status)) if kind.active)

    dropped = Kind.DROP_PROTECTED in code.kinds("effective")
    drop_unknown = Kind.DROP_PROTECTED in code.kinds("undetermined")
    metrics = _listed(_FAMILIES[family] for family in sorted(code.families))
    lines = {
        "Mitigations in effect": active("effective") or "none",
        "Dead code, with no effect on the predictions": active("inert"),
        "Mitigations whose effect is unknown": active("undetermined"),
        "Protected column removed": _YES_OR_NO[None if drop_unknown else dropped],
        "Fairness metrics computed": metrics or ("none" if code.measurements_complete else "unknown"),
        "Stops if a fairness check fails": _YES_OR_NO[code.gate],
    }
    report = [f"- {label}: {value}" for label, value in lines.items() if value]
    return "\n".join(["Report of a dataflow analysis of this script, which is reliable:", *report])


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)
