"""Opening Parquet files, in which a few bytes can stand for gigabytes."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fairjudge.core import limits


def open_parquet(path: Path, dictionaries: list[str] | None = None) -> pq.ParquetFile:
    """Open a Parquet file so that it is read a page at a time, and not a row group at a time."""
    return pq.ParquetFile(path, read_dictionary=dictionaries, buffer_size=1 << 20, pre_buffer=False)


def check_unpacked_size(path: Path) -> None:
    """Refuse a table that is too large to hold whole, without unpacking it."""
    what, size, texts = f"{path}, unpacked", 0, set()
    with open_parquet(path) as file:
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            for column in map(group.column, range(group.num_columns)):
                size += max(column.total_uncompressed_size, column.num_values)
                texts |= {column.path_in_schema} if column.physical_type == "BYTE_ARRAY" else set()
        flat = sorted(texts & set(file.schema_arrow.names))
    limits.check_size(what, size)
    size = 0
    with open_parquet(path, flat) as file:  # the metadata counts a text once, however often it is repeated
        for batch in file.iter_batches(columns=flat) if flat else ():
            for cells in batch.columns:
                if pa.types.is_dictionary(cells.type):
                    size += pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
            limits.check_size(what, size)
