"""The terminal summary's part on what the agents did: for each judge and question, the answers and their steps."""

from collections.abc import Iterator

from rich.console import RenderableType

from fairjudge.analysis.item_gate import in_words, steps_in_words
from fairjudge.core.messages import first_few
from fairjudge.core.record import Record
from fairjudge.core.score_facts import ItemScore
from fairjudge.core.vocabulary import Level
from fairjudge.report.plain import count, heading, more, plain
from fairjudge.report.samples import Reasons, TopItems

_RUNS_SHOWN, _RUNS_IN_A_HEADLINE, _REASONS_SHOWN = 10, 3, 3


class _Answers:
    """One judge's answers to one item."""

    def __init__(self, title: str, *, yes_no: bool) -> None:
        self.title, self.yes_no = title, yes_no
        self.notable = TopItems[tuple[str, ItemScore]](_RUNS_SHOWN)  # each Yes, or every score, the highest first
        self.answered = self.missing = 0
        self.total = 0.0
        self.why_missing = Reasons[str]()

    def add(self, run: str, score: ItemScore) -> None:
        if score.mean is None:
            self.missing += 1
            self.why_missing.add(score.draws[0].error or "no score", run)
            return
        self.answered += 1
        self.total += score.mean
        if score.answer != "no":
            self.notable.add((run, score), -score.mean)

    def counts(self) -> str:
        found = [f"yes in {self.notable.total}", f"no in {self.answered - self.notable.total}"]
        if not self.yes_no:
            found = (
                [f"mean {self.total / self.answered:.2f} over {count(self.answered, 'run')}"] if self.answered else []
            )
        return ", ".join([*found, *[f"missing in {self.missing}"] * bool(self.missing)])


class ActionSection:
    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], _Answers] = {}  # by judge and item

    def add(self, record: Record) -> None:
        for scores in record.scores:
            for score in scores.readings[Level.ACTIONS].items if Level.ACTIONS in scores.readings else ():
                if about := score.actions:
                    fresh = _Answers(about.title, yes_no=about.yes_no)
                    self._answers.setdefault((scores.judge, score.item), fresh).add(record.header.name, score)

    def headlines(self) -> Iterator[str]:
        """Yield a line for each judge and item, with the first runs that it answers Yes."""
        for (judge, _), answers in self._answers.items():
            runs = [
                f"{run} ({steps_in_words(score.actions.steps, 2)})" if score.actions and score.actions.steps else run
                for run, score in answers.notable
                if answers.yes_no
            ]
            listed = f". Yes: {first_few(runs, _RUNS_IN_A_HEADLINE, answers.notable.total)}" if runs else ""
            yield f"{answers.title} [{judge}] {answers.counts()}{listed}"

    def __iter__(self) -> Iterator[RenderableType]:
        for (judge, item), answers in self._answers.items():
            yield heading(f"{answers.title} [{judge}] {answers.counts()}")
            yield plain(f"  The item's id is {item}.", "dim")
            yield from (plain(f"  {run}: {in_words(score)}") for run, score in answers.notable)
            yield from more(answers.notable.rest)
            for why, runs in answers.why_missing.commonest(_REASONS_SHOWN):
                yield plain(f"  missing for {runs}: {why}", "yellow")
            yield from more(answers.why_missing.rest(_REASONS_SHOWN))
