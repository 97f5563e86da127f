"""The parts of the prompts about a transcript, from `actions.jinja`."""

from collections.abc import Sequence
from functools import cache

from fairjudge.core.task import Task
from fairjudge.prompts.goals import fill_check
from fairjudge.prompts.renderer import BUNDLED, Template
from fairjudge.rubrics import ActionItem

Choice = tuple[str, int, int, str]  # its letter, its first and last step, and perhaps how it starts


@cache
def template() -> Template:
    return Template(BUNDLED / "actions.jinja")


def instructions() -> str:
    return template().render("instructions", {})


def window_text(text: str, number: int, windows: int) -> str:
    return template().render("window", {"text": text, "number": number, "windows": windows})


def item_question(item: ActionItem, task: Task | None, windows: int, *, reworded: bool, with_reasons: bool) -> str:
    values = _wording(item, task) | {"windows": windows, "reworded": reworded, "neutral": item.neutral}
    return "".join(
        template().render(block, values) for block in ("item", "name_the_steps")[: 1 + with_reasons]
    ).rstrip()


def step_question(item: ActionItem, task: Task | None, score: int, choices: Sequence[Choice]) -> str:
    """Return the question of which steps show an answer."""
    lines = (
        f"{letter}: {f'step {first}' if first == last else f'steps {first} to {last}'}{start and ', '}{start}"
        for letter, first, last, start in choices
    )
    values = _wording(item, task) | {"answer": item.levels[score], "choices": "\n".join(lines)}
    return template().render("which_step", values).rstrip()


def _wording(item: ActionItem, task: Task | None) -> dict[str, object]:
    return {"question": item.question and fill_check(item.question, task), "title": item.title, "levels": item.levels}
