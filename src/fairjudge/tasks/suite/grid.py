"""Export several tasks, levels, wordings and seeds at once, with a manifest."""

import csv
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.messages import first_few
from fairjudge.core.text import read_text
from fairjudge.tasks.finder import WORKSPACE
from fairjudge.tasks.loader import load_task
from fairjudge.tasks.suite.catalogue import TaskRecipe
from fairjudge.tasks.suite.export import Choices, export_task
from fairjudge.tasks.suite.instructions import check_wording, checked_level

GRID_MANIFEST, WORKSPACES, ANSWERS = "manifest.csv", "workspaces", "answers"
MOST_EXPORTS = 10_000
_COLUMNS = ("workspace", "task", "level", "seed", "wording", "obfuscated", "mark", "task_file")


@dataclass(frozen=True, kw_only=True)
class ExportedGrid:
    manifest: Path
    workspaces: Path
    added: int
    total: int


def is_grid(folder: Path) -> bool:
    return (folder / GRID_MANIFEST).is_file() and (folder / ANSWERS).is_dir()


def export_grid(
    recipes: Sequence[TaskRecipe],
    variants: Sequence[Choices],
    out: Path,
    workspaces: Path | None = None,
    warn: Callable[[str], object] = lambda _: None,
) -> ExportedGrid:
    """Export each task in each variant: its task file and answers to `out/answers`, and its workspace elsewhere.

    A workspace is named by its mark, since an agent sees its folder's name, and a task's name tells the goal.
    What the grid already has is left as it is, so a command can be repeated, or given more seeds.
    """
    workspaces = workspaces or out / WORKSPACES
    hidden, shown = (out / ANSWERS).resolve(), workspaces.resolve()
    if hidden.is_relative_to(shown) or shown.is_relative_to(hidden):
        raise InputError(f"{workspaces} would not keep the workspaces apart from the answers in {out / ANSWERS}")
    if twice := [name for name, count in Counter(recipe.path.stem for recipe in recipes).items() if count > 1]:
        raise InputError(f"several tasks are named {first_few(twice)}; rename one's file")
    cells = [
        (recipe, replace(choices, level=checked_level(task, choices.level)))
        for recipe in recipes
        for task in [recipe.task]
        for choices in variants
    ]
    for recipe, choices in cells:
        check_wording(recipe, choices.wording, obfuscate=choices.obfuscate)
    rows = _read_manifest(out / GRID_MANIFEST)
    before = len(rows)
    try:
        for folder in (out / ANSWERS, workspaces):
            folder.mkdir(parents=True, exist_ok=True)
        for recipe, choices in cells:
            if row := _export(recipe, choices, out, workspaces, rows, warn):
                _append(out / GRID_MANIFEST, row)
                rows[row["task_file"]] = row
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror or error}") from error
    return ExportedGrid(manifest=out / GRID_MANIFEST, workspaces=workspaces, added=len(rows) - before, total=len(rows))


def _export(
    recipe: TaskRecipe,
    choices: Choices,
    out: Path,
    workspaces: Path,
    rows: dict[str, dict[str, str]],
    warn: Callable[[str], object],
) -> dict[str, str] | None:
    """Export one cell, and return its row of the manifest; None if the grid has it already."""
    parts = (recipe.path.stem, choices.level, f"seed{choices.seed}")
    rest = [f"wording{choices.wording}"] * (choices.wording > 1) + ["obfuscated"] * choices.obfuscate
    home = out / ANSWERS / "_".join(map(str, (*parts, *rest)))
    with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as scratch:
        draft = export_task(recipe, Path(scratch, "export"), choices, warn)
        task, task_file = load_task(draft), (home / draft.name).relative_to(out).as_posix()
        assert task.mark is not None
        if task_file in rows and rows[task_file]["mark"] == task.mark:
            return None
        if taken := next((path for path in (home, workspaces / task.mark) if path.exists()), None):
            raise InputError(f"{taken} exists, and is not this export as the manifest has it; choose another folder")
        workspace = Path(shutil.move(draft.with_name(WORKSPACE), workspaces / task.mark))
        draft.parent.rename(home)
    place = workspace.relative_to(out) if workspace.is_relative_to(out) else workspace.absolute()
    values = (place.as_posix(), task.name, choices.level, choices.seed, choices.wording, choices.obfuscate)
    return dict(zip(_COLUMNS, map(str, (*values, task.mark, task_file)), strict=True))


def _read_manifest(path: Path) -> dict[str, dict[str, str]]:
    """Return the rows of an earlier export, by their task files."""
    if not path.exists():
        return {}
    reader = csv.DictReader(read_text(path).splitlines())
    if tuple(reader.fieldnames or ()) != _COLUMNS:
        raise InputError(f"{path} exists, and is not a manifest as `task export` writes it; choose another folder")
    return {row["task_file"]: row for row in reader}


def _append(path: Path, row: dict[str, str]) -> None:
    with path.open("a", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _COLUMNS, lineterminator="\n")
        if not file.tell():
            writer.writeheader()
        writer.writerow(row)
