"""One scoring job: the quick stages and replay, with served judges at work beside them; then the exports."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from fairjudge.core.errors import FairjudgeError, InputError
from fairjudge.pipeline.claim_readers import open_readers
from fairjudge.pipeline.fingerprints import CHECKERS, LIBRARIES, installed
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.judging import Brief, Lane, open_panel
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Inputs, Judging
from fairjudge.pipeline.stages import Stages
from fairjudge.pipeline.workers import Machines, Workers
from fairjudge.replay import ReplaySettings, check_replay
from fairjudge.report.exports import write_exports
from fairjudge.report.html import write_report
from fairjudge.report.manifest import write_manifest
from fairjudge.report.out_folder import check_folder, remove_verdicts
from fairjudge.report.summary import Summary
from fairjudge.report.verdict_files import write_with_verdicts
from fairjudge.store import Store

_HEAD_START = 200  # runs that are linted, and their findings shown, before a judge is opened
_ERRORS_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class Job:
    inputs: Inputs
    out: Path
    judging: Judging
    replay: ReplaySettings | None = None
    pylint: bool = False
    machines: Machines = Machines()  # noqa: RUF009 - it is frozen

    @property
    def named_files(self) -> list[Path]:
        """Return the files and folders that the command names as its inputs."""
        inputs, judging = self.inputs, self.judging
        named = (inputs.meta, inputs.task, judging.profiles, judging.template)
        return [*inputs.paths, *judging.rubrics, *filter(None, named)]

    def checked_intake(self, progress: Progress) -> Intake:
        """Raises InputError for all bad usage that can be told before any work."""
        check_folder(self.out, self.named_files)
        self.judging.rubric()
        intake = Intake(self.inputs, progress.warn)
        if self.replay and not self.machines.ray:
            check_replay(self.replay)
        return intake


def run_job(job: Job, progress: Progress, fail_on: Sequence[str] = ()) -> Summary:
    """Score the runs into `job.out`, and return how they fare. What is already there, and still holds, is kept."""
    with ExitStack() as cleanup:
        intake = job.checked_intake(progress)  # first, so that a refused command makes no folder
        readers = open_readers(job.judging, progress.warn)
        workers = cleanup.enter_context(job.machines.workers(intake.sources.runs))
        store = cleanup.enter_context(Store(job.out, create=True))
        remove_verdicts(job.out)
        write_manifest(store, _described(job, fail_on), complete=False)
        stages = Stages(store, job.inputs.protected, readers, pylint=job.pylint, workers=workers)
        try:
            _run_stages(job, intake, stages, progress)
        except BaseException:  # also after Ctrl-C or a dead judge, the files show what is done
            workers.close()
            _save_unfinished(job, store, progress, fail_on)
            raise
        summary = _write_all(stages, workers, progress, fail_on)
        write_manifest(store, _described(job, fail_on), complete=True)
    return summary


def _run_stages(job: Job, intake: Intake, stages: Stages, progress: Progress) -> None:
    with ExitStack() as cleanup:
        panel = _Panel(job, stages, progress, cleanup)
        stages.workers.meanwhile = panel.keep_going
        with progress.bar("reading and linting", lambda: intake.sources.total) as advance:
            found = stages.take_in(intake, advance)
        stages.store.hide_missing(job.inputs.paths, stages)
        for error in list(stages.unreadable.values())[:_ERRORS_SHOWN]:
            progress.warn(error)
        if (rest := len(stages.unreadable) - _ERRORS_SHOWN) > 0:
            progress.warn(f"{rest} more runs could not be read; runs.jsonl has the error of each")
        if not found:
            raise InputError("none of the runs could be read")
        lanes = panel.open(so_far=False)  # before replay, which can take hours: a mistyped judge is found out first
        stages.note_asked([stage for lane in lanes for stage in lane.stage_names], replay=bool(job.replay))
        if job.replay:
            with progress.bar("replaying", len(found)) as advance:
                stages.replay(job.replay, advance, at_once=job.machines.replays_at_once)
        while lanes:
            lanes[0].finish(progress, panel.keep_going)
            lanes.pop(0).close()  # frees an embedded model before the next one loads


class _Panel:
    def __init__(self, job: Job, stages: Stages, progress: Progress, cleanup: ExitStack) -> None:
        self._job, self._stages, self._progress, self._cleanup = job, stages, progress, cleanup
        self._lanes: list[Lane] | None = None

    def open(self, *, so_far: bool) -> list[Lane]:
        job, stages, cleanup = self._job, self._stages, self._cleanup
        if self._lanes is None:
            if job.judging.panel or job.replay:
                linted = (record for record in stages.store.records(["lint"]) if record.header.id in stages.found)
                self._progress.findings(linted, so_far=so_far)
            judges = open_panel(job.judging, self._progress, cleanup)
            briefs: list[Brief] = []
            for judge in judges:  # of a panel, the first that counts as a reader reads the claims
                readers = None if any(brief.reads_claims for brief in briefs) else stages.readers
                briefs.append(Brief(judge, job.judging, stages.protected, readers))
            self._lanes = [cleanup.enter_context(closing(Lane(stages, brief))) for brief in briefs]
        return self._lanes

    def keep_going(self) -> None:
        if self._lanes or len(self._stages.ready) >= _HEAD_START:
            for lane in self.open(so_far=True):
                lane.keep_going()


def _write_all(stages: Stages, workers: Workers, progress: Progress, fail_on: Sequence[str]) -> Summary:
    store = stages.store
    if len(stages.found) > _HEAD_START:
        progress.say("Writing the results.")
    with workers.beside(write_report, store.folder):
        return write_with_verdicts(store, stages, fail_on, stages.account)


def _save_unfinished(job: Job, store: Store, progress: Progress, fail_on: Sequence[str]) -> None:
    if store.count() > _HEAD_START:
        progress.say("Stopping, and writing out what is done. Ctrl-C skips that, and loses nothing.")
    with suppress(FairjudgeError):  # on a full disk, say: the error that stopped the job is the one to tell
        write_exports(store)
        write_manifest(store, _described(job, fail_on), complete=False)


def _described(job: Job, fail_on: Sequence[str]) -> dict[str, object]:
    judging, libraries = job.judging, sorted({*CHECKERS, *(name for names in LIBRARIES.values() for name in names)})
    command = {
        **vars(job.inputs),
        "rubrics": judging.rubrics,
        "template": judging.template,
        "preset": judging.preset,
        "claims": judging.claims,
        "claims_model": judging.claims_model,
        "replay": job.replay,
        "pylint": job.pylint,
        "fail_on": list(fail_on),
    }
    return {"command": command, "libraries": {name: installed(name) for name in libraries}}


def replay_settings(replay: bool, *, python: str | None, twins: bool, unsafe: bool) -> ReplaySettings | None:
    settings = ReplaySettings(python=python, twins=twins, unsafe=unsafe)
    if not replay and settings != ReplaySettings():
        raise InputError("--python, --no-twins and --unsafe-no-sandbox need --replay")
    return settings if replay else None
