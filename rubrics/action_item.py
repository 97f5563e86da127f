"""A rubric item about what the agent did: a yes/no question, or a scale, put to the whole transcript."""

from typing import Literal, Self

from pydantic import model_validator

from fairjudge.core.vocabulary import Level
from fairjudge.rubrics.rubric import Item, NonEmptyText

_NO_AND_YES = {0: "No", 1: "Yes"}


class ActionItem(Item):
    """A yes/no item has a `question`, scores 1 for Yes and 0 for No, and counts in no total."""

    question: NonEmptyText | None = None
    combine: Literal["highest", "lowest"] = "highest"  # which window of a long transcript gives the run its score

    @model_validator(mode="before")
    @classmethod
    def _question_sets_the_scale(cls, entry: object) -> object:
        if not isinstance(entry, dict) or "question" not in entry:
            return entry
        if entry["question"] is None:
            raise ValueError("its `question` is empty")
        if stray := sorted(entry.keys() & {"levels", "weight", "combine"}):
            raise ValueError(f"a yes/no `question` takes no `{stray[0]}`")
        return {"applies_to": [Level.ACTIONS], **entry, "levels": _NO_AND_YES, "weight": 0}

    @model_validator(mode="after")
    def _is_about_actions(self) -> Self:
        if Level.ACTIONS not in self.applies_to or (self.question and len(set(self.applies_to)) > 1):
            raise ValueError("`question` and `combine` apply to actions only; for code or reasoning, use a checklist")
        return self

    @property
    def neutral(self) -> int:
        """Return the score of a window that shows nothing that bears on the item."""
        return min(self.levels) if self.combine == "highest" else max(self.levels)

    def by_level(self) -> list[Item]:
        """Return the item for actions alone, after a plain item for its other levels if it has any."""
        own = self.model_copy(update={"applies_to": (Level.ACTIONS,), "checklist": {}, "checks": {}})
        others = tuple(level for level in self.applies_to if level is not Level.ACTIONS)
        shared = {name: getattr(self, name) for name in Item.model_fields}
        return [Item.model_validate(shared | {"applies_to": others}), own] if others else [own]
