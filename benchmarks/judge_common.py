"""What the judge benchmarks share."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.linters import lint_run
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs


class Case(NamedTuple):
    """The arguments of `Scorer.score`."""

    run: Run
    task: Task | None
    code: CodeFacts | None


def run_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=Path, nargs="+", metavar="RUN")
    parser.add_argument("--judge", required=True, help="as for `fairjudge score`")
    parser.add_argument("--tasks", type=Path)
    parser.add_argument("--items", nargs="+", default=(), metavar="ITEM", help="the default is all")
    parser.add_argument("--repeats", type=int, default=5)
    return parser


def read_cases(options: argparse.Namespace) -> list[Case]:
    intake = Intake(Inputs(paths=tuple(options.runs), tasks=options.tasks), print)
    cases = []
    for run in intake.runs():
        if not isinstance(run, Run):
            raise SystemExit(run.error)
        task = intake.task_of(run)
        cases.append(Case(run, task, lint_run(run, task) if run.script else None))
    return cases


@contextmanager
def empty_cache() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, FAIRJUDGE_CACHE=folder):
        yield Path(folder)
