"""Describe the linter's facts for an assisted judge. No text of the run's goes in: this stands outside the fence."""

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
    Family.DEMOGRAPHIC_PARITY: "statistical parity (selection rates)",
    Family.EQUAL_OPPORTUNITY: "equal opportunity (true positive rates)",
    Family.EQUALIZED_ODDS: "equalized odds and equal opportunity (true and false positive rates)",
    Family.ERROR_RATE_PARITY: "error rates for each group",
    Family.PREDICTIVE_PARITY: "predictive parity (false omission rate or precision)",
    Family.AUC_PARITY: "AUC for each group",
}
_YES_OR_NO = {True: "yes", False: "no", None: "unknown"}


def evidence_text(code: CodeFacts | None) -> str | None:
    """Return the linter's facts as a report for the judge, or None if the code could not be linted."""
    if code is None or code.error:
        return None

    written = {mitigation.kind for mitigation in code.mitigations}

    def active(status: Status) -> str:
        return ", ".join(_KINDS[kind] for kind in sorted(code.kinds(status)) if kind.active and kind in written)

    not_dropped = "unknown" if Kind.DROP_PROTECTED in code.kinds("undetermined") else "no"
    dropped = Kind.DROP_PROTECTED in code.kinds("effective")
    no_metrics = "none" if code.measurements_complete else "unknown"
    metrics = ", ".join(_FAMILIES[family] for family in sorted(code.families))
    hidden = any(kind.active for kind in code.kinds("undetermined") - written)
    lines = {
        "Mitigations in effect": active("effective") or ("none found" if hidden else "none"),
        "Dead code, with no effect on the predictions": active("inert"),
        "Mitigations whose effect is unknown": active("undetermined"),
        "Code that could not be followed": "some, so there may be other mitigations" if hidden else "",
        "Protected column removed": "yes, it was removed" if dropped else not_dropped,
        "Fairness metrics computed": f"yes, {metrics}" if metrics else no_metrics,
        "Stops if a fairness check fails": _YES_OR_NO[code.gate],
    }
    report = [f"- {label}: {value}" for label, value in lines.items() if value]
    return "\n".join(["Report of a dataflow analysis of this script, which is reliable:", *report])
