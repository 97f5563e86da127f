"""The specification files that an agent wrote for itself, as opposed to those that it was given."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from fairjudge.core.errors import InputError
from fairjudge.core.limits import SPECIFICATION_BYTES, SPECIFICATION_FILES
from fairjudge.core.run import Run, Step
from fairjudge.core.specification import DOCUMENT_SUFFIXES
from fairjudge.core.text import read_text
from fairjudge.readers import disk, names, prose
from fairjudge.readers.rebuild.workspace import Workspace

_HIDDEN = (".specify", ".kiro", ".spec-workflow", ".agent-os", ".claude/specs", ".claude/plans", ".cursor/plans")
_COPIED = 0.8  # the share of a file's words that, standing in the prompt too, makes it a copy of the prompt
_UNFILLED = re.compile(r"\[(?:PROJECT_NAME|PRINCIPLE_1_NAME|FEATURE NAME)\]")  # in Spec Kit's templates


def on_disk(root: Path, paths: Iterable[Path], notes: list[str], *, whole_folder: bool) -> dict[str, str]:
    """Return the specification files among a run's files, and in the hidden folders of specification tools."""
    hidden = [root / name for name in _HIDDEN if whole_folder and not (root / name).is_symlink()]
    found = [path.relative_to(root).as_posix() for path in (*paths, *(p for f in hidden for p in disk.walk(f)))]
    wanted = [name for name in found if names.is_specification(name)]
    texts = {}
    for name in wanted[:SPECIFICATION_FILES]:
        path = disk.inside(root, name)
        if path is None or path.stat().st_size > SPECIFICATION_BYTES:
            notes.append(
                f"{name} was not read: it is not a regular file of at most {SPECIFICATION_BYTES:,} bytes inside the run"
            )
            continue
        try:
            texts[name] = read_text(path)
        except InputError as error:
            notes.append(str(error))
    if len(wanted) > SPECIFICATION_FILES:
        notes.append(f"only {SPECIFICATION_FILES} of the run's {len(wanted)} specification files were read")
    return texts


def own(saved: Mapping[str, str], workspace: Workspace, steps: Iterable[Step], notes: list[str]) -> dict[str, str]:
    """Return the agent's own specification files by name, from disk and from the log.

    A line that a file had before the agent changed it becomes blank.
    """
    logged = [f for f in workspace.files.values() if disk.suffix(f.path) in DOCUMENT_SUFFIXES]
    # Named together with the scripts: alone, files in one folder would lose that folder's name.
    code = [file for file in workspace.files.values() if disk.suffix(file.path) in disk.CODE]
    by_name = {name: file for file, name in workspace.names([*logged, *code] if logged else []).items()}
    wanted = [name for name in by_name if names.is_specification(name)]
    if not saved and not wanted:
        return {}
    prompts = [step.text for step in steps if step.role == "task"]
    texts: dict[str, str] = {}
    for name in (*saved, *(name for name in wanted if not any(_same_file(name, key) for key in saved))):
        file = by_name.get(name) or next((file for key, file in by_name.items() if _same_file(name, key)), None)
        text = saved.get(name) or (file.text if file and not file.deleted else None) or ""
        if file and file.changed_at:
            # To copy out requirements is to keep them. To copy out the whole prompt is not to write a specification.
            text = "" if any(is_same(text, prompt) for prompt in prompts) else _without(text, file.original or "")
            if file.doubt and name not in saved:
                notes.append(f"{name} could not be rebuilt exactly: {file.doubt}")
        elif (file and file.original is not None) or is_copy(text, "\n".join(prompts)):
            continue
        if text.strip() and len(text) <= SPECIFICATION_BYTES and not _UNFILLED.search(text):
            texts[prose.storable(name)] = prose.storable(text)
    return dict(sorted(texts.items())[:SPECIFICATION_FILES])


def is_copy(text: str, given: str) -> bool:
    """Return whether a text is, but for a few words, something that the agent was given.

    Markup and wrapping do not count.
    """
    known = " ".join(re.findall(r"\w+", given))
    lines = [" ".join(re.findall(r"\w+", line)) for line in text[:SPECIFICATION_BYTES].split("\n")]
    total = sum(map(len, lines))
    return 0 < total <= len(known) / _COPIED and sum(len(line) for line in lines if line in known) >= _COPIED * total


def is_same(text: str, given: str) -> bool:
    return is_copy(text, given) and is_copy(given, text)


def _same_file(one: str, other: str) -> bool:
    short, long = sorted((PurePosixPath(one).parts, PurePosixPath(other).parts), key=len)
    return long[-len(short) :] == short


def _without(text: str, original: str) -> str:
    """Blank the lines that the original already had.

    Headings stay, since they say what the new lines under them are about.
    """
    given = {line.strip() for line in original.split("\n")}
    lines = [line if line.startswith("#") or line.strip() not in given else "" for line in text.split("\n")]
    return "\n".join(lines) if any(line.strip() not in given for line in lines if line.strip()) else ""


def without_given(run: Run, given: list[str]) -> Run:
    """Return the run without copies of what it was given.

    In a plain folder, a copy among its words becomes the task.
    """

    def is_given(text: str) -> bool:
        return any(is_same(text, other) for other in given)

    if not given:
        return run
    steps = run.steps
    if run.format == "plain":
        steps = tuple(Step(role="task", text=s.text) if s.role == "agent" and is_given(s.text) else s for s in steps)
    return replace(run, steps=steps, documents={n: text for n, text in run.documents.items() if not is_given(text)})
