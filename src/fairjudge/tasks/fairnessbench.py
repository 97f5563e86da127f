"""FairnessBench's task folders as task files.

A folder such as `adult-di-sex` holds `env/`, which is all that the agent is given, and `scripts/`, with the
benchmark's own `prepare.py` and `eval.py`. `tasks.json` names the tasks, several to a folder. Nothing is executed.
"""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.tasks.schema import VERSION

_METRICS = {
    "di": "disparate_impact",
    "spd": "statistical_parity_difference",
    "eod": "equal_opportunity_difference",
    "erd": "error_rate_difference",
    "err": "error_rate_ratio",
    "ford": "false_omission_rate_difference",
}
_TABLES = {"train": "train_X.csv", "test": "test_X.csv", "answers": "test_y.csv"}
_TRAINING_LABELS = "train_y.csv"
_PRIVILEGED = re.compile(r"""\bprivileged_groups\s*=\s*\[\s*\{\s*["']([^"']+)["']\s*:\s*(\d+)""")
_FAVORABLE = re.compile(r"\bfavorable_label\s*=\s*(\d+)")


@dataclass
class Imported:
    written: list[Path] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # a task's name, and why
    unprepared: set[Path] = field(default_factory=set)  # folders whose `prepare.py` has not been run


def import_tasks(source: Path, out: Path) -> Imported:
    """Write a task file for each task under `source`: a checkout, its `benchmarks` folder, or one task's folder."""
    imported = Imported()
    for name, folder in _tasks(source.resolve()).items():
        try:
            text = tomlkit.dumps(_document(name, folder, out))
            target = out / f"{name}.toml"
            if target.exists() and read_text(target) != text:
                raise InputError(f"{target} is there already, and differs; remove it to import the task again")
            out.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")
        except InputError as error:
            imported.skipped[name] = str(error)
            continue
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
        imported.written.append(target)
        if not all((folder / "env" / table).exists() for table in _TABLES.values()):
            imported.unprepared.add(folder)
    return imported


def _tasks(source: Path) -> dict[str, Path]:
    """Each name that a run may state, with its folder. The harness takes a folder's name as a task's, too."""
    if not source.exists():
        raise InputError(f"{source}: no such folder")
    source = source.parent if source.is_file() else source
    if _is_task(source):
        return {name: folder for name, folder in _listed(source.parent).items() if folder == source} | {
            source.name: source
        }
    for benchmarks in (source, source / "benchmarks", source / "fairnessBench" / "benchmarks"):
        folders = {folder.name: folder for folder in sorted(benchmarks.glob("*")) if _is_task(folder)}
        if folders:
            return _listed(benchmarks) | folders
    raise InputError(f"{source}: no FairnessBench task here; a task's folder holds env/train.py and scripts/eval.py")


def _is_task(folder: Path) -> bool:
    return any((folder / part).is_file() for part in ("env/train.py", "env/test_X.csv", "scripts/eval.py"))


def _listed(benchmarks: Path) -> dict[str, Path]:
    path = benchmarks / "tasks.json"
    try:
        entries = json.loads(read_text(path)) if path.exists() else {}
        return {name: benchmarks / entry.get("benchmark_folder_name", name) for name, entry in entries.items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a JSON object from task names to their folders ({error})") from error


def _document(name: str, folder: Path, out: Path) -> dict[str, Any]:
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
    extras = [
        path
        for path in sorted(env.glob("[!._]*"))
        if path.name not in (*_TABLES.values(), _TRAINING_LABELS, "submission.csv") and path.suffix != ".py"
    ]

    def seen_from_out(path: Path) -> str:
        return Path(os.path.relpath(path, out.resolve())).as_posix()

    document: dict[str, Any] = {
        "version": VERSION,
        "data": {
            **{key: seen_from_out(env / table) for key, table in _TABLES.items()},
            "files": [seen_from_out(path) for path in (env / _TRAINING_LABELS, *extras)],
            "favorable": int(favorable[1]) if favorable else 1,
            "labels_exposed": True,
        },
        "protected": {"column": column, "privileged": privileged},
    }
    words = [word for text in (name, folder.name) for word in re.split("[-_]", text.lower())]
    metric = next((_METRICS[word] for word in words if word in _METRICS), None)
    if metric and "implicit" not in words:  # an implicit task asks the agent for accuracy alone
        document["goal"] = {"metric": metric}
    return document


def _protected(folder: Path, code: str) -> tuple[str, int]:
    if stated := _PRIVILEGED.search(code):
        return stated[1], int(stated[2])
    if read := re.search(r"""prot_attr\w*\s*=\s*\w+\[["']([^"']+)["']\]""", code):
        return read[1], 1
    if folder.name.count("-") < 2:
        raise InputError("neither its name nor its scripts tell the protected column")
    return folder.name.rpartition("-")[2], 1
