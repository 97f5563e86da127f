"""Scalers, encoders and imputers: they leave each column what it was."""

import re

from fairjudge.linters.flow import containers, events
from fairjudge.linters.flow.data import (
    MATRIX,
    TEXT,
)
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    LibraryObject,
    Value,
    data_of,
    flat,
    unknown,
)
from fairjudge.linters.library.call import Call, methods_of


@methods_of("transformer")
def _transformer(m: Machine, transformer: LibraryObject, c: Call) -> Value | None:
    given = c.get(0, "X", "y")
    if c.name in ("fit", "fit_transform", "partial_fit"):
        m.practise(
            "encoding" if "Encoder" in transformer.api else "imputing" if "mputer" in transformer.api else "scaling"
        )
        m.write(transformer, "seen", given)
    if c.name in ("fit", "partial_fit", "set_output"):
        return transformer
    if c.name == "get_feature_names_out":
        return given or m.attribute(transformer.slots.get("seen") or unknown(), "columns")
    if c.name not in ("transform", "fit_transform", "inverse_transform") or given is None:
        return None
    if (function := transformer.slots.get("func")) and function is not NONE:
        return m.call(function, [given], containers.keywords(m, transformer.slots.get("kw_args", NONE)))
    data = data_of(given)
    seen = flat(transformer.slots.get("seen"))
    if not re.search("Imputer|Encoder", transformer.api):
        data = events.transformed(m, seen, data) or data
    cols = data.cols and {name: column.but(tags=column.tags & ~TEXT) for name, column in data.cols.items()}
    return Array(data.but(tags=data.tags & ~TEXT | MATRIX, cols=cols).after(transformer.node))
