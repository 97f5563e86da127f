"""A study's questions that come from the rubric: one for each judge and yes/no item about actions."""

from collections.abc import Iterator
from urllib.parse import quote

from fairjudge.analysis.study_facts import NO, UNDETERMINED, YES
from fairjudge.core.record import Record

_LETTERS = {"yes": YES, "no": NO, None: UNDETERMINED}


def asked_question(judge: str, item: str) -> str:
    """Return the name under which a judge's answers to an item are counted. It holds no space."""
    return f"asked/{quote(item, safe='')}/{quote(judge)}"


def asked_answers(record: Record) -> Iterator[tuple[str, str]]:
    """Yield each question that was put to a judge about the run, with the letter of its answer."""
    for scores in record.scores:
        for item in (item for reading in scores.readings.values() for item in reading.items if item.is_yes_no):
            yield asked_question(scores.judge, item.item), _LETTERS[item.answer]
