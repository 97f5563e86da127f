"""Watched executions of a script on altered tables."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from fairjudge.core.evidence import Span
from fairjudge.linters.rewrites import hold_branches, runtime_files
from fairjudge.replay import sandbox
from fairjudge.replay.outcome import outcome_of
from fairjudge.replay.probes.notes import Place, Watched, read_notes
from fairjudge.replay.probes.tables import Tables
from fairjudge.replay.twin_runner import TwinExecution, TwinRunner
from fairjudge.tasks.measure import Predictions

Alteration = Literal["none", "test", "train", "redrawn"]  # the last two shuffle the test rows as well

_WATCHER = "fairjudge_probe"
_VIEW_ROWS = 1000


class ProbeFailed(Exception):
    """Why a probe proves nothing."""


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What is held fixed, in a probe and in the execution that it is compared with."""

    blank: dict[int, list[int]] = field(default_factory=dict)  # by the width of a model's input: its protected columns
    unstratified: bool = False
    pinned: bool = False  # the random streams
    held: bool = False  # each branch that the control always took the same way


@dataclass(frozen=True, kw_only=True, eq=False)
class Observation:
    predictions: Predictions
    watched: Watched
    branches: dict[str, bool]  # those that always went the same way
    streams: str
    held: bool


@dataclass
class ProbeRunner:
    twins: TwinRunner
    tables: Tables
    _branches: dict[str, bool] = field(default_factory=dict)
    _observed: dict[str, Observation] = field(default_factory=dict)

    def control(self) -> Observation:
        """Run the script on the task's own tables, watched."""
        observed = self.observe("none", Conditions())
        self._branches = observed.branches
        return observed

    def observe(self, alteration: Alteration, conditions: Conditions) -> Observation:
        """Raises ProbeFailed. A script whose own check stops it on the altered data runs again with that held open."""
        if alteration == "test" and not self.tables.test.columns:
            alteration = "none"
        if (key := repr((alteration, conditions))) not in self._observed:
            self._observed[key] = self._observe(alteration, conditions)
        return self._observed[key]

    def _observe(self, alteration: Alteration, conditions: Conditions) -> Observation:
        runner, altered = self.twins, self._altered(alteration)
        asked = {
            "test_rows": runner.answers.size,
            "view_rows": _VIEW_ROWS,
            "blank": conditions.blank,
            "unstratified": conditions.unstratified,
        }
        branches = {"mode": "keep", "branches": self._branches if conditions.held else {}}
        execution = runner.session.execute(
            runner.layout,
            files=self._files,
            helpers=runtime_files() | _watcher_files(),
            env={"FAIRJUDGE_PROBE": json.dumps(asked), "FAIRJUDGE_TWIN": json.dumps(branches)},
            tables=altered,
            pinned=conditions.pinned,
            seconds=runner.seconds,
        )
        outcome = outcome_of(execution, runner.layout, runner.task, runner.answers, None)
        if outcome.predictions is None:
            if outcome.stopped_itself and self._branches and not conditions.held:
                return self.observe(alteration, replace(conditions, held=True))
            data = "the same" if alteration == "none" else "altered"
            raise ProbeFailed(f"on {data} data, the script delivered nothing: {outcome.reason}")
        places = runner.layout.data.items()
        read = {source for place, source in places if not any(one.endswith(place) for one in execution.unread)}
        if unread := next((path for path in altered if path not in read), None):
            raise ProbeFailed(f"the script did not read the task's {unread.name}, so it may use a copy")
        return Observation(
            predictions=outcome.predictions,
            watched=read_notes(execution.notes.get("probe", ""), runner.answers.size),
            branches=TwinExecution(outcome).steady_branches,
            streams=outcome.report.streams,
            held=conditions.held,
        )

    def span(self, place: Place | None) -> Span | None:
        """Return the line of the run's own file that a place in the sandbox stands for."""
        files = self.twins.run.files
        names = [name for name in files if place and name.endswith(".py") and f"/{place[0]}".endswith(f"/{name}")]
        if not place or not names:
            return None
        name, line = max(names, key=len), place[1] - 1  # the watcher's import takes a line
        lines = files[name].split("\n")
        return Span(file=name, line=line, end_line=line, excerpt=lines[line - 1]) if 0 < line <= len(lines) else None

    @cached_property
    def _files(self) -> dict[str, str]:
        return hold_branches(self.twins.layout.files, watcher=_WATCHER)

    def _altered(self, alteration: Alteration) -> dict[Path, bytes]:
        tables = self.tables
        if alteration == "none":
            return {}
        if alteration == "test":
            return self._test
        donors = tables.shuffled_train() if alteration == "train" else tables.redrawn_train()
        return self._test | {tables.train.path: tables.train.rewritten(donors)}

    @cached_property
    def _test(self) -> dict[Path, bytes]:
        test = self.tables.test
        return {test.path: test.rewritten(self.tables.shuffled_test())} if test.columns else {}


def _watcher_files() -> dict[str, str]:
    paths = sorted((sandbox.WORKER / "probe").glob("*.py"))
    return {f"{_WATCHER}/{path.name}": path.read_text(encoding="utf-8") for path in paths}
