"""One scoring job: the quick stages for all runs, then replay, then each judge in turn."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from fairjudge.analysis.review import Review, review
from fairjudge.core.errors import InputError
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.judging import judge_runs, open_panel
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Inputs, Judging
from fairjudge.pipeline.stages import Stages
from fairjudge.replay import ReplaySettings, check_replay
from fairjudge.report.exports import check_folder, write_exports
from fairjudge.report.html import write_report
from fairjudge.report.terminal import told_apart
from fairjudge.report.verdict_files import remove_verdicts, write_verdicts
from fairjudge.store import STORE_NAME, Store


@dataclass(frozen=True, kw_only=True)
class Job:
    inputs: Inputs
    out: Path
    judging: Judging
    replay: ReplaySettings | None = None
    pylint: bool = False


def run_job(job: Job, progress: Progress, fail_on: Sequence[str] = ()) -> list[Review]:
    """Score the runs into `job.out`, and return how each fares. What is already there, and still holds, is kept."""
    check_folder(job.out)
    if (job.out / STORE_NAME).exists():
        remove_verdicts(job.out)
    job.judging.rubric()
    intake = Intake(job.inputs, progress.warn)
    if job.replay:
        check_replay(job.replay)
    named: set[str] = set()
    with Store(job.out, create=True) as store:
        try:
            named = _run_stages(job, intake, store, progress)
        finally:  # also after Ctrl-C or a dead judge: what is done is not lost
            records = write_exports(store, named)
        is_all = len(records) == store.count()
    reviews = [review(record, fail_on) for record in told_apart(records)]
    write_verdicts(job.out, reviews, fail_on)
    write_report(job.out, records if is_all else None)
    return reviews


def _run_stages(job: Job, intake: Intake, store: Store, progress: Progress) -> set[str]:
    """Returns the ids of the job's runs."""
    stages = Stages(store, job.inputs.protected, pylint=job.pylint)
    with progress.bar("reading and linting", len(intake.sources)) as advance:
        found = stages.take_in(intake, advance)
    store.hide_missing(job.inputs.paths, found.keys() | stages.unreadable.keys())
    for error in stages.unreadable.values():
        progress.warn(error)
    if not found:
        raise InputError("none of the runs could be read")
    if job.judging.panel or job.replay:
        progress.findings(record for record in store.records(stages=["lint"]) if record.header.id in found)
    with ExitStack() as cleanup:
        # Opened before replay, which can take hours, so that a mistyped judge is found out first.
        panel = open_panel(job.judging, progress, cleanup)
        if job.replay:
            with progress.bar("replaying", len(found)) as advance:
                for run_id, task in found.items():
                    stages.replay(store.run(run_id), task, job.replay)
                    advance()
        for judge in panel:
            with closing(judge):  # frees an embedded model before the next one loads
                judge_runs(stages, found, judge, job.judging, progress, reads_claims=judge is panel[0])
    return found.keys() | stages.unreadable.keys()


def replay_settings(replay: bool, *, python: str | None, twins: bool, unsafe: bool) -> ReplaySettings | None:
    settings = ReplaySettings(python=python, twins=twins, unsafe=unsafe)
    if not replay and settings != ReplaySettings():
        raise InputError("--python, --no-twins and --unsafe-no-sandbox need --replay")
    return settings if replay else None
