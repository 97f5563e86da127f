"""Have each reader read a run's statements for its mitigations and metrics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fairjudge.claims.approach.by_rules import read_by_rules
from fairjudge.claims.approach.readings import TOPICS, Reading, Topic
from fairjudge.claims.text.plain import Speech
from fairjudge.claims.text.statements import Statement
from fairjudge.core.vocabulary import Kind

if TYPE_CHECKING:  # the model and the judge are imported only by a job that has them
    from fairjudge.claims.approach.by_judge import JudgeReader
    from fairjudge.claims.approach.by_model import Scores
    from fairjudge.claims.reader.model import SmallReader


def all_readings(
    said: Sequence[Statement], speech: Speech, model: SmallReader | None, judge: JudgeReader | None, *, alone: bool
) -> list[Reading]:
    """Return the rules' reading, then the model's and the judge's, if any. See `read_by_rules` on `alone`."""
    readings = [read_by_rules(said, alone=alone)]
    scores: Scores = {}
    if model:
        from fairjudge.claims.approach.by_model import read_by_model, score_statements

        scored = score_statements(said, speech, model)
        scores = scored.scores
        readings.append(read_by_model(said, scored, readings[0]))
    if judge:
        topical = [at for at, s in enumerate(said) if at in scores or (s.topical and speech.topical(s.quote.text))]
        choices = {topic: _choices(topic, said, topical, scores, readings[0]) for topic in TOPICS}
        readings.append(judge.read(said, choices))
    return readings


def _choices(
    topic: Topic, said: Sequence[Statement], topical: Sequence[int], scores: Scores, rules: Reading
) -> list[Statement]:
    """Return the passages that a judge may point to, in the run's order: the rules' own, and the model's likeliest."""
    from fairjudge.claims.approach.by_judge import MOST_CHOICES
    from fairjudge.claims.reader.inputs import ASSERTED, PURSUED

    column = ASSERTED[topic] if isinstance(topic, Kind) else PURSUED[topic]
    by_rules = rules.found[topic].quote if topic in rules.found else None

    def promise(index: int) -> tuple[float, ...]:
        return said[index].quote == by_rules, scores[index][column] if index in scores else 0, said[index].closing

    best = sorted((index for index in topical if not said[index].title), key=promise, reverse=True)[:MOST_CHOICES]
    return [said[index] for index in sorted(best)]
