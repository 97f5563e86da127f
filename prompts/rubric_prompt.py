"""Turn a template, a rubric and an artifact into prompts, split where a judge can reuse what it has read."""

import re
from dataclasses import dataclass, replace
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from fairjudge.core.errors import InputError
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import CODE_AND_REASONING, Level
from fairjudge.prompts.condense import CondensedText
from fairjudge.prompts.goals import describe_goal, fill_check
from fairjudge.prompts.renderer import BUNDLED, Template, fence
from fairjudge.rubrics import Item, Rubric

DEFAULT_TEMPLATE = BUNDLED / "score.jinja"
_ARTIFACT_MARK, _EVIDENCE_MARK = "\0artifact\0", "\0evidence\0"
_MARK = re.compile(rf"<(\w+)>\n{_ARTIFACT_MARK}\n</\1>|{_EVIDENCE_MARK}")


class QuestionTopic(NamedTuple):
    """What a question is about: an item's level, or one check of its checklist."""

    item: str
    check: str | None = None


@dataclass(frozen=True, kw_only=True)
class Style:
    checklists: bool = False
    reworded: bool = False
    evidence: str | None = None  # the linter's, in words
    sliced: bool = False  # the code is its program slice


@dataclass(frozen=True, kw_only=True)
class Prompts:
    """The prompt for a topic is `instructions + artifact + questions[topic]`."""

    instructions: str
    artifact: str
    questions: dict[QuestionTopic, str]


_PLAIN = Style()


class RubricPrompter:
    """A template is one whole prompt for one question. The parts that prompts share are found by comparing them."""

    def __init__(self, rubric: Rubric, template: Path | None = None) -> None:
        self.rubric = rubric
        self.template = Template(template or DEFAULT_TEMPLATE)
        self.has_checklists = "check" in self.template.uses and any(item.checklist for item in rubric.items)
        self.shows_evidence = "evidence" in self.template.uses
        self._blanks: dict[object, Prompts] = {}
        self._instructions = {
            (level, checklists): self._shared_by_all_runs(level, checklists)
            for level in CODE_AND_REASONING
            for checklists in {False, self.has_checklists}
            if rubric.for_level(level)
        }

    def prompts(self, level: Level, excerpt: CondensedText, task: Task | None, style: Style = _PLAIN) -> Prompts:
        """Return a run's prompts. The default template is rendered once for a task, and each run is filled in."""
        if self.template.path != DEFAULT_TEMPLATE:
            return self._rendered(level, excerpt, task, style)
        marked = replace(style, evidence=style.evidence and _EVIDENCE_MARK)
        key = level, excerpt.partial, task and (task.goal, task.protected), marked
        if (blank := self._blanks.get(key)) is None:
            blank = self._blanks[key] = self._rendered(level, replace(excerpt, text=_ARTIFACT_MARK), task, marked)
        filled = _MARK.sub(lambda m: fence(excerpt.text, m[1]) if m[1] else style.evidence or "", blank.artifact)
        return replace(blank, artifact=filled)

    def _rendered(self, level: Level, excerpt: CondensedText, task: Task | None, style: Style) -> Prompts:
        whole = self._render(level, excerpt, task, style, describe_goal(task))
        shared = _shared_lines([text.rstrip() for text in whole.values()])
        instructions = _shared_lines([self._instructions[level, style.checklists], shared])
        return Prompts(
            instructions=instructions,
            artifact=shared[len(instructions) :],
            questions={topic: text[len(shared) :].rstrip() for topic, text in whole.items()},
        )

    def _shared_by_all_runs(self, level: Level, checklists: bool) -> str:
        """Return the start that every run's prompt shares.

        Rendering two unlike runs also shows a template's faults before any work is done.
        """
        samples = [(CondensedText("a sample artifact", 1.0), "a goal"), (CondensedText("the other sample", 0.5), None)]
        texts: list[str] = []
        for excerpt, goal in samples:
            rendered = self._render(level, excerpt, None, Style(checklists=checklists), goal).values()
            if any(excerpt.text not in text for text in rendered):
                raise InputError(f"{self.template.path}: the template never shows {{{{ artifact }}}} for {level}")
            texts.extend(rendered)
        return _shared_lines(texts)

    def _render(
        self, level: Level, excerpt: CondensedText, task: Task | None, style: Style, goal: str | None
    ) -> dict[QuestionTopic, str]:
        items = self.rubric.for_level(level)
        shown = {item.id: item.model_dump(exclude={"checklist", "checks"}) for item in items}
        by_level = [item.id for item in items if not (style.checklists and item.checklist)]
        values = {
            "level": level.value,
            "items": [shown[name] for name in by_level],
            "artifact": excerpt.text,
            "partial": excerpt.partial,
            "goal": goal,
            "evidence": style.evidence,
            "reworded": style.reworded,
        }
        return {
            QuestionTopic(item.id, name): self.template.render(
                None, values | {"item": shown[item.id], "check": question}
            )
            for item in items
            for name, question in ([(None, None)] if item.id in by_level else _checks(item, level, task, style))
        }


def _checks(item: Item, level: Level, task: Task | None, style: Style) -> list[tuple[str | None, str | None]]:
    worded = {name: item.checks[name].wordings(level, assisted=bool(style.evidence)) for name in item.check_names}
    return [(name, fill_check(each[-1 if style.reworded else 0], task)) for name, each in worded.items() if each]


def _shared_lines(texts: list[str]) -> str:
    """Return the common start, cut at a line's end so that no token is split."""
    shared = commonprefix(texts)  # noqa: RUF071 (these are texts, not paths)
    return shared[: shared.rfind("\n") + 1]
