"""Many runs in one table: JSON Lines, Parquet, or a Hugging Face dataset on disk or on the hub. A row is a run."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.readers import disk, documents, formats, rows
from fairjudge.readers.formats import plain
from fairjudge.readers.lenient_json import Json, mapping, objects, pick, string, text_of, unpacked
from fairjudge.readers.source import SourcePart
from fairjudge.readers.transcript import Transcript

# Our fields, each with the columns that it is looked for in. Any of these names serves in `--column`.
FIELDS = {
    "name": ("name", "run", "run_id", "id", "instance_id"),
    "agent": ("agent", "model", "model_name"),
    "task": ("task", "task_name"),
    "messages": ("messages", "trajectory", "conversation", "conversations", "history", "events"),
    "log": ("log", "reasoning", "transcript"),
    "prompt": ("prompt",),
    "code": ("code", "script"),
    "files": ("files",),
    "starter": ("starter",),
}
_CONTENT = ("messages", "log", "code", "files")
_SAMPLE = 5  # rows that show what a table holds


def checked(columns: Mapping[str, str]) -> dict[str, str]:
    """Return the user's mapping, by our own names for the fields."""
    own = {name: field for field, names in FIELDS.items() for name in names}
    for name in columns.keys() - own.keys():
        raise InputError(f"--column: no field {name!r}{did_you_mean(name, FIELDS)}; the fields are {', '.join(FIELDS)}")
    return {own[name]: column for name, column in columns.items()}


def _has(names: Collection[str], column: str) -> bool:
    return column in names or column.partition(".")[0] in names


def _has_named_content(names: Collection[str], columns: Mapping[str, str]) -> bool:
    return any(_has(names, columns[field]) for field in _CONTENT if field in columns)


def has_content(names: Collection[str], columns: Mapping[str, str]) -> bool:
    """Return whether a table's column names promise runs. Tables of training data have a `code` or a `history` too."""
    is_usual = {"messages", "trajectory", "conversations"} & set(names) or {"code", "log"} <= set(names)
    return bool(is_usual) or _has_named_content(names, columns)


def recognise(document: Any, columns: Mapping[str, str]) -> bool:
    """Return whether JSON is a list of runs."""
    for row in objects(document if isinstance(document, list) else [document])[:_SAMPLE]:
        if _has_named_content(row, columns) or formats.log_format(row):
            return True
        if formats.log_format(unpacked(_get(row, "messages", {}))) or "\n" in (string(_get(row, "code", {})) or ""):
            return True
    return False


def has_logs(document: Any) -> bool:
    """Return whether the rows of a table hold what an agent said, and not only code."""
    return any(
        formats.log_format(row)
        or formats.log_format(unpacked(_get(row, "messages", {})))
        or string(_get(row, "log", {}))
        for row in objects(document if isinstance(document, list) else [document])[:_SAMPLE]
    )


def _get(row: Json, field: str, columns: Mapping[str, str]) -> Any:
    if field not in columns:
        return next((row[name] for name in FIELDS[field] if row.get(name) is not None), None)
    value = row.get(columns[field])
    if value is None and "." in columns[field]:
        value = row
        for key in columns[field].split("."):
            value = mapping(value).get(key)
    return value


def _name(row: Any, columns: Mapping[str, str]) -> str:
    return text_of(_get(mapping(row), "name", columns))[:200]


def _checked_rows(table: Iterator[Any], path: Path, columns: Mapping[str, str]) -> Iterator[Any]:
    start = list(islice(table, _SAMPLE))
    faults = [column_fault(row, columns) for row in objects(start)]
    if faults and all(faults):
        raise InputError(f"{path}: {faults[0]}")
    return chain(start, table)


def parts(path: Path, columns: Mapping[str, str]) -> list[SourcePart]:
    """Return the parts that a table can be read in; none if it has to be read whole."""
    if not rows.can_split(path):
        return []
    for _, table in rows.whole(path):
        _checked_rows(table, path, columns)
    wanted = {columns["name"], columns["name"].partition(".")[0]} if "name" in columns else FIELDS["name"]
    found: list[SourcePart] = []
    seen: dict[str, Counter[str]] = {}
    for split, span, piece in rows.pieces(path, wanted):
        first = found[-1].first + found[-1].rows if split in seen else 0
        counts = seen.setdefault(split, Counter())
        names = [name for row in piece if (name := _name(row, columns))]
        earlier = tuple({name: counts[name] for name in names if name in counts}.items())
        found.append(SourcePart(first=first, rows=len(piece), split=split, span=span, earlier=earlier))
        counts.update(names)
    return [part for part in found if part.rows]


def read(path: Path, columns: Mapping[str, str], part: SourcePart | None = None) -> Iterator[Transcript]:
    if part:
        yield from _read_rows(rows.of_part(path, part), path, columns, part)
        return
    for split, table in rows.whole(path):
        yield from _read_rows(
            _checked_rows(table, path, columns), path, columns, SourcePart(first=0, rows=0, split=split)
        )


def _read_rows(table: Iterable[Any], path: Path, columns: Mapping[str, str], part: SourcePart) -> Iterator[Transcript]:
    names = Counter(dict(part.earlier))
    for number, row in enumerate(table, start=part.first + 1):
        name = _name(row, columns)
        names[name] += 1
        # By name where there is one, so that adding rows changes no id.
        key = f"{name}#{names[name]}" if name else str(number)
        key = f"{part.split}-{key}" if part.split else key
        for at, transcript in enumerate(_read_row(row, path, columns, number)):
            further = f"/{at + 1}" if at else ""  # a row may hold a log of several runs
            transcript.key, transcript.name = key + further, name + further if name else None
            yield transcript


def column_fault(row: Json, columns: Mapping[str, str]) -> str | None:
    """Return why a table with such rows holds no runs, if it does not."""
    known = ", ".join(list(row)[:30])
    for field, column in columns.items():
        if not _has(row, column):
            return f"no column {column!r} for {field}; its columns are {known}"
    if any(name in row or field in columns for field in _CONTENT for name in FIELDS[field]) or formats.log_format(row):
        return None
    return f"no column holds runs; name one with --column messages=NAME. Its columns are {known}"


def _read_row(row: Any, path: Path, columns: Mapping[str, str], number: int) -> list[Transcript]:
    """Return at least one transcript, which may be no more than an error."""
    try:
        if isinstance(row, InputError):
            return [Transcript("", error=str(row))]
        row = row if isinstance(row, dict) else {"messages": row}
        found = [_filled(one, row, columns) for one in _logs(row, path, columns)] or [Transcript("")]
    except InputError as error:
        return [Transcript("", error=str(error))]
    except RecursionError:
        return [Transcript("", error=str(limits.too_deep(f"{path}: row {number}")))]
    except Exception as error:  # one odd row must not cost the rows after it
        return [Transcript("", error=f"{path}: row {number} could not be read ({type(error).__name__}: {error})")]
    for transcript in found:
        if transcript.is_empty and not transcript.files and not transcript.final_code:
            transcript.error = (
                transcript.error or f"{path}: row {number} holds neither a log in a known format nor code"
            )
    return found


def _logs(row: Json, path: Path, columns: Mapping[str, str]) -> list[Transcript]:
    logged, cell = unpacked(_get(row, "messages", columns)), None
    if isinstance(logged, str) and logged.lstrip().startswith(("{", "[{")) and (cell := documents.of_text(logged)):
        logged = cell.value  # JSON Lines in one cell, or JSON that is cut off
    for value in [logged] if "messages" in columns else [row, logged]:
        if format := formats.log_format(value):
            found = list(format.read(value, path))
            for transcript in found:
                transcript.note_damage(cell or documents.Document(value), "its messages")
            return found
    text = string(_get(row, "log", columns), logged) or ""
    transcript = Transcript(plain.NAME, ends_with_answer=False)
    transcript.prompt(text_of(_get(row, "prompt", columns)))
    plain.add_text(transcript, text.replace("\r\n", "\n").split("\n"))
    return [transcript]


def _filled(transcript: Transcript, row: Json, columns: Mapping[str, str]) -> Transcript:
    """Add what a row's other columns say."""
    transcript.agent = string(_get(row, "agent", columns)) or transcript.agent
    task = string(_get(row, "task", columns))
    transcript.task = task if task and len(task) < 200 and "\n" not in task else transcript.task
    files = unpacked(_get(row, "files", columns))
    pairs = (
        files.items()
        if isinstance(files, dict)
        else [(pick(one, "path", "name"), pick(one, "content", "text")) for one in objects(files)]
    )
    for name, content in pairs:
        if name and isinstance(content, str) and disk.is_kept(name, len(content)):
            transcript.files[disk.contained(name)] = content
    if code := string(_get(row, "code", columns)):
        if code in transcript.files or (code.endswith(".py") and len(code.split()) == 1):
            transcript.script = code
        else:
            transcript.final_code = code
    transcript.starter_code = string(_get(row, "starter", columns))
    return transcript
