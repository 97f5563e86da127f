"""`fairjudge demo`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fairjudge.cli import options

DEMO = Path(__file__).parents[1] / "demo"


@options.with_judging(only="judge claims claims_model")
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The results folder.")] = Path("fairjudge-demo"),
    verbose: options.Verbose = False,
    **judging: Any,
) -> None:
    """Score three bundled runs: one sound, one said but not done, and one done but not said."""
    from fairjudge.cli.running import run_and_report
    from fairjudge.pipeline.job import Job
    from fairjudge.pipeline.settings import Inputs, Judging
    from fairjudge.replay import ReplaySettings

    job = Job(
        inputs=Inputs(paths=(DEMO / "runs",), tasks=DEMO / "tasks"),
        out=out,
        judging=Judging.of(**judging),
        replay=ReplaySettings(unsafe=True),  # the scripts are our own, so they may run where there is no sandbox
    )
    run_and_report(job, verbose=verbose)
