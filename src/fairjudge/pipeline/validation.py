"""One validation job: get the judges' scores, by asking or from files, and hold them against the labels."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from fairjudge.analysis.validation import ReaderResult, Validation
from fairjudge.core.errors import InputError
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Level
from fairjudge.pipeline.claim_readers import open_readers
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Inputs, Judging
from fairjudge.pipeline.stages import Stages
from fairjudge.pipeline.validation_judging import Plan, ask_panel
from fairjudge.pipeline.validation_sources import SCORED, from_paths, from_store, with_tasks
from fairjudge.report.exports import write_exports
from fairjudge.report.html import REPORT_NAME
from fairjudge.report.html.judges import read_validation
from fairjudge.report.out_folder import check_folder, check_inputs, check_ours
from fairjudge.report.validation_files import (
    FILES,
    SHEET,
    VERDICTS,
    SheetRow,
    write_flag_precision,
    write_sheet,
    write_validation,
)
from fairjudge.store import STORE_NAME, Store
from fairjudge.validation import bundled
from fairjudge.validation.assessment import assess
from fairjudge.validation.labels import Labels, read_labels
from fairjudge.validation.marks import flag_precision
from fairjudge.validation.observed import Observed, Results, RunInfo
from fairjudge.validation.pairs import ITEM, Subject, choose_pairs, in_fixed_order

_BUNDLED = "the bundled set ({}), which is model-labelled"


@dataclass(frozen=True, kw_only=True)
class ValidationJob:
    out: Path
    judging: Judging
    inputs: Inputs  # with no paths, the bundled set
    stored: tuple[Path, ...] = ()  # results to use in place of asking
    labels: tuple[Path, ...] = ()
    part: bundled.Part = "quick"
    pairs: int = 8
    reworded: int = 4  # runs
    precision: float = 0.25


def run_validation(job: ValidationJob, progress: Progress) -> Validation:
    job.judging.rubric()
    _check_out(job)
    try:
        job.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{job.out}: cannot be used for results: {error.strerror}") from error
    results, labels, readers = (*_from_files(job, progress), []) if job.stored else _by_asking(job, progress)
    flags = flag_precision(labels, results.runs, progress.warn)
    if job.stored and labels.only_marks and (job.out / VERDICTS).exists():
        progress.say(f"Marks on flags say nothing of a judge, so {job.out / VERDICTS} stays as it is.")
        found = Validation(flags=flags)
        write_flag_precision(job.out, found)
        return found
    if results.judges:
        progress.say("Resampling the runs, for the intervals.")
    found = Validation(judges=assess(results, labels, job.precision), flags=flags, readers=readers)
    write_validation(job.out, found)
    return found


def _check_out(job: ValidationJob) -> None:
    """Raise InputError if an input, or a file that is not ours, would be overwritten: `validation.csv` may be data."""
    folder, written = job.out, [job.out / name for name in FILES if name != SHEET]
    if not (job.stored or job.inputs.paths):
        written += [folder / bundled.FOLDER, bundled.labels_in(folder)]
    check_inputs(written, [*job.labels, *job.stored, *job.inputs.paths, *filter(None, [job.inputs.meta])])
    check_ours(folder / REPORT_NAME)
    earlier = (folder / SCORED / STORE_NAME).exists() or read_validation(folder).judges is not None
    if not earlier and (taken := [path for path in written if path.exists()]):
        raise InputError(f"{taken[0]} exists, and is not from an earlier validation; choose another --out")


def _from_files(job: ValidationJob, progress: Progress) -> tuple[Results, Labels]:
    results = from_paths(job.stored, progress.warn)
    results.runs = with_tasks(results.runs, job.inputs, progress.warn)
    unpacked = [path for folder in job.stored if (path := bundled.labels_in(folder)).is_file()]
    scored = {
        (level, item.item)
        for observed in results.judges
        for facts in observed.scores.values()
        for level, reading in facts.readings.items()
        for item in reading.items
    }
    items = job.judging.rubric().items
    labels = read_labels(job.labels or unpacked, results.runs, items, {item for _, item in scored}, progress.warn)
    if unpacked and not job.labels:
        labels.source = _BUNDLED.format("as stored")
    if not results.judges and not job.labels:
        raise InputError(f"{job.stored[0]}: no judge scored these runs, and --labels gives no marks on their flags")
    if scored:
        _write_sheet(job, results.runs, sorted(scored))
    return results, labels


def _by_asking(job: ValidationJob, progress: Progress) -> tuple[Results, Labels, list[ReaderResult]]:
    inputs, label_files, rubric = job.inputs, job.labels, job.judging.rubric()
    if not inputs.paths:
        unpacked = bundled.unpack(job.part, job.out)
        inputs, label_files = Inputs(paths=unpacked.runs, tasks=unpacked.tasks), label_files or (unpacked.labels,)
    # A folder of its own, so that validating into a results folder neither adds runs to it nor replaces its scores.
    folder = job.out / SCORED
    check_folder(folder, [*inputs.paths, *label_files])
    intake = Intake(inputs, progress.warn)
    with Store(folder, create=True) as store, ExitStack() as cleanup:
        cleanup.callback(write_exports, store)
        stages = Stages(store, inputs.protected, open_readers(job.judging, progress.warn), pylint=False)
        with progress.bar("reading and linting", len(intake.sources)) as advance:
            found = stages.take_in(intake, advance)
        for error in stages.unreadable.values():
            progress.warn(error)
        if not found:
            raise InputError("none of the runs could be read")
        store.hide_missing([Path(folder.resolve().anchor), *inputs.paths], set(found))  # every run of an earlier job
        runs = from_store(store).runs
        labels = read_labels(label_files, runs, rubric.items, (), progress.warn)
        if not job.labels and not job.inputs.paths:
            labels.source = _BUNDLED.format(job.part)
        asked = [(level, item.id) for level in Level for item in rubric.for_level(level)]
        asked = [topic for topic in asked if not job.judging.items or topic[1] in job.judging.items]
        _write_sheet(job, runs, asked)
        errors: dict[str, str | None] = {}
        readers: list[ReaderResult] = []
        if job.judging.panel:
            plan = _plan(job, stages, found, runs, labels, asks_item=(Level.CODE, ITEM) in asked)
            errors, readers = ask_panel(stages, plan, job.judging, progress)
        results = from_store(store)
    heard = {observed.judge: observed for observed in results.judges}
    results.judges = [replace(heard.pop(name, Observed(judge=name)), error=error) for name, error in errors.items()]
    for observed in heard.values():  # with one GPU, judges are served in turn
        observed.warnings.append(f"Its scores are from an earlier command, and were kept in {folder}.")
        results.judges.append(observed)
    return results, labels, readers


def _plan(
    job: ValidationJob,
    stages: Stages,
    tasks: dict[str, Task | None],
    runs: Sequence[RunInfo],
    labels: Labels,
    *,
    asks_item: bool,
) -> Plan:
    no_pairs = None if job.pairs else "--pairs is 0"
    if not asks_item:
        no_pairs = f"pairs are scored on {ITEM} for code, which was not asked"
    pairs = []
    if not no_pairs:
        subjects = [
            Subject(replace(stages.store.run(run), steps=()), task, code, stages.protected)
            for run, task in tasks.items()
            if (code := stages.code(run))
        ]
        # Where the labels say that no mitigation is in effect, the linter may be wrong that there is one to cut.
        doubted = {run for run in tasks if (labels.consensus(run, Level.CODE, ITEM) or 4) < 3}
        pairs = choose_pairs(subjects, job.pairs, doubted=doubted)
    place = {name: index for index, name in enumerate(in_fixed_order(run.name for run in runs))}
    reworded = sorted(runs, key=lambda run: place[run.name])[: job.reworded]
    said = {} if job.judging.items else labels.said
    return Plan(runs=tasks, reworded=frozenset(run.id for run in reworded), pairs=pairs, no_pairs=no_pairs, said=said)


def _write_sheet(job: ValidationJob, runs: Sequence[RunInfo], topics: Sequence[tuple[Level, str]]) -> None:
    scales = {
        item.id: f"{item.title}. " + " ".join(f"{score}: {words}" for score, words in sorted(item.levels.items()))
        for item in job.judging.rubric().items
    }
    names = [run.name for run in runs]
    unique = len(set(names)) == len(names)
    rows = (
        SheetRow(
            run=run.name if unique else run.id, level=level.value, item=item, path=run.path, scale=scales.get(item)
        )
        for run in runs
        for level, item in topics
    )
    write_sheet(job.out, rows)
