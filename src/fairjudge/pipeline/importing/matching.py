"""Which run each row of a table is about."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path, PurePath

from fairjudge.analysis.study import grouping_called, groups_of
from fairjudge.core.errors import InputError
from fairjudge.core.messages import first_few
from fairjudge.core.record import Record
from fairjudge.pipeline.importing.outcome_table import OutcomeTable
from fairjudge.tasks.join_keys import id_key, value_key

_RUN = "run"
_USUAL_COLUMNS = ("path", "run", "run_id", "run_name", "name", "id")
_NAMED = 30  # of the rows that have each kind of problem


@dataclass
class Matches:
    rows: dict[str, int] = field(default_factory=dict)  # a run's id, to its row
    unmatched: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)

    def problems(self, path: Path) -> list[str]:
        lines = [f"no run fits {first_few(self.unmatched, _NAMED)}"] if self.unmatched else []
        lines += [f"not imported: {each}" for each in self.ambiguous[:_NAMED]]
        lines += [f"and {len(self.ambiguous) - _NAMED} more such rows"] if len(self.ambiguous) > _NAMED else []
        return [f"{path}: {line}" for line in lines]


class RunMatcher:
    """A rule is `TEMPLATE`, for a run's name, id or the end of its path, or `GROUPING=TEMPLATE`. All must fit."""

    def __init__(
        self, records: Sequence[Record], names: Mapping[str, str], table: OutcomeTable, rules: Sequence[str]
    ) -> None:
        self._headers, self._table = [record.header for record in records], table
        self._groups = list(map(groups_of, records))
        self._names = [names[header.id] for header in self._headers]  # as messages tell the runs apart
        if not rules and not (rules := list(filter(None, [table.find(*_USUAL_COLUMNS)]))):
            raise InputError(f"{table.path}: say which column names each run, with --match; it has {table.heading}")
        self._rules = list(map(self._parsed, rules))

    @property
    def columns(self) -> list[str]:
        return [column for _, template in self._rules for column in self._table.placeholders(template)]

    def match(self) -> Matches:
        found, claims = Matches(), defaultdict[int, list[tuple[int, str]]](list)
        fitting = zip(*(self._fitting(*rule) for rule in self._rules), strict=True)
        texts = zip(*(self._table.filled(template) for _, template in self._rules), strict=True)
        for row, by_rule, text in zip(self._table.rows, fitting, texts, strict=True):
            name = f"row {row} ({', '.join('*'.join(parts)[:80] or 'blank' for parts in text)})"
            runs = sorted(set.intersection(*by_rule))
            if len(runs) == 1:
                claims[runs[0]].append((row, name))
            elif runs:
                found.ambiguous.append(f"{name} fits {first_few([self._names[run] for run in runs], 3)}")
            else:
                found.unmatched.append(name)
        for run, rows in claims.items():
            if len(rows) == 1:
                found.rows[self._headers[run].id] = rows[0][0]
            else:
                found.ambiguous.append(f"{first_few([name for _, name in rows])} all fit {self._names[run]}")
        return found

    def advice(self, found: Matches) -> str:
        if found.ambiguous:
            return f"For one, {found.ambiguous[0]}. Tell them apart with another --match, or choose rows with --where."
        names = first_few(sorted(self._names), 3)
        return (
            f"The runs are {names}; the rows give {first_few(found.unmatched, 3)}. "
            "Build a run's name from columns, as in --match '{id}-*'."
        )

    def _parsed(self, rule: str) -> tuple[str, str]:
        name, is_named, template = rule.partition("=")
        if not is_named or "{" in name or self._table.find(rule):
            return _RUN, rule
        known = dict.fromkeys([_RUN, *(each for groups in self._groups for each in groups)])
        if grouping_called(name, known) in known:
            return grouping_called(name, known), template
        if "{" in template and not name.isidentifier():
            return _RUN, rule
        raise InputError(f"--match {rule}: no run has a {name!r}. They have: {', '.join(known)}")

    def _fitting(self, name: str, template: str) -> list[set[int]]:
        """Return the runs that each row fits. An id of 7.0 or 007 fits a run 7, unless a run has it as written."""
        index = defaultdict[str, set[int]](set)
        for run, (header, groups) in enumerate(zip(self._headers, self._groups, strict=True)):
            if name == _RUN:
                parts = PurePath(header.path).parts
                tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
                for text in (header.id, header.name, PurePath(header.path).as_posix(), *tails):
                    if "/" in template or "/" not in text or "*" not in template:  # or a * would reach into folders
                        index[text].add(run)
            elif name in groups:
                index[value_key(groups[name])].add(run)
        spellings: Sequence[Callable[[str], str]] = (_as_path, id_key) if name == _RUN else (str,)
        tries = zip(*(self._table.filled(template, spelled) for spelled in spellings), strict=True)
        folded: Callable[[str], str] = str if name == _RUN else value_key
        return [next(filter(None, (_look_up(index, list(map(folded, each))) for each in own)), set()) for own in tries]


def _as_path(cell: str) -> str:
    return cell.replace("\\", "/").removeprefix("./").rstrip("/")


def _look_up(index: dict[str, set[int]], parts: list[str]) -> set[int]:
    """Return the runs whose text is these parts, with anything between them."""
    if len(parts) < 2:
        return index.get(parts[0], set()) if parts else set()
    pattern, longest = "*".join(map(escape, parts)), max(parts, key=len)
    return {run for text, runs in index.items() if longest in text and fnmatchcase(text, pattern) for run in runs}
