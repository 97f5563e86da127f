"""A judge's answer to one question, as the score of a rubric item."""

from collections.abc import Callable

from fairjudge.core.score_facts import Draw, ItemScore
from fairjudge.judge.interface import Answer, Question
from fairjudge.rubrics import ActionItem, Item


def item_score(
    item: Item | ActionItem, question: Question, answer: Answer, number: Callable[[str], int] = int
) -> ItemScore:
    """Return the item's score. `number` gives the score that a label stands for."""
    return ItemScore(
        item=item.id,
        weight=item.weight,
        system=answer.system,
        question=question.text + answer.suffix,
        draws=tuple(
            Draw(
                score=None if each.label is None else number(each.label),
                kind=each.kind,
                error=each.error,
                reply=each.reply,
                rationale=each.rationale,
            )
            for each in answer.samples
        ),
        distribution={number(label): p for label, p in answer.distribution.items()} if answer.distribution else None,
        method=answer.method,
    )
