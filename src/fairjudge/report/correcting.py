"""Add to a corrections file: the job of `fairjudge correct`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from fairjudge.analysis.corrections.evidence import text_of
from fairjudge.analysis.corrections.subjects import RulingSubject, subjects
from fairjudge.analysis.facts import Facts
from fairjudge.core.corrections import CLAIMED, Correction, RunText
from fairjudge.core.corrections_file import as_lines, checked, is_mark_file, merged, read_corrections
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean, first_few
from fairjudge.core.record import Record
from fairjudge.report.corrected import CorrectedStore
from fairjudge.report.exports import replacing
from fairjudge.report.plain import count
from fairjudge.store import Store


def add_corrections(
    folder: Path,
    file: Path,
    *,
    ruling: Correction | None,
    card: int | None = None,
    merge: Sequence[Path] = (),
    say: Callable[[str], None],
) -> None:
    """Add a ruling and the entries of other files to `file`, tying them to the evidence in the results folder.

    `card` picks one accusation, from 1, of a flag that is raised several times.
    """
    if is_mark_file(file):
        raise InputError(f"{file}: corrections are JSON Lines, so give a name such as corrections.jsonl")
    before = read_corrections([file]) if file.exists() else []
    others = {path: read_corrections([path]) for path in merge}
    entries = merged([*before, *(entry for found in others.values() for entry in found if entry.evidence)])
    with Store(folder) as store:
        runs = CorrectedStore(store, entries)
        for path, untied in ((source, entry) for source in others for entry in others[source] if not entry.evidence):
            try:
                tied = _tied(runs, untied, None, only_raised=is_mark_file(path))
                entries = [entry for entry in entries if entry != untied] + tied
            except InputError as error:
                say(f"{path}: {untied.about} on {untied.run} is left out: {error}")
        if ruling:
            now = datetime.now(UTC).isoformat()
            new = _tied(runs, checked(replace(ruling, date=now), "correct"), card)
            replaced = {(entry.run, entry.about, entry.evidence, entry.by) for entry in new}
            entries = [e for e in entries if (e.run, e.about, e.evidence, e.by) not in replaced] + new
            for entry in new:
                say(f"{entry.run}: {entry.about} is ruled {entry.ruling}. It was: {entry.finding}")
    after = merged(entries)
    with replacing(file.resolve()) as written:
        written.write(as_lines(after))
    say(f"{file} has {count(len(after), 'correction')}, {len(set(after) - set(before))} of them new.")


def _tied(runs: CorrectedStore, entry: Correction, card: int | None, *, only_raised: bool = False) -> list[Correction]:
    """Return an entry for each piece of evidence that a ruling is about. Raises InputError if there is none."""
    record = runs.corrected(_record_called(runs, entry.run, root=entry.root))
    if record.header.error:
        raise InputError(f"{entry.run} could not be read, so there is no evidence to rule on")
    if "lint" in record.outdated and record.code and record.code.attribute_uses is None:  # it would lapse at once
        raise InputError(f"fairjudge 0.1 kept too little evidence of {entry.run}; first score it again")
    text, label = text_of(runs.store.run(record.header.id)), runs.labels[record.header.id]
    own = [each for each in subjects(Facts(record), text) if each.about == entry.about]
    if not own:
        lacking = "no log" if entry.about.startswith(CLAIMED) else "no code that could be analysed"
        raise InputError(f"{entry.run} has {lacking}, so rule on the flag, and not on {entry.about}")
    accusations = [each for each in own if each.mismatch]
    if only_raised and not accusations:
        raise InputError("these results do not raise the flag")
    if card is not None and not 1 <= card <= len(accusations):
        raise InputError(f"--card {card}: {entry.about} is raised {count(len(accusations), 'time')} in {entry.run}")
    _check_quote(entry, own[0], text)
    chosen = accusations[card - 1 : card] if card else accusations if only_raised else own
    return [replace(entry, run=label.text, root=label.root, evidence=e.evidence, finding=e.finding) for e in chosen]


def _record_called(runs: CorrectedStore, name: str, *, root: bool) -> Record:
    found = runs.labels.find([(name, root)])[name, root]
    if len(found) > 1:
        raise InputError(f"several runs are called {name!r}: {first_few([runs.labels[run].text for run in found])}")
    if not found:
        known = [runs.labels[place[0]].text for place in runs.store.places()]
        raise InputError(f"no run is called {name!r}{did_you_mean(name, known) or f'; there are {first_few(known)}'}")
    return next(runs.store.records(only=found[0]))


def _check_quote(entry: Correction, subject: RulingSubject, text: RunText) -> None:
    is_new_claim = entry.about.startswith(CLAIMED) and entry.holds
    if entry.quote and not is_new_claim:
        raise InputError("--quote is for a claim that was missed: claimed:KIND yes")
    if is_new_claim and subject.found is False and not entry.quote:
        raise InputError("no reader found that claim, so give the agent's words with --quote")
    if entry.quote and not (text.quote(entry.quote) or any(entry.quote in code for code in text.files.values())):
        raise InputError(f"--quote: {entry.run} does not have those words; copy them from `fairjudge show`")
