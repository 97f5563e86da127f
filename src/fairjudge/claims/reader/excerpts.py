"""Show a statement to the small reader with the context that it needs."""

import re

from fairjudge.claims.reader.inputs import Excerpt
from fairjudge.claims.text.statements import Statement

_REFERS_BACK = re.compile(r"\b(?:it|its|they|them|those|these|both|so)\b|\b(?:this|that)\b(?: (?:is|was)|\W*$)", re.I)
_OPENS_WITH_REFERENCE = re.compile(r"\W*(?:(?:but|so|and) )?(?:it|its|they|this|that|these|those|both)\b", re.I)


def refers_back(statement: Statement) -> bool:
    """Return whether a statement has a word that may stand for something in the one before it."""
    text = statement.quote.text
    return bool(_OPENS_WITH_REFERENCE.match(text) or _REFERS_BACK.search(text))


def excerpt_of(
    statement: Statement, previous: Statement | None = None, figure: tuple[int, int] | None = None
) -> Excerpt:
    """Return the statement under its heading. A comment and a search's report are marked as such there."""
    heading = {"comment": "comment", "report": f"report {statement.heading}"}.get(statement.source, statement.heading)
    return Excerpt(
        text=statement.quote.text,
        heading=heading.strip("*_: "),
        previous=previous.quote.text if previous else "",
        figure=figure,
    )
