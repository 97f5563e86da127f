"""What `validate` found of a judge on each rubric item, kept in the cache folder so that a later gate can rest on it.

A judge's settings are those that a results folder stores for it, as JSON. A verdict holds for the ones that shape the
item's score.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from fairjudge.analysis.validation_results import JudgeResult
from fairjudge.core.cache_folder import cache_folder
from fairjudge.core.vocabulary import Level
from fairjudge.pipeline.stages.judges import SCORES
from fairjudge.report.exports import replacing
from fairjudge.store import cannot_write, digest
from fairjudge.validation.observations import JudgeObservations

Settings = Mapping[str, Any]


def folder() -> Path:
    return cache_folder() / "validated-items"


def keep_item_verdicts(judges: Sequence[JudgeObservations], results: Sequence[JudgeResult]) -> None:
    """Keep the verdict on each labelled item. A failure withdraws an earlier pass; an inconclusive one does not."""
    settings = {each.judge: each.settings for each in judges if each.settings and not each.error}
    for result in (result for result in results if result.judge in settings):
        for item in (item for item in result.items if item.default and item.verdict != "not validated"):
            level, own = Level(item.level), settings[result.judge]
            wording, shaping = wording_of(own["rubric"], level, item.item), shaping_settings(own, level)
            if item.verdict == "inconclusive" and any(each["settings"] == shaping for each in passes(wording)):
                continue
            path = folder() / wording / f"{digest(shaping)}.json"
            kept = {"item": item.item, "level": level, "verdict": item.verdict, "reason": item.reason}
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise cannot_write(path, error) from error
            with replacing(path) as file:
                json.dump(kept | {"labels": result.labels, "settings": shaping}, file, indent=1)


def verdicts(wording: str) -> Iterator[dict[str, Any]]:
    """Yield every judge's verdict on an item in this wording. A damaged file is no verdict."""
    for path in sorted((folder() / wording).glob("*.json")):
        with suppress(OSError, ValueError, TypeError, LookupError):
            kept = json.loads(path.read_bytes())
            yield {"verdict": kept["verdict"], "reason": kept["reason"], "settings": dict(kept["settings"])}


def passes(wording: str) -> list[dict[str, Any]]:
    return [each for each in verdicts(wording) if each["verdict"] == "pass"]


def wording_of(rubric: Settings, level: Level, item: str) -> str:
    """Return a hash of what a judge reads of the rubric for an item.

    A prompt about code or reasoning holds all that level's items, and one about actions holds its own item alone.
    """
    items = [each for each in rubric["items"] if level in each["applies_to"]]
    if level is not Level.ACTIONS:
        return digest(level, item, [{key: each[key] for key in each if key != "weight"} for each in items])
    (own,) = (each for each in items if each["id"] == item)
    return digest(level, own["question"] or (own["title"], own["levels"], own["combine"]))


def shaping_settings(settings: Settings, level: Level) -> dict[str, Any]:
    """Return the settings besides the wording that shape a level's scores, flat, with a hash for each long one."""
    own = ("max_tokens", "actions_template")
    others = own if level is Level.ACTIONS else settings.keys() - {"judge", "sampling", "rubric", "items", own[1]}
    flat = {
        **{key: value for key, value in settings["judge"].items() if key not in ("name", "warnings", "concurrency")},
        **{key: value for key, value in settings["sampling"].items() if key != "seed"},
        **{key: digest(settings[key]) if key.endswith("template") else settings[key] for key in others},
        "version": SCORES.version,
    }
    return dict(sorted(flat.items()))
