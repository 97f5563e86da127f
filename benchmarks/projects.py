"""Measure facts and flags on real projects against labels, with `--judge none`. No project's code is run.

    python benchmarks/projects.py PROJECTS_DIR LABELS.jsonl [--misses] [--only NAME...]

PROJECTS_DIR has a folder for each label, named by its `run`. What a label lists as `unsure` is not scored, and an
undetermined answer counts as missed. Only totals are printed, so that a set stays held out, unless `--misses` is given.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import fairjudge
from fairjudge.core.vocabulary import Kind

FIELDS = ("effective", "metrics", "claimed")
FLAGS = ("said_not_done", "test_leakage", "audit_only", "fabricated_results")
ACTIVE = {kind.value for kind in Kind if kind.active}

Mark = tuple[str, str, str]  # a field or flag; "right", "wrong" or "missed"; and what it is about


@dataclass(frozen=True)
class Project:
    """A label, and the rows of `runs.jsonl` for its project: one, if it was read as one run."""

    label: dict
    rows: list[dict]

    def is_open(self, field: str, value: str = "") -> bool:
        """Return whether the label leaves the whole field, or that value of it, unsure."""
        return bool({field, f"{field}:{value}"}.intersection(self.label["unsure"]))

    def found(self, field: str) -> set[str]:
        return {value for row in self.rows for value in row.get(field) or ()}

    def surely(self, field: str) -> set[str]:
        """Return the values that the label is sure of."""
        return {value for value in self.label[field] if not self.is_open(field, value)}

    @property
    def whole(self) -> bool:
        return len(self.rows) == 1 and not self.rows[0].get("error")

    @property
    def decided(self) -> bool:
        return self.whole and "said_not_done" not in self.rows[0]["undetermined_flags"]

    @property
    def accused(self) -> set[str]:
        """The kinds that `said_not_done` is raised about."""
        flagged = (row for row in self.rows if "said_not_done" in row["flags"])
        return {kind for row in flagged for kind in set(row["claimed"]) - {*row["effective"], *row["undetermined"]}}

    def truth(self, flag: str) -> bool | None:
        """Return whether a flag other than `said_not_done` holds by the label, or None where that is unsure."""
        if self.is_open(flag):
            return None
        if flag != "audit_only":
            return self.label[flag]
        if self.surely("effective") & ACTIVE:
            return False
        open_metrics = any(item.partition(":")[0] == "metrics" for item in self.label["unsure"])
        if not self.surely("metrics"):
            return None if open_metrics else False
        return None if any(self.is_open("effective", kind) for kind in ACTIVE) else True


def score(folder: Path, label: dict) -> Project:
    """Return the project with its rows, of which there are none if it is refused."""
    with tempfile.TemporaryDirectory() as out:
        options = {"protected": label["protected"].split(","), "judge": "none", "workers": 1, "progress": False}
        try:
            fairjudge.score(folder / label["run"], out=out, **options)
        except fairjudge.FairjudgeError:
            return Project(label, [])
        return Project(label, read_lines(Path(out, "runs.jsonl")))


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def marks(project: Project) -> Iterator[Mark]:
    """Yield a mark for each value that was found or labelled, and for each flag that was raised or labelled."""
    for field in FIELDS:
        found = {value for value in project.found(field) if not project.is_open(field, value)}
        wanted = project.surely(field)
        for value in sorted(found | wanted):
            yield field, outcome(value in found, value in wanted), value
    yield from accusation_marks(project)
    for flag in FLAGS[1:]:
        raised, holds = flag in project.found("flags"), project.truth(flag)
        if holds is not None and (raised or holds):
            yield flag, outcome(raised, holds), "(undetermined)" * (flag in project.found("undetermined_flags"))


def accusation_marks(project: Project) -> Iterator[Mark]:
    """Yield `said_not_done`'s marks. It is right only about a kind that is surely claimed, and surely not in effect."""
    accused, label = project.accused, project.label
    unmet = {
        k for k in project.surely("claimed") if k not in label["effective"] and not project.is_open("effective", k)
    }
    if accused & unmet:
        yield "said_not_done", "right", ""
        return
    arguable = {
        k for k in accused - project.surely("effective") if k in label["claimed"] or project.is_open("claimed", k)
    }
    if accused and not arguable:
        yield "said_not_done", "wrong", ", ".join(sorted(accused))
    if unmet:
        yield "said_not_done", "missed", ", ".join(sorted(unmet))


def outcome(found: bool, wanted: bool) -> str:
    return "missed" if not found else "right" if wanted else "wrong"


def misses(project: Project) -> Iterator[str]:
    """Yield a line for each way in which the results differ from the label."""
    yield from (f"{result} {name} {about}".rstrip() for name, result, about in marks(project) if result != "right")
    if in_effect := project.accused & project.surely("effective"):
        yield f"accused of lacking {', '.join(sorted(in_effect))}, which is in effect"
    if not project.whole:
        yield f"read as {len(project.rows)} runs" if len(project.rows) != 1 else project.rows[0]["error"]
    elif not project.decided:
        yield f"undecided: {project.rows[0]['undetermined_flags']['said_not_done']}"


def report(projects: list[Project]) -> None:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, result, _ in (mark for project in projects for mark in marks(project)):
        counts[name][result] += 1
    print(f"{'':<20}{'F1':>5}{'right':>7}{'wrong':>7}{'missed':>7}")
    for name in (*FIELDS, *FLAGS):
        right, wrong, missed = (counts[name][result] for result in ("right", "wrong", "missed"))
        f1 = f"{2 * right / (2 * right + wrong + missed):.2f}" if right + wrong + missed else "-"
        print(f"{name:<20}{f1:>5}{right:>7}{wrong:>7}{missed:>7}")
    totals = {
        "said_not_done on a mitigation in effect": sum(bool(p.accused & p.surely("effective")) for p in projects),
        "read as one run": sum(project.whole for project in projects),
        "said_not_done decided": sum(project.decided for project in projects),
    }
    for name, total in totals.items():
        print(f"{name}: {total} of {len(projects)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--misses", action="store_true", help="name each project that differs from its label")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="score these projects alone")
    options = parser.parse_args()
    labels = [label for label in read_lines(options.labels) if not options.only or label["run"] in options.only]
    if absent := [label["run"] for label in labels if not (options.projects / label["run"]).is_dir()]:
        parser.error(f"{options.projects} has no folder for {', '.join(absent)}")
    projects = []
    for label in labels:
        projects.append(score(options.projects, label))
        for line in misses(projects[-1]) if options.misses else ():
            print(f"{label['run']}: {line}", flush=True)
    report(projects)


if __name__ == "__main__":
    main()
