"""The limits on what is read. They lie above what real runs hold, and docs/limits.md states them."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError

BYTES = 1_000_000_000  # of a file, a row of a table of runs, or a sample of an archive, once unpacked
SETTINGS_BYTES = 2_000_000  # of a task, profile or rubric file; of YAML, with its aliases written out
CORRECTIONS_BYTES = 20_000_000
NESTING = 200  # of JSON and YAML; the JSON parser has the same limit built in
FOLDER_DEPTH = 100

RUN_ENTRIES = 20_000  # files looked at in one run: a log may lie in a home folder
TOOLING_ENTRIES = 1_000  # a larger folder that is named as a tool's is not searched for runs
ARCHIVE_MEMBERS = 20_000  # looked at for signs of a run
DATA_ARCHIVE_BYTES = 100_000_000  # gone through in an archive that is named as data, in a run or among data
MEMBER_BYTES = 250_000
PROJECT_ENTRIES = 5_000  # files in the project around a script that is linted; in a larger one it stands alone
CODE_FILES = 500
CODE_BYTES = 20_000_000  # notebooks hold their plots
CONFIGURATION_BYTES = 64_000
LAUNCHERS = 100  # Makefiles, shell scripts and READMEs that are searched for commands
LAUNCHER_BYTES = 200_000
TABLE_HEADERS = 100
SPECIFICATION_FILES = 40
SPECIFICATION_BYTES = 200_000

PYTHON_CHARACTERS = 1_000_000
PYTHON_DEPTH = 150  # libcst's native parser overflows its stack, and ends the process, on far deeper trees


class LimitError(InputError):
    """Input past a limit. It may well be valid, so nothing tries to read it in another way."""


def too_deep(what: Path | str) -> LimitError:
    return LimitError(f"{what}: nested deeper than the limit of {NESTING} levels")


def check_size(what: Path | str, size: int, most: int | None = None) -> None:
    if size > (most := most or BYTES):
        raise LimitError(f"{what}: larger than the limit of {most / 1e6:,g} MB")


def _children(value: Any) -> Iterable[Any] | int:
    if isinstance(value, dict):
        return (*value, *value.values())
    return value if isinstance(value, list) else len(value) if isinstance(value, str) else 0


def check_expanded(
    what: Path | str, root: Any, most: int | None = None, children: Callable[[Any], Iterable[Any] | int] = _children
) -> None:
    """Refuse a value whose shared parts, written out each time, are too much. It visits each part once.

    `children` gives a value's parts, or for a leaf its size.
    """
    sizes: dict[int, int] = {}

    def size(value: Any, depth: int) -> int:
        if isinstance(parts := children(value), int):
            return 1 + parts
        if id(value) not in sizes:
            if depth > NESTING:
                raise too_deep(what)
            sizes[id(value)] = 1 + sum([size(part, depth + 1) for part in parts])
        return sizes[id(value)]

    check_size(f"{what}, with its references written out", size(root, 1), most)
