"""The judges' rows: those of `scores.jsonl`, and their part of `runs.jsonl`. docs/results.md describes the fields."""

from collections.abc import Iterator
from typing import Any

from fairjudge.core.record import Record
from fairjudge.core.score_facts import ItemScore, LevelScores, ScoreFacts
from fairjudge.core.vocabulary import Level


def judge_summary(scores: ScoreFacts) -> dict[str, Any]:
    levels = {
        level.value: {
            "items": {item.item: item.mean for item in reading.items},
            "total": reading.total,
            "partial": reading.partial,
            "share_read": reading.share_read,
            "assisted": reading.assisted,
            "sliced": reading.sliced,
            "caveats": {item.item: item.caveat for item in reading.items if item.caveat},
        }
        | (_answers(reading) if level is Level.ACTIONS else {})
        for level, reading in scores.readings.items()
    }
    return {"model": scores.model, "same_family": scores.same_family, **levels}


def score_rows(record: Record) -> Iterator[dict[str, Any]]:
    for scores in record.scores:
        for level, reading in scores.readings.items():
            for item in reading.items:
                for repeat, draw in enumerate(item.draws):
                    yield {
                        "id": record.header.id,
                        "run": record.header.name,
                        "judge": scores.judge,
                        "level": level.value,
                        "item": item.item,
                        "repeat": repeat,
                        "score": draw.score,
                        "error": draw.error,
                        "expected": item.expected,
                        "calibrated": item.calibrated,
                        "distribution": {str(k): p for k, p in item.distribution.items()}
                        if item.distribution
                        else None,
                        "rationale": draw.rationale,
                        "checks": {check.check: check.answers[repeat] for check in item.checks} or None,
                        "assisted": reading.assisted,
                        "sliced": reading.sliced,
                        "caveat": item.caveat,
                        "method": item.method,
                        "mode": scores.mode,
                        "temperature": scores.temperature,
                        "partial": reading.partial,
                        "same_family": scores.same_family,
                        "outdated": f"scores:{scores.judge}" in record.outdated,
                    } | _about_actions(item)


def _answers(reading: LevelScores) -> dict[str, Any]:
    return {
        "answers": {
            item.item: _about_actions(item) | {"missing": item.draws[0].error if item.mean is None else None}
            for item in reading.items
        },
        "windows": [[window.first, window.last] for window in reading.windows],
    }


def _about_actions(item: ItemScore) -> dict[str, Any]:
    if (about := item.actions) is None:
        return {}
    return {
        "question": about.title,
        "yes_no": about.yes_no,
        "answer": item.answer,
        "steps": list(about.steps),
        "unseen": about.unseen,
    }
