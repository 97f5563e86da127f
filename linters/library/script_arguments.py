"""How the script was started: its arguments and its environment."""

import math
from typing import Any

from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Const,
    Function,
    Instance,
    LibraryObject,
    OneOf,
    Seq,
    Value,
    constant,
    is_number,
    unknown,
)
from fairjudge.linters.library.call import Call, does, methods_of

_CONSTANTS: dict[str, Any] = {
    "numpy.inf": math.inf,
    "math.inf": math.inf,
    "numpy.nan": math.nan,
    "math.nan": math.nan,
    "numpy.newaxis": None,
    "typing.TYPE_CHECKING": False,
}


def constant_of(m: Machine, name: str) -> Value:
    if name == "sys.argv":
        more = m.schema.options_open and not m.invocation.args
        m.graph.open_options |= {"sys.argv"} if more else set()
        return Seq(map(Const, [m.script, *m.invocation.args]), unknown() if more else None, "arguments")
    return Const(_CONSTANTS[name]) if name in _CONSTANTS else Api(name)


@does("getenv")
def _getenv(m: Machine, c: Call) -> Value:
    name = c.option("key", place=0)
    if name in m.invocation.env:
        return Const(m.invocation.env[name])
    return m.disk.slots.get(("environ", name)) or c.get(1, "default") or NONE


@methods_of("parser")
def _parser(m: Machine, parser: LibraryObject, c: Call) -> Value:
    declared = parser.slots.get("declared", Seq()).items.known
    if c.name == "add_argument":
        option = LibraryObject(
            "option", parser.api, c.at, {str(place): flag for place, flag in enumerate(c.args)} | c.kwargs
        )
        m.write(parser, "declared", Seq([*declared, option]))
    elif c.name == "set_defaults":
        for name, value in c.kwargs.items():
            m.write(parser, f"default {name}", value)
    elif c.name == "add_parser":  # only the sub-command that was typed adds its options
        typed = c.option("name", place=0) in m.invocation.args or not m.invocation.args
        if typed and "command dest" in parser.slots:
            m.write(
                parser,
                f"default {constant(parser.slots['command dest'])}",
                c.args[0] if m.invocation.args else unknown(),
            )
        return parser if typed else LibraryObject("parser", parser.api, c.at, {})
    elif c.name == "add_subparsers":
        m.write(parser, "command dest", c.get(None, "dest"))
    elif c.name in ("parse_args", "parse_known_args"):
        given = c.get(0, "args")
        words = [str(constant(word)) for word in m.items(given).known] if given else list(m.invocation.args)
        defaults = {key[8:]: value for key, value in parser.slots.items() if key.startswith("default ")}
        namespace = Instance(None, _parse(m, declared, words, defaults))
        return namespace if c.name == "parse_args" else Seq([namespace, Seq()], kind="tuple")
    return parser


def command_line(m: Machine, command: Function) -> dict[str, Value]:
    """Return the arguments of a click command."""
    return _parse(m, tuple(command.options), list(m.invocation.args), {})


def _parse(
    m: Machine, declared: tuple[LibraryObject, ...], words: list[str], defaults: dict[str, Value]
) -> dict[str, Value]:
    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    values, typed = dict(defaults), {}
    for option in sorted(declared, key=lambda option: not str(constant(option.slots.get("0"))).startswith("-")):
        spelled = [str(constant(value)) for key, value in option.slots.items() if key.isdigit()]
        flags = [flag for spelling in spelled for flag in spelling.split("/")]
        named = (
            [flag for flag in flags[1:] if not flag.startswith("-")] + [f for f in flags if f.startswith("--")] + flags
        )
        name = constant(option.slots.get("dest")) or named[0].lstrip("-").replace("-", "_")
        default, given = _read(m, option, flags, words)
        values.setdefault(name, default)
        if given is not None:
            typed[name] = given
    return values | typed


def _read(m: Machine, option: LibraryObject, flags: list[str], words: list[str]) -> tuple[Value, Value | None]:
    """Return an option's default, and the value that was typed, if any. The words that it uses are taken out."""
    slots = option.slots
    action = constant(slots.get("action")) or getattr(slots.get("action"), "name", "")
    paired = "BooleanOptional" in action or "/" in str(constant(slots.get("0")))
    switch = {"store_true": True, "store_false": False}.get(action, True if paired or "is_flag" in slots else None)
    default = slots.get("default") or (Const(not switch) if switch is not None else NONE)
    if paired and any(word.startswith("--no-") and (word in flags or f"--{word[5:]}" in flags) for word in words):
        return default, Const(False)
    positional = not flags[0].startswith("-")
    place = next(
        (i for i, word in enumerate(words) if (not word.startswith("-") if positional else word in flags)), None
    )
    if place is None:
        required = positional or constant(slots.get("required"))
        if m.schema.options_open and (either := _either(m, slots, switch)):
            m.graph.open_options.add(flags[0])
            return either, None
        missing = m.unsure(f"the value of `{flags[0]}` is not known")
        return _typed(m, slots, default) if "default" in slots or not required else missing, None
    if not positional:
        del words[place]
    if switch is not None or action in ("store_const", "count"):
        return default, slots.get("const") or Const(switch if switch is not None else 1)
    many = constant(slots.get("nargs")) not in (None, "?") or action == "append"
    taken: list[Value] = []
    while place < len(words) and not words[place].startswith("--") and (many or not taken):
        taken.append(_typed(m, slots, Const(words.pop(place))))
    return default, Seq(taken) if many else taken[0] if taken else slots.get("const")


def _either(m: Machine, slots: dict[str, Value], switch: bool | None) -> Value | None:
    """Return every value of a switch, or of an option with a list of choices."""
    offered = [Const(False), Const(True)] if switch is not None else m.items(slots.get("choices") or Seq()).known
    if len(offered) < 2 or (any(map(is_number, offered)) and switch is None):
        return None
    if "nargs" in slots:
        return Seq(offered)
    return OneOf(tuple(offered))


def _typed(m: Machine, slots: dict[str, Value], value: Value) -> Value:
    if not isinstance(constant(value), str):
        return value
    if "type" in slots and not isinstance(slots["type"], LibraryObject):
        return m.call(slots["type"], [value])
    return m.call(Api("builtins.float"), [value]) if isinstance(constant(slots.get("default")), int | float) else value


@does("run")
def _run(m: Machine, c: Call) -> Value:
    return m.call(c.args[0]) if c.args else NONE
