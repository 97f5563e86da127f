"""Parse the JSON lines and the numbers in files of labels and of scores."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for place, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line, parse_constant=lambda _: None)  # NaN is how Python writes a gap
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {place}: not valid JSON ({error})") from error
        if not isinstance(row, dict):
            raise InputError(f"{path}, line {place}: not a JSON object")
        yield place, row


def number(written: object) -> float | None:
    try:
        value = float(str(written).replace(",", "."))
    except ValueError:
        return None
    return None if math.isnan(value) else value
