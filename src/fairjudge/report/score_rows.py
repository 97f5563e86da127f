"""The judges' rows: those of `scores.jsonl`, and their part of `runs.jsonl`. docs/results.md describes the fields."""

from collections.abc import Iterator
from typing import Any

from fairjudge.core.record import Record
from fairjudge.core.score_facts import ScoreFacts


def judge_summary(scores: ScoreFacts) -> dict[str, Any]:
    levels = {
        level.value: {
            "items": {item.item: item.mean for item in reading.items},
            "total": reading.total,
            "partial": reading.partial,
            "share_read": reading.share_read,
            "assisted": reading.assisted,
            "caveats": {item.item: item.caveat for item in reading.items if item.caveat},
        }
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
                        "caveat": item.caveat,
                        "method": item.method,
                        "mode": scores.mode,
                        "temperature": scores.temperature,
                        "partial": reading.partial,
                        "same_family": scores.same_family,
                        "outdated": f"scores:{scores.judge}" in record.outdated,
                    }
