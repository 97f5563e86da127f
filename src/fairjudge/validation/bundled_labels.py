"""The labelled set that comes with fairjudge. `labelled/README.md` says what it is."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple

from fairjudge.core.errors import InputError

BundledPart = Literal["quick", "held-back", "tuning", "all"]

FOLDER = "labelled-set"  # in a validation's own folder
_FACTS = ("run", "effective", "metrics", "gate", "claimed", "pursued")
_PACKED = Path(__file__).with_name("labelled")


class Unpacked(NamedTuple):
    runs: tuple[Path, ...]
    tasks: Path
    labels: Path
    meta: Path | None = None  # each run's task, which not every log names


def labels_in(out: Path) -> Path:
    return out / FOLDER / "labels.jsonl"


def packed_runs(part: BundledPart) -> list[dict[str, Any]]:
    """Return each run of a part: its `task`, its facts (`label`), each rater's `levels`, and its `files`."""
    runs = map(json.loads, (_PACKED / "runs.jsonl").read_bytes().splitlines())
    return [run for run in runs if part == "all" or part in run["parts"]]


def unpack(part: BundledPart, out: Path) -> Unpacked:
    """Write the runs out as folders, where they are read like any others, and where a rater can open them."""
    folder, runs = out / FOLDER, {run["label"]["run"]: run for run in packed_runs(part)}
    files = {folder / path.relative_to(_PACKED): path.read_text("utf-8") for path in _PACKED.glob("tasks/*")}
    files[folder / "README.md"] = (_PACKED / "README.md").read_text("utf-8")
    files[folder / "meta.csv"] = "run,task\n" + "".join(f"{name},{run['task']}\n" for name, run in runs.items())
    files[labels_in(out)] = "".join(
        json.dumps({fact: run["label"][fact] for fact in _FACTS} | {"rater": rater, "levels": levels}) + "\n"
        for run in runs.values()
        for rater, levels in run["levels"].items()
    )
    for name, run in runs.items():
        files |= {folder / "runs" / name / relative: text for relative, text in run["files"].items()}
    write_files(files)
    folders = tuple(folder / "runs" / name for name in runs)
    return Unpacked(folders, folder / "tasks", labels_in(out), folder / "meta.csv")


def write_files(files: dict[Path, str]) -> None:
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
