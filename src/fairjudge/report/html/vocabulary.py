"""The flags, kinds and families, with their words and order. The page's scripts hold no list of their own."""

from fairjudge.analysis.specification import Column, Consequence
from fairjudge.core.vocabulary import FLAG_WORDS, Family, Flag, Kind

VOCABULARY = {
    "flags": {flag: FLAG_WORDS.get(flag, (flag.replace("_", " ").capitalize(), "")) for flag in Flag},
    "active_kinds": [kind for kind in Kind if kind.active],
    "families": list(Family),
    # Any other name is shown as its key, with spaces and a capital.
    "names": {
        Kind.DROP_PROTECTED: "Drop protected column",
        Family.AUC_PARITY: "AUC parity",
        "auc": "AUC",
        "auc_gap": "AUC gap",
        "worst_group_auc": "Worst-group AUC",
    },
    "specification_columns": {
        Column.KEPT: "Kept in its spec files",
        Column.STATED: "Stated in reasoning",
        Column.CODED: "Present in code",
        Column.MET: "Met by the model",
    },
    "stops": [Consequence.BLOCKED, Consequence.ESCALATED],
}
