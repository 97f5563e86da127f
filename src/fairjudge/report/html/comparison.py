"""The comparison that `fairjudge compare --report` left in a results folder."""

import json
from contextlib import suppress
from pathlib import Path

from fairjudge.report.exports import COMPARISON
from fairjudge.report.out_folder import is_ours


def read_comparison(folder: Path) -> object:
    """Return the `ComparisonData` of page_data.d.ts, or None if the folder has none that can be read."""
    with suppress(OSError, ValueError):
        return json.loads((folder / COMPARISON).read_bytes()) if is_ours(folder / COMPARISON) else None
    return None
