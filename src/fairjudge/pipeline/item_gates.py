"""Refuse a gate on a rubric item unless it is well formed, and each judge has passed validation on that item."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fairjudge.analysis.gate import CHECKS, validate_checks
from fairjudge.analysis.item_gate import ItemGate
from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Level
from fairjudge.pipeline import item_verdicts
from fairjudge.pipeline.settings import Judging
from fairjudge.rubrics import ActionItem, Item
from fairjudge.store.codec import encode

if TYPE_CHECKING:
    from fairjudge.pipeline.judging import JudgeStages

_HASHED = {"settings": "the model behind that name, its server or its profile has changed"}
_HOW = "Run `fairjudge validate` with the same judging options, on labelled runs."


def with_levels(checks: Sequence[str], judging: Judging) -> tuple[str, ...]:
    """Return the checks of `--fail-on`, with a check for each level of each item that they name.

    Raises InputError for a check that is malformed, or on an item that no judge has passed. It opens no judge.
    """
    return tuple(
        dict.fromkeys(each for check in checks for each in ([check] if check in CHECKS else _gates(check, judging)))
    )


def require_passes(checks: Sequence[str], judges: Sequence["JudgeStages"]) -> None:
    """Raise InputError unless each judge, as it is set now, has passed on each item. `checks` have their levels."""
    for gate in (ItemGate.parse(check) for check in checks if check not in CHECKS):
        assert gate.level
        for judge in judges:
            settings = json.loads(encode(judge.described))
            found = list(item_verdicts.verdicts(item_verdicts.wording_of(settings["rubric"], gate.level, gate.item)))
            if why := _why_not(found, item_verdicts.shaping_settings(settings, gate.level)):
                raise InputError(f"--fail-on {gate}: {judge.name} has not passed validation on this item. {why}")


def _gates(check: str, judging: Judging) -> Iterator[str]:
    gate, rubric = ItemGate.parse(check), judging.rubric()
    validate_checks([gate.item], (item.id for item in rubric.items))
    named = [(level, item) for item in rubric.items if item.id == gate.item for level in item.applies_to]
    if not named and gate.item in CHECKS:
        raise InputError(f"--fail-on {check}: a flag takes no level and no threshold")
    if not (chosen := [(level, item) for level, item in named if gate.level in (None, level)]):
        raise InputError(f"--fail-on {check}: {gate.item} applies to {' and '.join(level for level, _ in named)}")
    if not judging.panel:
        raise InputError(f"--fail-on {check}: a rubric item needs a judge, and --judge is none")
    for level, item in chosen:
        _check_condition(gate, item)
        _check_any_pass(own := replace(gate, level=level), level, json.loads(encode(rubric)))
        yield str(own)


def _check_condition(gate: ItemGate, item: Item) -> None:
    least, most = min(item.levels), max(item.levels)
    if gate.is_yes_or_no and not (isinstance(item, ActionItem) and item.question):
        raise InputError(f"--fail-on {gate}: give a threshold, in quotes for the shell, such as '{item.id}<{most}'")
    if (fails := gate.fails_at(least)) == gate.fails_at(most):
        outcome = "fail" if fails else "pass"
        raise InputError(f"--fail-on {gate}: scores go from {least} to {most}, so every run would {outcome}")


def _check_any_pass(gate: ItemGate, level: Level, rubric: dict[str, Any]) -> None:
    found = list(item_verdicts.verdicts(item_verdicts.wording_of(rubric, level, gate.item)))
    if all(each["verdict"] != "pass" for each in found):
        tried = "".join(f" {each['settings'].get('model')}: {each['verdict']}. {each['reason']}" for each in found[:2])
        raise InputError(
            f"--fail-on {gate}: no judge has passed validation on this item, so worded.{tried or f' {_HOW}'}"
        )


def _why_not(found: Sequence[dict[str, Any]], settings: dict[str, Any]) -> str | None:
    if same := next((each for each in found if each["settings"] == settings), None):
        return None if same["verdict"] == "pass" else f"Its verdict: {same['verdict']}. {same['reason']}"
    for each in found:
        if each["verdict"] == "pass" and (then := each["settings"]).get("model") == settings["model"]:
            changed = (key for key in then | settings if then.get(key) != settings.get(key))
            changes = [_HASHED.get(key) or f"{key} was {then.get(key)}, and is {settings.get(key)}" for key in changed]
            return f"It passed under other settings: {'; '.join(changes)}. {_HOW}"
    return _HOW
