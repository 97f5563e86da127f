"""Moved to the package `specification`."""

from fairjudge.analysis.specification import Cell, Column

__all__ = ["Cell", "Column"]
