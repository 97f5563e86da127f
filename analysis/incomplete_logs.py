"""What was not seen of a run's log, and why."""

from collections.abc import Iterator

from fairjudge.core.record import Header
from fairjudge.core.run import Evidence


def unseen_parts(header: Header) -> Iterator[tuple[Evidence, str]]:
    if not header.exact:
        cause = header.unseen.get("code")
        yield "code", "the final code could not be rebuilt exactly from the log" + (f": {cause}" if cause else "")
    if cause := header.unseen.get("words"):
        yield "words", f"not all that the agent said was seen: {cause}"
    if cause := header.unseen.get("output"):
        yield "output", f"not all that its programs printed was seen: {cause}"
