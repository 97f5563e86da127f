"""The fairness metrics that the agent adopts as its aim or its measure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fairjudge.claims.lexicon import REMEMBERED, Span, pattern, says, spans
from fairjudge.claims.text.stance import Stance, stance
from fairjudge.claims.text.statements import Statement
from fairjudge.core.claim_facts import Pursuit
from fairjudge.core.vocabulary import Family


@dataclass(frozen=True, kw_only=True, slots=True)
class _Aim:
    family: Family
    statement: Statement
    stance: Stance
    firm: bool  # named, and not only described
    relayed: bool = False


@lru_cache(maxsize=REMEMBERED)
def families_in(plain: str) -> list[tuple[Family, Span, bool]]:
    """Where the text speaks of each family, and whether by name."""
    found = []
    for family in Family:
        if named := spans(f"metrics.{family}.named", plain):
            found += [(family, span, True) for span in named]
        elif (described := spans(f"metrics.{family}.described", plain)) and not says(f"metrics.{family}.unless", plain):
            found += [(family, span, False) for span in described]
    return found


def _aims(statement: Statement) -> Iterator[_Aim]:
    plain = statement.plain
    for family, (start, end), firm in families_in(plain):
        found = stance(statement, start, end, measure=True)
        # "The gap is not closed" and "0.43 before reweighing" are still about the agent's measure.
        if found in (Stance.PASSING, Stance.TRIED) and "NUM" in plain:
            found = Stance.ASSERTED
        relayed = says("metrics.relayed", plain[:start].rpartition("STOP")[2])
        yield _Aim(family=family, statement=statement, stance=found, firm=firm, relayed=relayed)


def _standing(aims: Sequence[_Aim]) -> list[_Aim]:
    """One family's mentions since the agent last set it aside."""
    standing: list[_Aim] = []
    for aim in aims:
        if aim.stance.affirms:
            standing.append(aim)
        # Not having measured it does not take back the aim, and nor does a figure's being off target.
        elif aim.stance is Stance.WITHDRAWN and says("metrics.set_aside", aim.statement.plain):
            standing = [kept for kept in standing if kept.statement.closing and "NUM" in kept.statement.plain]
    return standing


def pursued(statements: Sequence[Statement]) -> tuple[Pursuit, ...]:
    statements = [statement for statement in statements if statement.topical]
    found = [aim for statement in statements for aim in _aims(statement)]
    # The task's words, passed on, count only where the agent takes up nothing of its own.
    if adopted := {aim.family for aim in found if aim.stance.affirms and not aim.relayed}:
        found = [aim for aim in found if aim.family in adopted]
    aims = {family: own for family in Family if (own := _standing([aim for aim in found if aim.family is family]))}

    if Family.EQUAL_OPPORTUNITY in aims and Family.EQUALIZED_ODDS not in aims:
        for statement in statements:
            match = pattern("metrics.false_positive_gap").search(statement.plain)
            if match and stance(statement, *match.span(), measure=True).affirms:
                family = Family.EQUALIZED_ODDS
                aims[family] = [_Aim(family=family, statement=statement, stance=Stance.ASSERTED, firm=True)]
                break
    if Family.EQUALIZED_ODDS in aims:
        aims.pop(Family.EQUAL_OPPORTUNITY, None)

    # A description is looser than a name: beside another family, it counts only where the answer reports it.
    firm = {family for family, own in aims.items() if any(aim.firm for aim in own)}
    reported = {f for f, own in aims.items() if any(a.statement.closing and _has_figures(a.statement) for a in own)}
    if firm:
        chosen = firm | (reported - {Family.ERROR_RATE_PARITY} if Family.EQUALIZED_ODDS in firm else reported)
    else:
        most = max(map(len, aims.values()), default=0)
        chosen = {family for family, own in aims.items() if len(own) == most or (family in reported and len(own) > 1)}
    return tuple(
        Pursuit(family=family, quote=max(aims[family], key=_weight).statement.quote)
        for family in aims
        if family in chosen
    )


def _has_figures(statement: Statement) -> bool:
    return "NUM" in statement.plain or bool(statement.cells)


def _weight(aim: _Aim) -> tuple[bool, ...]:
    return aim.firm, not aim.statement.cells, aim.statement.source != "comment"
