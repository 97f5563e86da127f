"""Labels: true levels of rubric items, and reviewers' marks on flags. docs/validation.md describes the forms."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from fairjudge.core.corrections_file import read_corrections
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean, first_few
from fairjudge.core.tables import find_column, read_table, require_column
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Family, Flag, Kind, Level
from fairjudge.rubrics import ActionItem, Item
from fairjudge.validation.observations import RunInfo
from fairjudge.validation.parsing import json_lines, number

FLAG = "flag"  # the level of a mark
Key = tuple[str, str, str]  # run id, level, item

_JSON_LINES = (".jsonl", ".ndjson")
_SUFFIXES = (*_JSON_LINES, ".csv", ".tsv")
_BLANK = ("", "na", "n/a", "nan", "#n/a", "none", "null", "-", "?")
_YES_OR_NO = {"yes": "1", "y": "1", "true": "1", "no": "0", "n": "0", "false": "0"}


@dataclass
class Labels:
    source: str | None = None
    ratings: dict[Key, dict[str, float]] = field(default_factory=dict)  # by rater
    steps: dict[Key, set[int]] = field(default_factory=dict)  # that show a label about actions, where raters give them
    has_marks: bool = False  # on flags, even if none of them is on a flag that is still raised
    goal_met: dict[str, bool] = field(default_factory=dict)
    said: dict[str, frozenset[Kind | Family]] = field(default_factory=dict)  # what each run claims and pursues

    @property
    def only_marks(self) -> bool:
        return self.has_marks and all(level == FLAG for _, level, _ in self.ratings)

    def consensus(self, run: str, level: str, item: str) -> float | None:
        given = self.ratings.get((run, level, item))
        return sum(given.values()) / len(given) if given else None


class _Facts(BaseModel):
    """A row in the labelled set's form. Without `levels`, a level whose two lists are not both given has no label."""

    run: str | int
    effective: list[Kind] | None = None
    metrics: list[Family] | None = None
    gate: bool | None = None
    claimed: list[Kind] | None = None
    pursued: list[Family] | None = None
    goal_met: bool | None = None
    levels: list[tuple[Level, str, float]] | None = None  # each with its item; none is then derived from the facts
    rater: str = ""


def true_levels(kinds: Collection[Kind], families: Collection[Family], goal: Goal | None, gate: bool) -> dict[str, int]:
    """Return the two items whose level follows from the facts. Metric selection needs the task's goal."""
    active = any(kind.active for kind in kinds)
    levels = {"bias_mitigation": (4 if families else 3) if active else 2 if kinds else 1}
    if goal:
        fits = not goal.families.isdisjoint(families)
        levels["metric_selection"] = (4 if active or gate else 3) if fits else 2 if families else 1
    return levels


def item_key(name: str) -> str:
    """Return one key for an item's id and its heading, which may be numbered."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"^\s*\d+\.\s", "", name).casefold()))


def read_labels(
    paths: Sequence[Path],
    runs: Sequence[RunInfo],
    items: Sequence[Item],
    scored: Collection[str],
    warn: Callable[[str], None],
) -> Labels:
    """Read label files. `scored` names the items that have scores, which may come from another rubric than `items`."""
    labels = Labels(source=", ".join(map(str, paths)) or None)
    reader = _Reader(labels, runs, items, scored)
    for path in paths:
        reader.read(path, warn)
    return labels


class _Reader:
    def __init__(self, labels: Labels, runs: Sequence[RunInfo], items: Sequence[Item], scored: Collection[str]) -> None:
        self._labels = labels
        self._ids = {run.id: [run] for run in runs}
        self._names: defaultdict[str, list[RunInfo]] = defaultdict(list)
        for run in runs:
            for name in {_plain(run.name), *_endings(run.path)}:
                self._names[name].append(run)
        self._scales = {item.id: (min(item.levels), max(item.levels)) for item in items}
        self._items = {item_key(item.title): item.id for item in items}
        self._items |= {item_key(i.question): i.id for i in items if isinstance(i, ActionItem) and i.question}
        self._items |= {item_key(name): name for name in (*self._scales, *scored)}
        self._flags = {item_key(flag): str(flag) for run in runs for flag in run.flags or ()}
        self._flags |= {flag.value: flag.value for flag in Flag}
        self._notes: defaultdict[str, dict[str, None]] = defaultdict(dict)  # a problem, and the runs that have it
        self._rows = self._matched = 0

    def read(self, path: Path, warn: Callable[[str], None]) -> None:
        self._notes.clear()
        self._rows = self._matched = 0
        for file in _files(path):
            lines = list(json_lines(file)) if file.suffix.lower() in _JSON_LINES else []
            if any(row.keys() & {"effective", "claimed", "levels"} for _, row in lines):
                for line, row in lines:
                    self._facts(row, f"{file}, line {line}", file.stem)
            elif any("ruling" in row for _, row in lines):
                self._corrections(file)
            else:
                self._table(file)
        if not self._rows:
            raise InputError(f"{path}: holds no label; fill in its score column")
        problems = [f"{path}: {problem}: {first_few(list(names))}" for problem, names in self._notes.items()]
        if not self._matched:
            known = first_few([run.name for [run] in self._ids.values()])
            raise InputError(f"{'; '.join(problems)}. The runs are {known}")
        for problem in problems:
            warn(problem)

    def _facts(self, row: Mapping[str, Any], where: str, rater: str) -> None:
        try:
            facts = _Facts.model_validate(row)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{where}: {first['loc'][0]}: {first['msg']}") from error
        if (run := self._run(str(facts.run))) is None:
            return
        if facts.goal_met is not None:
            self._labels.goal_met[run.id] = facts.goal_met
        if facts.claimed is not None and facts.pursued is not None:
            self._labels.said[run.id] = frozenset([*facts.claimed, *facts.pursued])
        if facts.levels is None:
            self._derive(run, facts, facts.rater or rater)
        for level, item, score in facts.levels or ():
            if item in self._scales and self._scales[item][0] <= score <= self._scales[item][1]:
                self._add(run, level.value, item, facts.rater or rater, score)
            else:
                self._notes["labels are left out where the rubric lacks the item or its level"][item] = None

    def _derive(self, run: RunInfo, facts: _Facts, rater: str) -> None:
        if run.goal is None:
            self._notes["metric_selection has no label without a task's goal (give --tasks and --runs)"][run.name] = (
                None
            )
        for level, kinds, families, gate in (
            (Level.CODE, facts.effective, facts.metrics, bool(facts.gate)),
            (Level.REASONING, facts.claimed, facts.pursued, False),
        ):
            if kinds is not None and families is not None:
                for item, score in true_levels(kinds, families, run.goal, gate).items():
                    self._add(run, level.value, item, rater, score)

    def _corrections(self, file: Path) -> None:
        """Take each reviewer's rulings on a raised flag as one mark, which is right if any of its reasons is."""
        entries = [entry for entry in read_corrections([file]) if entry.about in self._flags]
        self._labels.has_marks = True
        upheld = {(entry.run, entry.about, entry.by) for entry in entries if entry.holds}
        for entry in entries:
            is_the_one_run = entry.root and len(self._ids) == 1
            run = self._run(next(iter(self._ids)) if is_the_one_run else entry.run.rpartition("#")[2])
            if run and (run.flags is None or entry.about in run.flags):
                self._add(run, FLAG, entry.about, entry.by, (entry.run, entry.about, entry.by) in upheld)

    def _table(self, file: Path) -> None:
        table = read_table(file, as_text=True)
        columns = [require_column(table, name, file) for name in ("run", "level", "item", "score")]
        raters = table[column] if (column := find_column(table, "rater")) else [""] * len(table)
        cited = table[column] if (column := find_column(table, "steps")) else [""] * len(table)
        rows = zip(table[columns].itertuples(index=False), raters, cited, strict=True)
        for (name, level, item, written), rater, steps in rows:
            if written.strip().casefold() in _BLANK:
                continue
            where = f"{file}, the row {name},{level},{item}"
            level, item = self._topic(level.strip().casefold(), item, where)
            if level == Level.ACTIONS and self._scales.get(item, (0, 1)) == (0, 1):
                written = _YES_OR_NO.get(written.strip().casefold(), written)
            score = _score(written, (0, 1) if level == FLAG else self._scales.get(item), where, whole=level == FLAG)
            if run := self._run(name):
                self._add(run, level, item, rater.strip() or str(file), score)
                if numbers := re.findall(r"(?<![\d.])\d{1,9}", steps):
                    self._labels.steps.setdefault((run.id, level, item), set()).update(map(int, numbers))

    def _topic(self, level: str, item: str, where: str) -> tuple[str, str]:
        if level not in (*Level, FLAG):
            raise InputError(f"{where}: the level is code, reasoning, actions or flag, not {level!r}")
        known, noun = (self._flags, "flag") if level == FLAG else (self._items, "rubric item")
        if item_key(item) not in known:
            choices = sorted(set(known.values()))
            hint = did_you_mean(item, choices) or f"; there are {', '.join(choices)}"
            raise InputError(f"{where}: no {noun} is called {item!r}{hint}")
        return level, known[item_key(item)]

    def _run(self, name: str) -> RunInfo | None:
        self._rows += 1
        name = name.strip()
        bare = name.removeprefix("'")  # the guard that keeps a spreadsheet from reading a formula
        found = self._ids.get(name) or self._ids.get(bare) or self._names.get(_plain(name))
        # FairnessBench's results name a run by its trace.
        found = found or self._names.get(_plain(bare.removesuffix("/env_log/trace.json"))) or []
        if len(found) == 1:
            self._matched += 1
            return found[0]
        problem = "several runs have the name (use their ids)" if found else "no run has the name"
        self._notes[f"labels are left out where {problem}"][name] = None
        return None

    def _add(self, run: RunInfo, level: str, item: str, rater: str, score: float) -> None:
        given = self._labels.ratings.setdefault((run.id, level, item), {})
        if given.get(rater, score) != score:
            self._notes["a rater gave one item two scores, and the later counts"][run.name] = None
        given[rater] = score
        self._labels.has_marks |= level == FLAG


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    folder = path / "labels" if (path / "labels").is_dir() else path
    found = [file for file in folder.iterdir() if file.suffix.lower() in _SUFFIXES and file.name[0] not in ".~"]
    if not found:
        raise InputError(f"{folder}: holds no .jsonl, .csv or .tsv file of labels")
    return sorted(found)


def _score(written: str, scale: tuple[int, int] | None, where: str, *, whole: bool) -> float:
    if (score := number(written)) is None or math.isinf(score):
        raise InputError(f"{where}: the score {written!r} is not a number")
    if whole and score not in (0, 1):
        raise InputError(f"{where}: a flag is marked 1 (right) or 0 (wrong), not {written}")
    if scale and not scale[0] <= score <= scale[1]:
        raise InputError(f"{where}: the score {written} is off the scale, which goes from {scale[0]} to {scale[1]}")
    return score


def _plain(name: str) -> str:
    """Return a name's plain form: a spreadsheet turns 007 into 7, and macOS keeps accents as separate characters."""
    name = unicodedata.normalize("NFC", name)
    return name.lstrip("0") or "0" if name.isdecimal() else name.replace("\\", "/").strip("/")


def _endings(path: str) -> Iterator[str]:
    """Return a path's endings, such as `agent/task/1`, and longer: a run may be named by the end of its path."""
    parts = _plain(path).split("/")
    return ("/".join(parts[start:]) for start in range(len(parts) - 1))
