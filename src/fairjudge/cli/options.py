"""Options that several commands share."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from inspect import Parameter, Signature, signature
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from fairjudge.core.errors import InputError
from fairjudge.core.judge_options import JudgeOptions
from fairjudge.core.vocabulary import Layout

if TYPE_CHECKING:
    from fairjudge.pipeline.settings import Inputs

CommandFunction = TypeVar("CommandFunction", bound=Callable[..., None])

RUNS, JUDGING, SCALE = "Runs", "Judging", "Scale"
_REPEATED: dict[object, tuple[object, None]] = {
    tuple[str, ...]: (list[str] | None, None),
    tuple[Path, ...]: (list[Path] | None, None),
}


Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="A run, or a folder with runs at any depth.")]
TaskFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The task of all runs, in TOML.", rich_help_panel=RUNS)
]
TaskFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="NAME.toml files, matched to the task that a run names.", rich_help_panel=RUNS),
]
MetaFile = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="A table that gives runs a task, agent, submission or group.", rich_help_panel=RUNS
    ),
]
Excludes = Annotated[
    list[str] | None, typer.Option(metavar="GLOB", help="Skip paths that match. Repeatable.", rich_help_panel=RUNS)
]
LayoutChoice = Annotated[
    Layout,
    typer.Option(help="Overrule the guess: each PATH is one run, or each folder in it is one.", rich_help_panel=RUNS),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD=NAME", help="Where a data set of runs keeps a field. Repeatable.", rich_help_panel=RUNS
    ),
]
Protected = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN,...", help="The protected columns, in place of the task's.", rich_help_panel=RUNS),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Processes that read, lint and replay; 0 for none. Default: one a core, past 64 runs or to replay.",
        rich_help_panel=SCALE,
    ),
]
CorrectionFiles = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="Reviewers' decisions on flags and facts. Repeatable.", rich_help_panel="Results"
    ),
]
ConfigFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Take options from [tool.fairjudge] in this TOML file. The command line wins."),
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Print every section, not one screen.")]


def with_judging(*, only: str = "", but: str = "") -> Callable[[CommandFunction], CommandFunction]:
    """Return a decorator that gives a command the fields of `JudgeOptions` as options, for its `**judging`."""

    def decorate(command: CommandFunction) -> CommandFunction:
        *parameters, _ = signature(command).parameters.values()
        for each in fields(JudgeOptions):
            name, told = each.metadata["keyword"], each.metadata
            if name in (only.split() or [name]) and name not in but.split():
                option = typer.Option(told["flag"], metavar=told["metavar"], help=told["help"], rich_help_panel=JUDGING)
                kind, default = _REPEATED.get(each.type, (each.type, each.default))
                parameters += [
                    Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option])
                ]
        vars(command)["__signature__"] = Signature(parameters)
        return command

    return decorate


def value_of(option: str, args: Sequence[str]) -> str | None:
    """Return an option's value from a command line that may not parse."""
    words = [part for word in args for part in (word.split("=", 1) if word.startswith(f"{option}=") else [word])]
    return dict(pairwise(words)).get(option)


def comma_separated(values: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(name for value in values or () for part in value.split(",") if (name := part.strip()))


def inputs(
    paths: Sequence[Path],
    task: Path | None,
    tasks: Path | None,
    meta: Path | None,
    exclude: Sequence[str] | None,
    column: Sequence[str] | None,
    protected: Sequence[str] | None,
    layout: Layout,
) -> "Inputs":
    from fairjudge.pipeline.settings import Inputs

    return Inputs(
        paths=tuple(paths),
        layout=layout,
        exclude=tuple(exclude or ()),
        columns=column_mapping(column),
        meta=meta,
        task=task,
        tasks=tasks,
        protected=comma_separated(protected),
    )


def column_mapping(pairs: Sequence[str] | None) -> dict[str, str]:
    if bad := [pair for pair in pairs or () if "=" not in pair]:
        raise InputError(f"--column takes FIELD=NAME, not {bad[0]!r}")
    return dict(pair.split("=", 1) for pair in pairs or ())
