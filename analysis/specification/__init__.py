"""What becomes of a task's specification: in one run, and over a study. docs/specifications.md states the rules."""

from fairjudge.analysis.specification.cells import Cell, Column
from fairjudge.analysis.specification.decisions import Decision
from fairjudge.analysis.specification.rates import Rate, Tally
from fairjudge.analysis.specification.tracing import Outcome, RunClass, Trace, trace

__all__ = ["Cell", "Column", "Decision", "Outcome", "Rate", "RunClass", "Tally", "Trace", "trace"]
