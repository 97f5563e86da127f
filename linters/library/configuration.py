"""The run's own configuration files."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

import yaml

from fairjudge.linters.flow.graph import Note
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Const,
    LibraryObject,
    Map,
    OneOf,
    Value,
    constant,
    data_of,
    from_python,
    unknown,
)
from fairjudge.linters.library.call import Call, does, methods_of
from fairjudge.linters.library.files import own_file, path_of, read_back

_PARSERS: dict[str, Callable[[str], Any]] = {"json": json.loads, "toml": tomllib.loads, "yaml": yaml.safe_load}


_LARGEST_CONFIGURATION = 100_000


@does("parse")
def _parse(m: Machine, c: Call) -> Value:
    source = c.args[0]
    literal = isinstance(source, Const) and not re.fullmatch(r"\S+\.(ya?ml|toml)", str(source.value))
    if not literal and (saved := read_back(m, path_of(source))):
        return saved if isinstance(saved, Map | OneOf) else Array(data_of(saved))
    text = constant(source) if literal else own_file(m, source)
    if not isinstance(text, str) or len(text) > _LARGEST_CONFIGURATION:
        return m.unsure(f"the file read at line {c.at.line} is not known")
    try:
        if c.entry.format == "yaml" and len(re.findall(r"\*\w", text)) > 20:  # aliases of aliases can be huge
            return unknown()
        return from_python(_PARSERS[c.entry.format](text), floats=m.node(note=Note.FROM_FILE))
    except (ValueError, yaml.YAMLError, RecursionError):
        return unknown()


@methods_of("ini")
def _ini(m: Machine, config: LibraryObject, c: Call) -> Value:
    if c.name in ("read", "read_file"):
        parser = configparser.RawConfigParser()
        try:
            parser.read_string(own_file(m, c.get(0)) or "")
        except configparser.Error:
            return unknown()
        m.write(config, "values", from_python({name: dict(parser[name]) for name in parser}))
        return NONE
    if c.name == "__getitem__" and "section" not in config.slots:
        return LibraryObject("ini", config.api, c.at, config.slots | {"section": c.args[0]})
    value = config.slots.get("values") or unknown()
    for key in [*([config.slots["section"]] if "section" in config.slots else []), *c.args][:2]:
        value = m.index(value, key)
    if not isinstance(value, Const):
        return c.kwargs.get("fallback", value) if "values" in config.slots else value
    if c.name == "getboolean":
        return Const(value.value.lower() in ("1", "yes", "true", "on"))
    return m.call(Api("builtins.float"), [value]) if c.name in ("getint", "getfloat") else value
