"""Telling what a file is from its name and its start."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents, formats, log_text, names, rows, tabular
from fairjudge.readers.formats import atif, chat, claude_code, codex, codex_text, gemini
from fairjudge.readers.lenient_json import dig, mapping

FileKind = Literal["log", "dataset", "broken", "code", "text", "task", "other"]
SUFFIXES = disk.CODE | names.STRUCTURED | names.TEXT | {".toml"}
FOLDER_SIGNS = re.compile(
    "|".join([r"dataset_(?:dict|info)\.json", *(format.SIGNS for format in formats.FOLDER_FORMATS)])
)
WORKS_ON_CODE = re.compile(r"tool_calls|function_call|```|\.py\b|\bimport \w")


def kind_of(path: Path, columns: Mapping[str, str]) -> FileKind:
    suffix = disk.suffix(path)
    if suffix in disk.CODE:
        return "code"
    if suffix in (".eval", ".traj") or (
        disk.unpacked(path).name == "run.json" and not path.parent.name.startswith("conf")
    ):
        return "log"
    if suffix == ".parquet":
        return _parquet_kind(path, columns)
    try:
        start = log_text.first_lines(path) if suffix in (".jsonl", ".ndjson") else log_text.head(path)
    except InputError:
        return "broken"
    if suffix == ".toml":
        return "task" if re.search(r"^\[+(?:protected|goal)\b", start, re.MULTILINE | re.IGNORECASE) else "other"
    if codex_text.recognise(start):
        return "log"
    value = documents.peek(start)
    if isinstance(value, dict) and columns and tabular.has_content(value, columns) and suffix != ".json":
        return "dataset"
    if formats.log_format(value):
        return "log"
    if suffix in names.TEXT:
        return "text" if log_text.is_text(start) else "other"
    if tabular.recognise(value, columns) and (isinstance(value, list) or suffix != ".json"):
        return "dataset"
    return "broken" if not value and suffix in names.STRUCTURED and start.strip() not in ("{}", "[]") else "other"


def is_agents(path: Path, columns: Mapping[str, str], *, beside_code: bool, in_data: bool) -> bool:
    """Return whether what looks like a log or a table of runs is one, even in a project.

    A project's own files look alike: a sweep's results that quote code, a chatbot's examples, JSON with comments.
    """
    if disk.suffix(path) in (".eval", ".traj") or columns:
        return True
    if disk.suffix(path) == ".parquet":
        return not in_data and _parquet_kind(path, columns) == "dataset"
    try:
        start = log_text.first_lines(path)
    except InputError:
        return True  # reading it will say why
    if codex_text.recognise(start):
        return True
    if not (value := documents.peek(start)):
        return disk.unpacked(path).name == "run.json" or (
            beside_code and names.is_generic(path) and "out" not in path.stem
        )
    if (format := formats.log_format(value)) and format is not chat:
        return True
    if disk.unpacked(path).name == "run.json" and (format or dig(value, "agent")):
        return True
    if WORKS_ON_CODE.search(start) and (format or tabular.has_logs(value)):
        return not in_data or bool(format)
    return bool(format) and not in_data and names.is_generic(path) and beside_code


def _parquet_kind(path: Path, columns: Mapping[str, str]) -> FileKind:
    import pyarrow.parquet  # slow to import

    try:
        return "dataset" if tabular.has_content(pyarrow.parquet.read_schema(path).names, columns) else "other"
    except (OSError, ValueError, pyarrow.ArrowException):
        return "broken"


def folder_format(folder: Path, columns: Mapping[str, str]) -> str | None:
    """Return the reader for a folder that is one run, or one dataset, as a whole."""
    if rows.is_saved(folder):
        infos = [*disk.matches(folder, "dataset_info.json"), *disk.matches(folder, "*/dataset_info.json")]
        features = [name for info in infos for name in mapping(mapping(disk.text_inside(folder, info)).get("features"))]
        return "dataset" if tabular.has_content(features, columns) else None
    return next((format.NAME for format in formats.FOLDER_FORMATS if format.recognise(folder)), None)


def subagent_folders(logs: Sequence[Path], folders: Sequence[str]) -> set[str]:
    """Return those of the folders beside some logs that are named after a session's id, and hold its
    subagents' logs.
    """
    candidates = set(filter(gemini.SESSION_ID.fullmatch, folders))
    return candidates.intersection(map(gemini.session_id, logs)) if candidates else set()


def companions(logs: Sequence[Path]) -> set[Path]:
    """Return the logs in a folder that are parts of another: continuations, and subagents."""
    parts = codex.subagent_logs(logs) if len(logs) > 1 else set()
    for log in logs if len(logs) > 1 else ():
        try:
            parts |= {log} if claude_code.is_subagent(log) else atif.referenced(log)
        except (InputError, OSError):
            continue  # reading it will say why
    return parts if any(log not in parts for log in logs) else set(logs[1:])  # in a ring, one stays
