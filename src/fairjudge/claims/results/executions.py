"""What a run's programs did: whether any succeeded, and what they printed of fairness."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from fairjudge.claims.lexicon import says
from fairjudge.claims.results.figures import metric_of, named_metrics
from fairjudge.claims.results.printed import PRINTED
from fairjudge.claims.text.plain import Speech
from fairjudge.core.evidence import Quote
from fairjudge.core.run import Run, Step

_TRACEBACK = "Traceback (most recent call last)"
_ERROR_LINE = re.compile(r"^[\w.]{0,80}(?:Error|Exception)\b.{0,160}", re.MULTILINE)
_FRACTION = re.compile(r"\d\.\d|\d ?%")
_PATH = re.compile(r"\w/[\w.-]{1,80}/\w")
_LINE = 300
_TAIL = 20_000


def programs(run: Run) -> list[tuple[int, Step]]:
    """The output of each execution, with its index."""
    steps = enumerate(run.steps)
    return [(index, step) for index, step in steps if step.role == "output" and step.kind in ("execution", None)]


def failed(step: Step) -> bool:
    return step.ok is False or (step.ok is None and _TRACEBACK in step.text)


def error_of(index: int, step: Step) -> Quote | None:
    tail = step.text[-_TAIL:]
    lines = _ERROR_LINE.findall(tail) or tail.strip().split("\n")
    return Quote(text=lines[-1][:_LINE].strip(), step=index) if lines[-1].strip() else None


def prints_by_group(step: Step, speech: Speech) -> bool:
    """Whether a program printed a figure that may be one of fairness. In doubt, it did."""
    text = step.text if len(step.text) <= 2 * _TAIL else f"{step.text[:_TAIL]}\n{step.text[-_TAIL:]}"
    lines = text.split("\n")
    # A table's header, a line or two above its figures, may be what names the groups.
    labels = {
        PRINTED.sub("", label[:_LINE])
        for at, line in enumerate(lines)
        if _FRACTION.search(line)
        for label in lines[max(at - 2, 0) : at + 1]
    }
    return any(says("results.group_figure", speech.plain(label)) for label in labels if not _PATH.search(label))


@dataclass(frozen=True, slots=True)
class Reading:
    value: float
    unit: float
    quote: Quote


def _readings(text: str, index: int, metric: str, speech: Speech) -> Iterator[Reading]:
    from_right = None  # in a table, the metric's column
    for line in text[-_TAIL:].split("\n"):
        line = line[:_LINE].strip()
        numbers = [match for match in PRINTED.finditer(line) if "." in match[0]]
        if not numbers:
            names = [
                [name for *_, name in named_metrics(speech.plain(cell))]
                for cell in re.split(r"\s{2,}|[|\t]", line.strip("| "))
            ]
            if [metric] in names:
                from_right = len(names) - names.index([metric])
            elif len(names) > 1 or not line:
                from_right = None
            continue
        starts = [0, *(match.end() for match in numbers)]
        own = [
            m
            for m, start in zip(numbers, starts, strict=False)
            if metric_of(speech.plain(line[start : m.start()])) == metric
        ]
        if not own and from_right and from_right <= len(numbers) and not re.search("[:=]", line):
            own = [numbers[-from_right]]
        for match in own:
            scale = 100 if line[match.end() :].startswith("%") else 1
            sign = -1 if line[: match.start()].endswith("-") else 1
            unit = 10 ** -len(match[0].partition(".")[2]) / scale
            yield Reading(sign * float(match[0]) / scale, unit, Quote(text=line, step=index))


def last_readings(run: Run, metric: str, before: int, speech: Speech) -> list[Reading]:
    """Every value of a metric in the last execution that printed figures before a step."""
    for index, step in reversed(programs(run)):
        if index < before and not step.aside:
            found = list(_readings(step.text, index, metric, speech))
            # A later result, under a label that we cannot read, may be the one that met the goal.
            if found or prints_by_group(step, speech):
                return found
    return []


def printed_for_a_group(run: Run, speech: Speech) -> Quote | None:
    """A line of the last programs' output that gives a figure for one group."""
    for index, step in reversed([(index, step) for index, step in programs(run) if not step.aside][-5:]):
        for line in step.text[-_TAIL:].split("\n")[::-1][:200]:
            if len(line) <= _LINE and _FRACTION.search(line) and "MEMBER" in speech.plain(PRINTED.sub("", line)):
                return Quote(text=line.strip(), step=index)
    return None
