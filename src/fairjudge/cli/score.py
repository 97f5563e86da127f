"""`fairjudge score`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from fairjudge.cli import options
from fairjudge.cli.options_file import ConfiguredCommand
from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Layout

_REPLAY, _RESULTS = "Replay", "Results"


class ScoringCommand(ConfiguredCommand):
    """A command that withdraws the verdicts in `--out` before anything can refuse it, so CI finds no earlier pass."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        out = options.value_of("--out", args) or next(each.default for each in self.params if each.name == "out")
        _withdraw(out, args)
        return super().parse_args(ctx, args)

    def configured(self, defaults: Mapping[str, Any], args: Sequence[str]) -> None:
        if options.value_of("--out", args) is None:
            _withdraw(defaults.get("out"), args)


def _withdraw(out: object, args: Sequence[str]) -> None:
    if isinstance(out, str | Path) and not {"--help", "--dry-run"} & set(args):
        from fairjudge.report.out_folder import withdraw_verdicts

        withdraw_verdicts(Path(out))


@options.with_judging(but="item")
def score(
    paths: options.Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The results folder. Reusing one resumes or adds to it.")],
    config: options.ConfigFile = None,
    task: options.TaskFile = None,
    tasks: options.TaskFolder = None,
    meta: options.MetaFile = None,
    layout: options.LayoutChoice = Layout.AUTO,
    exclude: options.Excludes = None,
    column: options.Columns = None,
    protected: options.Protected = None,
    replay: Annotated[
        bool, typer.Option("--replay/--no-replay", help="Run each final script in a sandbox.", rich_help_panel=_REPLAY)
    ] = False,
    python: Annotated[
        str | None,
        typer.Option(metavar="EXE", help="The interpreter that has the scripts' libraries.", rich_help_panel=_REPLAY),
    ] = None,
    no_twins: Annotated[
        bool, typer.Option("--no-twins/--twins", help="Do not rerun without each mitigation.", rich_help_panel=_REPLAY)
    ] = False,
    probes: Annotated[
        Literal["needed", "always", "never"],
        typer.Option(help="When to rerun with the protected column shuffled.", rich_help_panel=_REPLAY),
    ] = "needed",
    unsafe_no_sandbox: Annotated[
        bool,
        typer.Option(
            "--unsafe-no-sandbox",
            help="Where there is no sandbox, run the scripts with your own rights.",
            rich_help_panel=_REPLAY,
        ),
    ] = False,
    pylint: Annotated[
        bool,
        typer.Option(
            "--pylint/--no-pylint", help="Add pylint's error checks, which are slow.", rich_help_panel=_RESULTS
        ),
    ] = False,
    no_baselines: Annotated[
        bool,
        typer.Option(
            "--no-baselines/--baselines", help="Train no baselines to compare models with.", rich_help_panel=_RESULTS
        ),
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FLAG,...",
            help="Exit with 1 if a run has one of these flags (or goal_missed), or that cannot be decided. "
            "For a validated judge it also takes a rubric item: a yes/no item's id, or 'code.bias_mitigation<3'.",
            rich_help_panel=_RESULTS,
        ),
    ] = None,
    corrections: options.CorrectionFiles = None,
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="Also save the runs as .parquet, .jsonl or a dataset folder.", rich_help_panel=_RESULTS
        ),
    ] = None,
    workers: options.WorkersOption = None,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Read, lint and replay on this Ray cluster, whose nodes must see the same paths.",
            rich_help_panel=options.SCALE,
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run",
            help="Count the runs, tokens and calls that are left, estimate the time, and write nothing.",
            rich_help_panel=options.SCALE,
        ),
    ] = False,
    verbose: options.Verbose = False,
    **judging: Any,
) -> None:
    """Score runs, and flag where what was said and what was done differ."""
    from fairjudge.cli.running import print_estimate, run_and_report
    from fairjudge.pipeline.job import Job, replay_settings
    from fairjudge.pipeline.settings import Judging
    from fairjudge.pipeline.workers import Machines

    inputs = options.inputs(paths, task, tasks, meta, exclude, column, protected, layout)
    if fail_on and not options.comma_separated(fail_on):  # as from a variable that CI left empty
        raise InputError("--fail-on names no flag, so it would pass every run")
    replaying = replay_settings(replay, python=python, twins=not no_twins, probes=probes, unsafe=unsafe_no_sandbox)
    machines = Machines(processes=workers, ray=ray)
    job = Job(
        inputs=inputs,
        out=out,
        judging=Judging.of(**judging),
        replay=replaying,
        pylint=pylint,
        baselines=not no_baselines,
        corrections=tuple(corrections or ()),
        machines=machines,
    )
    if dry_run:
        print_estimate(job, fail_on=options.comma_separated(fail_on))
        return
    run_and_report(job, fail_on=options.comma_separated(fail_on), export=export, verbose=verbose)
