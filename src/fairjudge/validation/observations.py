"""What validation works from, whether a judge was asked just now or its scores were stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fairjudge.core.score_facts import Probes, ScoreFacts
from fairjudge.core.task import Goal


@dataclass(frozen=True, kw_only=True)
class RunInfo:
    id: str
    name: str
    path: str = ""
    agent: str | None = None
    task: str | None = None
    goal: Goal | None = None
    protected: str | None = None
    linter: Mapping[str, int] = field(default_factory=dict)  # its level for each item
    linter_total: float | None = None  # FairnessBench's linter gives one score for the whole script
    goal_met: bool | None = None
    flags: frozenset[str] | None = None  # None where the results do not tell

    @classmethod
    def of(cls, row: Mapping[str, Any], goal: Goal | None = None) -> "RunInfo":
        """Build one from a row of `runs.jsonl`."""
        return cls(
            id=str(row.get("id") or row["run"]),
            name=str(row.get("run") or row["id"]),
            path=row.get("path") or "",
            agent=row.get("agent"),
            task=row.get("task"),
            goal=goal,
            protected=" and ".join(row.get("protected") or ()) or None,
            linter=dict(row.get("linter_scores") or {}),
            goal_met=(row.get("model") or {}).get("goal_met"),
            flags=frozenset(row["flags"]) if row.get("flags") is not None else None,
        )


@dataclass(kw_only=True)
class JudgeObservations:
    """All that one judge said. The mappings are by a run's id."""

    judge: str
    scores: dict[str, ScoreFacts] = field(default_factory=dict)
    probes: dict[str, Probes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    settings: Mapping[str, Any] | None = None  # as a results folder stores them, where all its scores were made so


@dataclass(kw_only=True)
class JudgedRuns:
    runs: list[RunInfo] = field(default_factory=list)
    judges: list[JudgeObservations] = field(default_factory=list)


def unused_name(name: str, taken: Mapping[str, object] | set[str]) -> str:
    return next(each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name} #{n}") not in taken)
