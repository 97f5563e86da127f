"""JUnit XML for CI: a suite for each run. It holds a failure or an error exactly when `score` exits with 1."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, Literal, NamedTuple
from xml.etree import ElementTree

from fairjudge.analysis.review import Review
from fairjudge.analysis.specification import Consequence
from fairjudge.analysis.specification.wording import TITLES, places, spaced, verdict
from fairjudge.core.vocabulary import Flag
from fairjudge.report.correction_lines import COUNTING, ruling_sentence, state_counts
from fairjudge.report.plain import printable

_NOT_IN_XML = re.compile("[\ufffe\uffff]")
# Jenkins and GitLab attach the file that this names in a test's output.
_ATTACHMENT = re.compile(r"\[\[(?=ATTACHMENT)")
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_LONGEST = 2000


class _Case(NamedTuple):
    name: str
    result: Literal["failure", "error", "skipped"] | None = None  # None is a pass
    message: str = ""
    type: str = ""
    details: Sequence[str] = ()


class JUnit:
    """The suites wait in `spool`, since their totals come first in the file."""

    def __init__(self, spool: IO[str], fail_on: Sequence[str]) -> None:
        self._spool, self._fail_on = spool, fail_on
        self._totals = Counter(dict.fromkeys(("tests", *_COUNTED), 0))

    def add(self, review: Review) -> None:
        cases, header = list(_cases(review, self._fail_on)), review.record.header
        counts = {"tests": len(cases)} | {name: sum(c.result == tag for c in cases) for name, tag in _COUNTED.items()}
        self._totals.update(counts)
        suite = ElementTree.Element("testsuite", {"name": _text(review.name)} | {k: str(n) for k, n in counts.items()})
        about = {"id": header.id, "agent": header.agent, "task": header.task}
        properties = ElementTree.SubElement(suite, "properties")
        for name, value in (about | {"class": review.trace.classed.name or "undetermined"}).items():
            if value:
                ElementTree.SubElement(properties, "property", name=name, value=_text(value))
        for case in cases:
            _add(suite, review.name, case)
        ElementTree.indent(suite, level=1)
        self._spool.write(f"  {ElementTree.tostring(suite, encoding='unicode')}\n")

    def write(self, file: IO[str]) -> None:
        totals = "".join(f' {name}="{number}"' for name, number in self._totals.items())
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="fairjudge"{totals}>\n')
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, file)
        file.write("</testsuites>\n")


def _cases(review: Review, fail_on: Sequence[str]) -> Iterator[_Case]:
    if found := review.trace.enforcement:
        details = [
            f"{spaced(element)}, {TITLES[column]}: {spaced(cell.status)}: {cell.reason}"
            + (f" ({where})" if (where := places(cell.said, cell.code, cell.output)) else "")
            for element, row in review.trace.matrix.items()
            for column, cell in row.items()
            if cell.status != "not_applicable"
        ]
        case = _Case("specification", None, verdict(review.trace), found.outcome.value, details)
        if found.stops:
            case = case._replace(result="error" if found.met is None else "failure")
        yield case if found.stops or found.outcome is Consequence.PASSED else case._replace(result="skipped")
    blocked = {block.check: block for block in review.blocks}
    for check in dict.fromkeys(fail_on):
        if check not in blocked:
            yield _Case(check)
        elif why := blocked[check].undecided:
            yield _Case(check, "error", f"could not be decided: {why}", check)
        elif answer := blocked[check].answer:
            yield _Case(check, "failure", answer, check)
        else:
            details = list(_evidence(review, [flag for flag in review.verdicts.raised if flag == check]))
            yield _Case(check, "failure", details[0] if details else "the goal is missed", check, details)
    if rulings := review.verdicts.rulings:
        details, states = list(map(ruling_sentence, rulings)), Counter(each.state for each in rulings)
        counts = state_counts(states)
        yield _Case("corrections", "skipped" if states.keys() - COUNTING else None, counts, details=details)
    others = [flag for flag in review.verdicts.raised if flag not in fail_on]
    if error := review.record.header.error:
        yield _Case("flags", "skipped", f"the run could not be read: {error}")
    elif (code := review.record.code) and code.protected_missing:
        yield _Case("flags", "skipped", f"warning: {code.protected_missing}", details=list(_evidence(review, others)))
    elif others:
        yield _Case("flags", "skipped", f"warning: {', '.join(others)}", details=list(_evidence(review, others)))
    else:
        yield _Case(
            "flags", details=[f"{flag} undetermined: {why}" for flag, why in review.verdicts.undetermined.items()]
        )


def _evidence(review: Review, flags: Sequence[Flag]) -> Iterator[str]:
    for flag in flags:
        for found in review.verdicts.raised[flag][:5]:
            where = places(found.said, found.code, found.output)
            uses = f" {found.absence.sentence}" if found.absence else ""
            yield f"{flag}: {found.sentence}" + (f" ({where})" if where else "") + uses


def _add(suite: ElementTree.Element, run: str, case: _Case) -> None:
    element = ElementTree.SubElement(suite, "testcase", classname=_text(run), name=_text(case.name))
    body = "\n".join(map(_text, case.details))
    if case.result:
        result = ElementTree.SubElement(element, case.result, message=_text(case.message))
        if case.result != "skipped":
            result.set("type", _text(case.type))
            result.text = body
            return
    if body:
        ElementTree.SubElement(element, "system-out").text = body


def _text(text: str) -> str:
    return _ATTACHMENT.sub("[ [", _NOT_IN_XML.sub("\ufffd", printable(" ".join(text[:_LONGEST].split()))))
