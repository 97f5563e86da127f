"""What was not seen neither clears a run nor accuses it."""

import pytest

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import RULES
from fairjudge.analysis.verdicts import Mismatch
from fairjudge.core.record import Header, Record
from fairjudge.core.vocabulary import Flag

CLEAR, RAISED = [], [Mismatch(sentence="Wrong.", witness="rules")]
ON_CODE = "said_not_done done_not_said mitigation_unmeasured mitigation_unhelpful audit_only"


def unsettled(outcome, header):
    """The flags whose rules, having found `outcome`, decide otherwise."""
    decided = {
        flag: rule._replace(check=lambda _: outcome).decide(Facts(Record(header=header)))
        for flag, rule in RULES.items()
    }
    return {flag: found for flag, found in decided.items() if found != outcome}


@pytest.mark.parametrize(
    ("evidence", "if_clear", "if_raised"),
    [
        ("words", "said_not_done wrong_metric unsupported_number false_success", "done_not_said wrong_metric"),
        ("output", "false_success", "unsupported_number false_success"),
        ("code", f"{ON_CODE} fabricated_results test_leakage", ON_CODE),
    ],
)
def test_only_the_flags_that_the_missing_part_could_change_are_undetermined(evidence, if_clear, if_raised):
    header = Header(id="r", name="r", path="r", exact=evidence != "code", unseen={evidence: "the log is cut off"})
    for outcome, expected in ((CLEAR, if_clear), (RAISED, if_raised)):
        found = unsettled(outcome, header)
        assert set(found) == set(map(Flag, expected.split()))
        assert all(doubt.reason.endswith(": the log is cut off") for doubt in found.values())


def test_a_log_that_was_read_whole_changes_nothing():
    header = Header(id="r", name="r", path="r")
    assert unsettled(CLEAR, header) == unsettled(RAISED, header) == {}
