"""Which of a run's files make up its program. It reads text alone."""

import re
from pathlib import PurePosixPath

from fairjudge.core.entry_points import Modules, is_chore
from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import as_python
from fairjudge.core.run import Run

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+[\w.]+[ \t]+)?import[ \t]+(?:\([^()]*\)|.*)", re.MULTILINE)


def program_files(run: Run) -> dict[str, str]:
    """Return the Python of the final script, then of the run's modules that it imports or starts, directly or not.

    Of a project, the other scripts that train follow, and a script that trains nothing is joined by those that ran.
    """
    if run.script is None:
        return {}
    try:
        as_python(run.script, run.files[run.script])
    except InputError:  # a broken notebook holds no code to score; the linter reports why
        return {}
    modules = Modules(run.files)
    others = modules.names if run.is_project else []
    if not modules.trains(run.script):
        others = others or [command.script for command in run.commands if command.ran]
    shown: dict[str, str] = {}
    for entry in (run.script, *(name for name in others if not is_chore(name) and modules.trains(name))):
        if entry not in shown:
            _add(entry, modules, shown)
    return shown


def _add(entry: str, modules: Modules, shown: dict[str, str]) -> None:
    """Add a file and all that it uses. Any module whose name occurs in an import counts."""
    shown[entry], pending = modules.code(entry), [entry]
    while pending:
        user = pending.pop()
        imported = {word for line in _IMPORT.findall(shown[user]) for word in re.findall(r"\w+", line)}
        for name in modules.names:
            if name not in shown and (_module(name) in imported or name in modules.uses(user)):
                shown[name] = modules.code(name)
                pending.append(name)


def _module(name: str) -> str | None:
    path = PurePosixPath(name)
    if path.suffix != ".py":
        return None
    return path.parent.name if path.stem == "__init__" else path.stem
