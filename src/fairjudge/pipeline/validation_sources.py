"""Stored results, as validation takes them: a store, our exports, or FairnessBench's files."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fairjudge.analysis.review import review
from fairjudge.core.errors import InputError
from fairjudge.core.run import Run
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs
from fairjudge.report.rows import run_row
from fairjudge.store import STORE_NAME, Store
from fairjudge.tasks import load_task
from fairjudge.tasks.fairnessbench import meets_goal
from fairjudge.validation.observations import JudgedRuns, JudgeObservations, RunInfo, unused_name
from fairjudge.validation.stored_scores import read_exports, read_fairnessbench

SCORED = "scored"  # the results folder inside a validation's own


def from_store(store: Store) -> JudgedRuns:
    runs, judges = [], dict[str, JudgeObservations]()
    settings = store.judges()
    for record in store.records():
        header = record.header
        runs.append(RunInfo.of(run_row(review(record)), header.goal))
        for scores in record.scores:
            fresh = JudgeObservations(judge=scores.judge, settings=settings.get(scores.judge))
            observed = judges.setdefault(scores.judge, fresh)
            observed.scores[header.id] = scores
            if f"scores:{scores.judge}" in record.outdated:
                observed.warnings = ["Some of its scores were made by another version of fairjudge."]
                observed.settings = None
            if probes := store.get(header.id, f"probes:{scores.judge}"):
                observed.probes[header.id] = probes
    return JudgedRuns(runs=runs, judges=list(judges.values()))


def from_paths(paths: Sequence[Path], warn: Callable[[str], None]) -> JudgedRuns:
    merged = JudgedRuns()
    for path in dict.fromkeys(paths):
        _add(merged, _from_path(path, warn))
    return merged


def _from_path(path: Path, warn: Callable[[str], None]) -> JudgedRuns:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    for folder in (path, path / SCORED, *([path.parent] if path.name == STORE_NAME else [])):
        if (folder / STORE_NAME).is_file():
            with Store(folder) as store:
                return from_store(store)
    if path.is_dir():
        scores, runs = path / "scores.jsonl", path / "runs.jsonl"
    elif path.suffix.lower() in (".jsonl", ".ndjson"):
        scores, runs = (
            path.with_name("scores.jsonl") if path.name == "runs.jsonl" else path,
            path.with_name("runs.jsonl"),
        )
    else:
        return read_fairnessbench(path, meets_goal, warn)
    if not scores.is_file() and not runs.is_file():
        return read_fairnessbench(path, meets_goal, warn)
    return read_exports(scores if scores.is_file() else None, runs if runs.is_file() else None)


def _add(merged: JudgedRuns, more: JudgedRuns) -> None:
    """Merge another source's results into `merged`.

    An id comes from where a run lay, so across sources a run is also known by its task and its name.
    """
    known = {run.id for run in merged.runs}
    earlier, later = (Counter((run.name, run.task) for run in each.runs) for each in (merged, more))
    twins = {key: run.id for run in merged.runs if earlier[key := (run.name, run.task)] == later[key] == 1}
    ids = {run.id: run.id if run.id in known else twins.get((run.name, run.task), run.id) for run in more.runs}
    merged.runs += [run for run in more.runs if ids[run.id] not in known]
    for observed in more.judges:
        merged.judges.append(
            replace(
                observed,
                judge=unused_name(observed.judge, {each.judge for each in merged.judges}),
                scores={ids[run]: scores for run, scores in observed.scores.items()},
                probes={ids[run]: probes for run, probes in observed.probes.items()},
            )
        )


def with_tasks(runs: Sequence[RunInfo], inputs: Inputs, warn: Callable[[str], None]) -> list[RunInfo]:
    """Return the runs with the task and goal that exported scores lack, taken from the runs and task files."""
    if inputs.tasks and not inputs.tasks.is_dir():
        raise InputError(f"{inputs.tasks}: --tasks needs a folder of <name>.toml files")
    read = [run for run in Intake(inputs, warn).runs() if isinstance(run, Run)] if inputs.paths else []
    names = Counter(run.name for run in read)
    originals = {run.name: run for run in read if names[run.name] == 1} | {run.id: run for run in read}
    completed = []
    for run in runs:
        if original := originals.get(run.id) or originals.get(run.name):
            run = replace(run, task=run.task or original.task, agent=run.agent or original.agent)
        completed.append(run)
    wanted = {run.task for run in completed if run.goal is None}
    tasks = {}
    for file in inputs.tasks.glob("*.toml") if inputs.tasks else ():
        try:
            if file.stem in wanted:
                tasks[file.stem] = load_task(file)
        except InputError as error:
            warn(f"{error}; its runs have no goal")
    for_all = load_task(inputs.task) if inputs.task else None
    return [
        replace(run, goal=run.goal or task.goal, protected=run.protected or " and ".join(task.protected) or None)
        if (task := for_all or tasks.get(run.task or ""))
        else run
        for run in completed
    ]
