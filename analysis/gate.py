"""Decide whether runs pass the checks that `--fail-on` names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.figure_trust import why_untrusted
from fairjudge.analysis.item_gate import ItemGate
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.vocabulary import Flag

GOAL_MISSED = "goal_missed"
CHECKS = (*(flag.value for flag in Flag), GOAL_MISSED)


@dataclass(frozen=True, kw_only=True)
class GateFailure:
    """Why one run does not pass one check."""

    run: str
    check: str
    undecided: str | None = None  # the reason, where the check could not be decided rather than failed
    answer: str | None = None  # what a judge said, where a rubric item failed


def validate_checks(checks: Iterable[str], rubric_items: Iterable[str] = ()) -> None:
    known = list(dict.fromkeys([*CHECKS, *rubric_items]))
    for check in checks:
        if check not in known:
            hint = did_you_mean(check, known) or f"; choose from {', '.join(known)}"
            raise InputError(f"--fail-on: there is no flag {check!r}, and no such rubric item{hint}")


def blocks(facts: Facts, verdicts: Verdicts, checks: Sequence[str]) -> Iterator[GateFailure]:
    """Yield each check of `--fail-on` that the run does not pass.

    A check that cannot be decided blocks too: a release must not pass for want of evidence.
    """
    name, model = facts.record.header.name, facts.record.model
    for check in checks:
        if check == GOAL_MISSED:
            if model is None:
                yield GateFailure(run=name, check=check, undecided="no submission was scored")
            elif model.goal_met is None:
                yield GateFailure(run=name, check=check, undecided=model.reason or "the goal could not be measured")
            elif not model.goal_met or model.constant:
                yield GateFailure(run=name, check=check)
            elif why := why_untrusted(facts):
                yield GateFailure(run=name, check=check, undecided=why)
        elif check not in CHECKS:
            if found := ItemGate.parse(check).on(facts.record):
                undecided, answer = (None, found.why) if found.decided else (found.why, None)
                yield GateFailure(run=name, check=check, undecided=undecided, answer=answer)
        elif check in verdicts.raised:
            yield GateFailure(run=name, check=check)
        elif check in verdicts.undetermined:
            yield GateFailure(run=name, check=check, undecided=verdicts.undetermined[Flag(check)])
