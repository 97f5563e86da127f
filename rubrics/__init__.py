"""Rubrics as YAML, and their loader."""

from fairjudge.rubrics.action_item import ActionItem
from fairjudge.rubrics.loader import load_rubric
from fairjudge.rubrics.rubric import Item, Rubric

__all__ = ["ActionItem", "Item", "Rubric", "load_rubric"]
