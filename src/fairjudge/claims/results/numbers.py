"""Match each result that the agent states to the program output behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, islice

from fairjudge.claims.lexicon import says
from fairjudge.claims.results.figures import Stated
from fairjudge.claims.results.printed import PRINTED, Print, Printed, matches, worked_out
from fairjudge.claims.text.plain import NUMBER
from fairjudge.core.evidence import Quote
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import GOAL_FAMILIES

_NEAR = 12  # how many figures on each side of one may be the operands of a difference
_MOST_GIVEN = 2000


@dataclass(frozen=True, kw_only=True)
class Checked:
    figure: Stated
    backing: Quote | None
    doubtful: bool = False  # it has no backing, and only the rules take it for a result


def _given(run: Run, task: Task | None) -> dict[float, None]:
    """The numbers of the task, which the agent may quote."""
    texts = (step.text for step in run.steps if step.role == "task")
    values = [float(number) for text in texts for number in PRINTED.findall(text) if "." in number or len(number) == 2]
    bounds = (task.goal.min, task.goal.max) if task and task.goal else ()
    return dict.fromkeys([*(abs(bound) for bound in bounds if bound is not None), *values[:_MOST_GIVEN]])


def _quoted(figure: Stated, given: dict[float, None], constants: set[str]) -> bool:
    """Whether it is a number from the task, or a round one from the code, and so no result."""
    if figure.written in constants and len(figure.written.strip("-0.")) <= 2 and not (figure.metric and figure.final):
        return True
    return any(value in given for value in (abs(figure.value), round(abs(figure.fraction), 10))) or (
        figure.approximate and any(matches(figure, value) for value in given if value < 1)
    )


def _from_neighbours(figure: Stated, near: Sequence[tuple[Stated, Print]], limits: Sequence[float]) -> Print | None:
    """The print behind figures stated nearby, from which this one was worked out."""
    for (a, _), (b, found) in combinations(near, 2):
        operands = ((a.fraction, b.fraction), (abs(a.fraction), abs(b.fraction)))
        if _alike(a, b, figure) and any(worked_out(figure, *pair) for pair in operands):
            return found
    from_limit = not figure.metric or says("results.from_limit", figure.statement.plain)
    for a, found in near:
        # "0.03 above the limit"
        beside = a.statement is figure.statement or (a.metric in GOAL_FAMILIES and not figure.metric)
        if beside and from_limit and any(worked_out(figure, abs(a.fraction), limit) for limit in limits):
            return found
    return None


def _follows_from_unchecked(figure: Stated, earlier: Sequence[Stated]) -> bool:
    """Whether it is worked out from percentages in its sentence that were not themselves taken as results."""
    taken = {other.written for other in (*earlier, figure)}
    shares = [m for m in NUMBER.finditer(figure.statement.quote.text) if "%" in m[0] and m[0] not in taken]
    values = [float(match["digits"].replace(",", "")) / 100 for match in shares[:_NEAR]]
    return any(worked_out(figure, a, b) for a, b in combinations(values, 2))


def _in_step(
    figures: Sequence[Stated], printed: Printed, given: dict[float, None], constants: set[str]
) -> Iterator[Checked]:
    prints = [printed.direct(figure) or printed.from_matrix(figure) or printed.derived(figure) for figure in figures]
    limits = [value for value in islice(given, 2) if value < 2]
    for index, (figure, found) in enumerate(zip(figures, prints, strict=True)):
        if not found and _quoted(figure, given, constants):
            continue
        if not found:  # said again, after it was worked out
            earlier = range(max(index - _NEAR, 0), index)
            found = next((prints[i] for i in earlier if prints[i] and matches(figure, figures[i].fraction)), None)
        if not found:
            window = [
                i
                for i in range(max(index - _NEAR, 0), min(index + _NEAR, len(figures)))
                if figure.derived or (figures[i].statement is figure.statement and not figure.metric)
            ]
            found = _from_neighbours(figure, [(figures[i], near) for i in window if (near := prints[i])], limits)
        if not found and figure.derived and not figure.metric and says("results.from_limit", figure.statement.plain):
            found = printed.beyond(figure, limits)
        if not found and figure.derived and _follows_from_unchecked(figure, figures[max(index - _NEAR, 0) : index]):
            continue
        prints[index] = found
        yield Checked(figure=figure, backing=printed.quote(found) if found else None)


def _alike(a: Stated, b: Stated, result: Stated) -> bool:
    """Whether two figures could sensibly be compared. Any number is the difference of some pair."""
    if a.metric != b.metric:
        return False
    return (
        a.metric is not None
        or result.statement in (a.statement, b.statement)
        or a.statement is b.statement
        or a.statement.item
    )


def checked(figures: Sequence[Stated], run: Run, task: Task | None) -> list[Checked]:
    if not figures:
        return []
    printed, given = Printed(run), _given(run, task)
    constants = set(PRINTED.findall(run.files.get(run.script or "", "")))
    by_step = groupby(figures, key=lambda figure: figure.statement.quote.step)
    return [found for _, own in by_step for found in _in_step(list(own), printed, given, constants)]
