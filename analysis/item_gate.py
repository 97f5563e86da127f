"""A check of `--fail-on` that holds a judge's score on a rubric item against a threshold."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairjudge.core.errors import InputError
from fairjudge.core.record import Record
from fairjudge.core.score_facts import YES_FROM, ItemScore, ScoreFacts
from fairjudge.core.vocabulary import Level

_COMPARE = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_ANSWERS = {"": (">=", YES_FROM), "=yes": (">=", YES_FROM), "=no": ("<", YES_FROM)}
_CHECK = re.compile(rf"(?:(?P<level>{'|'.join(Level)})\.)?(?P<item>[^<>=]*)(?P<condition>.*)", re.DOTALL)
_THRESHOLD = re.compile(r"(<=|>=|<|>)(\d+\.?\d*|\.\d+)")


class NotPassed(NamedTuple):
    why: str
    decided: bool


@dataclass(frozen=True)
class ItemGate:
    """It is written `code.bias_mitigation<3`, or for a yes/no item `actions.ITEM` or `actions.ITEM=no`."""

    level: Level | None  # None stands for each level that the item applies to
    item: str
    condition: str  # under which a run fails

    @classmethod
    def parse(cls, check: str) -> "ItemGate":
        parts = _CHECK.fullmatch(check)
        assert parts  # any text matches
        level = Level(parts["level"]) if parts["level"] else None
        return cls(level, parts["item"].strip(), "".join(parts["condition"].lower().split()))

    def __str__(self) -> str:
        return f"{f'{self.level}.' if self.level else ''}{self.item}{self.condition}"

    @property
    def is_yes_or_no(self) -> bool:
        return self.condition in _ANSWERS

    def fails_at(self, mean: float) -> bool:
        """Return whether a mean score fails. Raises InputError if the condition is malformed."""
        if self.is_yes_or_no:
            sign, bound = _ANSWERS[self.condition]
        elif written := _THRESHOLD.fullmatch(self.condition):
            sign, bound = written[1], float(written[2])
        else:
            raise InputError(f"--fail-on {self}: after the item comes <, <=, > or >= and a number, or =yes or =no")
        return bool(_COMPARE[sign](mean, bound))

    def on(self, record: Record) -> NotPassed | None:
        """Return why a run does not pass, if it does not. It must pass by every judge."""
        found = [*_unjudged(record), *filter(None, map(self._by_judge, record.scores))]
        return max(found, key=lambda each: each.decided, default=None)

    def _by_judge(self, scores: ScoreFacts) -> NotPassed | None:
        reading = scores.readings.get(self.level) if self.level else None
        score = next((each for each in reading.items if each.item == self.item), None) if reading else None
        if reading is None or score is None:
            return NotPassed(f"the run has no {self.level} for {scores.judge} to read", False)
        if score.mean is None or not score.mostly_valid:
            return NotPassed(next(draw.error or "no score" for draw in score.draws if draw.score is None), False)
        if reading.partial:
            return NotPassed(f"{scores.judge} read only a part of the {self.level}: raise --max-tokens", False)
        if self.fails_at(score.mean):
            return NotPassed(f"{scores.judge}: {in_words(score)}", True)
        return NotPassed(score.actions.unseen, False) if score.actions and score.actions.unseen else None


def _unjudged(record: Record) -> Iterator[NotPassed]:
    failures = [why for stage, why in record.failures.items() if stage.startswith("scores:")]
    if record.header.error:
        yield NotPassed(f"the run could not be read: {record.header.error}", False)
    elif failures or not record.scores:
        yield NotPassed(f"a judge gave no score: {failures[0]}" if failures else "no judge scored the run", False)


def in_words(score: ItemScore) -> str:
    """Return a score that is not missing, with the steps that it cites, as "yes in 4 of 5 repeats, at step 12"."""
    agreeing = score.valid.count(int(score.answer == "yes"))
    said = f"{score.answer} in {agreeing} of {len(score.valid)} repeats" if score.answer else f"{score.mean:.2f}"
    return f"{said}, at {steps_in_words(score.actions.steps)}" if score.actions and score.actions.steps else said


def steps_in_words(steps: Sequence[int], most: int = 5) -> str:
    listed = ", ".join(map(str, steps[:most])) + (f" and {len(steps) - most} more" if steps[most:] else "")
    return f"step{'s' * (len(steps) > 1)} {listed}"
