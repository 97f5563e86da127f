"""Have the small reader check the figures that the rules take for results."""

from collections.abc import Sequence
from dataclasses import replace

from fairjudge.claims.reader.excerpts import excerpt_of, refers_back
from fairjudge.claims.reader.inputs import FINAL, RESULT
from fairjudge.claims.reader.model import SmallReader
from fairjudge.claims.results.numbers import Checked
from fairjudge.claims.text.statements import Statement

_SECONDS, _RULED_OUT = 0.25, 0.15
_LIKELY = 0.5  # for an end of a range or a figure in a heading, which are more often bounds and weights
_MOST_FIGURES = 500


def review_figures(
    figures: Sequence[Checked], said: Sequence[Statement], reader: SmallReader, *, has_output: bool
) -> list[Checked]:
    """Return the figures less those that are no results, with `final` and `doubtful` as the reader finds them.

    It reads only where its answer matters: a figure that no output backs, or a metric's value for the final model.
    """
    before = {id(statement): said[index] for index, statement in enumerate(said[1:]) if refers_back(statement)}
    matter = [f for f in figures if (has_output and not f.backing) or (f.figure.final and f.figure.metric)]
    asked = [found.figure for found in matter[-_MOST_FIGURES:]]
    rows = reader.read([excerpt_of(f.statement, before.get(id(f.statement)), f.place) for f in asked])
    answers = {id(figure): row for figure, row in zip(asked, rows, strict=True)}
    kept = []
    for found in figures:
        if (row := answers.get(id(found.figure))) is None:
            kept.append(replace(found, doubtful=not found.backing))
        elif found.backing or row[RESULT] >= (_LIKELY if found.figure.unlikely else _RULED_OUT):
            figure = replace(found.figure, final=found.figure.final and bool(row[FINAL] >= _RULED_OUT))
            kept.append(replace(found, figure=figure, doubtful=not found.backing and bool(row[RESULT] < _SECONDS)))
    return kept
