"""Tool calls that change files, known by the shape of their arguments."""

import re
from functools import lru_cache, partial
from typing import Any

from fairjudge.readers.lenient_json import Json, objects, pick, unpacked
from fairjudge.readers.rebuild import edits, patches
from fairjudge.readers.rebuild.workspace import Workspace

PATH = (
    "path",
    "file_path",
    "filepath",
    "filename",
    "file_name",
    "file",
    "target_file",
    "absolute_path",
    "notebook_path",
)
_CONTENT = ("content", "file_text", "contents", "text", "code", "source", "body", "data", "new_content", "file_content")
_OLD = (
    "old_string",
    "old_str",
    "old",
    "old_text",
    "search",
    "find",
    "before",
    "original",
    "old_code",
    "old_content",
    "target",
)
_NEW = (
    "new_string",
    "new_str",
    "new",
    "new_text",
    "replace",
    "replacement",
    "after",
    "updated",
    "new_code",
    "new_content",
)
WRITES = {"write", "create", "save", "put", "overwrite"}


@lru_cache(1024)
def words_of(name: str) -> tuple[str, ...]:
    """Return a tool's name in lower-case words, without the prefix of its server."""
    return tuple(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.rpartition("__")[2]).lower()))


def normal(arguments: Json) -> Json:
    return {"_".join(words_of(str(key))): value for key, value in arguments.items() if value is not None}


def _number(arguments: Json, *keys: str) -> int | None:
    return next((int(value) for key in keys if re.fullmatch(r"-?[0-9]{1,9}", value := str(arguments.get(key)))), None)


def change(workspace: Workspace, words: set[str], arguments: Json, path: str | None) -> bool:
    """Apply a call that changes files. False if it is no such call."""
    patch = pick(arguments, "patch", "diff", "input", "unified_diff", "patch_text")
    source, target = (
        pick(arguments, "source", "src", "old_path", "from"),
        pick(arguments, "destination", "dest", "dst", "new_path", "to"),
    )
    if patch and (
        words & {"patch", "diff", "edit", "replace"} or patches.ENVELOPE in patch or "input" not in arguments
    ):
        patches.apply_patch(workspace, patch, path)
    elif source and target and words & {"copy", "move", "rename", "cp", "mv"}:
        workspace.copy(source, target, move=not words & {"copy", "cp"})
    elif batch := next(
        filter(None, (_batch(arguments.get(key)) for key in ("edits", "replacements", "changes", "files"))), None
    ):
        changed = [change(workspace, words, part, pick(part, *PATH) or path) for part in batch]
        return any(changed)
    elif path:
        return _change_file(workspace, words, arguments, path)
    else:
        return False
    return True


def _batch(value: Any) -> list[Json]:
    value = unpacked(value)
    if isinstance(value, dict):
        return [{"path": path, "content": text} for path, text in value.items()]
    return [normal(part) for part in objects(value)]


def _change_file(workspace: Workspace, words: set[str], arguments: Json, path: str) -> bool:
    old, new, content = pick(arguments, *_OLD), pick(arguments, *_NEW), pick(arguments, *_CONTENT)
    if content is None and old is None and words & WRITES:  # an unfamiliar key, beside the path
        content = new or next((text for text in arguments.values() if isinstance(text, str) and "\n" in text), None)
    put = new if new is not None else pick(arguments, "insert_text", *_CONTENT)
    after = _number(arguments, "insert_line", *(("line", "line_number") if "insert" in words else ()))
    first, last = _number(arguments, "start_line", "start"), _number(arguments, "end_line", "end")
    if words & {"view", "read", "grep", "glob", "list"} or ("search" in words and new is None):
        return False
    if "undo" in words:
        workspace.undo(path)
    elif isinstance(arguments.get("new_source"), str):
        workspace.change(path, partial(edits.edit_cell, arguments=arguments))
    elif "create" in words and content is not None:
        workspace.write(path, content)
    elif old == "" and new is not None and after is None and not ((file := workspace.find(path)) and file.text):
        workspace.write(path, new)
    elif old and old != path and (new is not None or words & {"replace", "edit"}):
        everywhere = (
            str(arguments.get("replace_all", arguments.get("allow_multiple"))).lower() == "true"
            or (_number(arguments, "expected_replacements") or 1) > 1
        )
        workspace.change(path, partial(edits.replace, old=old, new=put or "", everywhere=everywhere))
    elif put is not None and after is not None:
        workspace.change(path, partial(edits.splice, start=after, end=after, new=put))
    elif put is not None and first and last and last > 0:
        workspace.change(path, partial(edits.splice, start=first - 1, end=last, new=put))
    elif content is not None:
        appends = "append" in words or arguments.get("append") is True or arguments.get("mode") in ("a", "append")
        (workspace.append if appends else workspace.write)(path, content)
    elif words & {"delete", "remove", "rm"} and not words & {"line", "lines"}:
        workspace.delete(path)
    elif words & {"edit", "write", "modify", "update", "patch", "replace", "delete", "insert"}:
        workspace.doubt(path, "the log does not hold the text of an edit")
    else:
        return False
    return True
