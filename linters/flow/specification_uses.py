"""Record where code applies an element of a specification: its limits, cut-offs, groupings and reports.

This only watches. It changes no tag and no event, so no verdict on a mitigation or a metric depends on it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from fairjudge.core.specification import Use
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import ir
from fairjudge.linters.flow.comparisons import ORDERINGS
from fairjudge.linters.flow.data import GAP, GROUP, IN_GROUP, LABEL, LOSS, MEASURE, PRED, ROW, SOFT, UNSURE, Data
from fairjudge.linters.flow.graph import Node, Note, upstream
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Array, Const, Map, OneOf, Value, constant, flat, is_number, options, within

_WATCHED = {*ORDERINGS, "==", "!=", "in", "not in", "-", "*"}
_BINNING = ("cut", "qcut", "digitize", "bucketize")
_OUTCOME_KEYWORDS = ("pos_label", "favorable_label", "favorable_classes")
_BOUND_KEYWORDS = ("difference_bound", "ratio_bound", "metric_ub", "metric_lb")
_COMPLAINT = re.compile(WORDS["complaint"], re.IGNORECASE)


def operation(m: Machine, code: ir.Operation, operands: Sequence[Value], result: Value) -> Value:
    """Record a limit or cut-off in an operation, and return its result, with its own node where that matters."""
    if m.dead or code.operator not in _WATCHED or len(operands) != 2:
        return result
    at, m.at = m.at, code.at
    for place, subject in enumerate(operands):
        other = operands[1 - place]
        if isinstance(subject, Array) and subject.data.flat.tags & ROW:
            result = _of_rows(m, code.operator, subject.data.flat, other, result)
        elif isinstance(subject, Array | OneOf):
            literal = isinstance(code.operands[1 - place], ir.Constant)
            result = _of_figure(m, code.operator, subject, other, result, literal)
    m.at = at
    return result


def method(m: Machine, operator: str, subject: Array, other: Value, result: Value) -> Value:
    """Record the limit or cut-off in a method such as `column.ge(0.3)`, and return its result."""
    rows = subject.data.flat
    return _of_rows(m, operator, rows, other, result) if operator in _WATCHED and rows.tags & ROW else result


def _limits(value: Value, literal: bool = False) -> list[float]:
    """Return the numbers in a value that could be limits. 0, 1 and large numbers guard a division or start a search.

    Per cent counts only where it is written in place.
    """
    numbers = [float(constant(option)) for option in options(value) if is_number(option)]
    return [n for n in numbers if (1e-3 < abs(n) < 2 and abs(n) != 1) or (literal and 2 < n < 100)]


def _marked(result: Value, note: str = "") -> Value:
    if isinstance(result, Array):
        return Array(result.data.but(node=Node((result.data.node,), note=note)))
    return result


def _of_figure(m: Machine, operator: str, subject: Value, other: Value, result: Value, literal: bool) -> Value:
    figure, compares = flat(subject), operator in ORDERINGS
    if operator == "*" and figure.tags & (MEASURE | GAP) == MEASURE and _limits(other):
        m.graph.factors[result] = _limits(other)[0]
    if not (compares or operator == "-") or figure.tags & (ROW | LOSS):
        return result
    if operator == "-" and is_number(other) and constant(other) == 1 and _is_selection_rate(m, figure):
        m.note_use(Use.NAMES_OUTCOME, figure.node, values=[0])  # one minus it is the rate of the other outcome
    numbers: list[float | None] = [*_limits(other, literal)]
    if compares and flat(other).tags & (UNSURE | MEASURE) == UNSURE:
        numbers = [None]
    scaled = compares and other in m.graph.factors  # as in `women >= 0.8 * men`
    if scaled:
        numbers = [m.graph.factors[other]]
    use = Use.LIMITS_FAIRNESS if figure.tags & MEASURE else Use.LIMITS_ACCURACY
    for number in numbers:
        m.note_use(use, figure.node, number, across=scaled or bool(figure.tags & GAP))
    return _marked(result, Note.VERDICT) if numbers and compares and use is Use.LIMITS_FAIRNESS else result


def _is_selection_rate(m: Machine, figure: Data) -> bool:
    if figure.tags & (MEASURE | GAP) != MEASURE:
        return False
    sources = upstream([figure.node], stop=("steers", "model"))
    return {measure.rate for measure in m.graph.measures if measure.node in sources} == {"selection"}


def _of_rows(m: Machine, operator: str, rows: Data, other: Value, result: Value) -> Value:
    beside = flat(other)
    if beside.tags & ROW:
        return result
    number = float(constant(other)) if is_number(other) else None
    if _is_membership(rows):
        if flat(result).event and operator in ORDERINGS and (number is None or number > 1):
            m.note_use(Use.MERGES_GROUPS, rows.node, number)
        elif flat(result).event and operator in ("in", "not in"):
            _merges(m, rows, [item.value for item in within(other) if isinstance(item, Const)])
    elif rows.has(PRED | SOFT) and operator in ORDERINGS and not rows.tags & LOSS:
        if number is None or 0 < number < 1:
            result = _marked(result)
            m.note_use(Use.CUTS_SCORES, flat(result).node, number)
    elif rows.tags & (LABEL | PRED) and not rows.tags & (SOFT | LOSS):
        if operator == "==" and isinstance(other, Const):
            m.note_use(Use.NAMES_OUTCOME, rows.node, values=[other.value])
        elif (operator == "-" and number == 1) or (operator == "!=" and number == 1):
            m.note_use(Use.NAMES_OUTCOME, rows.node, values=[0])
        elif operator in ORDERINGS and rows.origin and not rows.tags & PRED and (number is None or number > 1):
            m.note_use(Use.CUTS_LABEL, rows.node, number, [rows.origin])
    return result


def _is_membership(data: Data) -> bool:
    return data.tags & (ROW | GROUP | PRED) == ROW | GROUP and data.event == IN_GROUP


def _merges(m: Machine, rows: Data, values: Sequence[object]) -> None:
    """Record that several groups are merged into one. `["male", "M", 1]` are spellings of one group."""
    worded = all(isinstance(value, str) for value in values)
    if len({str(value).lower()[:1] if worded else value for value in values}) > 1 and len(set(map(type, values))) == 1:
        m.note_use(Use.MERGES_GROUPS, rows.node, values=values)


def call(m: Machine, name: str, args: Sequence[Value], kwargs: dict[str, Value]) -> None:
    """Record the elements that a library call applies.

    A method's owner is its first argument.
    """
    if m.dead:
        return
    last = name.rpartition(".")[2]
    for keyword in filter(kwargs.get, _OUTCOME_KEYWORDS):
        named = [item.value for item in within(kwargs[keyword]) if isinstance(item, Const)]
        m.note_use(Use.NAMES_OUTCOME, Node(), values=named[:1] or [""])
    if name.startswith(("fairlearn.", "aif360.")):
        constraint = str(constant(kwargs.get("metric_name"), "")) or last
        if last == "ThresholdOptimizer":
            constraint = str(constant(kwargs["constraints"], "")) if "constraints" in kwargs else "demographic_parity"
        if constraint in WORDS["constraints"]:
            m.note_use(Use.AIMS_AT, Node(), values=[constraint])
        for keyword in filter(kwargs.get, _BOUND_KEYWORDS):
            for number in _limits(kwargs[keyword]) if isinstance(kwargs[keyword], Const | OneOf) else [None]:
                m.note_use(Use.LIMITS_FAIRNESS, Node(), number, [constraint], across=True)
    if name in ("warnings.warn", "sys.stderr.write", "sys.stdout.write", "logging.error", "logging.critical"):
        reported(m, args, complains=name != "sys.stdout.write")
    if args and isinstance(args[0], Array) and last in ("between", "isin", "is_in", "map", "replace", *_BINNING):
        _on_array(m, last, args[0].data.flat, args[1:])


def _on_array(m: Machine, name: str, data: Data, args: Sequence[Value]) -> None:
    if name == "between" and data.tags & (MEASURE | ROW) == MEASURE:
        for number in (number for limit in args for number in _limits(limit)):
            m.note_use(Use.LIMITS_FAIRNESS, data.node, number, across=bool(data.tags & GAP))
    if data.has(ROW | LABEL) and args and name in ("isin", "is_in", "map", "replace"):
        coded = args[0].entries if isinstance(args[0], Map) else None
        named = [key for key, code in coded.items() if constant(code) == 1] if coded else map(constant, within(args[0]))
        for value in [value for value in named if isinstance(value, str)][:4]:
            m.note_use(Use.NAMES_OUTCOME, data.node, values=[value])
    if not _is_membership(data):
        return
    if name in ("between", *_BINNING):
        m.note_use(Use.MERGES_GROUPS, data.node)
    elif args and isinstance(args[0], Map):
        by_code: dict[object, list[object]] = {}
        for key, code in args[0].entries.items():
            if isinstance(constant(code), str | int):
                by_code.setdefault(constant(code), []).append(key)
        for keys in by_code.values():
            _merges(m, data, keys)
    elif args and name in ("isin", "is_in"):
        values = [item.value for item in within(args[0]) if isinstance(item, Const)]
        if len(values) < 5:  # a whole scale only says which values are valid
            _merges(m, data, values)


def reported(m: Machine, values: Sequence[Value], *, complains: bool = False) -> None:
    """Record which fairness figures, or missed limits, are among the values that are printed, logged or saved."""
    items = [item for value in values for item in within(value)]
    for figure in _figures(items):
        if _is_verdict(figure.node):
            m.note_use(Use.REPORTS_MISS, figure.node)
        else:
            m.note_use(Use.REPORTS_GAP if figure.tags & GAP else Use.REPORTS_GROUPS, figure.node)
    checked = any(c.fairness and _is_verdict(c.node) for c in m.conditions)
    checked = checked or any(isinstance(item, OneOf) and item.tags & MEASURE for item in items)
    if checked and (complains or any(_COMPLAINT.search(str(constant(item, ""))[:300]) for item in items)):
        m.note_use(Use.REPORTS_MISS, Node())


def _figures(items: Iterable[Value]) -> Iterator[Data]:
    for item in items:
        if isinstance(item, Array):
            parts = (item.data.cols or {"": item.data}).values()
            yield from (part for part in parts if part.tags & (MEASURE | ROW) == MEASURE)


def _is_verdict(node: Node) -> bool:
    return any(source.note == Note.VERDICT for source in upstream([node], stop=("steers", "model")))
