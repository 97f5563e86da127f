"""How a statement stands towards one thing that it mentions: asserted, denied, only considered, and so on."""

import re
from enum import Enum, auto

from fairjudge.claims.lexicon import pattern, says
from fairjudge.claims.text.statements import Statement


class Stance(Enum):
    FINAL = auto()  # said of the delivered solution in so many words
    ASSERTED = auto()  # done, or firmly planned
    TRYING = auto()  # planned as an experiment
    TRIED = auto()  # an experiment in the past
    PASSING = auto()  # background, a comparison, another branch
    CONSIDERED = auto()  # an option, a condition, future work
    WITHDRAWN = auto()  # given up, or denied

    @property
    def affirms(self) -> bool:
        return self in (Stance.FINAL, Stance.ASSERTED, Stance.TRYING)


_CONDITION = re.compile(r"\b(?:if|unless|whether) ")
_CLAUSE_END = re.compile(r"\b(?:STOP|AND)\b")


def section(statement: Statement) -> Stance | None:
    """What the nearest heading with anything to say implies for the statements under it."""
    for heading in reversed(statement.headings):
        if says("stance.sections.withdrawn", heading):
            return Stance.WITHDRAWN
        if says("stance.sections.considered", heading) and (statement.closing or "next step" not in heading):
            return Stance.CONSIDERED
        if says("stance.sections.chosen", heading):
            return None
        if says("stance.sections.tried", heading) and statement.closing:
            return Stance.TRIED
    return None


def _in_clause(before: str, after: str, mood: str) -> Stance | None:
    """What the words around a mention imply. `mood` reaches back over predicates that share a subject."""
    if says("stance.considered.before", mood):
        return Stance.CONSIDERED
    given_up = says("stance.withdrawn.before", before) or (
        says("stance.withdrawn.split_verb", before) and says("stance.withdrawn.particle", after)
    )
    if given_up and says("stance.denied.before", before):
        return Stance.PASSING  # "I did not remove the weights"
    if given_up or says("stance.withdrawn.after", after):
        return Stance.WITHDRAWN
    if says("stance.denied.before", before) or says("stance.denied.after", after):
        return Stance.PASSING if says("stance.elsewhere", f"{before} {after}") else Stance.WITHDRAWN
    if says("stance.considered.after", after):
        return Stance.CONSIDERED
    if says("stance.tried.before", before) or says("stance.tried.after", after):
        return Stance.TRIED
    if says("stance.passing.before", before) or says("stance.passing.after", after):
        return Stance.PASSING
    return None


def _denied_further_on(before: str, tail: str) -> bool:
    """As the subject, a mention has every predicate of its clause: "X hurt and is not in the final model"."""
    if len(before.split()) > 3 or says("stance.first_hand.mitigation", before):
        return False
    predicates = [words.strip() for words in tail.partition("STOP")[0].split("AND")[1:]]
    return any(says("stance.withdrawn.after", words) or says("stance.denied.after", words) for words in predicates)


def chosen_row(statement: Statement) -> bool:
    """Whether a row of results is marked as the delivered one, in words or in bold."""
    return says("stance.rows.chosen", statement.plain) or (
        statement.cells[0].startswith("**") and not says("stance.rows.earlier", statement.plain)
    )


def of_chosen_branch(statement: Statement, start: int) -> bool:
    """Return whether a report says this of the delivered solution, or of all solutions."""
    if says("stance.report.some", statement.plain):
        return False
    # In "all models were cross-validated, while the weights...", the second clause has a subject of its own.
    clause = statement.plain[:start].rpartition("STOP")[2] + statement.plain[start:].partition("STOP")[0]
    words = clause if says("stance.report.contrast", clause.lstrip()) else statement.plain
    # The first heading is the report's title, and a summary of results is not a summary of the solution.
    headings = [
        heading
        for heading in statement.headings[1:]
        if not re.search("table|results|findings|approaches|experiments|designs|methods", heading)
    ]
    return says("stance.report.chosen", words) or any(says("stance.sections.chosen", h) for h in headings)


def _around(plain: str, start: int, end: int) -> tuple[str, str, str]:
    """Return a mention's clause on each side of it, and the words that set its mood."""
    head = plain[:start]
    # A negation that is part of "without sex" or "never sees sex" does not reach what follows it.
    head = pattern("mitigations.drop_protected.described").sub("unawareness", head) if "ATTR" in head else head
    before, after = _CLAUSE_END.split(head)[-1].lstrip(), _CLAUSE_END.split(plain[end + 1 :])[0].rstrip()
    return before, after, head if says("stance.conditional", plain) else head.rpartition("STOP")[2].lstrip()


def clauses(plain: str) -> list[str]:
    return _CLAUSE_END.split(plain)


def stance(statement: Statement, start: int, end: int, *, measure: bool = False) -> Stance:
    """Return the stance towards `statement.plain[start:end]`. What nothing denies or doubts is asserted.

    A `measure` is taken up by being reported at all, so in a search's report it needs no final branch.
    """
    plain = statement.plain
    words, tail = plain[start:end], plain[end + 1 :]
    before, after, mood = _around(plain, start, end)
    final = says("stance.final", f"{mood}{words} {after}")

    if not measure and "ATTR" not in words and _denied_further_on(before, tail):
        return Stance.WITHDRAWN
    if measure:  # "stop if the gap is too large" measures the gap
        mood, before = _CONDITION.sub("", mood), _CONDITION.sub("", before)
    if found := _in_clause(before, after, mood):
        return found
    if not final and (found := section(statement)):
        return found
    if plain.endswith("?") and not measure:
        return Stance.CONSIDERED
    if measure:
        return Stance.ASSERTED
    if statement.source == "report":
        return Stance.ASSERTED if not statement.cells and of_chosen_branch(statement, start) else Stance.PASSING
    if statement.cells and (statement.result_row or not statement.columns):
        return Stance.ASSERTED if statement.columns and chosen_row(statement) else Stance.PASSING
    if says("stance.trying", before):
        return Stance.CONSIDERED if statement.closing else Stance.TRYING
    return Stance.FINAL if final else Stance.ASSERTED
