"""Keep what a task gave the agent from counting as the agent's own specification or words."""

from contextlib import suppress
from dataclasses import replace

from fairjudge.core.errors import InputError
from fairjudge.core.limits import SPECIFICATION_BYTES
from fairjudge.core.run import Run, Step
from fairjudge.core.task import Task
from fairjudge.core.text import read_text
from fairjudge.readers.names import DOCUMENTS
from fairjudge.readers.specifications import is_same
from fairjudge.tasks.finder import WORKSPACE


def given_texts(task: Task) -> list[str]:
    """The task's own documents, and the prompt of an export."""
    prompts = [task.path.parent / WORKSPACE / "prompt.md"] if task.path and task.mark else []
    texts = []
    for path in (*task.files, *prompts):
        with suppress(InputError, OSError):  # replay reports a file that is missing
            if path.suffix.lower() in DOCUMENTS and path.stat().st_size <= SPECIFICATION_BYTES:
                texts.append(read_text(path))
    return texts


def without_given(run: Run, given: list[str]) -> Run:
    """In a plain folder nothing else tells who wrote a file, so there a copy becomes the task."""

    def is_given(text: str) -> bool:
        return any(is_same(text, other) for other in given)

    if not given:
        return run
    steps = run.steps
    if run.format == "plain":
        steps = tuple(Step(role="task", text=s.text) if s.role == "agent" and is_given(s.text) else s for s in steps)
    return replace(run, steps=steps, documents={n: text for n, text in run.documents.items() if not is_given(text)})
