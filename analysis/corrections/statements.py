"""The statements that bear on some lines of a run's code, in a form that comments and moved lines leave alone."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeGuard

from fairjudge.core import limits
from fairjudge.core.entry_points import is_test
from fairjudge.core.errors import InputError
from fairjudge.core.evidence import Span
from fairjudge.core.notebooks import cells, is_notebook, without_magics

# Group 1 is a string, in which a `#` starts no comment.
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|#.*""")
_LAYOUT = re.compile(r"\s+|,(?=\s*[)\]}])")
_BLOCKS = (ast.stmt, ast.excepthandler, ast.match_case)


class _Statement(NamedTuple):
    """A simple statement, or the head of a block."""

    cell: int | None
    line: int
    end_line: int
    text: str  # after the heads of the blocks that it is in
    names: frozenset[str]
    sets: frozenset[str]  # the names and columns to which it gives a value; for a `return`, its function's
    changes: frozenset[str]  # those, and what a call may change in place, as `w.fill(1)` does


def all_code(files: Mapping[str, str]) -> list[str]:
    """Return every statement, and every line of any other file, without comments, docstrings and unit tests."""
    found: list[str] = []
    for name in sorted(name for name in files if not is_test(name)):
        statements = _statements(name, files[name]) if name.endswith(".py") or is_notebook(name) else None
        found += _lines(name, files[name]) if statements is None else (each.text for each in statements)
    return found


def code_around(
    files: Mapping[str, str], cited: Sequence[Span], ends: Sequence[Span], also: Sequence[Span]
) -> list[str]:
    """Return the statements at all the spans, and those by which values come to the `cited` ones or go on to `ends`.

    For `weights = ...` that is every line that computes them, and every line on their way to the `fit`. What the
    ends themselves work on, such as the model and the data, is not followed back. A file that does not parse counts
    whole.
    """
    wanted = {span.file for span in (*cited, *ends, *also)} & files.keys()
    parsed = {name: _statements(name, files[name]) for name in wanted}
    every = [(name, each) for name in sorted(parsed) for each in parsed[name] or ()]
    starts, stops, others = ({e for e in every if any(_is_at(*e, s) for s in spans)} for spans in (cited, ends, also))
    later, names = set(starts), {name for _, each in starts for name in each.sets}
    while new := {one for one in every if one not in later and one[1].names & names}:
        later |= new
        names |= {name for _, each in new - stops for name in each.sets}
    earlier, common = set(starts), {name for _, each in stops for name in each.names} - names
    names = {name for _, each in starts for name in each.names} - common
    while new := {one for one in every if one not in earlier and one[1].changes & names}:
        earlier |= new
        names |= {name for _, each in new for name in each.names} - common
    found = earlier | later | stops | others
    unparsed = all_code({name: files[name] for name in parsed if parsed[name] is None})
    return [one[1].text for one in every if one in found] + unparsed


def _is_at(file: str, statement: _Statement, span: Span) -> bool:
    in_lines = statement.line <= span.end_line and span.line <= statement.end_line
    return in_lines and (file, statement.cell) == (span.file, span.cell)


def _sources(name: str, text: str) -> list[tuple[int | None, str]]:
    try:
        if is_notebook(name):
            return [(number, without_magics(source)) for number, kind, source in cells(name, text) if kind == "code"]
    except InputError:
        pass
    return [(None, text)]


def _lines(name: str, text: str) -> Iterator[str]:
    for _, source in _sources(name, text):
        yield from filter(None, map(str.rstrip, _STRING_OR_COMMENT.sub(r"\1", source).split("\n")))


@lru_cache(maxsize=16)
def _statements(name: str, text: str) -> tuple[_Statement, ...] | None:
    found: list[_Statement] = []
    try:
        for cell, source in _sources(name, text):
            limits.check_size(name, len(source), limits.PYTHON_CHARACTERS)
            with warnings.catch_warnings(action="ignore"):
                found += _walk(ast.parse(source).body, source.split("\n"), cell, "", "")
    except (SyntaxError, ValueError, RecursionError, MemoryError, InputError):
        return None
    return tuple(found)


def _walk(nodes: Iterable[ast.AST], lines: list[str], cell: int | None, heads: str, owner: str) -> Iterator[_Statement]:
    for node in nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
            continue
        children = list(ast.iter_child_nodes(node))
        own = [part for child in children if not isinstance(child, _BLOCKS) for part in ast.walk(child)]
        is_block = any(isinstance(child, _BLOCKS) for child in children)
        placed = [vars(part) for part in (*own, node) if hasattr(part, "lineno")]
        first = min(part["lineno"] for part in placed)
        last = max((part["end_lineno"] for part in placed if not (is_block and part is vars(node))), default=first)
        written = _STRING_OR_COMMENT.sub(r"\1", "\n".join(lines[first - 1 : last]))
        text = heads + _LAYOUT.sub("", written).replace("'", '"')
        names = {part: part.id if isinstance(part, ast.Name) else part.attr for part in own if _is_named(part)}
        sets = {name for part, name in names.items() if isinstance(vars(part)["ctx"], ast.Store)}
        sets |= {owner} if isinstance(node, ast.Return) else set()
        items = [part for part in own if isinstance(part, ast.Subscript)]
        sets |= {name for item in items if isinstance(item.ctx, ast.Store) for name in _holders(item)}
        read = {*names.values(), *(column for item in items for column in _columns(item))}
        call = node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None
        changed = _holders(call.func.value) if call and isinstance(call.func, ast.Attribute) else set()
        yield _Statement(cell, first, last, text, frozenset(read), frozenset(sets), frozenset(sets | changed))
        function = node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else owner
        for part, value in ast.iter_fields(node) if is_block else ():
            inner = [child for child in value if isinstance(child, _BLOCKS)] if isinstance(value, list) else []
            yield from _walk(inner, lines, cell, f"{text}{part}:", function)


def _holders(node: ast.expr) -> set[str]:
    """Return the names under which a change to this value shows: the column of `df["w"]`, or the `w` of `w.loc[0]`."""
    if isinstance(node, ast.Subscript):
        return _columns(node) or _holders(node.value)
    if isinstance(node, ast.Attribute):
        is_own = isinstance(node.value, ast.Name) and node.value.id == "self"
        return {node.attr} if is_own else _holders(node.value)
    return {node.id} if isinstance(node, ast.Name) else set()


def _columns(item: ast.Subscript) -> set[str]:
    keys = item.slice.elts if isinstance(item.slice, ast.Tuple | ast.List) else [item.slice]
    return {key.value for key in keys if isinstance(key, ast.Constant) and isinstance(key.value, str)}


def _is_named(node: ast.AST) -> TypeGuard[ast.Name | ast.Attribute]:
    return isinstance(node, ast.Name | ast.Attribute)
