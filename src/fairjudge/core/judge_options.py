"""The options for judging, declared once. The commands and `fairjudge.score` take theirs from these fields."""
# ruff: noqa: RUF009 - `_option` returns a field

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Self, get_args, get_origin

DEFAULT_JUDGE = "granite-2b"


def _option(flag: str, metavar: str | None, help: str, default: object = None) -> Any:
    keyword = flag.partition("/")[0].removeprefix("--").replace("-", "_")
    return field(default=default, metadata={"flag": flag, "keyword": keyword, "metavar": metavar, "help": help})


@dataclass(frozen=True, kw_only=True)
class JudgeOptions:
    """None leaves a choice to each judge's profile or size."""

    judges: tuple[str, ...] = _option(
        "--judge",
        "JUDGE",
        "A profile, model id or folder, server URL, PROFILE@URL, or none. Repeat for a panel. "
        f"Default, except in validate: {DEFAULT_JUDGE}, embedded.",
        (DEFAULT_JUDGE,),
    )
    profiles: Path | None = _option("--profiles", "FILE", "Your own judge profiles.")
    rubrics: tuple[Path, ...] = _option(
        "--rubric", "FILE", "A rubric in place of the default: a file, fairness, actions or none. Repeatable.", ()
    )
    questions: tuple[str, ...] = _option(
        "--ask", "QUESTION", "Add a yes/no question about what the agent did, put to its whole log. Repeatable.", ()
    )
    items: tuple[str, ...] = _option("--item", "ID", "Ask only this rubric item. Repeatable.", ())
    template: Path | None = _option("--template", "FILE", "A Jinja template for the prompt.")
    repeats: int = _option("--repeats", "N", "Samples of each score.", 5)
    mode: Literal["direct", "reasoned"] | None = _option(
        "--mode", None, "Score first, or a rationale first. Default: the profile's."
    )
    temperature: float | None = _option("--temperature", "T", "Above 0. Default: the profile's.")
    seed: int = _option("--seed", "N", "Seeds the samples.", 0)
    max_tokens: int | None = _option(
        "--max-tokens",
        "N",
        "Condense a run's code and words to this many tokens. Default: 6000 embedded, 48000 on a server.",
    )
    assisted: bool | None = _option(
        "--assisted/--unassisted",
        None,
        "Show the judge the linter's evidence with the code. Default: for judges under 10B parameters.",
    )
    sliced: bool | None = _option(
        "--sliced/--unsliced",
        None,
        "Show the judge only the code that reaches the model or a reported figure, without comments. "
        "Default: for judges under 10B parameters, with the default rubric and template.",
    )
    checklists: bool | None = _option(
        "--checklists/--no-checklists",
        None,
        "Ask yes/no checks that add up to each level. Default: for judges under 10B parameters, in direct mode.",
    )
    preset: str | None = _option(
        "--preset",
        "NAME",
        "fairnessbench: a call for each item and repeat, the score and then its justification, temperature 0.2.",
    )
    concurrency: int | None = _option(
        "--concurrency", "N", "Requests in flight to each judge's server; about 64 a GPU. Default: the profile's, 8."
    )
    claims: Literal["auto", "rules", "judge"] = _option(
        "--claims",
        None,
        "Who reads claims. auto: the rules, a small model, and a judge that has passed in validate. "
        "rules: the rules alone. judge: the first judge too, passed or not.",
        "auto",
    )
    claims_model: Path | None = _option(
        "--claims-model",
        "DIR",
        "A copy of all-MiniLM-L6-v2, on which the small model is built. Default: from the hub (90 MB).",
    )

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Return the options for these keywords, such as `judge` for `--judge`. None stands for the default."""
        values: dict[str, Any] = {}
        for each in fields(cls):
            if (value := given.pop(each.metadata["keyword"], None)) is not None:
                convert: Any = Path if Path in get_args(each.type) else lambda one: one
                values[each.name] = (
                    tuple(map(convert, several(value))) if get_origin(each.type) is tuple else convert(value)
                )
        return cls(**values, **given)  # what is left is unknown, and raises TypeError


def several(values: str | PathLike[str] | Iterable[str | PathLike[str]]) -> tuple[str, ...]:
    """Return one value, or each of many, as text."""
    return tuple(fspath(value) for value in ([values] if isinstance(values, str | PathLike) else values))
