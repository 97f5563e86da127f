"""A store's records with the corrections that a command names. The store itself never holds any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from fairjudge.analysis.corrections.evidence import text_of
from fairjudge.analysis.corrections.labels import RunLabels, RunPlace
from fairjudge.core.corrections import SAMPLE, Correction, RunCorrections
from fairjudge.core.corrections_file import merged
from fairjudge.core.record import Record
from fairjudge.store import Store


class CorrectedStore:
    """`review` honours the corrections of the records that this gives, and so does all else in `analysis`."""

    def __init__(self, store: Store, corrections: Sequence[Correction] = ()) -> None:
        self.store = store
        self._reviewed = len({entry.run for entry in corrections if entry.about == SAMPLE})
        self.unmatched: list[Correction] = []  # those that fit no run, or several
        self._by_run: defaultdict[str, list[Correction]] = defaultdict(list)
        found = self.labels.find((entry.run, entry.root) for entry in corrections) if corrections else {}
        for entry in corrections:
            runs = found[entry.run, entry.root]
            (self._by_run[runs[0]] if len(runs) == 1 else self.unmatched).append(entry)

    @cached_property
    def labels(self) -> RunLabels:
        return RunLabels(map(RunPlace._make, self.store.places()), self._reviewed)

    def records(self, *, labelled: bool = False) -> Iterator[Record]:
        """Yield every run's record. Only those with corrections have a label, unless all are to be `labelled`."""
        for record in map(self.corrected, self.store.records()):
            yield replace(record, label=self.labels[record.header.id]) if labelled else record

    def corrected(self, record: Record) -> Record:
        header = record.header
        if not (entries := self._by_run.get(header.id)):
            return record
        label = self.labels[header.id]
        own = merged(replace(entry, run=label.text, root=label.root) for entry in entries)
        text = None if header.error else text_of(self.store.run(header.id))
        return replace(record, label=label, corrections=RunCorrections(entries=tuple(own), text=text))


def corrected_records(store: Store, corrections: Iterable[Correction] = ()) -> Iterator[Record]:
    """Yield every run's record, with those of the corrections that name it."""
    return CorrectedStore(store, list(corrections)).records()
