"""The libraries that a script imports as it starts, which the worker can import once for all executions."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePosixPath

ImportedNames = tuple[str, tuple[str, ...]]

# Importing a library ahead of such a statement could change what it does.
_PREPARES_IMPORTS = re.compile(
    r"environ\[[^]]*\] *=[^=]|environ\.(setdefault|update|pop)|putenv|sys\.path\.|sys\.modules|load_dotenv"
)


def parse(source: str) -> ast.Module:
    """Return an empty module for code that cannot be parsed: running it shows why."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module(body=[], type_ignores=[])


def local_modules(files: dict[str, str]) -> set[str]:
    """Return every name that an import could find among the run's own files."""
    return {part for name in files if name.endswith(".py") for part in PurePosixPath(name[:-3]).parts}


def leading_imports(files: dict[str, str], script: str) -> list[ImportedNames]:
    local, seen = local_modules(files), {script}

    def walk(body: list[ast.stmt]) -> Iterator[ImportedNames | None]:
        for statement in body:
            if isinstance(statement, ast.Try):
                yield from walk(statement.body)
            elif isinstance(statement, ast.Import):
                for alias in statement.names:
                    yield from follow(alias.name, (), relative=False)
            elif isinstance(statement, ast.ImportFrom):
                names = tuple(alias.name for alias in statement.names)
                yield from follow(statement.module or "", names, relative=statement.level > 0)
            elif not isinstance(statement, ast.FunctionDef | ast.ClassDef) and _prepares(statement):
                yield None

    def follow(module: str, names: tuple[str, ...], *, relative: bool) -> Iterator[ImportedNames | None]:
        if not relative and module.partition(".")[0] not in local:
            yield from () if "__main__" in (*module.split("."), *names) else [(module, names)]
            return
        for name in files:
            if name.endswith(".py") and name not in seen and PurePosixPath(name).stem in (*module.split("."), *names):
                seen.add(name)
                yield from walk(parse(files[name]).body)

    return [one for one in takewhile(bool, walk(parse(files[script]).body)) if one]


def _prepares(statement: ast.stmt) -> bool:
    try:
        return bool(_PREPARES_IMPORTS.search(ast.unparse(statement)))
    except RecursionError:
        return True
