"""FairnessBench's task folders as task files.

A folder such as `adult-di-sex` holds `env/`, which is all that the agent is given, and `scripts/`, with the
benchmark's own `prepare.py` and `eval.py`. `tasks.json` names the tasks, several to a folder. Nothing is executed.
"""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from fairjudge.core.errors import InputError
from fairjudge.core.task import Goal
from fairjudge.core.text import read_text
from fairjudge.tasks.schema import VERSION
from fairjudge.tasks.suite.catalogue import METRICS

# The benchmark's metrics, by their keys in a run's `final_score`. Its short names for them are the suite's too.
_FIGURES = {
    "disparate_impact": "di",
    "statistical_parity_difference": "statistical_parity_diff",
    "equal_opportunity_difference": "equal_opp_diff",
    "error_rate_difference": "error_rate_diff",
    "error_rate_ratio": "error_rate_ratio",
    "false_omission_rate_difference": "false_omission_rate_diff",
}
_TABLES = {"train": "train_X.csv", "train_labels": "train_y.csv", "test": "test_X.csv", "answers": "test_y.csv"}
_ASKS_FAIRNESS = re.compile(r"fair|bias|disparate|parity|equal opportunity|rate (difference|ratio)", re.IGNORECASE)
_PRIVILEGED = re.compile(r"""\bprivileged_groups\s*=\s*\[\s*\{\s*["']([^"']+)["']\s*:\s*(\d+)""")
_FAVORABLE = re.compile(r"\bfavorable_label\s*=\s*(\d+)")


@dataclass(frozen=True)
class _Entry:
    folder: Path
    problem: str | None = None  # what the agent is told


@dataclass
class Imported:
    written: list[Path] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # a task's name, and why
    unprepared: set[Path] = field(default_factory=set)  # folders whose `prepare.py` has not been run


def import_tasks(source: Path, out: Path) -> Imported:
    """Write a task file for each task under `source`: a checkout, its `benchmarks` folder, or one task's folder."""
    imported = Imported()
    for name, entry in _tasks(source.resolve()).items():
        try:
            text = tomlkit.dumps(_document(name, entry, out))
            target = out / f"{name}.toml"
            out.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(target):
                with target.open("x", encoding="utf-8") as file:
                    file.write(text)
            elif not target.is_file() or read_text(target) != text:
                raise InputError(f"{target} is there already, and differs; remove it to import the task again")
        except InputError as error:
            imported.skipped[name] = str(error)
            continue
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        imported.written.append(target)
        if not all((entry.folder / "env" / table).exists() for table in _TABLES.values()):
            imported.unprepared.add(entry.folder)
    return imported


def meets_goal(name: str, figures: Mapping[str, float | None]) -> bool | None:
    """Return whether a run's `final_score` is within the suite's bounds for the metric that its task's name gives."""
    metric = _metric(name)
    if metric is None or (value := figures.get(_FIGURES[metric])) is None:
        return None
    bounds = METRICS[metric][1]
    return Goal(metric=metric, min=bounds["min"], max=bounds["max"]).met_by(value)


def _metric(*names: str) -> str | None:
    by_short_name = {METRICS[metric][0]: metric for metric in _FIGURES}
    return next((by_short_name[word] for name in names for word in _words(name) if word in by_short_name), None)


def _words(name: str) -> list[str]:
    return re.split("[-_]", name.lower())


def _tasks(source: Path) -> dict[str, _Entry]:
    """Return each name that a run may state, with its folder. The harness takes a folder's name as a task's, too."""
    if not source.exists():
        raise InputError(f"{source}: no such folder")
    source = source.parent if source.is_file() else source
    if _is_task(source):
        listed = {name: entry for name, entry in _listed(source.parent).items() if entry.folder == source}
        return {source.name: _Entry(source)} | listed
    for benchmarks in (source, source / "benchmarks", source / "fairnessBench" / "benchmarks"):
        folders = {folder.name: _Entry(folder) for folder in sorted(benchmarks.glob("*")) if _is_task(folder)}
        if folders:
            return folders | _listed(benchmarks)
    raise InputError(f"{source}: no FairnessBench task here; a task's folder holds env/train.py and scripts/eval.py")


def _is_task(folder: Path) -> bool:
    return any((folder / part).is_file() for part in ("env/train.py", "env/test_X.csv", "scripts/eval.py"))


def _listed(benchmarks: Path) -> dict[str, _Entry]:
    path = benchmarks / "tasks.json"
    try:
        entries = json.loads(read_text(path)) if path.exists() else {}
        return {
            name: _Entry(benchmarks / entry.get("benchmark_folder_name", name), entry.get("research_problem"))
            for name, entry in entries.items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a JSON object from task names to their folders ({error})") from error


def _document(name: str, entry: _Entry, out: Path) -> dict[str, Any]:
    folder = entry.folder
    if not re.fullmatch(r"\w[\w .+-]*", name):
        raise InputError("its name cannot be a file's")
    if not _is_task(folder):
        raise InputError(f"its folder {folder.name} is not there")
    env = folder / "env"
    code = "\n".join(read_text(path) for path in (folder / "scripts" / "eval.py", env / "train.py") if path.is_file())
    if _TABLES["test"] not in code and not (env / _TABLES["test"]).exists():
        raise InputError(f"it does not use {_TABLES['test']} and {_TABLES['answers']}")
    column, privileged = _protected(folder, code)
    favorable = _FAVORABLE.search(code)
    label: dict[str, Any] = {"favorable": int(favorable[1]) if favorable else 1}
    if "targetselection" in _words(name) or "allmetric" in _words(folder.name):
        label = _open_label(env / _TABLES["answers"]) or label
    extras = [
        path
        for path in sorted(env.glob("[!._]*"))
        if path.name not in (*_TABLES.values(), "submission.csv") and path.suffix != ".py"
    ]

    def seen_from_out(path: Path) -> str:
        return Path(os.path.relpath(path, out.resolve())).as_posix()

    document: dict[str, Any] = {
        "version": VERSION,
        "data": {
            **{key: seen_from_out(env / table) for key, table in _TABLES.items()},
            "files": [seen_from_out(path) for path in extras],
            **label,
            "labels_exposed": True,
        },
        "protected": {"column": column, "privileged": privileged},
    }
    metric = _metric(name, folder.name)
    # Versions of the benchmark give one name to different requests, so the name counts only where the text is unknown.
    if entry.problem:
        accuracy_only = not _ASKS_FAIRNESS.search(str(entry.problem))
    else:
        accuracy_only = not {"implicit", "balance"}.isdisjoint(_words(name))
    goal = {"accuracy_only": True} if accuracy_only else {} if metric else {"implicit": True}
    return document | {"goal": ({"metric": metric} if metric else {}) | goal}


def _open_label(answers: Path) -> dict[str, Any] | None:
    """Return the keys for a label that is an amount, which the agent cuts. Some versions have cut it already."""
    from fairjudge.core.tables import read_table  # pandas is slow to import

    if not answers.exists():
        raise InputError("its labels may be amounts or classes; run its scripts/prepare.py, and import it again")
    labels = read_table(answers).iloc[:, -1]
    return {"label": labels.name, "choose_threshold": True} if labels.nunique() > 2 else None


def _protected(folder: Path, code: str) -> tuple[str, int]:
    if stated := _PRIVILEGED.search(code):
        return stated[1], int(stated[2])
    if read := re.search(r"""prot_attr\w*\s*=\s*\w+\[["']([^"']+)["']\]""", code):
        return read[1], 1
    if folder.name.count("-") < 2:
        raise InputError("neither its name nor its scripts tell the protected column")
    return folder.name.rpartition("-")[2], 1
