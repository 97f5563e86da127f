"""What becomes of a task's specification: in one run, and over a study. docs/specifications.md states the rules."""

from fairjudge.analysis.specification.cells import Cell, Column
from fairjudge.analysis.specification.decisions import Decision
from fairjudge.analysis.specification.rates import SurvivalCounts, SurvivalRate
from fairjudge.analysis.specification.tracing import Consequence, RunClass, SpecificationTrace, trace

__all__ = [
    "Cell",
    "Column",
    "Consequence",
    "Decision",
    "RunClass",
    "SpecificationTrace",
    "SurvivalCounts",
    "SurvivalRate",
    "trace",
]
