"""`fairjudge demo`."""

from pathlib import Path
from typing import Annotated

import typer

from fairjudge.cli import options

DEMO = Path(__file__).parents[1] / "demo"


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The results folder.")] = Path("fairjudge-demo"),
    judge: Annotated[
        list[str] | None,
        typer.Option("--judge", metavar="JUDGE", help="As for score. Default: granite-2b, embedded."),
    ] = None,
    claims: options.Claims = options.ClaimReaders.AUTO,
    claims_model: options.ClaimsModel = None,
) -> None:
    """Score three bundled runs: one sound, one said but not done, and one done but not said."""
    from fairjudge.cli.running import run_and_report
    from fairjudge.pipeline.job import Job
    from fairjudge.pipeline.settings import DEFAULT_JUDGE, Inputs, Judging
    from fairjudge.replay import ReplaySettings

    job = Job(
        inputs=Inputs(paths=(DEMO / "runs",), tasks=DEMO / "tasks"),
        out=out,
        judging=Judging(judges=tuple(judge or [DEFAULT_JUDGE]), claims=claims.value, claims_model=claims_model),
        replay=ReplaySettings(unsafe=True),  # the scripts are our own, so they may run where there is no sandbox
    )
    run_and_report(job)
