"""`fairjudge score`."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer

from fairjudge.cli import options
from fairjudge.cli.help import PlainCommand
from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Layout

_REPLAY, _RESULTS, _SCALE = "Replay", "Results", "Scale"


class ScoringCommand(PlainCommand):
    """A command that withdraws the verdicts in `--out` before anything can refuse it, so CI finds no earlier pass."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [part for word in args for part in (word.split("=", 1) if word.startswith("--out=") else [word])]
        out = dict(pairwise(words)).get("--out") or next(each.default for each in self.params if each.name == "out")
        if isinstance(out, str | Path) and not {"--help", "--dry-run"} & set(words):
            from fairjudge.report.out_folder import withdraw_verdicts

            withdraw_verdicts(Path(out))
        return super().parse_args(ctx, args)


def score(
    paths: options.Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The results folder. Reusing one resumes or adds to it.")],
    task: options.TaskFile = None,
    tasks: options.TaskFolder = None,
    meta: options.MetaFile = None,
    layout: options.LayoutChoice = Layout.AUTO,
    exclude: options.Excludes = None,
    column: options.Columns = None,
    protected: options.Protected = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(
            "--judge",
            metavar="JUDGE",
            help="A profile, model id or folder, server URL, PROFILE@URL, or none. Repeat for a panel. "
            "Default: granite-2b, embedded.",
            rich_help_panel=options.JUDGING,
        ),
    ] = None,
    profiles: options.Profiles = None,
    rubric: options.Rubrics = None,
    template: options.TemplateFile = None,
    repeats: options.Repeats = 5,
    mode: options.ModeChoice = None,
    temperature: options.Temperature = None,
    seed: options.Seed = 0,
    max_tokens: options.MaxTokens = None,
    assisted: options.Assisted = None,
    checklists: options.Checklists = None,
    preset: options.Preset = None,
    claims: options.Claims = options.ClaimReaders.AUTO,
    claims_model: options.ClaimsModel = None,
    replay: Annotated[
        bool, typer.Option("--replay", help="Run each final script in a sandbox.", rich_help_panel=_REPLAY)
    ] = False,
    python: Annotated[
        str | None,
        typer.Option(metavar="EXE", help="The interpreter that has the scripts' libraries.", rich_help_panel=_REPLAY),
    ] = None,
    no_twins: Annotated[
        bool, typer.Option("--no-twins", help="Do not rerun without each mitigation.", rich_help_panel=_REPLAY)
    ] = False,
    unsafe_no_sandbox: Annotated[
        bool,
        typer.Option(
            "--unsafe-no-sandbox",
            help="Where there is no sandbox, run the scripts with your own rights.",
            rich_help_panel=_REPLAY,
        ),
    ] = False,
    pylint: Annotated[
        bool, typer.Option("--pylint", help="Add pylint's error checks, which are slow.", rich_help_panel=_RESULTS)
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FLAG,...",
            help="Exit with 1 if a run has one of these flags (or goal_missed), or that cannot be decided.",
            rich_help_panel=_RESULTS,
        ),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="Also save the runs as .parquet, .jsonl or a dataset folder.", rich_help_panel=_RESULTS
        ),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Processes that read, lint and replay; 0 for none. Default: one a core past 64 runs, but one replay.",
            rich_help_panel=_SCALE,
        ),
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Read, lint and replay on this Ray cluster, whose nodes must see the same paths.",
            rich_help_panel=_SCALE,
        ),
    ] = None,
    concurrency: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Requests in flight to each judge's server; about 64 a GPU. Default: the profile's, 8.",
            rich_help_panel=_SCALE,
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run",
            help="Count the runs, tokens and calls that are left, estimate the time, and write nothing.",
            rich_help_panel=_SCALE,
        ),
    ] = False,
) -> None:
    """Score runs, and flag where what was said and what was done differ."""
    from fairjudge.cli.running import print_estimate, run_and_report
    from fairjudge.pipeline.job import Job, replay_settings
    from fairjudge.pipeline.settings import DEFAULT_JUDGE, Judging
    from fairjudge.pipeline.workers import Machines

    inputs = options.inputs(paths, task, tasks, meta, exclude, column, protected, layout)
    judging = Judging(
        judges=tuple(judge or [DEFAULT_JUDGE]),
        profiles=profiles,
        rubrics=tuple(rubric or ()),
        template=template,
        repeats=repeats,
        mode=mode.value if mode else None,
        temperature=temperature,
        seed=seed,
        max_tokens=max_tokens,
        assisted=assisted,
        checklists=checklists,
        preset=preset,
        concurrency=concurrency,
        claims=claims.value,
        claims_model=claims_model,
    )
    if fail_on and not options.comma_separated(fail_on):  # as from a variable that CI left empty
        raise InputError("--fail-on names no flag, so it would pass every run")
    replaying = replay_settings(replay, python=python, twins=not no_twins, unsafe=unsafe_no_sandbox)
    machines = Machines(processes=workers, ray=ray)
    job = Job(inputs=inputs, out=out, judging=judging, replay=replaying, pylint=pylint, machines=machines)
    if dry_run:
        print_estimate(job, fail_on=options.comma_separated(fail_on))
        return
    run_and_report(job, fail_on=options.comma_separated(fail_on), export=export)
