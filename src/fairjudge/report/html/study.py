"""The study view's figures, worked out for every grouping that the reader can choose."""

from collections.abc import Sequence
from typing import Any

from fairjudge.analysis.study import StudyRun, groupings, level_order, partition
from fairjudge.analysis.study_effects import effects
from fairjudge.analysis.study_imported import imported_outcomes_of
from fairjudge.analysis.study_models import panels, repeats
from fairjudge.analysis.study_summaries import Summaries

MOST_GROUPS = 200  # a column with more values than this names runs, and does not group them


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6)


def study(runs: Sequence[StudyRun]) -> dict[str, Any]:
    summaries, values = Summaries(runs), groupings(runs)
    places = {name: {value: place for place, value in enumerate(own)} for name, own in values.items()}

    def summary(key: Sequence[str | None], members: Sequence[int]) -> dict[str, Any]:
        return {
            "key": key,
            "runs": len(members),
            "rates": {name: list(map(rounded, rate)) for name, rate in summaries.rates(members).items()},
            "means": {name: list(map(rounded, mean)) for name, mean in summaries.means(members).items()},
        }

    def order(names: Sequence[str], key: Sequence[str | None]) -> list[float]:
        pairs = zip(names, key, strict=True)
        return [float("inf") if value is None else places[name][value] for name, value in pairs]

    def grouped(*names: str) -> list[dict[str, Any]] | None:
        parts = partition(runs, lambda run: tuple(run.groups.get(name) for name in names))
        if len(parts) > MOST_GROUPS:
            return None
        return [summary(key, parts[key]) for key in sorted(parts, key=lambda key: order(names, key))]

    levels = level_order(runs)
    agents = len(values.get("agent", ())) > 1
    pools_agents = agents and len({run.groups.get("task") for run in runs}) > 1  # in one task, they are tested apart
    return {
        "all": summary((), range(len(runs))),
        "groupings": [
            {
                "name": name,
                "values": own,
                "groups": grouped(name),
                "by_agent": grouped("agent", name) if agents and name != "agent" else None,
            }
            for name, own in values.items()
        ],
        "panels": panels(runs),
        "repeats": sorted(repeats(runs), key=lambda r: order(("task", "agent", "level"), (r.task, r.agent, r.level))),
        "imported": imported_outcomes_of(runs),
        "level_order": levels,
        "level_pairs": len(levels.pairs),
        "effects": effects(runs, levels.pairs, by_agent=False),
        "effects_by_agent": effects(runs, levels.pairs, by_agent=True) if pools_agents else None,
    }
