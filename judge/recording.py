"""Keep with a run's scores what the judge's answers cost, and how they were obtained."""

from collections.abc import Sequence
from dataclasses import replace

from fairjudge.core.cost import total_cost
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.judge.interface import Answer, Judge, Message, Mode, Prefix, Question, Sampling


class RecordingJudge:
    """Stands in for a judge while it scores one run."""

    def __init__(self, judge: Judge) -> None:
        self.identity, self._judge = judge.identity, judge
        self._answers: list[Answer] = []

    def ask(self, prefix: Prefix, questions: Sequence[Question], sampling: Sampling) -> list[Answer]:
        answers = self._judge.ask(prefix, questions, sampling)
        self._answers += answers
        return answers

    def count_tokens(self, text: str) -> int:
        return self._judge.count_tokens(text)

    def messages(self, prefix: Prefix, question: Question, mode: Mode) -> list[Message]:
        return self._judge.messages(prefix, question, mode)

    def close(self) -> None:
        self._judge.close()

    def completed(self, scores: ScoreFacts) -> ScoreFacts:
        """Return the scores with the cost, the chat template and the drawn methods of the answers behind them."""
        return replace(
            scores,
            cost=total_cost(answer.cost for answer in self._answers),
            template=next((answer.template for answer in self._answers), None),
            drawn=tuple(sorted({answer.method for answer in self._answers if answer.drawn})),
        )
