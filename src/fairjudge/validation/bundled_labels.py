"""The labelled set that comes with fairjudge. `labelled/README.md` says what it is."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from fairjudge.core.errors import InputError

BundledPart = Literal["quick", "held-back", "tuning", "all"]

FOLDER = "labelled-set"  # in a validation's own folder
_PACKED = Path(__file__).with_name("labelled")
# The default rubric's prompts were tuned on these, so they flatter any judge.
_TUNING = "a01 a02 a03 a04 a06 a07 a09 a10 a13 a14 a16 a17 a20 a23 a26 a27"
# Every held-back run whose reasoning is below level 4, and others that give each code level and kind of cut.
_QUICK = "a08 a11 a19 a21 a22 a24 b02 b03 b09 b11 b13 b17 b18 b22 b25 b27"


class Unpacked(NamedTuple):
    runs: tuple[Path, ...]
    tasks: Path
    labels: Path


def labels_in(out: Path) -> Path:
    return out / FOLDER / "labels.jsonl"


def unpack(part: BundledPart, out: Path) -> Unpacked:
    """Write the runs out as folders, where they are read like any others, and where a rater can open them."""
    folder = out / FOLDER
    runs = [run for run in json.loads((_PACKED / "runs.json").read_bytes()) if _belongs(run["run"], part)]
    labels = [row for row in json.loads((_PACKED / "labels.json").read_bytes()) if _belongs(row["run"], part)]
    files = {folder / path.relative_to(_PACKED): path.read_text("utf-8") for path in _PACKED.glob("tasks/*")}
    files[folder / "README.md"] = (_PACKED / "README.md").read_text("utf-8")
    files[labels_in(out)] = "".join(json.dumps(row) + "\n" for row in labels)
    for run in runs:
        files[folder / "runs" / run["run"] / "train.py"] = run["script"]
        files[folder / "runs" / run["run"] / "run.json"] = json.dumps(run["log"], indent=1)
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    return Unpacked(tuple(folder / "runs" / run["run"] for run in runs), folder / "tasks", labels_in(out))


def _belongs(name: str, part: BundledPart) -> bool:
    tuned_on = name in _TUNING.split()
    return {"quick": name in _QUICK.split(), "held-back": not tuned_on, "tuning": tuned_on, "all": True}[part]
