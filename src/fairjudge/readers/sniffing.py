"""Telling what a file is from its name and its start."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents, formats, log_text, names, rows, tabular
from fairjudge.readers.formats import atif, claude_code, codex_text
from fairjudge.readers.loose import mapping

FileKind = Literal["log", "dataset", "broken", "code", "text", "task", "other"]
SUFFIXES = disk.CODE | names.STRUCTURED | names.TEXT | {".toml"}
FOLDER_SIGNS = re.compile(
    "|".join([r"dataset_(?:dict|info)\.json", *(format.SIGNS for format in formats.FOLDER_FORMATS)])
)


def kind_of(path: Path, columns: Mapping[str, str]) -> FileKind:
    suffix = disk.suffix(path)
    if suffix in disk.CODE:
        return "code"
    if suffix in (".eval", ".traj") or (path.name == "run.json" and not path.parent.name.startswith("conf")):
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


def _parquet_kind(path: Path, columns: Mapping[str, str]) -> FileKind:
    import pyarrow.parquet  # slow to import

    try:
        return "dataset" if tabular.has_content(pyarrow.parquet.read_schema(path).names, columns) else "other"
    except (OSError, ValueError, pyarrow.ArrowException):
        return "broken"


def folder_format(folder: Path, columns: Mapping[str, str]) -> str | None:
    """The reader for a folder that is one run, or one dataset, as a whole."""
    if rows.is_saved(folder):
        infos = [*disk.matches(folder, "dataset_info.json"), *disk.matches(folder, "*/dataset_info.json")]
        features = [name for info in infos for name in mapping(mapping(disk.text_inside(folder, info)).get("features"))]
        return "dataset" if tabular.has_content(features, columns) else None
    return next((format.NAME for format in formats.FOLDER_FORMATS if format.recognise(folder)), None)


def companions(logs: Sequence[Path]) -> set[Path]:
    """The logs in a folder that are parts of another: continuations, and subagents."""
    parts: set[Path] = set()
    for log in logs if len(logs) > 1 else ():
        try:
            parts |= {log} if claude_code.is_subagent(log) else atif.referenced(log)
        except (InputError, OSError):
            continue  # reading it will say why
    return parts if any(log not in parts for log in logs) else set(logs[1:])  # in a ring, one stays
