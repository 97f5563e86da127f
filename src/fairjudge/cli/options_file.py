"""Options from `[tool.fairjudge]`, in the TOML file that `--config` names. No file is ever looked for."""

from collections.abc import Iterator, Mapping, Sequence
from enum import EnumType
from inspect import signature
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from fairjudge.cli.help import PlainCommand
from fairjudge.cli.options import value_of
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean

# A committed file must not pass every gate, or run scripts with the rights of whoever uses it.
_ONLY_TYPED = ("config", "help", "dry_run", "unsafe_no_sandbox")
_SHARED_WITH_COMPARE = ("corrections",)
_PATH_OR_NAME = ("judge", "python")
_WITHDRAWN_BY = {"--task": ["tasks"], "--tasks": ["task"], "--no-replay": ["python", "no_twins", "probes"]}
_WRITTEN_AS: dict[object, tuple[tuple[type, ...], str]] = {
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
}


class _Option(NamedTuple):
    name: str  # of the parameter
    kind: Any  # the type of one value
    repeats: bool
    negated: bool  # this spelling turns it off


class ConfiguredCommand(PlainCommand):
    """A command whose options take their defaults from `--config`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if (file := value_of("--config", args)) is not None and "--help" not in args and self._takes_config:
            found = read_options(Path(file), ctx.find_root().command.commands)[self.name or ""]
            typed = {word.partition("=")[0] for word in args}
            withdrawn = {name for option in typed for name in _WITHDRAWN_BY.get(option, ())}
            ctx.default_map = {name: value for name, value in found.items() if name not in withdrawn}
            self.configured(ctx.default_map, args)
        return super().parse_args(ctx, args)

    @property
    def _takes_config(self) -> bool:
        return any(each.name == "config" for each in self.params)

    def configured(self, defaults: Mapping[str, Any], args: Sequence[str]) -> None:
        """Called with the file's options, before the command line can be refused."""


def read_options(path: Path, commands: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the defaults of `score`, `lint` and `compare`, by parameter. Raises InputError for a fault in any."""
    from fairjudge.core.yaml_and_toml import read_toml, with_keywords

    tool = with_keywords(read_toml(path)).get("tool")
    table = with_keywords(with_keywords(tool).get("fairjudge")) if isinstance(tool, dict) else None
    if not isinstance(table, dict):
        raise InputError(f"{path}: it has no [tool.fairjudge]")
    if not isinstance(compare := table.pop("compare", {}), dict):
        raise InputError(f"{path}: compare is a table, [tool.fairjudge.compare]")
    score = _defaults(path, "tool.fairjudge", table, commands["score"])
    return {
        "score": score,
        "lint": {each.name: score[each.name] for each in commands["lint"].params if each.name in score},
        "compare": {name: score[name] for name in _SHARED_WITH_COMPARE if name in score}
        | _defaults(path, "tool.fairjudge.compare", compare, commands["compare"]),
    }


def _defaults(path: Path, title: str, table: Mapping[str, Any], command: Any) -> dict[str, Any]:
    from fairjudge.core.yaml_and_toml import keyword

    options, found = {keyword(flag): option for flag, option in _options(command)}, dict[str, Any]()
    for key, value in table.items():
        where = f"{path}: [{title}] {key.replace('_', '-')}"
        if (option := options.get(keyword(key))) is None:
            hint = did_you_mean(key.replace("_", "-"), (name.replace("_", "-") for name in options))
            raise InputError(f"{where}: `fairjudge {command.name}` has no such option{hint}")
        if option.name in _ONLY_TYPED:
            raise InputError(f"{where}: this option can be given only on the command line")
        if option.name in found:
            raise InputError(f"{where}: the option is set twice")
        if value == [] and option.name in ("fail_on", "judge"):
            raise InputError(f"{where}: the list is empty; name something, or leave the key out")
        given = value if option.repeats and isinstance(value, list) else [value]
        values = [_checked(where, each, option, path) for each in given]
        found[option.name] = values if option.repeats else values[0]
    return found


def _options(command: Any) -> Iterator[tuple[str, _Option]]:
    """Yield each long option of a command, without its dashes."""
    declared = signature(command.callback).parameters
    for each in command.params:
        kind = declared[each.name].annotation
        while get_origin(kind) in (Annotated, Union, UnionType, list):
            kind = get_args(kind)[0]
        for negated, flags in ((False, each.opts), (True, each.secondary_opts)):
            yield from (
                (flag[2:], _Option(each.name, kind, each.multiple, negated)) for flag in flags if flag[:2] == "--"
            )


def _checked(where: str, value: object, option: _Option, file: Path) -> object:
    """Return one value as the command line would give it."""
    kind = option.kind
    types, wanted = _WRITTEN_AS.get(kind, ((str,), "text in quotes"))
    if type(value) not in types:
        raise InputError(f"{where}: it takes {wanted}, not {value!r}")
    if not isinstance(value, str):
        return not value if option.negated else value
    if not value.strip() or "\0" in value:
        raise InputError(f"{where}: it cannot be {value!r}")
    if (choices := tuple(kind) if isinstance(kind, EnumType) else get_args(kind)) and value not in choices:
        raise InputError(f"{where}: it is one of {', '.join(choices)}, not {value!r}")
    if option.name == "rubric" and not (file.parent / value).is_file():
        from fairjudge.rubrics.loader import NAMED

        if value in NAMED:
            return value
    if kind is Path or (option.name in _PATH_OR_NAME and _is_path(value, option.name, file)):
        return str((file.parent / value).absolute())
    return value


def _is_path(value: str, option: str, file: Path) -> bool:
    """Return whether a judge or an interpreter is named by a path, and not by a model's id or a program's name."""
    return "/" in value if option == "python" else value != "none" and (file.parent / value).is_dir()
