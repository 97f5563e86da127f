"""A file as one syntax tree, at the lines that the dataflow analysis gives it."""

import ast
import re
import warnings

from fairjudge.core import notebooks
from fairjudge.core.errors import InputError
from fairjudge.core.limits import PYTHON_CHARACTERS
from fairjudge.linters.flow.source import too_deep

_OTHER_LANGUAGE = re.compile(r"\s*%%(?!writefile|file|markdown|html|latex|time|capture|prun)")


class Verbatim(ast.stmt):
    """A file or cell that is not Python, or cannot be parsed. It is kept as it is."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.text, self.lineno, self.end_lineno = text.strip("\n"), 0, 0


def parsed(name: str, text: str) -> ast.Module:
    if not notebooks.is_notebook(name):
        return ast.Module(_statements(text.removeprefix("\ufeff"), 0), [])
    body: list[ast.stmt] = []
    lines_above = 0
    try:
        sources = [source for _, kind, source in notebooks.cells(name, text) if kind == "code"]
    except InputError:
        sources = []
    for source in sources:
        python = notebooks.without_magics(source)
        body += [Verbatim(source)] if _OTHER_LANGUAGE.match(source) else _statements(python, lines_above)
        lines_above += python.count("\n") + 2  # as `SourceText` lays the cells out
    return ast.Module(body, [])


def _statements(python: str, lines_above: int) -> list[ast.stmt]:
    if len(python) > PYTHON_CHARACTERS or too_deep(python):
        return [Verbatim(python)]
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(python)
    except (SyntaxError, ValueError):
        return [Verbatim(python)]
    return (ast.increment_lineno(module, lines_above) if lines_above else module).body
