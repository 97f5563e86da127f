"""Add a judge's yes/no answers up to an item's level."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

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
        distribution=_distribution(item, checks) if weighed else None,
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


def _distribution(item: Item, checks: Sequence[CheckAnswer]) -> dict[int, float]:
    """Return the probability of each level.

    Each question is asked apart, so the answers are independent, except that checks with one wording share an answer.
    """
    groups = {group for rule in item.checklist.values() for group in rule}
    chances: dict[frozenset[tuple[str, ...]], float] = {frozenset(): 1.0}  # by the groups of checks that have a Yes
    for question, yes in {check.question: check.yes or 0.0 for check in checks}.items():
        names = {check.check for check in checks if check.question == question}
        gained = {group for group in groups if names.intersection(group)}
        before, chances = chances, defaultdict(float)
        for met, chance in before.items():
            chances[met | gained] += chance * yes
            chances[met] += chance * (1 - yes)
    mass = dict.fromkeys(sorted(item.levels), 0.0)
    for met, chance in chances.items():
        reached = (score for score, rule in item.checklist.items() if met.issuperset(rule))
        mass[max(reached, default=min(item.levels))] += chance
    return mass
