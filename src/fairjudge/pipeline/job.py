"""One scoring job: the quick stages and replay, with served judges at work beside them; then the exports."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fairjudge.claims import Readers
from fairjudge.core.account import LastCommand
from fairjudge.core.corrections import Correction
from fairjudge.core.corrections_file import read_corrections
from fairjudge.core.errors import FairjudgeError, InputError
from fairjudge.pipeline.fingerprints import LIBRARIES, installed
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.runner import StageRunner
from fairjudge.pipeline.settings import NO_JUDGE, Inputs, Judging
from fairjudge.pipeline.stages import StageOptions, registry
from fairjudge.pipeline.workers import Machines
from fairjudge.replay import Probing, ReplaySettings, check_replay
from fairjudge.report.exports import write_exports
from fairjudge.report.html import write_report
from fairjudge.report.manifest import write_manifest
from fairjudge.report.out_folder import check_folder, remove_verdicts
from fairjudge.report.preview import preview
from fairjudge.report.summary import Summary
from fairjudge.report.verdict_files import write_with_verdicts
from fairjudge.store import Store

if TYPE_CHECKING:
    from fairjudge.pipeline.judging import JudgeQueue, JudgeStages
    from fairjudge.pipeline.probes import ProbePlan

_HEAD_START = 200  # runs that are linted, and their findings shown, before a judge is opened
_ERRORS_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class Job:
    inputs: Inputs
    out: Path
    judging: Judging
    replay: ReplaySettings | None = None
    pylint: bool = False
    baselines: bool = True
    corrections: tuple[Path, ...] = ()
    machines: Machines = Machines()  # noqa: RUF009 - it is frozen
    plan_probes: "Callable[[StageRunner], ProbePlan] | None" = None  # for `validate`; called once all runs are linted

    @property
    def named_files(self) -> list[Path]:
        """Return the files and folders that the command names as its inputs."""
        inputs, judging = self.inputs, self.judging
        named = (inputs.meta, inputs.task, judging.profiles, judging.template)
        return [*inputs.paths, *judging.rubrics, *self.corrections, *filter(None, named)]

    def stage_options(self, readers: Readers) -> StageOptions:
        return StageOptions(
            protected=self.inputs.protected,
            readers=readers,
            pylint=self.pylint,
            baselines=self.baselines,
            replay=self.replay,
        )

    def checked_intake(self, progress: Progress) -> Intake:
        """Check the job, and return its intake.

        Raises InputError for all bad usage that can be told before any work.
        """
        check_folder(self.out, self.named_files)
        # With no judge, and no option that alters it, the rubric is neither used nor at fault.
        if replace(self.judging, claims="auto", claims_model=None) != Judging(judges=(NO_JUDGE,)):
            self.judging.rubric()
        intake = Intake(self.inputs, progress.warn)
        if self.replay and not self.machines.ray:
            check_replay(self.replay)
        return intake


def run_job(job: Job, progress: Progress, fail_on: Sequence[str] = ()) -> Summary:
    """Score the runs into `job.out`, and return how they fare. What is already there, and still holds, is kept."""
    with ExitStack() as cleanup:
        corrections = read_corrections(job.corrections)
        intake = job.checked_intake(progress)  # first, so that a refused command makes no folder
        options = job.stage_options(job.judging.open_readers(progress.warn))
        workers = cleanup.enter_context(job.machines.workers(intake.sources.runs))
        store = cleanup.enter_context(Store(job.out, create=True))
        remove_verdicts(job.out)
        write_manifest(store, _described(job, fail_on), complete=False)
        runner = StageRunner(store, options, workers)
        try:
            _run_stages(job, intake, runner, progress, fail_on)
        except BaseException:  # also after Ctrl-C or a dead judge, the files show what is done
            workers.close()
            _save_unfinished(job, store, progress, fail_on, corrections)
            raise
        summary = _write_all(runner, intake, progress, fail_on, corrections)
        write_manifest(store, _described(job, fail_on), complete=True)
    return summary


def _run_stages(job: Job, intake: Intake, runner: StageRunner, progress: Progress, fail_on: Sequence[str]) -> None:
    with ExitStack() as cleanup:
        panel = _Panel(job, runner, progress, cleanup, fail_on)
        runner.workers.meanwhile = panel.keep_going
        with progress.bar("reading and linting", lambda: intake.sources.total) as advance:
            runner.take_in(intake, advance)
        runner.store.hide_missing(job.inputs.paths, runner)
        for error in list(runner.unreadable.values())[:_ERRORS_SHOWN]:
            progress.warn(error)
        if (rest := len(runner.unreadable) - _ERRORS_SHOWN) > 0:
            progress.warn(f"{rest} more runs could not be read; runs.jsonl has the error of each")
        if not runner.found:
            raise InputError("none of the runs could be read")
        queues = panel.open(so_far=False)  # before replay, which can take hours: a mistyped judge is found out first
        runner.store.put_asked(_asked(runner, [queue.stages for queue in queues]))
        for name, runs in runner.costly.items():
            at_once = job.machines.replays_at_once({task.limits for run in runs if (task := runner.found[run])})
            with (
                job.machines.replay_workers(runner.workers, at_once and min(at_once, len(runs))) as workers,
                progress.bar("replaying" if name == "replay" else name, len(runs)) as advance,
            ):
                runner.compute_costly(name, advance, workers, at_once=at_once)
        while queues:
            queues[0].finish(progress, panel.keep_going)
            queues.pop(0).close()  # frees an embedded model before the next one loads


def _asked(runner: StageRunner, judges: list["JudgeStages"]) -> Iterator[tuple[str, list[str]]]:
    """Yield the stages that the job asks for on each run. Other results stay in the store, and decide no gate."""
    names = [name for name, stage in registry().items() if not stage.costly]
    names += [f"{stage}:{each.name}" for each in judges for stage in ("scores", "claims")[: 1 + each.reads_claims]]
    return ((run, names + [name for name, runs in runner.costly.items() if run in runs]) for run in runner.found)


class _Panel:
    def __init__(
        self, job: Job, runner: StageRunner, progress: Progress, cleanup: ExitStack, fail_on: Sequence[str]
    ) -> None:
        self._job, self._runner, self._progress, self._cleanup = job, runner, progress, cleanup
        self._fail_on = fail_on
        self._queues: list[JudgeQueue] | None = None

    def open(self, *, so_far: bool) -> list["JudgeQueue"]:
        job, runner = self._job, self._runner
        if self._queues is None:
            probes = job.plan_probes(runner) if job.plan_probes else None
            if (job.judging.panel or job.replay) and not probes:
                linted = (record for record in runner.store.records(["lint"]) if record.header.id in runner.found)
                for line in preview(linted, so_far=so_far):
                    self._progress.say(line)
            self._queues = self._open_queues(probes) if job.judging.panel else []
        return self._queues

    def _open_queues(self, probes: "ProbePlan | None") -> list["JudgeQueue"]:
        from fairjudge.pipeline.claim_readers import reads_claims
        from fairjudge.pipeline.item_gates import require_passes
        from fairjudge.pipeline.judging import JudgeQueue, JudgeStages, open_panel

        judging, cleanup = self._job.judging, self._cleanup
        judges = open_panel(judging, self._progress, cleanup, probes)
        # Of a panel, the first that counts as a reader reads the claims. One that is being validated does not.
        reader = next((j for j in judges if not probes and reads_claims(judging, judging.scorer(j))), None)
        asked = [JudgeStages(judge, judging, reads_claims=judge is reader, probes=probes) for judge in judges]
        require_passes(self._fail_on, asked)
        return [cleanup.enter_context(closing(JudgeQueue(self._runner, stages))) for stages in asked]

    def keep_going(self) -> None:
        if self._queues or (len(self._runner.ready) >= _HEAD_START and not self._job.plan_probes):
            for queue in self.open(so_far=True):
                queue.keep_going()


def _write_all(
    runner: StageRunner, intake: Intake, progress: Progress, fail_on: Sequence[str], corrections: Sequence[Correction]
) -> Summary:
    store = runner.store
    if len(runner.found) > _HEAD_START:
        progress.say("Writing the results.")
    runs = frozenset({*runner.found, *runner.unreadable})
    store.put_last_command(last := LastCommand(runs=runs, unreadable=len(runner.unreadable), account=intake.account))
    with runner.workers.beside(partial(write_report, corrections=corrections), store.folder):
        return write_with_verdicts(store, last, fail_on, corrections)


def _save_unfinished(
    job: Job, store: Store, progress: Progress, fail_on: Sequence[str], corrections: Sequence[Correction]
) -> None:
    if store.count() > _HEAD_START:
        progress.say("Stopping, and writing out what is done. Ctrl-C skips that, and loses nothing.")
    with suppress(FairjudgeError):  # on a full disk, say: the error that stopped the job is the one to tell
        write_exports(store, corrections=corrections)
        write_manifest(store, _described(job, fail_on), complete=False)


def _described(job: Job, fail_on: Sequence[str]) -> dict[str, object]:
    judging, libraries = (
        job.judging,
        sorted({"ruff", "pylint", *(name for names in LIBRARIES.values() for name in names)}),
    )
    command = {
        **vars(job.inputs),
        "rubrics": judging.rubrics,
        "ask": judging.questions,
        "template": judging.template,
        "preset": judging.preset,
        "claims": judging.claims,
        "claims_model": judging.claims_model,
        "replay": job.replay,
        "pylint": job.pylint,
        "fail_on": list(fail_on),
        "corrections": job.corrections,
    }
    return {
        "command": command,
        "libraries": {name: installed(name) for name in libraries},
        "stages": {name: stage.version for name, stage in registry().items()},
    }


def replay_settings(
    replay: bool, *, python: str | None, twins: bool, probes: str, unsafe: bool
) -> ReplaySettings | None:
    if probes not in tuple(Probing):
        raise InputError(f"probes is one of {', '.join(Probing)}, not {probes!r}")
    settings = ReplaySettings(python=python, twins=twins, probes=Probing(probes), unsafe=unsafe)
    if not replay and settings != ReplaySettings():
        raise InputError("--python, --no-twins, --probes and --unsafe-no-sandbox need --replay")
    return settings if replay else None
