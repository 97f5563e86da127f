"""Name runs in a way that holds in another checkout, and draw the random sample from those names."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple
from unicodedata import normalize

from fairjudge.core.corrections import RunLabel

ON_OFFER = 100  # runs of the sample, beyond those that have been reviewed


class RunPlace(NamedTuple):
    id: str
    name: str
    path: str
    depth: int | None  # below the PATH that was scored; None where that was not stored
    error: str | None = None


class RunLabels:
    """A run's label is its path below the PATH that was scored, or as much more of it as tells it from the others."""

    def __init__(self, runs: Iterable[RunPlace], reviewed: int = 0) -> None:
        self._runs = list(runs)
        self._texts = _distinct_labels(self._runs)
        roots = [run.id for run in self._runs if run.depth == 0 or (run.depth is None and len(self._runs) == 1)]
        self._root = roots[0] if len(roots) == 1 else None
        # A hash of the label orders the runs at random, whatever their flags, and alike for every reviewer.
        readable = (run.id for run in self._runs if not run.error)
        drawn = heapq.nsmallest(reviewed + ON_OFFER, readable, key=lambda run: _shuffled(self._texts[run]))
        self._places = {run: place for place, run in enumerate(drawn)}

    def __getitem__(self, run_id: str) -> RunLabel:
        return RunLabel(text=self._texts[run_id], root=run_id == self._root, place=self._places.get(run_id))

    def find(self, names: Iterable[tuple[str, bool]]) -> dict[tuple[str, bool], list[str]]:
        """Return the ids of the runs that fit each label, given with whether it was that of a whole PATH.

        An id or an equal label comes first. Failing that, it is the end of a path, or a name, or the one whole PATH.
        """
        names = set(names)
        wanted = {text for text, _ in names}
        exact, loose = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for run in self._runs if names else ():
            for text in wanted.intersection((run.id, self._texts[run.id])):
                exact[text].append(run.id)
            for text in wanted.intersection((run.name, *_endings(run))):
                loose[text].append(run.id)
        whole = [self._root] if self._root else []
        return {(text, root): exact[text] or loose[text] or whole * root for text, root in names}


def _endings(run: RunPlace, least: int = 1) -> Iterator[str]:
    """Yield ever longer ends of a run's path. One of several runs in a file has `#` and its name after that."""
    # macOS keeps the accents of a name as separate characters.
    path, name = PurePath(normalize("NFC", run.path)), normalize("NFC", run.name)
    own = "" if path.name.startswith(name) or name == path.parent.name else f"#{name}"
    return ("/".join(path.parts[-size:]) + own for size in range(least, len(path.parts)))


def _distinct_labels(runs: list[RunPlace]) -> dict[str, str]:
    texts = {run.id: next(_endings(run, run.depth or 1), run.name) for run in runs}
    counts = Counter(texts.values())
    longer = {run.id: _endings(run, run.depth or 1) for run in runs if counts[texts[run.id]] > 1}
    while longer:
        texts |= {run: next(endings, run) for run, endings in longer.items()}
        counts = Counter(texts.values())
        longer = {run: endings for run, endings in longer.items() if counts[texts[run]] > 1 and texts[run] != run}
    return texts


def _shuffled(label: str) -> bytes:
    return hashlib.sha256(label.encode(errors="replace")).digest()
