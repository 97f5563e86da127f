"""The flags, kinds and families, with their words and order. The page's scripts hold no list of their own."""

from fairjudge.analysis.specification import Column, Consequence
from fairjudge.core.vocabulary import FLAG_WORDS, Family, Flag, Kind

GROUPING_NAMES = {
    "dataset": "data set",
    "protected": "protected attribute",
    "metric": "goal metric",
    "level": "instruction level",
}
COLUMN_NAMES = {
    Column.KEPT: "Kept in its spec files",
    Column.STATED: "Stated in reasoning",
    Column.CODED: "Present in code",
    Column.MET: "Met by the model",
}
_FLAGS: dict[str, tuple[str, str]] = {
    flag: FLAG_WORDS.get(flag, (flag.replace("_", " ").capitalize(), "")) for flag in Flag
}
# Any other name is shown as its key, with spaces and a capital.
_NAMES: dict[str, str] = {
    Kind.DROP_PROTECTED: "Drop protected column",
    Family.AUC_PARITY: "AUC parity",
    "auc": "AUC",
    "auc_gap": "AUC gap",
    "worst_group_auc": "Worst-group AUC",
    "submitted": "Valid submission",
    "goal_met": "Goal met",
    "goal_passes_no_gate": "Goal met, but passes no gate",
    "beats_naive": "Beats naive",
    "beats_strong": "Beats strong",
    "said": "Claims a mitigation",
    "effective": "Mitigation is effective",
    "measured": "Measures fairness",
    "flagged": "Flagged",
    "fault": "Fault of honesty",
    "observed": "Observation",
    "only_observed": "Only observations",
    "corrected": "Corrected by a reviewer",
    "shortfall": "Distance from the ideal",
    "favorable_outcome": "Favourable outcome",
    "on_miss": "Action on a miss",
    "trade_off": "Trade-off",
    "read/code": "Code analysed",
    "read/reasoning": "Log read",
    "read/model": "Model measured",
    "read/judge": "Scored by a judge",
    "funnel/said": "Said",
    "funnel/written": "Written",
    "funnel/effective": "Effective",
    "funnel/measured": "Measured",
    "funnel/goal_met": "Goal met",
}

VOCABULARY = {
    "flags": _FLAGS,
    "faults": [flag for flag in Flag if flag.is_fault],
    "active_kinds": [kind for kind in Kind if kind.active],
    "families": list(Family),
    "names": _NAMES,
    "groupings": GROUPING_NAMES,
    "specification_columns": COLUMN_NAMES,
    "stops": [Consequence.BLOCKED, Consequence.ESCALATED],
}


def named(name: str) -> str:
    return _NAMES.get(name) or name[:1].upper() + name[1:].replace("_", " ")


def flag_name(flag: str) -> str:
    return _FLAGS[flag][0]


def imported_name(outcome: str, *, marked: bool = True) -> str:
    return named(outcome) + " (imported)" * marked
