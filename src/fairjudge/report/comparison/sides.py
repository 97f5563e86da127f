"""Read the two sides of a comparison from their results folders, and compare them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fairjudge.analysis.comparison.decision import Compared, compare_runs
from fairjudge.analysis.comparison.measures import ComparedRun, check_names, compared_run
from fairjudge.analysis.comparison.pairing import check_field, values_of
from fairjudge.analysis.review import review
from fairjudge.analysis.study import grouping_called
from fairjudge.core.corrections import Correction
from fairjudge.core.corrections_file import read_corrections
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean, first_few
from fairjudge.report.corrected import CorrectedStore
from fairjudge.report.exports import MANIFEST
from fairjudge.report.manifest import corrections_named
from fairjudge.report.plain import count
from fairjudge.store import STORE_NAME, Store, digest

_NOT_OF_SCORES = ("warnings", "concurrency", "backend", "code")


@dataclass(frozen=True)
class _Side:
    folder: Path
    runs: list[ComparedRun]
    replayed: frozenset[str]  # ids
    judges: dict[str, dict[str, Any]]
    corrected: frozenset[str]  # ids of the runs whose flags a correction changed
    unmatched: frozenset[Correction]


def compare_folders(
    a: str,
    b: str,
    *,
    within: Path | None = None,
    by: str | None = None,
    pair_by: Sequence[str] = (),
    each_pair: bool = False,
    fail_on: Sequence[str] = (),
    corrections: Sequence[Path] = (),
    same_format: bool = False,
) -> Compared:
    """Compare the folders `a` and `b`, or else the runs in `within` that have these values of `by`.

    With `same_format`, runs that were read in different formats are not comparable. A pull request could otherwise
    add a log that names another script as the final one.
    """
    check_names(fail_on)
    left_out = []
    if within is None:
        if by:
            raise InputError("--by needs --in, the results folder that holds both groups")
        for name in (a, b):
            if not Path(name).is_dir():
                raise InputError(f"{name}: no such folder; to compare two groups of one folder, add --in FOLDER")
        first, second = (_read(Path(name), corrections, same_format) for name in (a, b))
    else:
        whole = _read(within, corrections, same_format)
        by = grouping_called(by or "agent", _fields(whole))
        check_field("--by", by, whole.runs)
        first, second = _group(whole, by, a), _group(whole, by, b)
        if lost := [run.name for run in whole.runs if by not in run.groups]:
            left_out = [f"On neither side, with no {by}: {count(len(lost), 'run')} ({first_few(lost)}). See --meta."]
    pair_by = [grouping_called(name, _fields(first, second)) for name in pair_by]
    found = compare_runs(first.runs, second.runs, pair_by=pair_by, each_pair=each_pair, fail_on=fail_on)
    names = (f"{by} {a}", f"{by} {b}") if within else (a, b)
    notes = (*found.notes, *_differences_in_scoring(first, second), *_on_corrections(first, second, corrections))
    return replace(found, sides=names, notes=(*left_out, *notes))


def _fields(*sides: _Side) -> set[str]:
    return {name for side in sides for run in side.runs for name in run.groups}


def _read(folder: Path, corrections: Sequence[Path], same_format: bool) -> _Side:
    with Store(folder) as store:
        if _manifest(folder).get("complete") is False:  # its runs may be half scored, or an earlier command's
            raise InputError(f"{folder}: the last command did not finish; repeat it")
        judges = {name: _what_shapes_scores(settings) for name, settings in store.judges().items()}
        described = {name: digest(settings)[:8] for name, settings in judges.items()}
        shared = store.shared_names({record.header.id for record in store.records(())})
        runs, replayed, changed, corrected = [], set(), set(), CorrectedStore(store, read_corrections(corrections))
        for each in map(review, corrected.records()):
            header, run = each.record.header, compared_run(each, described, same_format=same_format)
            runs.append(replace(run, name=header.path[shared[run.name] :]) if run.name in shared else run)
            replayed.update([header.id] if each.record.replay else [])
            now, before = each.verdicts, each.verdicts.uncorrected
            if before and (before.raised, before.undetermined) != (now.raised, now.undetermined):
                changed.add(header.id)
    if not runs:
        raise InputError(f"{folder / STORE_NAME}: it holds no runs")
    return _Side(folder, runs, frozenset(replayed), judges, frozenset(changed), frozenset(corrected.unmatched))


def _what_shapes_scores(settings: Mapping[str, Any]) -> dict[str, Any]:
    model = {key: value for key, value in settings["judge"].items() if key not in _NOT_OF_SCORES}
    return {key: value for key, value in settings.items() if key not in _NOT_OF_SCORES} | {"judge": model}


def _group(whole: _Side, by: str, value: str) -> _Side:
    if not (runs := [run for run in whole.runs if run.groups.get(by) == value]):
        known = sorted(values_of(whole.runs, by))
        hint = did_you_mean(value, known) or f"; there are {first_few(known, 10)}"
        raise InputError(f"{whole.folder}: no run has the {by} {value!r}{hint}")
    return replace(whole, runs=runs, replayed=whole.replayed & {run.id for run in runs})


def _differences_in_scoring(a: _Side, b: _Side) -> Iterator[str]:
    """Yield a sentence for each way in which the sides were not scored alike."""
    for side, own, other in (("A", a, b), ("B", b, a)):
        if alone := sorted(own.judges.keys() - other.judges.keys()):
            yield f"Only {side} was scored by {', '.join(alone)}, so those scores are not compared."
        if own.replayed and not other.replayed:
            yield f"Only {side} was replayed. Replay outranks the linter, so a flag may differ for that reason alone."
    for name in sorted(a.judges.keys() & b.judges.keys()):
        ours, theirs = a.judges[name], b.judges[name]
        if keys := sorted(key for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)):
            parts = ", ".join("model" if key == "judge" else key for key in keys)
            yield f"The settings of {name} differ between the sides ({parts}), so its scores are not compared."
    ours, theirs = (_manifest(side.folder).get("stages", {}) for side in (a, b))
    if any(ours.get(stage) != theirs.get(stage) for stage in ("lint", "claims")):
        yield "Different versions of fairjudge scored the sides, so a flag may differ for that reason alone."


def _on_corrections(a: _Side, b: _Side, corrections: Sequence[Path]) -> Iterator[str]:
    if corrections:
        in_a, in_b = (sum(run.id in side.corrected for run in side.runs) for side in (a, b))
        unmatched = f" {len(both)} of them fit no single run." if (both := a.unmatched & b.unmatched) else ""
        yield f"The corrections changed the flags of {count(in_a, 'run')} of A, and {in_b} of B.{unmatched}"
    elif files := [name for side in (a, b) for name in corrections_named(side.folder)]:
        yield f"The corrections in {files[0]} count here only if you give --corrections."


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return {}
