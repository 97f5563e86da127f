"""Tables, arrays and tensors as numbers, and with the protected inputs blanked."""

from __future__ import annotations

import base64
import zlib
from typing import Any

from .notes import ASKED


def numbers(values: Any, rows: int | None = None) -> Any:
    """Return the first rows as a two-dimensional array of finite floats. A text becomes its checksum."""
    import numpy as np

    if hasattr(values, "detach"):
        values = values.detach().cpu().float().numpy()
    elif hasattr(values, "tocsr"):
        values = values.tocsr()[:rows].toarray()
    elif hasattr(values, "iloc"):
        values = values.iloc[:rows]
    table = np.asarray(values)[:rows]
    table = table.reshape(len(table), -1)
    try:
        table = table.astype(float)
    except (ValueError, TypeError):
        table = np.column_stack([_column(column) for column in table.T])
    return np.nan_to_num(table, nan=-7.25e6, posinf=7.5e6, neginf=-7.5e6)


def _column(cells: Any) -> Any:
    import numpy as np

    try:
        return cells.astype(float)
    except (ValueError, TypeError):
        return np.array([zlib.crc32(str(cell).encode()) % 2**20 for cell in cells], dtype=float)


def length(values: Any) -> int:
    return int(values.shape[0]) if hasattr(values, "shape") else len(values)


def digest(table: Any) -> int:
    return zlib.crc32(table.tobytes())


def packed(table: Any) -> str:
    return base64.b64encode(zlib.compress(table.astype("<f4").tobytes(), 1)).decode()


def blanked(values: Any, columns: list[int] | None = None) -> Any:
    """Return a model's input with a constant in these columns, or in those that the probe names for its width."""
    if not ASKED.get("blank"):
        return values
    import numpy as np

    shape = np.shape(values)
    if columns is None and len(shape) == 2:
        columns = ASKED["blank"].get(str(shape[1]))
    if not columns:
        return values
    if hasattr(values, "iloc"):
        values = values.copy()
        for name in values.columns[columns]:
            kind = values[name].dtype
            constant = kind.categories[0] if hasattr(kind, "categories") else "0" if kind.kind == "O" else 0
            values[name] = type(values[name])(constant, index=values.index).astype(kind)
        return values
    if hasattr(values, "tocsr"):
        values = values.tocsr(copy=True)
        values.data[np.isin(values.indices, columns)] = 0
        values.eliminate_zeros()
        return values
    values = values.clone() if hasattr(values, "detach") else np.array(values)
    values[:, columns] = 0
    return values
