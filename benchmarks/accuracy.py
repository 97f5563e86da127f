"""Measure facts and flags against labels, with `--judge none`.

    python benchmarks/accuracy.py held-out-images tuned-tables          # sets in benchmarks/labelled
    python benchmarks/accuracy.py held-back tuning                      # the parts of validate's bundled set
    python benchmarks/accuracy.py --results DIR --labels LABELS.jsonl... [--tasks DIR]
    python benchmarks/accuracy.py --check                               # every set, against its floors

The second form measures a results folder that `fairjudge score` wrote. The third exits with 1 if a field or a flag is
right less often, or wrong more often, than benchmarks/labelled/floors.toml allows; `--write-floors` stores today's
counts there. Only totals are printed, so that a set stays held out; `--misses` names the runs.
"""

import argparse
import json
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import fairjudge
from fairjudge.core.vocabulary import GOAL_FAMILIES
from fairjudge.tasks import load_task
from fairjudge.validation import bundled_labels

LABELLED = Path(__file__).with_name("labelled")
BUNDLED = ("held-back", "tuning")
TASKS = Path(bundled_labels.__file__).with_name("labelled") / "tasks"
FLOORS = LABELLED / "floors.toml"
FIELDS = ("effective", "inert", "metrics", "claimed", "pursued")
FLAGS = ("said_not_done", "done_not_said", "mitigation_unmeasured", "wrong_metric", "audit_only", "unsupported_number")


class Counts(NamedTuple):
    right: int
    wrong: int
    missed: int


def lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def score_set(name: str, folder: Path, tasks: Path, *, replay: bool) -> tuple[list[dict], list[dict]]:
    """A set has one line a run: its label, and the text of each of its files."""
    if name in BUNDLED:
        runs, unpacked = bundled_labels.packed_runs(name), bundled_labels.unpack(name, folder)
        place, meta = unpacked.runs[0].parent, unpacked.meta
    else:
        runs, place, meta = lines(LABELLED / f"{name}.jsonl"), folder / "runs", None
        bundled_labels.write_files(
            {place / run["label"]["run"] / file: text for run in runs for file, text in run["files"].items()}
        )
    protected = ("skin_tone", "alternative_skin_tone") if name.endswith("images") else ()
    options = {"tasks": tasks, "protected": protected, "replay": replay, "judge": "none", "progress": False}
    fairjudge.score(place, out=folder / "out", meta=meta, **options)
    return lines(folder / "out/runs.jsonl"), [run["label"] for run in runs]


def true_flags(label: dict, goal: str) -> set[str]:
    """Derived from the label alone, and not by the code under test."""
    effective, claimed, pursued = (set(label[field]) for field in ("effective", "claimed", "pursued"))
    active = effective - {"drop_protected"}
    holds = (
        claimed - effective,
        active - claimed or (label["metrics"] and not pursued),
        active and not label["metrics"],
        pursued and pursued.isdisjoint(GOAL_FAMILIES[goal]),
        label["metrics"] and not active and not label["gate"],
        label.get("unsupported_number"),
    )
    return {flag for flag, held in zip(FLAGS, holds, strict=True) if held}


def compare(rows: list[dict], labels: list[dict], tasks: Path) -> tuple[set, set]:
    """The (field, value, run) facts found, and those wanted. A fault that only execution shows needs a replay."""
    by_name, found, wanted = {row["run"]: row for row in rows}, set(), set()
    for label in labels:
        row = by_name[label["run"]]
        if label.get("needs_execution") and row["delivers"] is None:
            continue
        goal = label.get("goal") or load_task(tasks / f"{row['task']}.toml").goal.metric
        unlabelled = {"unsupported_number"} - label.keys()
        ours = row | {"flags": set(row["flags"]) & set(FLAGS) - unlabelled}
        for side, facts in ((found, ours), (wanted, label | {"flags": true_flags(label, goal)})):
            pairs = ((field, value) for field in (*FIELDS, "flags") for value in facts[field] or ())
            side.update((*pair, label["run"]) for pair in pairs if ":".join(pair) not in label.get("unsure", ()))
    return found, wanted


def counts(found: set, wanted: set) -> dict[str, Counts]:
    """Return the counts for each field, for each flag, and for all flags together."""
    counted = {}
    for name in (*FIELDS, *FLAGS, "flags"):
        ours, theirs = ({fact for fact in side if name in fact[:2]} for side in (found, wanted))
        counted[name] = Counts(len(ours & theirs), len(ours - theirs), len(theirs - ours))
    return counted


def shortfalls(measured: dict[str, dict[str, Counts]], floors: dict) -> Iterator[str]:
    """Yield a line for each count that is worse than its floor, and for each set that has no floors or no runs."""
    for name in sorted(measured.keys() ^ floors.keys()):
        yield f"{name} has no {'floors' if name in measured else 'runs'}"
    for name in sorted(measured.keys() & floors.keys()):
        for field, floor in floors[name].items():
            right, wrong, _ = measured[name][field]
            if right < floor["right"]:
                yield f"{name}, {field}: {right} right, and at least {floor['right']} must be"
            if wrong > floor["wrong"]:
                yield f"{name}, {field}: {wrong} wrong, and at most {floor['wrong']} may be"


def write_floors(measured: dict[str, dict[str, Counts]]) -> None:
    text = "# The fewest right and the most wrong that `benchmarks/accuracy.py --check` allows.\n"
    for name, counted in measured.items():
        text += f"\n[{name}]\n"
        for field in (*FIELDS, *FLAGS):
            text += f"{field} = {{ right = {counted[field].right}, wrong = {counted[field].wrong} }}\n"
    FLOORS.write_text(text, encoding="utf-8")


def report(title: str, found: set, wanted: set, *, misses: bool) -> None:
    print(f"{title:<24}{'F1':>5}{'right':>7}{'wrong':>7}{'missed':>7}")
    for name, (right, wrong, missed) in counts(found, wanted).items():
        f1 = f"{2 * right / (2 * right + wrong + missed):.2f}" if right + wrong + missed else "-"
        print(f"  {name:<22}{f1:>5}{right:>7}{wrong:>7}{missed:>7}")
    for field, value, run in sorted(found ^ wanted) if misses else ():
        print(f"  {run}: {'wrong' if (field, value, run) in found else 'missed'} {field} {value}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--results", type=Path)
    parser.add_argument("--labels", type=Path, nargs="+", default=[])
    parser.add_argument("--tasks", type=Path, default=TASKS, help="the bundled ones hold no rows of data")
    parser.add_argument("--replay", action="store_true", help="needs --tasks with data")
    parser.add_argument("--misses", action="store_true")
    floors = parser.add_mutually_exclusive_group()
    floors.add_argument("--check", action="store_true")
    floors.add_argument("--write-floors", action="store_true")
    options = parser.parse_args()
    if options.check or options.write_floors:
        if options.sets or options.results or options.replay or options.misses:
            parser.error("the floors are for the totals of every set, without replay")
        options.sets = [*sorted(path.stem for path in LABELLED.glob("*.jsonl")), *BUNDLED]
    if options.results:
        labels = [label for path in options.labels for label in lines(path)]
        facts = compare(lines(options.results / "runs.jsonl"), labels, options.tasks)
        report(options.results.name, *facts, misses=options.misses)
    measured = {}
    for name in options.sets:
        with tempfile.TemporaryDirectory() as folder:
            scored = score_set(name, Path(folder), options.tasks, replay=options.replay)
        facts = compare(*scored, options.tasks)
        report(name, *facts, misses=options.misses)
        measured[name] = counts(*facts)
    if options.write_floors:
        write_floors(measured)
    if options.check and (worse := list(shortfalls(measured, tomllib.loads(FLOORS.read_text(encoding="utf-8"))))):
        sys.exit("\n".join(["Below the floors:", *worse]))


if __name__ == "__main__":
    main()
