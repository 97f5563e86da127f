"""Edits, as functions from a file's text to its new text. Each raises EditMismatchError where it does not fit."""

import json
import re

from fairjudge.core import limits
from fairjudge.readers.lenient_json import Json, mapping, objects
from fairjudge.readers.rebuild.workspace import EditMismatchError

_SED = re.compile(
    r"\s*(?:(?P<first>\d{1,9}|\$)(?:,(?P<last>\d{1,9}|\$))?|/(?P<match>(?:[^/\\\n]|\\.)+)/)?\s*"
    r"(?:s(?P<bar>[^\w\s\\])(?P<old>(?:\\.|(?!(?P=bar))[^\\\n])+)(?P=bar)"
    r"(?P<new>(?:\\.|(?!(?P=bar))[^\\\n])*)(?P=bar)(?P<flags>[gI]*)"
    r"|(?P<delete>d)|(?P<put>[aic])(?:\\\n?| +)(?P<text>(?:\\\n|[^\n])*))\s*(?:;|$)",
    re.MULTILINE,
)
_ESCAPES = {"n": "\n", "t": "\t"}


def _check_size(size: int) -> None:
    """Refuse an edit that makes a file too large.

    Asked before the text is made: a few edits in a row can each multiply it.
    """
    if size > limits.CODE_BYTES:
        raise EditMismatchError(f"an edit makes it larger than the limit of {limits.CODE_BYTES / 1e6:g} MB")


def replace(text: str, old: str, new: str, *, everywhere: bool = False) -> str:
    old = old.replace("\r\n", "\n")
    if not old:
        return text + new
    if old not in text:
        raise EditMismatchError("an edit replaces text that the log never put there")
    _check_size(len(text) + (text.count(old) if everywhere else 1) * (len(new) - len(old)))
    return text.replace(old, new, -1 if everywhere else 1)


def splice(text: str, start: int, end: int, new: str) -> str:
    """Put `new` in place of the lines after `start`, up to and with `end`."""
    lines = text.removesuffix("\n").split("\n") if text else []
    if not 0 <= start <= len(lines) + 1:
        raise EditMismatchError("an edit names a line beyond its end")
    lines[start:end] = new.removesuffix("\n").split("\n") if new else []
    return "\n".join(lines) + "\n"


def edit_cell(text: str, arguments: Json) -> str:
    notebook = mapping(text)
    cells = objects(notebook.get("cells"))
    wanted, mode = arguments.get("cell_id", arguments.get("cell_number")), arguments.get("edit_mode") or "replace"
    index = next((at for at, cell in enumerate(cells) if wanted in (cell.get("id") or at, at, f"cell-{at}")), None)
    if not notebook or (index is None and (wanted is not None or mode != "insert")):
        raise EditMismatchError("an edit names a cell that the log never shows")
    cell = {"cell_type": arguments.get("cell_type") or "code", "metadata": {}, "source": arguments["new_source"]}
    if index is None or mode == "insert":
        cells.insert(0 if index is None else index + ("cell_id" in arguments), cell)
    elif mode == "delete":
        del cells[index]
    else:
        cells[index]["source"] = cell["source"]
    return json.dumps(notebook | {"cells": cells}, indent=1)


def sed(text: str, script: str, *, extended: bool) -> str:
    """Return the common forms of `sed -i`: substitute, delete, append, insert and change, by line number or pattern."""
    position = 0
    while script[position:].strip():
        command = _SED.match(script, position)
        if command is None:
            raise EditMismatchError("a sed command in the log could not be replayed")
        try:
            text = _sed_command(text, command, extended)
        except (re.error, IndexError) as error:
            raise EditMismatchError("a sed command in the log could not be replayed") from error
        position = command.end()
    return text


def _sed_command(text: str, command: re.Match[str], extended: bool) -> str:
    lines = text.removesuffix("\n").split("\n")
    first, last = (len(lines) if bound == "$" else int(bound or 0) for bound in command.group("first", "last"))
    first, last = (first, max(first, last)) if first else (1, len(lines))
    selector = _pattern(command["match"] or "", extended)
    old = _pattern(command["old"] or "", extended, command["bar"] or "/", "I" in (command["flags"] or ""))
    put = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), command["text"] or "", flags=re.DOTALL)
    result: list[str] = []
    size = len(text)

    def substitute(found: re.Match[str]) -> str:
        nonlocal size
        new = command["new"]
        _check_size(size + len(new) + len(found[0]) * (new.count("&") + new.count("\\")))
        text = _substitute(new, found)
        size += len(text) - len(found[0])
        return text

    for number, line in enumerate(lines, start=1):
        if not (first <= number <= last and selector.search(line)):
            result.append(line)
        elif command["old"]:
            count = 0 if "g" in command["flags"] else 1
            result.append(old.sub(substitute, line, count=count))
        elif command["put"] == "c":
            result += [put] if number == first or not command["last"] else []
        elif command["put"]:
            result += [line, put] if command["put"] == "a" else [put, line]
    _check_size(sum(map(len, result)) + len(result))
    return "\n".join(result) + "\n"


def _pattern(source: str, extended: bool, bar: str = "/", ignore_case: bool = False) -> re.Pattern[str]:
    def translate(token: re.Match[str]) -> str:
        escaped, character = token[0].startswith("\\"), token[0][-1]
        if escaped and character == bar:
            return re.escape(character)
        if escaped and character in "<>":
            return r"\b"
        if character in "(){}+?|" and not extended:  # basic expressions escape these the other way round
            return character if escaped else f"\\{character}"
        return token[0]

    translated = re.sub(r"\\.|[(){}+?|]", translate, source.replace("[[:space:]]", r"\s"))
    # Python's matcher can take exponential time on a repeated group, and cubic on several wildcards.
    if "[:" in translated or re.search(r"(?<!\\)\)[*+{]", translated) or len(re.findall(r"\.[*+]", translated)) > 3:
        raise EditMismatchError("a sed command in the log could not be replayed")
    return re.compile(translated, re.IGNORECASE if ignore_case else 0)


def _substitute(template: str, found: re.Match[str]) -> str:
    def expand(token: re.Match[str]) -> str:
        if token[0] == "&":
            return found[0]
        return (found[int(token[1])] or "") if token[1] in "0123456789" else _ESCAPES.get(token[1], token[1])

    return re.sub(r"\\(.)|&", expand, template)
