"""Run a job for a command: print its summary, and turn its gates into the exit status."""

from collections.abc import Sequence
from pathlib import Path

import typer
from rich.console import Console

from fairjudge.analysis.gate import CHECKS
from fairjudge.core.errors import JudgeError
from fairjudge.pipeline.job import Job, run_job
from fairjudge.pipeline.progress import Progress
from fairjudge.report.exports import EXPORTS
from fairjudge.report.html import REPORT_NAME
from fairjudge.report.out_folder import check_export, check_inputs
from fairjudge.report.plain import plain
from fairjudge.report.summary import Summary
from fairjudge.report.terminal import WIDTH, print_summary


def print_estimate(job: Job, *, fail_on: Sequence[str]) -> None:
    from fairjudge.pipeline.dry_run import estimate
    from fairjudge.report.dry_run import estimate_text

    _checked(fail_on, job)
    print(estimate_text(estimate(job, Progress())))


def run_and_report(job: Job, *, fail_on: Sequence[str] = (), export: Path | None = None, verbose: bool = False) -> None:
    fail_on = _checked(fail_on, job)
    if export:
        check_inputs([export], job.named_files)
        check_export(export, job.out)
    progress = Progress()
    try:
        summary = run_job(job, progress, fail_on)
    except KeyboardInterrupt:
        progress.say(f"Interrupted. What is done is kept in {job.out}: repeat the command to go on.")
        raise
    print_results(summary, job.out, verbose=verbose)
    if export:
        from fairjudge.report.results import Results

        Results(job.out, corrections=job.corrections).export(export)
    for judge, section in summary.judges.items():
        if failure := section.only_failure:
            raise JudgeError(f"{judge} gave no score: every sample failed (the first, on {failure})")
    if summary.stopped:
        raise typer.Exit(1)


def _checked(fail_on: Sequence[str], job: Job) -> Sequence[str]:
    """Return the checks, with a level for each rubric item. Raises InputError for one that cannot be used."""
    if set(fail_on) <= set(CHECKS):
        return fail_on
    from fairjudge.pipeline.item_gates import with_levels

    return with_levels(fail_on, job.judging)


def print_results(summary: Summary, folder: Path, *, verbose: bool) -> None:
    console = Console(highlight=False, width=None if Console().is_terminal else 120 if verbose else WIDTH)
    print_summary(summary, console, verbose=verbose)
    rest = f"Results are in {folder}: {', '.join(EXPORTS)}\n" if verbose else "--verbose prints more. "
    console.print(plain(f"{rest}The report is {folder / REPORT_NAME}"), soft_wrap=True)
