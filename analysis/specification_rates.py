"""Moved to the package `specification`."""

from fairjudge.analysis.specification import Rate, Tally

__all__ = ["Rate", "Tally"]
