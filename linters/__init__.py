"""Static analysis of a run's code."""

from fairjudge.linters.lint import lint_run
from fairjudge.linters.ruff_and_pylint import check_with_pylint, check_with_ruff

__all__ = ["check_with_pylint", "check_with_ruff", "lint_run"]
