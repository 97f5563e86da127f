"""`fairjudge.score`."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

from fairjudge.core.errors import InputError
from fairjudge.core.judge_options import several
from fairjudge.core.vocabulary import Layout
from fairjudge.pipeline.job import Job, replay_settings, run_job
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Inputs, Judging
from fairjudge.pipeline.workers import Machines
from fairjudge.report.out_folder import withdraw_verdicts
from fairjudge.report.results import Results

StrPath = str | PathLike[str]


def score(
    paths: StrPath | Iterable[StrPath],
    *,
    out: StrPath,
    task: StrPath | None = None,
    tasks: StrPath | None = None,
    meta: StrPath | None = None,
    layout: Literal["auto", "one-run", "run-per-folder"] = "auto",
    exclude: str | Iterable[str] = (),
    columns: Mapping[str, str] | None = None,
    protected: str | Iterable[str] = (),
    replay: bool = False,
    python: StrPath | None = None,
    twins: bool = True,
    probes: Literal["needed", "always", "never"] = "needed",
    unsafe_no_sandbox: bool = False,
    pylint: bool = False,
    baselines: bool = True,
    corrections: StrPath | Iterable[StrPath] = (),
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = True,
    **judging: Any,
) -> Results:
    """Do what `fairjudge score` does, and return all the results in `out` as pandas frames.

    The arguments are that command's options; one that can be repeated takes a value or a list. `judging` is those
    under its heading Judging, such as `judge`, `rubric`, `repeats`, `max_tokens` and `claims`.
    Raises FairjudgeError for bad input or a judge that cannot be used. An unreadable run is a row with an `error`.
    """
    withdraw_verdicts(Path(out))
    if layout not in tuple(Layout):
        raise InputError(f"layout is one of {', '.join(Layout)}, not {layout!r}")
    inputs = Inputs(
        paths=tuple(map(Path, several(paths))),
        layout=Layout(layout),
        exclude=several(exclude),
        columns=columns or {},
        meta=_path(meta),
        task=_path(task),
        tasks=_path(tasks),
        protected=tuple(name for value in several(protected) for part in value.split(",") if (name := part.strip())),
    )
    replaying = replay_settings(
        replay, python=fspath(python) if python else None, twins=twins, probes=probes, unsafe=unsafe_no_sandbox
    )
    machines = Machines(processes=workers, ray=ray)
    job = Job(
        inputs=inputs,
        out=Path(out),
        judging=Judging.of(**judging),
        replay=replaying,
        pylint=pylint,
        baselines=baselines,
        corrections=tuple(map(Path, several(corrections))),
        machines=machines,
    )
    run_job(job, Progress(quiet=not progress))
    return Results(out, corrections=job.corrections)


def _path(value: StrPath | None) -> Path | None:
    return None if value is None else Path(value)
