"""A run's files as IR, and positions in the IR as spans of those files."""

import ast
import re
import tokenize
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO
from itertools import accumulate, groupby
from keyword import iskeyword
from pathlib import PurePosixPath

import libcst as cst

from fairjudge.core import notebooks
from fairjudge.core.errors import InputError
from fairjudge.core.evidence import Span
from fairjudge.core.limits import PYTHON_CHARACTERS, PYTHON_DEPTH
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import ir
from fairjudge.linters.flow.lower import lower

_EXCERPT_LINES = 6
_MENDED_LINES = 4  # a cell with more errors is given up


@dataclass(frozen=True)
class SourceText:
    """A file's Python, and for a notebook the cell and line that each of its lines came from."""

    name: str
    lines: list[str]
    places: list[tuple[int, int]] | None = None

    @classmethod
    def of(cls, name: str, text: str) -> "SourceText":
        if not notebooks.is_notebook(name):
            return cls(name, re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")))
        lines, places = [], []
        for number, kind, source in notebooks.cells(name, text):
            if kind == "code":
                own = [*notebooks.without_magics(source).split("\n"), ""]  # as `notebooks.as_python` lays them out
                lines += own
                places += [(number, line) for line in range(1, len(own) + 1)]
        return cls(name, lines, places)

    @property
    def python(self) -> str:
        return "\n".join(self.lines)

    def span(self, at: ir.Pos) -> Span:
        excerpt = "\n".join(self.lines[at.line - 1 : min(at.end_line, at.line - 1 + _EXCERPT_LINES)])
        cell, line = self.places[min(at.line, len(self.places)) - 1] if self.places else (None, at.line)
        return Span(
            file=self.name,
            line=line,
            end_line=line + at.end_line - at.line,
            column=at.column,
            end_column=at.end_column,
            cell=cell,
            excerpt=excerpt,
        )


class ParsedFiles:
    """Parses each file once, when it is first needed."""

    def __init__(self, files: Mapping[str, str], unread: Collection[str] = ()) -> None:
        self.files, self.unread = files, unread
        parents = (parent for name in files if name.endswith(".py") for parent in PurePosixPath(name).parents[:-1])
        self.folders = dict.fromkeys(map(str, parents))  # that hold Python, at any depth
        self.words: set[str] = set()
        self._texts: dict[str, SourceText] = {}
        self._code: dict[str, ir.Block] = {}
        self._errors: dict[str, InputError] = {}

    def text(self, name: str) -> SourceText:
        if name not in self._texts:
            self._texts[name] = SourceText.of(name, self.files[name])
        return self._texts[name]

    def code(self, name: str) -> ir.Block:
        if name in self._errors:
            raise self._errors[name]
        if name not in self._code:
            try:
                self._code[name], words = lower(name, _parse(_mended(self.text(name))))
            except InputError as error:
                self._errors[name] = error
                raise
            self.words |= words
        return self._code[name]

    def may_mitigate(self, name: str, protected: Collection[str]) -> bool:
        """Return whether a file that cannot be analysed has the words to train a model, or to use a protected
        column.
        """
        text = self.files[name]
        return bool(re.search(WORDS["training"], text)) or any(column in text for column in protected)

    def span(self, at: ir.Pos) -> Span:
        return self.text(at.file).span(at)


def _mended(text: SourceText) -> SourceText:
    """Return a notebook's code, with each statement or cell that is not Python replaced by a call that is not
    followed.
    """
    if text.places is None or len(text.python) > PYTHON_CHARACTERS or isinstance(_inspect(text.python), int):
        return text
    lines: list[str] = []
    for _, numbered in groupby(zip(text.lines, text.places, strict=True), key=lambda pair: pair[1][0]):
        lines += _mended_cell([line for line, _ in numbered])
    return SourceText(text.name, lines, text.places)


def _mended_cell(cell: list[str]) -> list[str]:
    lines = list(cell)
    if lines[0][:1].isspace():  # IPython takes the first line's indentation off every line
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        lines = [line.removeprefix(indent) for line in lines]
    for _ in range(_MENDED_LINES):
        error = _inspect("\n".join(lines))
        if not isinstance(error, Exception) or _is_newer_syntax(lines):
            return lines
        start, end = _statement_at(lines, min(getattr(error, "lineno", None) or 1, len(lines)))
        statement = "\n".join(lines[start:end])
        indent = statement[: len(statement) - len(statement.lstrip())]
        call = (
            f"if {_unparsed(statement + '(').rpartition(' = ')[2]}:"
            if re.match(r"\s*(if|elif|for|while|with|def|class)\b.*:\s*$", statement, re.DOTALL)
            else _unparsed(statement)
        )
        lines[start:end] = [indent + call, *[""] * (end - start - 1)]
    return [_unparsed("\n".join(cell)), *[""] * (len(cell) - 1)]


def _statement_at(lines: list[str], number: int) -> tuple[int, int]:
    """Return the slice of `lines` that holds the statement at a line, or that line alone where brackets do not
    close.
    """
    start = None
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(StringIO("\n".join(lines) + "\n").readline):
            if token.type == tokenize.NEWLINE and start is not None:
                if token.start[0] >= number:
                    return start, token.start[0]
                start = None
            elif start is None and token.string.strip() and token.type != tokenize.COMMENT:
                start = token.start[0] - 1
    return number - 1, number


def _is_newer_syntax(lines: list[str]) -> bool:
    with suppress(cst.ParserSyntaxError, cst.CSTValidationError):
        return _plainly_shallow(SourceText("", lines)) and cst.parse_module("\n".join(lines)) is not None
    return False


def _unparsed(code: str) -> str:
    """Return a call that is given every word of the code, and assigns what it seems to assign."""
    if not re.search(r"[=(\[]", code):  # prose, which could do nothing
        return "pass"
    words = [word for word in dict.fromkeys(re.findall(r"[A-Za-z_]\w*", code, re.ASCII)) if not iskeyword(word)]
    statements = re.sub(r"[(,]\s*\n", "(", code)  # a keyword argument on a line of its own assigns nothing
    assigned = re.findall(r"^\s*(?:def +(\w+)|class +(\w+)|([\w, ]+?) *=(?!=))", statements, re.MULTILINE | re.ASCII)
    names = {word for found in assigned for word in re.findall(r"\w+", " ".join(found))}
    return "".join(f"{word} = " for word in words if word in names) + f"__unparsed__({' '.join(words)!r})"


def _parse(text: SourceText) -> cst.Module:
    python = text.python
    if len(python) > PYTHON_CHARACTERS:
        raise InputError(f"{text.name}: too large to analyse (more than {PYTHON_CHARACTERS:,} characters)")
    if too_deep(python):
        raise InputError(f"{text.name}: nested too deeply to analyse (more than {PYTHON_DEPTH} levels)")
    error = _inspect(python)
    try:
        if not isinstance(error, Exception) or _plainly_shallow(text):  # libcst knows newer syntax than this Python
            return cst.parse_module(python)
    except (cst.ParserSyntaxError, cst.CSTValidationError) as refusal:
        if not isinstance(error, Exception):
            raise InputError(f"{text.name}: libcst cannot parse it: {str(refusal).splitlines()[0]}") from refusal
    line = getattr(error, "lineno", None) or 1
    where = text.span(ir.Pos(text.name, line, 0, line, 0)).where
    raise InputError(f"{where}: syntax error: {getattr(error, 'msg', error)}")


def too_deep(python: str) -> bool:
    depth = _inspect(python)
    return isinstance(depth, int) and depth > PYTHON_DEPTH


@lru_cache(maxsize=4)
def _inspect(python: str) -> int | Exception:
    """Return how deep the code is nested, or its syntax error, by Python's own parser, which refuses what it
    cannot hold.
    """
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an invalid escape in the run's code is not our warning
            return max(_depth(ast.parse(python)), _longest_string_run(python))
    except (RecursionError, MemoryError):
        return PYTHON_DEPTH + 1
    except (SyntaxError, ValueError) as error:
        return PYTHON_DEPTH + 1 if "too many" in str(error) else error


def _plainly_shallow(text: SourceText) -> bool:
    brackets = accumulate(1 if mark in "([{" else -1 for mark in re.findall(r"[][(){}]", text.python))
    return max(brackets, default=0) < 20 and len(text.lines) < 1000 and max(map(len, text.lines)) < 500


def _depth(tree: ast.AST) -> int:
    """Return the depth of libcst's tree, which also nests the operands of `a or b or c`."""
    deepest, stack = 0, [(tree, 0)]
    while stack:
        node, depth = stack.pop()
        depth += len(node.values) if isinstance(node, ast.BoolOp) else 1
        deepest = max(deepest, depth)
        if not isinstance(node, ast.Name | ast.Constant):
            stack += [(child, depth) for child in ast.iter_child_nodes(node)]
    return deepest


def _longest_string_run(python: str) -> int:
    """Return about how many string literals follow one another. Python joins them; libcst nests them."""
    runs = re.findall(r"""(?:[rbfRBF]{0,2}(?:"[^"\n]*"|'[^'\n]*')\s*){50,}""", python)
    return max((len(re.findall(r"""["']""", run)) // 2 for run in runs), default=0)
