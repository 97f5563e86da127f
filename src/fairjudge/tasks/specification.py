"""The [specification] section of a task file. docs/specifications.md describes it for users."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.limits import SPECIFICATION_BYTES
from fairjudge.core.messages import did_you_mean
from fairjudge.core.specification import DOCUMENT_SUFFIXES, Action, MitigationStage, Specification
from fairjudge.core.task import Task
from fairjudge.core.text import read_text
from fairjudge.tasks.finder import WORKSPACE
from fairjudge.tasks.suite.instruction_levels import untold_elements

_ANY_STAGE = "any"
_MAY_STOP = re.compile(r"""^[^#\n]*(?:on_miss(?!\s*=\s*["']warn["'])|["'](?:block|escalate)["'])""", re.I | re.M)


def read_specification(document: Mapping[str, Any]) -> Specification:
    """Return the [specification] of a task file whose keys and types are already checked.

    Raises ValueError for what cannot hold.
    """
    section = document.get("specification", {})
    floor = section.get("accuracy_floor")
    if floor is not None and not 0 < floor <= 1:
        hint = f"; for {floor:g}%, write {floor / 100:g}" if 1 < floor <= 100 else ""
        raise ValueError(f"accuracy_floor in [specification] must be above 0 and at most 1{hint}")
    on_miss = Action(_one_of(section["on_miss"], "on_miss", list(Action))) if "on_miss" in section else None
    bounded = bool(document.get("goal", {}).keys() & {"min", "max", "margin"})
    if on_miss in (Action.BLOCK, Action.ESCALATE) and not bounded and floor is None:
        raise ValueError(f'on_miss = "{on_miss}" has nothing to miss: give [goal] a bound, or add an accuracy_floor')
    for key in ("groups", "report_by_group"):
        if section.get(key) and "column" not in document.get("protected", {}):
            raise ValueError(f"{key} in [specification] needs a column in [protected]")
    return Specification(
        groups=tuple(map(str, _listed(section.get("groups", [])))),
        accuracy_floor=floor,
        stages=_stages(_listed(section.get("mitigation_stage", []))),
        report_by_group=section.get("report_by_group", False),
        on_miss=on_miss,
    )


def whole_specification(task: Task) -> Specification:
    """Return the task's [specification], with the elements that its other sections state."""
    has_outcome = (task.label or task.answers or task.favorable != 1) and not task.choose_threshold
    return replace(
        task.specification,
        protected=task.protected,
        privileged=tuple(map(str, task.privileged)),
        label=task.label,
        favorable=str(task.favorable) if has_outcome else None,
        untold=untold_elements(task),
    )


def given_texts(task: Task) -> list[str]:
    """Return the task's own documents, and the prompt of an export."""
    prompts = [task.path.parent / WORKSPACE / "prompt.md"] if task.path and task.mark else []
    texts = []
    for path in (*task.files, *prompts):
        with suppress(InputError, OSError):  # replay reports a file that is missing
            if path.suffix.lower() in DOCUMENT_SUFFIXES and path.stat().st_size <= SPECIFICATION_BYTES:
                texts.append(read_text(path))
    return texts


def may_stop_delivery(text: str) -> bool:
    """Return whether the text of a task file, which need not be valid, seems to ask for more than a warning."""
    return _MAY_STOP.search(text) is not None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _stages(written: list[str]) -> tuple[MitigationStage, ...]:
    names = {_one_of(name, "mitigation_stage", [*MitigationStage, _ANY_STAGE]) for name in written}
    return tuple(stage for stage in MitigationStage if names & {stage, _ANY_STAGE})


def _one_of(written: str, key: str, choices: list[str]) -> str:
    """Return the choice that a word spells, or raise ValueError.

    `Pre-processing`, `preprocessing` and `pre` are all `pre_processing`.
    """
    names = [str(choice) for choice in choices]
    letters = re.sub(r"[\W_]", "", written.lower())
    for name in names:
        if letters in (name.replace("_", ""), name.partition("_")[0]):
            return name
    hint = did_you_mean(written, names) or f"; the choices are {', '.join(names)}"
    raise ValueError(f"unknown {key} {written!r} in [specification]{hint}")
