"""Patches: unified diffs, the envelope of Codex's `apply_patch`, and SEARCH/REPLACE blocks."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from fairjudge.readers.rebuild import edits
from fairjudge.readers.rebuild.workspace import EditMismatchError, Workspace

ENVELOPE = "*** Begin Patch"
_ENVELOPE_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?", re.MULTILINE)
_DIFF_FILE = re.compile(r"^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*\n", re.MULTILINE)
_RANGE = re.compile(r"@@ -(\d{1,18})(?:,(\d+))? \+\d")
_SEARCH = re.compile(r"^[<-]{5,} SEARCH\n(.*?)^={5,}\n(.*?)^[>+]{5,} REPLACE", re.MULTILINE | re.DOTALL)


@dataclass
class _Hunk:
    line: int | None = None  # where a unified diff says that it starts, from 0
    anchor: str = ""  # a line above it, in an envelope
    at_end: bool = False
    rows: list[str] = field(default_factory=list)


def apply_patch(workspace: Workspace, patch: str, path: str | None = None) -> None:
    """Replay a patch of any kind. `path` is the file, for kinds that do not name it."""
    patch = patch.replace("\r\n", "\n")
    if ENVELOPE in patch or _ENVELOPE_FILE.match(patch):
        _apply_envelope(workspace, patch.split("\n*** End Patch")[0])
    elif path and (pairs := _SEARCH.findall(patch)):
        for old, new in pairs:
            workspace.change(path, partial(edits.replace, old=old, new=new))
    elif files := diff_files(patch):
        for old, new, body in files:
            if new is None:
                workspace.delete(old or "")
            elif old is None:
                try:
                    workspace.write(new, apply_hunks("", body))
                except EditMismatchError as mismatch:
                    workspace.doubt(new, str(mismatch))
            else:
                workspace.change(path or new, partial(apply_hunks, body=body))
    elif path:
        workspace.change(path, partial(apply_hunks, body=patch))
    else:
        workspace.doubt_changed("a patch was applied whose text is not in the log")


def settle(workspace: Workspace, diff: str) -> None:
    """Take in a harness's diff of all that the agent changed, which outranks our replay of its calls."""
    workspace.folder, folder = "", workspace.folder
    for old, new, body in diff_files(diff.replace("\r\n", "\n")):
        if new is None:
            workspace.delete(old or "")
            continue
        file = workspace.file(new)
        base = "" if old is None else file.original
        try:
            text = None if base is None else apply_hunks(base, body)
        except EditMismatchError:
            text = None
        if text is None:
            if not file.changed_at:
                workspace.doubt(new, "the log has only a diff of it")
        elif text.strip() != (file.text or "").strip() and not (file.changed_at and file.doubt):
            workspace.write(new, text)
        else:
            file.text, file.doubt = text, None
    workspace.folder = folder


def diff_files(diff: str) -> list[tuple[str | None, str | None, str]]:
    """Return each file of a unified diff: its old and new name (None where it does not exist), and its hunks."""
    parts = _DIFF_FILE.split(diff)
    return [
        (_name(old), _name(new), body) for old, new, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]


def _name(header: str) -> str | None:
    return None if header.strip() == "/dev/null" else re.sub(r"^[ab]/", "", header.strip().strip('"'))


def _apply_envelope(workspace: Workspace, patch: str) -> None:
    parts = _ENVELOPE_FILE.split(patch)
    for verb, path, target, body in zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True):
        if verb == "Add":
            workspace.write(path, "".join(f"{row[1:]}\n" for row in body.split("\n") if row.startswith("+")))
        elif verb == "Delete":
            workspace.delete(path)
        else:
            if body.strip():
                workspace.change(path, partial(apply_hunks, body=body))
            if target:
                workspace.copy(path, target, move=True)


def _hunks(body: str) -> list[_Hunk]:
    hunks = [_Hunk()]
    for row in body.rstrip("\n").split("\n"):
        if numbers := _RANGE.match(row):
            hunks.append(_Hunk(line=int(numbers[1]) - (numbers[2] != "0")))
        elif row.startswith("@@"):
            hunks.append(_Hunk(anchor=row[2:].strip()))
        elif row.startswith("*** End of File"):
            hunks[-1].at_end = True
        elif row.startswith("diff --git"):
            break
        elif row[:1] in " +-":
            hunks[-1].rows.append(row or " ")
    return [hunk for hunk in hunks if hunk.anchor or any(row[0] != " " for row in hunk.rows) or hunk.rows[1:]]


def apply_hunks(text: str, body: str) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    hunks = _hunks(body)
    if not hunks:
        raise EditMismatchError("a patch in the log could not be understood")
    position = shift = 0
    for hunk in hunks:
        if hunk.anchor:
            position = next((at for at in range(position, len(lines)) if lines[at].strip() == hunk.anchor), position)
        if not hunk.rows:
            continue
        old = [row[1:] for row in hunk.rows if row[0] != "+"]
        near = len(lines) if hunk.at_end else position if hunk.line is None else hunk.line + shift
        start = _place(lines, old, position, near) if old else len(lines) if hunk.line is None else near
        kept = iter(lines[start : start + len(old)])  # context stays as the file has it, not as the patch quotes it
        new = []
        for row in hunk.rows:
            line = row[1:] if row[0] == "+" else next(kept)
            new += [] if row[0] == "-" else [line]
        lines[start : start + len(old)] = new
        position, shift = start + len(new), shift + len(new) - len(old)
    return "\n".join(lines) + "\n"


def _place(lines: list[str], old: list[str], earliest: int, near: int) -> int:
    """Return where `old` stands. As in the tools themselves, white space counts only while an exact match exists."""
    tolerances: tuple[Callable[[str], str], ...] = (str, str.rstrip, str.strip)
    for trim in tolerances:
        have, want = [trim(line) for line in lines], [trim(line) for line in old]
        places = [at for at in range(earliest, len(have)) if have[at] == want[0] and have[at : at + len(want)] == want]
        if places:
            return min(places, key=lambda at: abs(at - near))
    raise EditMismatchError("a patch changes lines that the log never put there")
