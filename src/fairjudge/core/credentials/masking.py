"""Masking that keeps every line at its number, and leaves code and settings valid."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from itertools import pairwise
from typing import Any, TypeVar

from fairjudge.core.credentials.names import named
from fairjudge.core.credentials.shapes import shaped
from fairjudge.core.credentials.values import is_distinctive, is_random
from fairjudge.core.notebooks import is_notebook
from fairjudge.core.record import Header
from fairjudge.core.run import Action, Command, Invocation, Run

T = TypeVar("T")
R = TypeVar("R", Run, Header)
Offsets = tuple[int, int]

MASK = "REDACTED"  # a word, since `***` is not valid in YAML
_ARGUMENT_MASK = "***"
_PLACES = {"id", "name", "path", "script", "submission", "folder"}
_WORD = re.compile(r"[A-Za-z0-9]+")
_SEPARATORS = bytes(n if chr(n).isascii() and chr(n).isalnum() else ord(" ") for n in range(256))
_QUOTES = re.compile(r"['\\]")
_BLOCK = 1 << 16
_FEW = 16  # credentials, for each of which a search is quicker than splitting a text into words
_MOST_ALIKE = 20  # credentials that share their longest word
_SHORTEST_CUT = 10
# Python's strings and comments, and a notebook's lines for the shell.
_LITERAL = re.compile(
    r"""('''|\"\"\")(?:[^\\]|\\.?)*?(?:\1|\Z)|'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?|(?:\#|^[ \t]*+[!%])[^\n]*""",
    re.DOTALL | re.MULTILINE,
)
_SHOWS_ONE = re.compile(r"\b(?:echo|printenv|print|cat|auth)\b[^\n]{0,60}(?:_KEY|TOKEN|SECRET|PASSWORD|[/ -]token\b)")


class Masker:
    """Masks credentials, and remembers them: one that was named once is then masked where it stands alone."""

    def __init__(self) -> None:
        self._known: dict[str, dict[str, int]] = {}  # by its longest word, each credential and where that word starts

    def run(self, run: Run) -> Run:
        for call, output in pairwise(run.steps):
            if call.role == "call" and len(output.text) < 500 and _SHOWS_ONE.search(call.text[:2000]):
                for line in output.text.split("\n"):
                    if re.fullmatch(r"[\w+/=.-]{16,}", line) and is_random(line):
                        self._remember(line)
        for _ in range(2):  # the second time for a credential that stood alone before it was named
            files, starter = self.files(run.files), self.files(run.starter)
            run = replace(self.record(replace(run, files={}, starter={})), files=files, starter=starter)
            if not self._known:
                break
        return run

    def record(self, record: R) -> R:
        """Mask a run or its header, but for the names and paths that lead to it."""
        names = (field.name for field in fields(record) if field.name not in _PLACES)
        return replace(record, **{name: self.value(getattr(record, name)) for name in names})

    def files(self, files: dict[str, str]) -> dict[str, str]:
        return {name: self._file(name, text) for name, text in files.items()}

    def value(self, value: T) -> T:
        """Mask each string in records, lists and dictionaries. The keys stay."""
        changed: Any = value
        if type(value) is str:
            changed = self.text(str(value))
        elif isinstance(value, Invocation):
            env = {name: self._assigned(name, text).replace(MASK, _ARGUMENT_MASK) for name, text in value.env.items()}
            changed = replace(value, args=self._arguments(value.args), env=env)
        elif isinstance(value, Action):
            started = self.value(Invocation(args=value.args, env=value.env))
            code, line = self.text(value.code, is_python=True), self.text(value.line)
            changed = replace(value, args=started.args, env=started.env, code=code, line=line)
        elif isinstance(value, Command):
            changed = replace(value, args=self._arguments(value.args))
        elif isinstance(value, dict):
            changed = {key: self._entry(key, item) for key, item in value.items()}
        elif isinstance(value, list | tuple):
            changed = type(value)(map(self.value, value))
        elif is_dataclass(value) and not isinstance(value, type):
            parts = ((field.name, getattr(value, field.name)) for field in fields(value))
            new = {name: one for name, part in parts if part and (one := self.value(part)) != part}
            changed = replace(value, **new) if new else value
        result: T = changed
        return result

    def text(self, text: str, *, is_settings: bool = False, is_python: bool = False) -> str:
        if len(text) < 8:
            return text
        # A copy in ASCII has the same offsets, and is quick to search. In it, a line end that JSON spells is one too.
        plain = text if text.isascii() else text.encode("ascii", "replace").decode()
        if "\\" in plain:
            plain = plain.replace("\\\\", "\0\0").replace("\\n", "\n\n").replace("\\r", "\n\n").replace("\\t", "\t\t")
            plain = plain.replace("\0\0", "\\\\")
        keep = _in_literals(text) if is_python else iter
        spans = list(keep(named(plain, is_settings=is_settings))) + list(shaped(plain))
        for start, end in spans:
            if is_distinctive(plain[start:end]):
                self._remember(plain[start:end])
        if self._known:
            spans += keep(self._recurring(plain))
        return _replaced(text, spans) if spans else text

    def expect_cut_ends(self) -> None:
        """From now on, mask the start or the end of a known key too, as a quote of limited length leaves them."""
        for word in [word for word in self._known if len(word) <= 200]:
            for size in range(_SHORTEST_CUT, len(word)):
                self._remember(word[:size])
                self._remember(word[-size:])

    def _remember(self, credential: str) -> None:
        if word := max(_WORD.finditer(credential), key=lambda word: len(word[0]), default=None):
            alike = self._known.setdefault(word[0], {})
            if len(alike) < _MOST_ALIKE:
                alike[credential] = word.start()

    def _recurring(self, text: str) -> Iterator[Offsets]:
        """Yield the start and end of each known credential.

        Each word is looked up, so that the time does not grow with the number of credentials.
        """
        if len(self._known) <= _FEW and not any(word in text for word in self._known):
            return
        words, end = text.encode().translate(_SEPARATORS).decode() + " ", 0
        while (start := end) < len(text):
            end = words.find(" ", min(start + _BLOCK, len(text)))
            if self._known.keys().isdisjoint(words[start:end].split()):
                continue
            for word in _WORD.finditer(text, start, end):
                for credential, offset in self._known.get(word[0], {}).items():
                    if text.startswith(credential, at := word.start() - offset):
                        yield at, at + len(credential)

    def _file(self, name: str, text: str) -> str:
        if is_notebook(name):
            return self._notebook(text)
        is_python = name.lower().endswith(".py")
        return self.text(
            text, is_python=is_python, is_settings=name.lower().endswith((".yaml", ".yml", ".ini", ".cfg"))
        )

    def _notebook(self, text: str) -> str:
        """Mask a notebook.

        Its code is masked as Python, and the rest as text. One that holds no credential stays as it is written.
        """
        try:
            notebook, before = json.loads(text), json.loads(text)
            for cell in notebook["cells"]:
                cell["source"] = ""
            notebook = self.value(notebook)
            for cell, old in zip(notebook["cells"], before["cells"], strict=True):
                source = old["source"] = "".join(old.get("source", ""))
                cell["source"] = self.text(source, is_python=cell["cell_type"] == "code" and source[:2] != "%%")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return self.text(text)
        return text if notebook == before else json.dumps(notebook, indent=1)

    def _entry(self, key: object, value: Any) -> Any:
        return self._assigned(key, value) if isinstance(key, str) and type(value) is str else self.value(value)

    def _arguments(self, words: Sequence[str]) -> tuple[str, ...]:
        pairs = (
            (before if before[:2] == "--" and word[:1] != "-" else "", word) for before, word in pairwise(("", *words))
        )
        return tuple(self._assigned(option, word).replace(MASK, _ARGUMENT_MASK) for option, word in pairs)

    def _assigned(self, name: str, value: str) -> str:
        """Mask a value that is given apart from its name, as in the environment."""
        if len(value) < 2000 and "\n" not in value:
            pair = f"{name}='{_QUOTES.sub('?', value)}'".encode("ascii", "replace").decode()
            if (len(name) + 2, len(pair) - 1) in named(pair):
                self.text(pair)
                return MASK
        return self.text(value)


def masked(text: str) -> str:
    """Return a text that stands alone, such as an error message."""
    return Masker().text(text)


def masked_run(run: Run) -> Run:
    return Masker().run(run)


def _in_literals(code: str) -> Callable[[Iterable[Offsets]], Iterator[Offsets]]:
    """Yield a filter for the spans that lie within one string or comment. Outside those, a word is a variable."""
    literals: list[Offsets] = []

    def keep(spans: Iterable[Offsets]) -> Iterator[Offsets]:
        for start, end in spans:
            if not literals:
                literals.extend([(-1, -1), *(found.span() for found in _LITERAL.finditer(code))])
            is_inside = end <= literals[bisect_right(literals, (start, start)) - 1][1]
            if is_inside or (end - start >= 24 and is_random(code[start:end]) and code[start:end].isalnum()):
                yield start, end

    return keep


def _replaced(text: str, spans: list[Offsets]) -> str:
    parts, at = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= at:
            parts += [text[at:start], "0" if text[start:end].isdigit() else MASK]  # a number stays a number
        at = max(at, end)
    return "".join([*parts, text[at:]])
