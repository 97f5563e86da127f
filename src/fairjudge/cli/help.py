"""Help as plain text. To draw it with rich takes longer than all the rest of the start."""

from typing import Any

from typer.core import TyperCommand, TyperGroup


def _summary(help: str | None) -> str:
    """The whole first paragraph, to be wrapped and not cut."""
    return " ".join((help or "").partition("\n\n")[0].split())


class PlainGroup(TyperGroup):
    def get_short_help_str(self, limit: int = 45) -> str:
        return _summary(self.help)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Typer loads pydantic to convert any value, even that of a --help that the group was not given.
        self.add_help_option = not args or args[0] not in self.commands
        return super().parse_args(ctx, args)


class PlainCommand(TyperCommand):
    def get_short_help_str(self, limit: int = 45) -> str:
        return _summary(self.help)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_spelled(one) for one in self.params if one.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Options stay under the headings that their `rich_help_panel` names."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if not (record := parameter.get_help_record(ctx)):
                continue
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((_spelled(parameter), record[1]))
            else:
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or "Options", []).append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def _spelled(argument: Any) -> str:
    name = str(argument.metavar or argument.name.upper())
    return name if argument.required or name.startswith("[") else f"[{name}]"
