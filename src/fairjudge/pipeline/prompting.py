"""The prompts that a job would send, without sending them."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from fairjudge.core.errors import InputError
from fairjudge.core.record import StageFailure
from fairjudge.core.run import Unreadable
from fairjudge.core.vocabulary import Level
from fairjudge.judge.interface import Message
from fairjudge.linters import lint_run
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.judging import open_panel
from fairjudge.pipeline.progress import Progress
from fairjudge.pipeline.settings import Inputs, Judging
from fairjudge.pipeline.worker_functions import attempt


def prompts_for(inputs: Inputs, judging: Judging, *, level: Level | None) -> Iterator[tuple[str, list[Message]]]:
    """Yield a title and the chat messages for each run, level, item and check."""
    judging.rubric()
    if not judging.panel:
        raise InputError("--judge none sends no prompt; name the judge whose prompt you want")
    progress = Progress()
    intake, found = Intake(inputs, progress.warn), False
    with ExitStack() as cleanup:
        judge = open_panel(judging, progress, cleanup)[0]
        scorer = replace(judging.scorer(judge), levels=(level,) if level else tuple(Level))
        for run in intake.runs():
            if isinstance(run, Unreadable):
                progress.warn(run.error)
                continue
            task = intake.task_of(run)
            linted = (scorer.assisted or scorer.sliced) and run.script
            code = attempt(partial(lint_run, run, task, inputs.protected)) if linted else None
            for request in scorer.requests(run, task, None if isinstance(code, StageFailure) else code):
                for topic, question in request.questions.items():
                    found = True
                    title = ", ".join(filter(None, [run.name, request.level, *topic]))
                    yield title, judge.messages(request.prefix, question, scorer.sampling.mode)
            windows = scorer.actions.requests(run, task) if scorer.actions else []
            for number, window in enumerate(windows, start=1):
                for item, question in window.questions.items():
                    found = True
                    title = f"{run.name}, {Level.ACTIONS}, {item}, window {number} of {len(windows)}"
                    yield title, judge.messages(window.prefix, question, scorer.sampling.mode)
    if not found:
        raise InputError("there is no prompt: no readable run has that level and item")
