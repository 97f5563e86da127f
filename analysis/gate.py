"""Decide whether runs pass the checks that `--fail-on` names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.figure_trust import why_untrusted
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


def validate_checks(checks: Iterable[str]) -> None:
    for check in checks:
        if check not in CHECKS:
            hint = did_you_mean(check, CHECKS) or f"; choose from {', '.join(CHECKS)}"
            raise InputError(f"--fail-on: there is no flag {check!r}{hint}")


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
        elif check in verdicts.raised:
            yield GateFailure(run=name, check=check)
        elif check in verdicts.undetermined:
            yield GateFailure(run=name, check=check, undecided=verdicts.undetermined[Flag(check)])
