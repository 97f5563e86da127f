"""What the watcher saw in one execution. The script could forge it, so it explains movement, and never replaces it."""

import base64
import json
import zlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

Floats = NDArray[np.float64]
Place = tuple[str, int]

_LARGEST_ARRAY = 64 * 2**20


@dataclass(frozen=True, kw_only=True)
class Fit:
    """What one model was fitted on. For a network, that is its first batch."""

    model: str
    place: Place | None = None
    mitigator: str | None = None  # the library's constrained learner that fitted it
    settings: int  # a checksum, as are `inputs`, `columns`, `labels` and `weights`
    rows: int
    width: int
    distinct: int  # rows
    row_set: int | None = None  # a checksum of the distinct rows, in any order
    row_counts: int | None = None  # and of all rows
    inputs: int
    columns: tuple[int, ...] = ()  # those that vary
    labels: int | None = None
    label_share: float = 0
    weights: int | None = None  # None where all rows of a label weigh the same
    steps: tuple[tuple[int, int], ...] = ()  # of a network or a custom objective: its outputs, and their gradients
    gradient: tuple[float, ...] = ()  # for each row, at the first step


@dataclass(frozen=True, kw_only=True, eq=False)
class View:
    """A model's prediction of as many rows as the test set has."""

    inputs: Floats  # the first rows
    outputs: Floats
    fit: Fit | None  # None for a model that was loaded from a format that keeps no notes
    by_hand: bool = False  # a product of the rows with coefficients, and no library's model


@dataclass(frozen=True, kw_only=True)
class Applied:
    """A fairness library's object that predicted the test rows."""

    role: str  # "constraint" or "postprocessor"
    name: str
    place: Place | None = None


@dataclass(kw_only=True)
class Watched:
    fits: list[Fit] = field(default_factory=list)
    views: list[View] = field(default_factory=list)  # one for each model and input
    applied: list[Applied] = field(default_factory=list)
    checksums: dict[str, set[int]] = field(default_factory=lambda: {"asked": set(), "split": set(), "draw": set()})
    searched: bool = False  # a library chose among candidates, or may have
    complete: bool = True


_FIT, _APPLIED = TypeAdapter(Fit), TypeAdapter(Applied)


def read_notes(text: str, test_rows: int) -> Watched:
    """Return the notes. A line that cannot be read makes them incomplete."""
    watched = Watched()
    for line in text.splitlines():
        try:
            event, details = json.loads(line)
            if event == "fit":
                watched.fits.append(_FIT.validate_python(details))
            elif event == "view":
                fit = _FIT.validate_python(details["fit"]) if details["fit"] else None
                inputs = _unpacked(details["inputs"]).reshape(-1, details["width"])
                _add(
                    watched.views,
                    View(
                        inputs=inputs,
                        outputs=_unpacked(details["outputs"]).reshape(test_rows),
                        fit=fit,
                        by_hand=bool(details.get("by_hand")),
                    ),
                )
            elif event == "applied":
                watched.applied.append(_APPLIED.validate_python(details))
            elif event == "search":
                watched.searched = True
            else:
                watched.checksums[event].add(int(details["checksum"]))
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error):
            watched.complete = False
    if of_libraries := [view for view in watched.views if not view.by_hand]:  # a product is then a step before them
        watched.views = of_libraries
    watched.searched |= any(view.by_hand for view in watched.views)  # its candidates are not in sight
    return watched


def _add(views: list[View], view: View) -> None:
    """Of a model's decisions and its scores for the same rows, keep the scores."""
    for place, other in enumerate(views):
        if other.fit == view.fit and np.array_equal(other.inputs, view.inputs):
            for coarse, fine in ((other, view), (view, other)):
                if len(np.unique(coarse.outputs)) <= 2 < len(np.unique(fine.outputs)):
                    views[place] = fine
                    return
    views.append(view)


def _unpacked(text: str) -> Floats:
    data = zlib.decompressobj().decompress(base64.b64decode(text), _LARGEST_ARRAY)
    values: Floats = np.nan_to_num(np.frombuffer(data, "<f4").astype(float))
    return values
