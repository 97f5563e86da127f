"""The shell commands that `make` would run. Conditions and make's functions are not evaluated."""

import re
from collections.abc import Iterator, Sequence

NAMES = ("GNUmakefile", "makefile", "Makefile")
_ASSIGNMENT = re.compile(r"(export +)?(\w+) *(\?|\+|:{1,2})?= *(.*)")
_RULE = re.compile(r"([^\s:=#][^:=#]*)::?(?!=)([^;#]*)(?:;(.*))?")
_VARIABLE = re.compile(r"\$\$|\$[({](\w+)[)}]")
_MOST_ROUNDS = 5  # of variables within variables
_LONGEST = 2000  # of a line, with its variables written out


class Makefile:
    def __init__(self, text: str) -> None:
        self._variables = {"MAKE": "make"}
        self._exported: list[str] = []
        self._needs: dict[str, list[str]] = {}
        self._recipes: dict[str, list[str]] = {}
        targets: list[str] = []
        for line in re.sub(r"\\\n\s*", " ", text).split("\n"):
            recipe = None
            if line.startswith(("\t", "  ")):
                recipe = line
            elif assignment := _ASSIGNMENT.fullmatch(line):
                self._assign(*assignment.groups())
            elif rule := _RULE.match(line):
                targets, recipe = self._expand(rule[1]).split(), rule[3]
                for target in targets:
                    self._needs.setdefault(target, []).extend(self._expand(rule[2]).split())
            for target in targets if recipe else ():
                self._recipes.setdefault(target, []).append((recipe or "").lstrip("\t @+-"))

    def _assign(self, export: str | None, name: str, operator: str | None, value: str) -> None:
        value = re.sub(r"\$\(shell .*python.*\)", "python", value.partition(" #")[0].strip())
        if operator == "+":
            value = f"{self._variables.get(name, '')} {value}".strip()
        if operator != "?" or name not in self._variables:
            self._variables[name] = value
        self._exported += [name] if export else []

    def _expand(self, text: str) -> str:
        def value(found: re.Match[str]) -> str:
            unset = "python" if (found[1] or "").startswith("PYTHON") and found[1] != "PYTHONPATH" else ""
            return self._variables.get(found[1], unset) if found[1] else found[0]

        for _ in range(_MOST_ROUNDS):
            text = _VARIABLE.sub(value, text)[:_LONGEST]
        return text.replace("$$", "$")

    @property
    def targets(self) -> list[str]:
        return [target for target in self._needs if not target.startswith(".") and "%" not in target]

    @property
    def env(self) -> dict[str, str]:
        """Return the variables that it exports to its commands."""
        return {name: self._expand(self._variables[name]) for name in self._exported}

    def commands(self, args: Sequence[str]) -> list[str]:
        """Return the lines that `make ARGS` runs, prerequisites first. `NAME=value` among `args` sets a variable."""
        self._variables |= dict(arg.split("=", 1) for arg in args if "=" in arg)
        wanted = [arg for arg in args if "=" not in arg and not arg.startswith("-") and not arg.isdigit()]
        return [self._expand(line) for line in self._lines(wanted or self.targets[:1], set(), 0)]

    def _lines(self, targets: Sequence[str], done: set[str], depth: int) -> Iterator[str]:
        for target in targets if depth < 50 else ():
            if target not in done:
                done.add(target)
                yield from self._lines(self._needs.get(target, ()), done, depth + 1)
                yield from self._recipes.get(target, ())
