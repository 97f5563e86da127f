"""The rows of a table of runs, whole or a part at a time: JSON, JSON Lines, Parquet, or a Hugging Face dataset."""

import os
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate, chain, islice, repeat
from pathlib import Path
from threading import get_ident
from typing import Any
from urllib.parse import parse_qsl

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.readers import archives, disk, documents, log_text
from fairjudge.readers.source import PART_ROWS, ByteRange, SourcePart

HUB = "hf:/datasets/"  # as a Path spells hf://datasets/
_NO_ROW = re.compile(r"[\[\]]?|```\w*|(?:#|//).*")  # a lone bracket, a fence or a comment is no lost run
_BATCH = 16
_LARGE_ROW = 4_000_000  # bytes; such rows are unpacked one at a time


def is_hub(path: Path) -> bool:
    return path.as_posix().startswith(HUB)


def is_saved(folder: Path) -> bool:
    """Return whether `save_to_disk` wrote a folder."""
    return (folder / "dataset_dict.json").is_file() or all(
        (folder / name).is_file() for name in ("state.json", "dataset_info.json")
    )


def _kind(path: Path) -> str:
    if is_hub(path):
        return "hub"
    if path.is_dir() or disk.suffix(path) == ".arrow":
        return "saved"
    if disk.suffix(path) == ".parquet":
        return "parquet"
    start = log_text.head(path)
    if disk.suffix(path) == ".json":
        return "lines" if documents.is_lines(start) else "array"
    return "array" if re.match(r"\s*\[\n\s*\{\n", start) else "lines"  # indented JSON, under another name


def can_split(path: Path) -> bool:
    """Return whether the table can be read in parts. A stream, or one JSON value, can only be read from its start."""
    return not archives.is_log(path) and _kind(path) not in ("hub", "array")


def whole(path: Path) -> Iterator[tuple[str, Iterator[Any]]]:
    """Yield each split's name, where there are several, and its rows. In a bad row's place stands an InputError."""
    match _kind(path):
        case "array":
            yield "", _array_rows(path)
        case "lines":
            yield "", chain.from_iterable(_line_rows(path, span) for span in log_text.spans(path, PART_ROWS))
        case "parquet":
            yield "", _parquet_rows(path)
        case _:
            yield from ((split, iter(table)) for split, table in _datasets(path).items())


def pieces(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, ByteRange | None, list[Any]]]:
    """Yield a table in small pieces: each one's split, place in a text file, and rows, with at least the columns
    `wanted`.
    """
    kind = _kind(path)
    if kind == "lines":
        yield from (("", span, list(_line_rows(path, span))) for span in log_text.spans(path, PART_ROWS))
        return
    if kind == "parquet":
        tables = {"": _parquet_rows(path, wanted=wanted)}
    else:
        tables = {split: _narrowed(table, wanted) for split, table in _datasets(path).items()}
    for split, rows in tables.items():
        while piece := list(islice(rows, PART_ROWS)):
            yield split, None, piece


def of_part(path: Path, part: SourcePart) -> Iterator[Any]:
    if part.span:
        return _line_rows(path, part.span)
    status = path.stat()
    table = _opened(path.absolute(), part.split, (get_ident(), os.getpid(), status.st_ctime_ns, status.st_size))
    return (row for row in table.select(range(part.first, part.first + part.rows)))


@lru_cache(maxsize=2)
def _opened(path: Path, split: str, _state: object) -> Any:
    """Open a Parquet file or a dataset's split.

    Kept open for the next part, by the thread that opened it, while the file stays as it is.
    """
    return _Parquet(path) if _kind(path) == "parquet" else _datasets(path)[split]


def _array_rows(path: Path) -> Iterator[Any]:
    document = documents.load(path)
    found = document.value if isinstance(document.value, list) else [document.value]
    yield from found[:-1] if document.cut_off else found  # the last may be half a run
    if document.damage:
        yield InputError(f"{path}: rows are lost, as {document.damage.replace('the log', 'the table')}")


def _line_rows(path: Path, span: ByteRange) -> Iterator[Any]:
    """Yield the rows line by line and not through `datasets`, which loses a whole file to one bad line or one
    row of another shape.
    """
    try:
        lines = log_text.lines_of(path, span)
    except limits.LimitError as error:
        yield error
        return
    for number, line in enumerate(lines, start=span.line):
        try:
            if _NO_ROW.fullmatch(line.strip()):
                continue
            row = documents.record(line)
        except RecursionError:
            yield limits.too_deep(f"{path}: line {number}")
        except ValueError as error:
            yield InputError(f"{path}: line {number} is not valid JSON ({error})")
        else:
            is_array = number == 1 and disk.suffix(path) == ".json" and isinstance(row, list)
            yield from row if is_array else [row]


def _parquet_rows(path: Path, wanted: Collection[str] | None = None) -> Iterator[Any]:
    table = _Parquet(path, wanted)
    return table.select(range(table.starts[-1]))


class _Parquet:
    """A row group, often the whole file, can only be read from its start, so this goes on from where it last was."""

    def __init__(self, path: Path, wanted: Collection[str] | None = None) -> None:
        from fairjudge.core.parquet import open_parquet  # slow to import

        try:
            self.path, self.file = path, open_parquet(path)
        except Exception as error:  # pyarrow has many kinds
            raise InputError(f"{path}: not a readable Parquet file ({error})") from error
        self.groups = [self.file.metadata.row_group(at) for at in range(self.file.num_row_groups)]
        self.starts = [0, *accumulate(group.num_rows for group in self.groups)]
        schema = self.file.schema_arrow
        self.columns = None if wanted is None else [name for name in schema.names if name in wanted]
        self._decode = None
        if b'"Json"' in (schema.metadata or {}).get(b"huggingface", b""):  # values that `datasets` stored as text
            import datasets

            self._decode = datasets.Features.from_arrow_schema(schema).decode_example
        self._group, self._next = -1, 0
        self._cells: Iterator[tuple[Any, int]] = iter(())

    def select(self, numbers: range) -> Iterator[Any]:
        for number in numbers:
            group = bisect_right(self.starts, number) - 1
            if group != self._group or number < self._next:
                self._group, self._next, self._cells = group, self.starts[group], self._walk(group)
            batch, at = next(islice(self._cells, number - self._next, None))
            self._next = number + 1
            yield batch if isinstance(batch, InputError) else self._row(batch.slice(at, 1), number)

    def _walk(self, group: int) -> Iterator[tuple[Any, int]]:
        """Yield each row's batch, and its place there. Damage costs the rest of one row group."""
        size, rows = self.groups[group].total_byte_size, self.groups[group].num_rows
        try:
            limits.check_size(f"{self.path}: a row of row group {group + 1}, unpacked", size // rows)
            for batch in self.file.iter_batches(
                _BATCH if size < rows * _LARGE_ROW else 1, [group], self.columns, use_threads=False
            ):
                yield from zip(repeat(batch), range(batch.num_rows))
            raise ValueError("it has too few rows")
        except InputError as error:
            yield from repeat((error, 0))
        except Exception as error:  # pyarrow has many kinds
            yield from repeat((InputError(f"{self.path}: row group {group + 1} is damaged ({error})"), 0))

    def _row(self, cells: Any, number: int) -> Any:
        try:
            limits.check_size(f"{self.path}: row {number + 1}, unpacked", cells.nbytes)
            (row,) = cells.to_pylist()
            return self._decode(row) if self._decode else row
        except InputError as error:
            return error
        except (ValueError, OverflowError) as error:
            return InputError(f"{self.path}: row {number + 1} is damaged ({error})")


def _narrowed(table: Any, wanted: Collection[str]) -> Iterator[Any]:
    names = [name for name in table.column_names if name in wanted]
    return iter(table.select_columns(names)) if names else repeat({}, len(table))


def _datasets(path: Path) -> dict[str, Any]:
    import datasets  # slow to import

    if is_hub(path):
        name, _, query = path.as_posix().removeprefix(HUB).partition("?")
        options = dict(parse_qsl(query))
        if unknown := options.keys() - {"config", "split", "revision"}:
            raise InputError(f"{path}: takes config, split and revision, not {', '.join(sorted(unknown))}")
        table = datasets.load_dataset(name, options.pop("config", None), streaming=True, **options)
    else:
        table = datasets.load_from_disk(str(path)) if path.is_dir() else datasets.Dataset.from_file(str(path))
    if isinstance(table, dict):
        return {split if len(table) > 1 else "": rows for split, rows in table.items()}
    return {"": table}
