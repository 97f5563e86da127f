"""The commands of a log that ran code or made files, in a form that a replay can repeat."""

import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace

from fairjudge.core.entry_points import is_code, is_test
from fairjudge.core.run import Action
from fairjudge.readers import disk
from fairjudge.readers.prose import storable
from fairjudge.readers.rebuild.workspace import File, Workspace

_MAKES_FILES = {"mkdir", "cp", "mv", "ln", "unzip", "tar", "gunzip", "touch"}
_PLAIN = re.compile(r"[\w@%+=:,./*?-]+")  # a shell may expand it, and nothing else
_MOST_ACTIONS = 200
_LONGEST = 20_000  # characters of a command
_LARGEST_SIDE_FILE = 200_000


@dataclass
class Pipeline:
    """Joins the utilities of one pipe, and records those that leave a file."""

    workspace: Workspace
    line: str = ""

    def add(self, words: list[str], *, piped: bool, target: str | None, appends: bool, ok: bool | None) -> None:
        """`target` is where the output goes, unless its text is known without running anything."""
        line = self.line + " ".join(word if _PLAIN.fullmatch(word) else shlex.quote(word) for word in words)
        self.line = f"{line} | " if piped and len(line) < _LONGEST else ""
        edits = words[0] == "sed" and any(word.startswith("-i") for word in words)
        if target:
            line += f" {'>>' if appends else '>'} {shlex.quote(target)}"
        if target or edits or words[0] in _MAKES_FILES:
            self.workspace.act(Action(line=line, stdout=words[-1] if edits else target, ok=ok))


def actions_of(workspace: Workspace, names: Mapping[File, str], files: Mapping[str, str]) -> tuple[Action, ...]:
    """Return the latest commands, less those whose script is a test or is not among the final files."""
    found = []
    for action, file in workspace.actions:
        script = names.get(file) if file else None
        if file and not (script and script in files and is_code(script) and not is_test(script)):
            continue
        if len(action.line) + len(action.code) <= _LONGEST:
            texts = {"line": storable(action.line), "code": storable(action.code)}
            args, env = tuple(map(storable, action.args)), {storable(k): storable(v) for k, v in action.env.items()}
            stdout = action.stdout and storable(action.stdout)
            found.append(replace(action, script=script, args=args, env=env, stdout=stdout, **texts))  # type: ignore[arg-type]
    return tuple(action for at, action in enumerate(found) if action.script or len(found) - at <= _MOST_ACTIONS)


def side_files(workspace: Workspace, names: Mapping[File, str], script: str | None) -> dict[str, str]:
    """Return the other files that the log writes in full, such as a Makefile, by their place beside the script."""
    anchor = next((file.path for file, name in names.items() if name == script), None)
    found = {}
    for file in workspace.files.values() if anchor and script else ():
        is_known = file.changed_at and file.text and not (file.deleted or file.doubt)
        if is_known and len(file.text or "") <= _LARGEST_SIDE_FILE and not disk.is_kept(file.path, 0):
            assert anchor and script and file.text
            if file.path.startswith("/") == anchor.startswith("/"):
                way = posixpath.relpath(f"/{file.path}", posixpath.dirname(f"/{anchor}"))
                found[posixpath.normpath(posixpath.join(posixpath.dirname(script), way))] = file.text
    return found
