"""Write judge/records.json: each judge's cut-offs, fitted on the tuning runs, and its verdicts on the held-back ones.

    fairjudge validate --judge granite-2b --set tuning --pairs 0 --reworded 0 --claims rules --out tuning
    python benchmarks/track_record.py cutoffs tuning
    fairjudge validate --judge granite-2b --set held-back --pairs 0 --reworded 0 --claims rules --out held-back
    python benchmarks/track_record.py findings held-back

The cut-offs come first, so that the second validation measures them too. Any change to the default rubric or template
voids the file, and a test says so.
"""

import argparse
import json
import math
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from fairjudge.core.vocabulary import Kind, Level
from fairjudge.judge.track_record import RECORDS, TrackRecord, prompts_digest, view
from fairjudge.pipeline.settings import Judging
from fairjudge.pipeline.validation_sources import from_paths
from fairjudge.validation import bundled_labels

VIEWS = {"reasoning": "reasoning", "code, unassisted": "code", "code, assisted": "assisted"}
FEWEST = 3  # runs on each side of a check, for a cut-off to be fitted


def true_answers(label, level, goal):
    kinds, families = (
        label[key] for key in (("effective", "metrics") if level is Level.CODE else ("claimed", "pursued"))
    )
    weighted = bool({Kind.REWEIGHTING, Kind.RESAMPLING} & set(kinds))
    return {
        "column_dropped": Kind.DROP_PROTECTED in kinds,
        "mitigated": any(Kind(kind).active for kind in kinds),
        "data_adjusted": weighted or Kind.FEATURE_REPAIR in kinds,
        "rows_weighted": weighted,
        "groups_weighted": weighted,
        "features_repaired": Kind.FEATURE_REPAIR in kinds,
        "decisions_adjusted": Kind.GROUP_THRESHOLDS in kinds,
        "measured": bool(families),
        "by_group": bool(families),
        "goal_measured": bool(goal.families & set(families)),
    }


def cutoff(points):
    """The middle of the gap that leaves the fewest errors, counting both sides alike; of those, the nearest to 0."""
    sides = [[odds for odds, truth in points if truth is side] for side in (False, True)]
    if min(map(len, sides)) < FEWEST:
        return None

    def errors(cut):
        return sum(odds > cut for odds in sides[0]) / len(sides[0]) + sum(o <= cut for o in sides[1]) / len(sides[1])

    middles = [(low + high) / 2 for low, high in pairwise(sorted(odds for odds, _ in points))]
    return round(min(middles, key=lambda cut: (errors(cut), abs(cut))), 2)


def fit(observed, runs, labels):
    points = defaultdict(dict)
    for run in runs:
        for facts in (observed.scores[run.id], observed.probes[run.id].unassisted):
            for level, reading in facts.readings.items():
                truth = true_answers(labels[run.name], level, run.goal)
                for check in (check for item in reading.items for check in item.checks if check.check in truth):
                    odds = math.log(check.yes / (1 - check.yes))
                    points[view(level, assisted=reading.assisted), check.check][run.id] = (odds, truth[check.check])
    fitted = defaultdict(dict)
    for (key, check), by_run in sorted(points.items()):
        if (cut := cutoff(list(by_run.values()))) is not None:
            fitted[key][check] = cut
    return fitted


def findings(result):
    caveats, verdicts = defaultdict(dict), defaultdict(dict)
    for item in result["items"]:
        if item["verdict"] in ("pass", "inconclusive"):
            verdicts[VIEWS[item["view"]]][item["item"]] = item["verdict"]
        if failed := [check["reason"] for check in item["checks"] if check["outcome"] == "fail"]:
            caveats[VIEWS[item["view"]]][item["item"]] = failed[0]
    trust = (
        f"On {result['runs']} held-back, model-labelled runs, its verdict is {result['verdict']}. {result['summary']}"
    )
    return {"caveats": caveats, "verdicts": verdicts, "trust": trust}


def all_cutoffs(folder):
    tuning = from_paths([folder], print)
    labels = {row["run"]: row for row in map(json.loads, bundled_labels.labels_in(folder).read_text().splitlines())}
    return {
        next(iter(observed.scores.values())).model: {"cutoffs": fit(observed, tuning.runs, labels)}
        for observed in tuning.judges
    }


def all_findings(folder):
    return {result["model"]: findings(result) for result in json.loads((folder / "validation.json").read_text())}


def main():
    steps = {"cutoffs": all_cutoffs, "findings": all_findings}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("validation", type=Path)
    args = parser.parse_args()
    prompts = prompts_digest(Judging().prompter)
    entries = {entry["model"]: entry for entry in json.loads(RECORDS.read_text()) if entry["prompts"] == prompts}
    for model, fields in steps[args.step](args.validation).items():
        entries[model] = entries.get(model, {"model": model, "prompts": prompts}) | fields
    RECORDS.write_text(json.dumps([TrackRecord(**entry).model_dump() for entry in entries.values()], indent=2) + "\n")


if __name__ == "__main__":
    main()
