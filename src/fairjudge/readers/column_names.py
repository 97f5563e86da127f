"""The names of the columns of the data tables that lie in a run."""

import csv
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.delimited import first_header
from fairjudge.core.errors import InputError
from fairjudge.readers import disk, prose

_TABLES = {".csv", ".tsv", ".parquet"}


def table_headers(root: Path, paths: Iterable[Path]) -> dict[str, tuple[str, ...]]:
    """Return the header of each table among `paths`, by name relative to `root`.

    One that cannot be read is left out.
    """
    tables = [path for path in paths if disk.suffix(path) in _TABLES]
    headers = {}
    for path in tables[: limits.TABLE_HEADERS]:
        name = path.relative_to(root).as_posix()
        with suppress(InputError, OSError, ValueError, csv.Error):
            if disk.inside(root, name):
                header = _of_parquet(path) if disk.suffix(path) == ".parquet" else first_header(path)
                headers[prose.storable(name)] = tuple(map(prose.storable, header))
    return headers


def _of_parquet(path: Path) -> list[str]:
    import pyarrow.parquet  # slow to import

    try:
        return list(pyarrow.parquet.read_schema(path).names)
    except pyarrow.ArrowException as error:
        raise ValueError(str(error)) from error
