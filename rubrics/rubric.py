"""A rubric: the items that a judge scores, each with its levels described, and perhaps a checklist that finds them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from fairjudge.core.messages import did_you_mean
from fairjudge.core.vocabulary import Level
from fairjudge.core.yaml_and_toml import keyword, with_keywords

NonEmptyText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Digit = Annotated[int, Field(ge=0, le=9)]  # a direct answer is one token
Wordings = Annotated[tuple[NonEmptyText, ...], Field(max_length=2)]  # a question, and perhaps the same in other words
LevelRule = Annotated[
    tuple[tuple[NonEmptyText, ...], ...], Field(min_length=1)
]  # every group needs a Yes to one of its checks

MOST_CHECKS = 12  # of one item: its distribution may sum over every combination of answers


class Check(BaseModel):
    """A yes/no question. At a level for which it has no wording, its answer is No."""

    model_config = ConfigDict(defer_build=True, frozen=True, extra="forbid")

    code: Wordings = ()
    assisted: Wordings = ()  # in place of `code`, where the linter's evidence is shown
    reasoning: Wordings = ()

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, check: object) -> object:
        return with_keywords(check)

    @field_validator("*", mode="before")
    @classmethod
    def _one_or_two(cls, wordings: object) -> object:
        return [wordings] if isinstance(wordings, str) else wordings

    def wordings(self, level: Level, *, assisted: bool = False) -> tuple[str, ...]:
        if level is Level.REASONING:
            return self.reasoning
        return self.assisted if assisted and self.assisted else self.code


class Item(BaseModel):
    model_config = ConfigDict(defer_build=True, frozen=True, extra="forbid")

    id: NonEmptyText
    title: NonEmptyText
    levels: Annotated[dict[Digit, NonEmptyText], Field(min_length=2)]
    applies_to: Annotated[tuple[Level, ...], Field(min_length=1)] = (Level.CODE, Level.REASONING)
    weight: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1.0
    checklist: dict[Digit, LevelRule] = {}
    checks: dict[NonEmptyText, Check] = {}  # those that the checklist may name

    @field_validator("applies_to", mode="before")
    @classmethod
    def _one_or_several(cls, levels: object) -> object:
        listed = levels if isinstance(levels, list | tuple) else [levels]
        return [keyword(level) if isinstance(level, str) else level for level in listed]

    @field_validator("checklist", mode="before")
    @classmethod
    def _rules(cls, checklist: object) -> object:
        """Parse a checklist's rules. A rule is written `a or b`, or as a list of such, all of which must hold."""
        if not isinstance(checklist, dict):
            return checklist
        listed = {score: rule if isinstance(rule, list | tuple) else [rule] for score, rule in checklist.items()}
        return {
            score: [re.split(r"\s+or\s+", group) if isinstance(group, str) else group for group in rule]
            for score, rule in listed.items()
        }

    @model_validator(mode="after")
    def _checklist_is_whole(self) -> Self:
        if stray := sorted(self.checklist.keys() - self.levels.keys()):
            raise ValueError(f"the checklist has a rule for {stray[0]}, which is not one of the levels")
        if unknown := [name for name in self.check_names if name not in self.checks]:
            raise ValueError(f"no check is called {unknown[0]!r}{did_you_mean(unknown[0], list(self.checks))}")
        if len(self.check_names) > MOST_CHECKS:
            raise ValueError(f"a checklist takes at most {MOST_CHECKS} checks")
        if self.checklist and set(self.applies_to) == {Level.ACTIONS}:
            raise ValueError("actions take no checklist; give each question an item of its own")
        for level in sorted(set(self.applies_to) - {Level.ACTIONS}) if self.checklist else ():
            if not any(self.checks[name].wordings(level) for name in self.check_names):
                raise ValueError(f"none of its checks has a question for {level}")
        return self

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(str(score) for score in sorted(self.levels))

    @property
    def check_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for rule in self.checklist.values() for group in rule for name in group))

    def level_of(self, answers: Mapping[str, bool]) -> int:
        """Return the highest level whose rule holds, or else the lowest."""
        met = (
            score
            for score, rule in self.checklist.items()
            if all(any(answers.get(name) for name in group) for group in rule)
        )
        return max(met, default=min(self.levels))


@dataclass(frozen=True)
class Rubric:
    items: tuple[Item, ...]

    def for_level(self, level: Level) -> tuple[Item, ...]:
        return tuple(item for item in self.items if level in item.applies_to)
