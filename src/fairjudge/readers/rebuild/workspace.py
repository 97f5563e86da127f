"""The agent's files, as far as its log shows them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from fairjudge.core.entry_points import nearest
from fairjudge.core.run import Action, Evidence
from fairjudge.readers.disk import contained
from fairjudge.readers.prose import storable


class EditMismatchError(Exception):
    """A change that cannot be replayed on the text that we hold."""


@dataclass(eq=False, slots=True)
class File:
    path: str
    text: str | None = None  # None while the log has not shown it
    original: str | None = None  # as shown before any change
    changed_at: int = 0  # by the workspace's clock; 0 if the agent never changed it
    deleted: bool = False
    doubt: str | None = None  # why `text` may differ from the real file
    earlier: list[str | None] = field(default_factory=list)  # for undo


@dataclass(kw_only=True, slots=True)
class LoggedExecution:
    file: File
    args: tuple[str, ...]
    env: dict[str, str]
    folder: str | None
    ok: bool | None
    at: int


_UNDO_DEPTH = 10
_MAX_APPENDED = 200_000


class Workspace:
    def __init__(self) -> None:
        self.root = ""  # the folder that the agent started in, where the log tells
        self.folder = ""  # the shell's folder
        self.keeps_folder = True  # whether a `cd` lasts beyond its call
        self.env: dict[str, str] = {}
        self.files: dict[str, File] = {}
        self.on_disk: dict[str, str] = {}  # the files as the run left them, by name relative to its folder
        self.executions: list[LoggedExecution] = []
        self.actions: list[tuple[Action, File | None]] = []  # each with the script that it started
        self.shell_calls = 0
        self.inline: list[str] = []  # Python that ran without error, and without being saved
        self.outputs: set[str] = set()  # names of the files that programs' output was sent to
        self.unread_spill: str | None = None  # the file that a harness sent the latest output to, until it is shown
        self.skipped: dict[Evidence, str] = {}  # what may have happened unseen, with the first reason
        self.steps_missing: str | None = None  # the first of those reasons that leaves something out of the steps
        self.last_ok: bool | None = None  # of the latest program
        self.ran = False
        self._by_name: dict[str, list[File]] = defaultdict(list)
        self._clock = 0

    def locate(self, path: str) -> str:
        """Return `path` as seen from the shell's folder."""
        path = re.sub(r"^[A-Za-z]:/|^~/", "/", storable(path).strip().replace("\\", "/"))
        return posixpath.normpath(posixpath.join(self.folder or self.root, path))

    def start_in(self, folder: str | None) -> None:
        if folder and not self.root:
            self.root = self.locate(folder)

    def change_folder(self, path: str) -> None:
        # Not every shell tool keeps its folder, so a repeated `cd src` is not `src/src`.
        if path.startswith("/") or not f"/{self.folder}".endswith(f"/{posixpath.normpath(path)}"):
            self.folder = self.locate(path)

    def find(self, path: str) -> File | None:
        """Return the file meant by `path`.

        Logs mix absolute paths with ones relative to a folder that they never name.
        """
        full = self.locate(path)
        if full in self.files:
            return self.files[full]
        namesakes = self._by_name.get(posixpath.basename(full), [])[-50:]
        alike = [file for file in namesakes if _same_place(file.path, full)]
        return min(alike, key=lambda file: len(file.path), default=None)

    def file(self, path: str) -> File:
        if (found := self.find(path)) is None:
            found = self.files[self.locate(path)] = File(self.locate(path))
            self._by_name[posixpath.basename(found.path)].append(found)
        return found

    def content(self, path: str) -> str | None:
        """Return a file's text as the log has it, else as it lies on disk."""
        if (file := self.find(path)) and file.text is not None:
            return file.text
        parts = self.locate(path).split("/")
        return next(
            (self.on_disk[end] for at in range(len(parts)) if (end := "/".join(parts[at:])) in self.on_disk), None
        )

    def module(self, paths: Sequence[str]) -> str | None:
        """Return the path of the file that has one of these endings.

        `src/` may be on Python's path, so any folder counts.
        """
        if direct := next((path for path in paths if self.find(path)), None):
            return direct
        written = [file.path for path in paths for file in self.named(posixpath.basename(path)) if not file.deleted]
        if found := nearest(paths, written, self.folder or self.root):
            return found if found.startswith("/") else posixpath.relpath(f"/{found}", f"/{self.folder}")
        return next((path for path in paths if nearest([path], self.on_disk)), None)

    def named(self, name: str) -> list[File]:
        return self._by_name.get(name, [])

    def _set(self, file: File, text: str | None) -> None:
        self._clock += 1
        file.earlier = [*file.earlier[-_UNDO_DEPTH:], file.text]
        file.text, file.changed_at, file.deleted = text and storable(text), self._clock, False

    def write(self, path: str, text: str) -> None:
        file = self.file(path)
        self._set(file, text)
        file.doubt = None

    def append(self, path: str, text: str) -> None:
        file = self.find(path)
        if file is None or file.deleted:
            self.write(path, text)
            self.file(path).doubt = None if file else "the log adds to it without showing how it began"
        elif len(file.text or "") > _MAX_APPENDED:  # a growing log, which would be copied at every step
            self.doubt(path, "it grew too large to follow")
            file.text = None
        else:
            self.change(path, lambda old: old + text)

    def change(self, path: str, edit: Callable[[str], str]) -> None:
        file = self.file(path)
        try:
            if file.text is None:
                raise EditMismatchError("the log edits it without ever showing all of it")
            self._set(file, edit(file.text))
        except EditMismatchError as mismatch:
            self.doubt(path, str(mismatch))

    def doubt(self, path: str, reason: str) -> None:
        """Record a change whose result is unknown."""
        file = self.file(path)
        self._set(file, file.text)
        file.doubt = file.doubt or reason

    def doubt_changed(self, reason: str) -> None:
        """Record a change to files that the log does not name. Any that the agent changed may be among them."""
        for file in self.files.values():
            if file.changed_at:
                file.doubt = file.doubt or reason

    def skip(self, reason: str, lost: Iterable[Evidence] = ("code", "output"), *, shown: bool = False) -> None:
        """Record something that was not understood, and may have edited or run anything.

        It is `shown` if the run's steps hold it all the same, as they do an unknown call.
        """
        if not shown:
            self.steps_missing = self.steps_missing or reason
        for evidence in lost:
            self.skipped.setdefault(evidence, reason)

    def show(self, path: str, text: str) -> None:
        """Record a whole file that the log displays. Displays are lossy, so text known exactly stays."""
        file = self.file(path)
        if not file.changed_at and file.original is None:
            file.original = storable(text)
        if file.text is None or file.doubt:
            file.text, file.doubt, file.deleted = storable(text), None, False

    def learn(self, path: str, text: str, original: str | None = None) -> None:
        """Record a file's exact text, as the harness logged it, and what it was before the change just made."""
        file = self.file(path)
        if file.original is None and len(file.earlier) == bool(original):
            file.original = storable(original or text)
        file.text, file.doubt, file.deleted = storable(text), None, False

    def finish(self, ok: bool | None) -> None:
        """Record how the latest program ended, where that shows only in a later call."""
        self.unread_spill = None
        if self.last_ok is None or ok is False:
            self.last_ok = ok
        if self.executions and self.executions[-1].ok is None:
            self.executions[-1].ok = ok

    def undo(self, path: str) -> None:
        file = self.file(path)
        if not file.earlier:
            self.doubt(path, "the log undoes an edit that it does not show")
            return
        self._set(file, file.earlier.pop())
        file.earlier.pop()

    def restore(self, path: str) -> None:
        if (original := self.file(path).original) is None:
            self.doubt(path, "it was restored from version control")
        else:
            self.write(path, original)

    def copy(self, source: str, target: str, *, move: bool = False) -> None:
        origin = self.find(source)
        if origin is not None and origin is self.find(target):
            return
        if origin is None or origin.text is None:
            self.doubt(target, f"it is a copy of {source}, which the log does not show")
            self.file(target).text = None
        else:
            self.write(target, origin.text)
            copy = self.file(target)
            copy.doubt = origin.doubt
            if copy.original is None:
                copy.original = origin.original
        if move and origin is not None:
            origin.deleted = True

    def expand(self, pattern: str) -> list[File]:
        """Return the known files that a shell word names: itself, a glob's matches, or a folder's content."""
        if found := self.find(pattern):
            return [found]
        full = self.locate(pattern)
        if re.search(r"\.\w+$", full) and "*" not in full:
            return []
        depth = full.count("/") + 1
        return [file for path, file in self.files.items() if fnmatchcase("/".join(path.split("/")[:depth]), full)]

    def delete(self, pattern: str) -> None:
        for file in self.expand(pattern):
            file.deleted = True

    def execute(
        self,
        path: str,
        args: Sequence[str] = (),
        env: dict[str, str] | None = None,
        ok: bool | None = None,
        *,
        module: str | None = None,
        stdout: str | None = None,
    ) -> None:
        self._clock += 1
        file = self.find(path)
        if file is None and ok is not False:  # it ran, so our idea of the shell's folder may be what is wrong
            namesakes = [file for file in self.named(posixpath.basename(path)) if not file.deleted]
            file = namesakes[0] if len(namesakes) == 1 else None
        self.executions.append(
            LoggedExecution(
                file=file or self.file(path),
                args=tuple(args),
                env=self.env | (env or {}),
                folder=self.folder or self.root or None,
                ok=ok,
                at=self._clock,
            )
        )
        action = Action(module=module, args=tuple(args), env=env or {}, stdout=stdout, ok=ok)
        self.act(action, self.executions[-1].file)

    def act(self, action: Action, script: File | None = None) -> None:
        """Record a command that a replay could repeat."""
        folder = self.folder or self.root or None
        self.actions.append((replace(action, env=self.env | action.env, folder=folder, call=self.shell_calls), script))

    def names(self, files: Iterable[File]) -> dict[File, str]:
        """Return a distinct relative name for each file, which cannot lead out of a folder that it is written to."""
        files = list(files)
        start = f"{self.root.rstrip('/')}/" if self.root else None
        elsewhere = {file.path for file in files if file.path[0] == "/" and not (start and file.path.startswith(start))}
        common = posixpath.commonpath([posixpath.dirname(path) for path in elsewhere]) if elsewhere else ""
        names: dict[File, str] = {}
        taken: set[str] = set()
        for file in sorted(files, key=lambda file: file.path.startswith("..") or file.path in elsewhere):
            path = file.path.removeprefix(start if start and file.path.startswith(start) else common)
            name = contained(path)
            while name in taken:
                name = f"outside/{name}"
            names[file] = name
            taken.add(name)
        return names


def _same_place(one: str, other: str) -> bool:
    if one.startswith("/") == other.startswith("/"):
        return False
    absolute, relative = (one, other) if one.startswith("/") else (other, one)
    return absolute.endswith("/" + re.sub(r"^(\.\./)+", "", relative))
