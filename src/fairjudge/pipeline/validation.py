"""One validation job: get the judges' scores, by asking or from files, and hold them against the labels."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from fairjudge.analysis.validation_results import FlagPrecision, ReaderResult, Validation
from fairjudge.core.errors import FairjudgeError, InputError
from fairjudge.core.vocabulary import Level
from fairjudge.judge.scoring import Scorer
from fairjudge.pipeline.claim_readers import record_verdict
from fairjudge.pipeline.earlier_marks import with_earlier_marks
from fairjudge.pipeline.earlier_verdicts import earlier_verdicts, keep_verdicts, standing
from fairjudge.pipeline.item_verdicts import keep_item_verdicts
from fairjudge.pipeline.job import Job, run_job
from fairjudge.pipeline.probes import ProbePlan
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.runner import StageRunner
from fairjudge.pipeline.settings import Inputs, Judging
from fairjudge.pipeline.validation_sources import SCORED, from_paths, from_store, with_tasks
from fairjudge.pipeline.workers import Machines
from fairjudge.report.html import REPORT_NAME
from fairjudge.report.html.judges import read_validation
from fairjudge.report.out_folder import check_folder, check_inputs, check_ours, is_ours
from fairjudge.report.validation_files import (
    FILES,
    ON_JUDGES,
    SHEET,
    VERDICTS,
    holds_marks,
    write_flag_precision,
    write_sheet,
    write_validation,
)
from fairjudge.rubrics import ActionItem
from fairjudge.store import STORE_NAME, Store, cannot_write, write_lock
from fairjudge.validation import bundled_actions, bundled_labels
from fairjudge.validation.assessment import assess
from fairjudge.validation.claim_readers import Said, assess_readers
from fairjudge.validation.flag_precision import flag_precision
from fairjudge.validation.labels import Labels, read_labels
from fairjudge.validation.minimal_pairs import ITEM, Subject, choose_pairs, in_fixed_order
from fairjudge.validation.observations import JudgedRuns, JudgeObservations, RunInfo, unused_name

_BUNDLED = "the bundled set ({}), which is model-labelled"


@dataclass(frozen=True, kw_only=True)
class ValidationJob:
    out: Path
    judging: Judging
    inputs: Inputs  # with no paths, the bundled set
    machines: Machines = Machines()  # noqa: RUF009 - it is frozen
    stored: tuple[Path, ...] = ()  # results to use in place of asking
    labels: tuple[Path, ...] = ()
    part: bundled_labels.BundledPart | Literal["actions"] = "quick"
    pairs: int = 8
    reworded: int = 4  # runs
    precision: float = 0.25


def run_validation(job: ValidationJob, progress: Progress) -> Validation:
    if job.part == "actions" and not job.judging.rubrics:
        job = replace(job, judging=replace(job.judging, rubrics=(bundled_actions.RUBRIC,)))
    job.judging.rubric()
    _check_out(job)
    try:
        job.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{job.out}: cannot be used for results: {error.strerror}") from error
    if not job.stored:
        withdraw_validation(job.out, ())
    results, labels, readers, asked = (*_from_files(job, progress), [], []) if job.stored else _by_asking(job, progress)
    flags = _add_marks(job.out, labels, results.runs, progress) if labels.has_marks else []
    if job.stored and labels.only_marks:  # they say nothing of a judge
        if not (job.out / VERDICTS).exists():
            write_validation(job.out, Validation())
        return Validation(flags=flags)
    withdraw_validation(job.out, ())
    # Stored scores with new labels are assessed afresh.
    folders = [job.out] if not job.stored else job.stored if len(job.stored) == 1 and not job.labels else []
    earlier = [each for folder in folders for each in earlier_verdicts(folder)]
    kept = standing(earlier, {each.judge: len(each.scores) for each in results.judges}, asked, labels)
    results.judges = [each for each in results.judges if all(each.judge != other.judge for other in kept)]
    if results.judges:
        progress.say("Resampling the runs, for the intervals.")
    found = Validation(judges=[*assess(results, labels, job.precision), *kept], flags=flags, readers=readers)
    write_validation(job.out, found)
    keep_item_verdicts(results.judges, found.judges)
    if not job.stored:
        keep_verdicts(job.out, found.judges)
    return found


def _add_marks(folder: Path, labels: Labels, runs: Sequence[RunInfo], progress: Progress) -> list[FlagPrecision]:
    """Write and return the flags' precision, by these marks and those that the folder got earlier."""
    marks = with_earlier_marks(folder, labels, {run.id for run in runs}, progress.warn)
    write_flag_precision(folder, flags := flag_precision(marks, runs, progress.warn))
    return flags


def withdraw_validation(folder: Path, inputs: Iterable[Path]) -> None:
    """Remove an earlier validation's verdicts, unless they are among `inputs`. Scores, marks and the sheet stay.

    Raises InputError, with the folder untouched, if another job holds it.
    """
    if not _was_validated(folder):
        return
    spared = {path.resolve() for path in inputs}
    stale = [folder / name for name in ON_JUDGES] + [folder / REPORT_NAME] * is_ours(folder / REPORT_NAME)
    with ExitStack() as locks:
        for each in (folder, folder / SCORED):
            if (each / STORE_NAME).exists():
                locks.enter_context(write_lock(each))
        keep_verdicts(folder, earlier_verdicts(folder))
        for path in (path for path in stale if path.resolve() not in spared):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise cannot_write(path, error) from error


def _was_validated(folder: Path) -> bool:
    return (folder / SCORED / STORE_NAME).exists() or holds_marks(folder) or read_validation(folder).judges is not None


def _check_out(job: ValidationJob) -> None:
    """Raise InputError if an input, or a file that is not ours, would be overwritten: `validation.csv` may be data."""
    folder, written = job.out, [job.out / name for name in FILES if name != SHEET]
    if not (job.stored or job.inputs.paths):
        written += [folder / bundled_labels.FOLDER, bundled_labels.labels_in(folder)]
    check_inputs(written, [*job.labels, *job.stored, *job.inputs.paths, *filter(None, [job.inputs.meta])])
    check_ours(folder / REPORT_NAME)
    if not _was_validated(folder) and (taken := [path for path in written if path.exists()]):
        raise InputError(f"{taken[0]} exists, and is not from an earlier validation; choose another --out")


def _from_files(job: ValidationJob, progress: Progress) -> tuple[JudgedRuns, Labels]:
    results = from_paths(job.stored, progress.warn)
    results.runs = with_tasks(results.runs, job.inputs, progress.warn)
    unpacked = [path for folder in job.stored if (path := bundled_labels.labels_in(folder)).is_file()]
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
    if scored and not labels.only_marks:
        _write_sheet(job, results.runs, sorted(scored))
    return results, labels


def _by_asking(job: ValidationJob, progress: Progress) -> tuple[JudgedRuns, Labels, list[ReaderResult], list[str]]:
    """Score the runs, with probes.

    Return all that the judges said, the labels, how each reader of claims fares, and the judges that were asked now.
    """
    if not job.inputs.paths:
        if job.part == "actions":
            unpacked = bundled_actions.unpack(job.out, job.judging.rubric())
        else:
            unpacked = bundled_labels.unpack(job.part, job.out)
        job = replace(job, inputs=Inputs(paths=unpacked.runs, tasks=unpacked.tasks, meta=unpacked.meta))
    # A folder of its own, so that validating into a results folder neither adds runs to it nor replaces its scores.
    folder, planner = job.out / SCORED, _Planner(job, progress)
    check_folder(folder, job.labels)
    run_job(
        Job(inputs=job.inputs, out=folder, judging=job.judging, machines=job.machines, plan_probes=planner.plan),
        progress,
    )
    with Store(folder) as store:
        results = from_store(store)
    heard, readers = {observed.judge: observed for observed in results.judges}, dict[str, ReaderResult]()
    for name in dict.fromkeys([*planner.scorers, *planner.errors, *heard]):
        observed = heard.setdefault(name, JudgeObservations(judge=name))
        observed.error = planner.errors.get(name)
        if not observed.error and name not in planner.scorers:  # with one GPU, judges are served in turn
            observed.warnings.append(f"Its scores are from an earlier command, and were kept in {folder}.")
        elif not observed.error and planner.said:
            readers |= assess_readers({run: probes.claims for run, probes in observed.probes.items()}, planner.said)
            if name in readers and readers[name].verdict != "inconclusive":
                record_verdict(planner.scorers[name], passed=readers[name].verdict == "pass")
    results.judges = list(heard.values())
    return results, planner.labels, list(readers.values()), list(planner.scorers)


class _Planner:
    """Chooses the probes once the runs are linted, and keeps what the assessment needs to know of the job."""

    labels: Labels
    said: Mapping[str, Said]  # the labels against which claims are read, by run

    def __init__(self, job: ValidationJob, progress: Progress) -> None:
        self._job, self._warn = job, progress.warn
        self.errors, self.scorers = dict[str, str](), dict[str, Scorer]()  # by judge

    def plan(self, runner: StageRunner) -> ProbePlan:
        job, rubric, own = self._job, self._job.judging.rubric(), bundled_labels.labels_in(self._job.out)
        runner.store.hide_missing([Path(job.out.resolve().anchor), *job.inputs.paths], runner.found)  # earlier jobs'
        runs = from_store(runner.store).runs
        is_bundled = not job.labels and job.inputs.tasks == own.with_name("tasks")
        self.labels = labels = read_labels([own] if is_bundled else job.labels, runs, rubric.items, (), self._warn)
        if is_bundled:
            labels.source = _BUNDLED.format(job.part)
        items = job.judging.items
        self.said = {} if items or job.judging.claims == "rules" else labels.said
        asked = [(level, i.id) for level in Level for i in rubric.for_level(level) if not items or i.id in items]
        _write_sheet(job, runs, asked)
        no_pairs = None if job.pairs and job.judging.panel else "--pairs is 0"
        if (Level.CODE, ITEM) not in asked:
            no_pairs = f"pairs are scored on {ITEM} for code, which was not asked"
        inputs = map(runner.stage_input, () if no_pairs else runner.found)
        subjects = [Subject(replace(i.run, steps=()), i.task, i.code, i.options.protected) for i in inputs if i.code]
        # Where the labels say that no mitigation is in effect, the linter may be wrong that there is one to cut.
        doubted = {run.id for run in runs if (labels.consensus(run.id, Level.CODE, ITEM) or 4) < 3}
        place = {name: index for index, name in enumerate(in_fixed_order(run.name for run in runs))}
        return ProbePlan(
            reworded={run.id for run in sorted(runs, key=lambda run: place[run.name])[: job.reworded]},
            labelled=self.said,
            pairs=choose_pairs(subjects, job.pairs, doubted=doubted),
            no_pairs=no_pairs,
            scorers=self.scorers,
            give_up=self._give_up,
        )

    def _give_up(self, judge: str, error: FairjudgeError) -> None:
        self.errors[unused_name(judge, self.errors)] = str(error)
        self._warn(f"{judge} is left out from here on: {error}")


def _write_sheet(job: ValidationJob, runs: Sequence[RunInfo], topics: Sequence[tuple[Level, str]]) -> None:
    scales = {
        item.id: f"{item.title}. " + " ".join(f"{score}: {words}" for score, words in sorted(item.levels.items()))
        for item in job.judging.rubric().items
    }
    questions = (item for item in job.judging.rubric().items if isinstance(item, ActionItem) and item.question)
    scales |= {item.id: f"{item.question} Write yes or no." for item in questions}
    names = [run.name for run in runs]
    unique = len(set(names)) == len(names)
    rows = (
        (run.name if unique else run.id, level.value, item, "", "", run.path, scales.get(item))
        for run in runs
        for level, item in topics
    )
    write_sheet(job.out, rows)
