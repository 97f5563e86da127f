"""The ways of starting its Python files that a project declares: in a Makefile, a shell script, its README, ..."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.entry_points import is_test, nearest
from fairjudge.core.errors import InputError
from fairjudge.core.run import Command
from fairjudge.core.text import read_text
from fairjudge.readers import disk, names, prose
from fairjudge.readers.rebuild import makefiles
from fairjudge.readers.rebuild.programs import module_paths, program_of, unwrap
from fairjudge.readers.rebuild.shell_syntax import parse
from fairjudge.readers.rebuild.workspace import Workspace

_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_CONSOLE_SCRIPT = re.compile(r"""(?:^|["'])[ \t]*+([\w.-]++)["']? *= *["']?([\w.]+):(\w+)""", re.MULTILINE)
_CONTAINER_COMMAND = re.compile(r"^(?:CMD|ENTRYPOINT|RUN) +(.*)", re.MULTILINE)
_PROMPT = re.compile(r"^[ \t]*+(?:\(\S+\) )?(?:\$|>|%|!) *", re.MULTILINE)
_IN_PROSE = re.compile(r"`([^`\n]+)`|^(?:\t| {4}|\$ )(.+)|^(python[\d.]* .+)", re.MULTILINE)
_PLACEHOLDER = re.compile(r"[$\[{]|\.\.\.|path/to")


def on_disk(root: Path, paths: Iterable[Path]) -> dict[str, str]:
    """Return the text of the launchers among `paths`, by name relative to `root`."""
    found = {}
    for path in islice((path for path in paths if _is_launcher(path.name)), limits.LAUNCHERS):
        with suppress(InputError):
            if disk.inside(root, name := path.relative_to(root).as_posix()):
                found[name] = prose.storable(read_text(path, limits.LAUNCHER_BYTES))
    return found


def in_log(workspace: Workspace) -> dict[str, str]:
    """Return the text of the launchers that a log wrote or showed, by their own name."""
    files = (file for file in workspace.files.values() if _is_launcher(file.path) and not file.deleted)
    return {posixpath.basename(file.path): (file.text or "")[: limits.LAUNCHER_BYTES] for file in files}


def _is_launcher(name: str) -> bool:
    """Return whether a file, though neither Python nor configuration, may say how to start the code."""
    base = posixpath.basename(name).lower()
    is_named = base in ("makefile", "gnumakefile", "procfile") or base.startswith("dockerfile")
    return is_named or base.endswith(".sh") or names.is_readme(base)


def declared(files: Mapping[str, str], launchers: Mapping[str, str]) -> list[Command]:
    """Return the commands that `launchers` and the packaging among `files` give, the top folder's first, and
    no tests.
    """
    installed = dict(_console_scripts(files))
    found: list[Command] = []
    for name in sorted(launchers, key=lambda name: (name.count("/"), "readme" in name.lower(), name)):
        for script in _shell_scripts(name, launchers[name]):
            found += _started(script, posixpath.dirname(name), files, installed)
    found += [command for command in installed.values() if command not in (replace(c, args=()) for c in found)]
    return [command for command in dict.fromkeys(found) if not is_test(command.script)]


def _console_scripts(files: Mapping[str, str]) -> Iterator[tuple[str, Command]]:
    for name, text in files.items():
        for program, module, function in _CONSOLE_SCRIPT.findall(text) if name.endswith(_PACKAGING) else ():
            stem = module.replace(".", "/")
            if script := nearest([f"{stem}.py", f"{stem}/__init__.py"], files, posixpath.dirname(name)):
                yield program, Command(script=script, function=function)


def _shell_scripts(name: str, text: str) -> list[str]:
    """Return the pieces of shell in a file. Each starts in the file's folder."""
    base = posixpath.basename(name)
    if base in makefiles.NAMES:
        makefile = makefiles.Makefile(text)
        return makefile.commands(makefile.targets)
    if base.lower().endswith(".sh"):
        return [text]
    if base.lower() == "procfile":
        return [line.partition(":")[2] for line in text.split("\n")]
    if base.lower().startswith("dockerfile"):
        lines = _CONTAINER_COMMAND.findall(text.replace("\\\n", " "))
        return [re.sub(r'^\[|\]\s*$|(?<=")\s*,', " ", line) for line in lines]
    pieces = []
    for block in prose.blocks(text):
        if block.language is None:
            pieces += ["".join(found) for found in _IN_PROSE.findall(block.text) if " " in "".join(found).strip()]
        elif not block.is_python:
            pieces.append(block.text)
    return [re.sub(r"<([\w ./-]+)>", r"{\1}", _PROMPT.sub("", piece)) for piece in pieces]


def _started(script: str, folder: str, files: Collection[str], installed: Mapping[str, Command]) -> Iterator[Command]:
    variables: dict[str, str] = {}

    def value(found: re.Match[str]) -> str:
        return variables.get(found[1], found[0])[:1000]

    for command in parse(script):
        command.words = [re.sub(r"\$\{?(\w+)\}?", value, word) for word in command.words]
        assigned, words = unwrap(command.words)
        if not words:
            variables.update(assigned)
        elif words[0] == "cd" and len(words) > 1:
            folder = posixpath.normpath(posixpath.join(folder, words[1]))
        elif known := next((at for at, word in enumerate(words[:3], 1) if word in installed), 0):
            if known == 1 or words[1] == "run":
                yield replace(installed[words[known - 1]], args=_given(words[known:]))
        elif words == command.words and words[0].endswith(".py") and not words[0].startswith("./"):
            continue  # a README names the file, as in a listing
        elif program := program_of(command):
            paths = module_paths(program.module) if program.module else _endings(program.script or "")
            if name := next(filter(None, (nearest([path], files, folder) for path in paths)), None):
                yield Command(script=name, args=_given(program.args))


def _endings(path: str) -> list[str]:
    """Return a script's path, and then its shorter endings: it may start with a variable, or with the clone's
    own name.
    """
    parts = [part for part in path.split("/") if part not in ("", ".", "..")]
    return ["/".join(parts[at:]) for at in range(len(parts))] if path.endswith((".py", ".ipynb")) else []


def _given(args: Collection[str]) -> tuple[str, ...]:
    """Return the arguments, or none if the reader is meant to fill some in."""
    args = [arg for arg in args if arg not in ("$@", "$*")]
    return () if any(map(_PLACEHOLDER.search, args)) else tuple(args)
