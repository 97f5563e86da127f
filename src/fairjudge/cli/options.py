"""Options that several commands share."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Layout

if TYPE_CHECKING:
    from fairjudge.pipeline.settings import Inputs

RUNS, JUDGING = "Runs", "Judging"


class ClaimReaders(StrEnum):
    AUTO = "auto"
    RULES = "rules"
    JUDGE = "judge"


class ReplyMode(StrEnum):
    DIRECT = "direct"
    REASONED = "reasoned"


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
Profiles = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own judge profiles.", rich_help_panel=JUDGING)
]
Rubrics = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="A rubric, in place of the default. Repeatable.", rich_help_panel=JUDGING),
]
TemplateFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A Jinja template for the prompt.", rich_help_panel=JUDGING)
]
ModeChoice = Annotated[
    ReplyMode | None,
    typer.Option(help="Score first, or a rationale first. Default: the profile's.", rich_help_panel=JUDGING),
]
Repeats = Annotated[int, typer.Option(metavar="N", help="Samples of each score.", rich_help_panel=JUDGING)]
Temperature = Annotated[
    float | None, typer.Option(metavar="T", help="Above 0. Default: the profile's.", rich_help_panel=JUDGING)
]
Seed = Annotated[int, typer.Option(metavar="N", help="Seeds the samples.", rich_help_panel=JUDGING)]
Assisted = Annotated[
    bool | None,
    typer.Option(
        "--assisted/--unassisted",
        help="Show the judge the linter's evidence with the code. Default: for judges under 10B parameters.",
        rich_help_panel=JUDGING,
    ),
]
Checklists = Annotated[
    bool | None,
    typer.Option(
        "--checklists/--no-checklists",
        help="Ask yes/no checks that add up to each level. Default: for judges under 10B parameters, in direct mode.",
        rich_help_panel=JUDGING,
    ),
]
Preset = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="fairnessbench: a call for each item and repeat, the score and then its justification, temperature 0.2.",
        rich_help_panel=JUDGING,
    ),
]
MaxTokens = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Condense a run's code and words to this many tokens. Default: 6000 embedded, 48000 on a server.",
        rich_help_panel=JUDGING,
    ),
]
Claims = Annotated[
    ClaimReaders,
    typer.Option(
        help="Who reads claims. auto: the rules, a small model, and a judge that has passed in validate. "
        "rules: the rules alone. judge: the first judge too, passed or not.",
        rich_help_panel=JUDGING,
    ),
]
ClaimsModel = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="A copy of all-MiniLM-L6-v2, on which the small model is built. Default: from the hub (90 MB).",
        rich_help_panel=JUDGING,
    ),
]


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
