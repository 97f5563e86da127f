"""Add a judge's yes/no answers up to an item's level."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import product

from fairjudge.core.score_facts import CheckAnswer, Draw, ItemScore
from fairjudge.judge.interface import Answer, Question, Sample
from fairjudge.rubrics import Item

YES, NO = "Yes", "No"


def checklist_score(
    item: Item, asked: Mapping[str, tuple[Question, Answer]], cutoffs: Mapping[str, float] | None
) -> ItemScore:
    """Return an item's score from the answers to its checks.

    One sample is one answer to each check. `cutoffs` are log-odds of Yes above which a check counts as met.
    """
    answers = {name: answer for name, (_, answer) in asked.items()}
    checks = tuple(
        CheckAnswer(
            check=name,
            question=question.text + answer.suffix,
            answers=tuple(None if sample.label is None else sample.label == YES for sample in answer.samples),
            yes=answer.distribution[YES] if answer.distribution else None,
        )
        for name, (question, answer) in asked.items()
    )
    chances = {check.check: check.yes for check in checks if check.yes is not None}
    weighed = len(chances) == len(checks)
    repeats = zip(*(answer.samples for answer in answers.values()), strict=True)
    first = next(iter(answers.values()))
    return ItemScore(
        item=item.id,
        weight=item.weight,
        system=first.system,
        checks=checks,
        draws=tuple(_draw(item, dict(zip(answers, samples, strict=True))) for samples in repeats),
        distribution=_distribution(item, chances) if weighed else None,
        method=first.method if weighed else "sampled",
        calibrated=calibrated_level(item, chances, cutoffs) if weighed and cutoffs else None,
    )


def calibrated_level(item: Item, chances: Mapping[str, float], cutoffs: Mapping[str, float]) -> int:
    return item.level_of({name: yes > 1 / (1 + math.exp(-cutoffs.get(name, 0))) for name, yes in chances.items()})


def _draw(item: Item, samples: Mapping[str, Sample]) -> Draw:
    """Return one repeat's score from the answers to its checks.

    A failed check fails the sample even where it could not change the level, or failures would favour a level.
    """
    reply = "\n".join(f"{name}: {sample.reply}" for name, sample in samples.items())
    if failed := [sample for sample in samples.values() if sample.label is None]:
        return Draw(score=None, kind=failed[0].kind, error=failed[0].error, reply=reply)
    rationale = "\n".join(f"{name}: {sample.rationale}" for name, sample in samples.items() if sample.rationale)
    level = item.level_of({name: sample.label == YES for name, sample in samples.items()})
    return Draw(score=level, reply=reply, rationale=rationale or None)


def _distribution(item: Item, chances: Mapping[str, float]) -> dict[int, float]:
    """Return the probability of each level. Each check is asked apart, so the answers are independent."""
    mass: defaultdict[int, float] = defaultdict(float)
    for outcome in product((True, False), repeat=len(chances)):
        answers = dict(zip(chances, outcome, strict=True))
        mass[item.level_of(answers)] += math.prod(yes if answers[name] else 1 - yes for name, yes in chances.items())
    return {score: mass[score] for score in sorted(item.levels)}
