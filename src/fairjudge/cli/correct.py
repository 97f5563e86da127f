"""`fairjudge correct`."""

from pathlib import Path
from typing import Annotated

import typer

from fairjudge.core.errors import InputError


def correct(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The results that hold the evidence.")],
    corrections: Annotated[Path, typer.Option(metavar="FILE", help="The file to add to. It is made if need be.")],
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A run's name, path or id.")] = None,
    about: Annotated[
        str | None, typer.Argument(metavar="[SUBJECT]", help="A flag, claimed:KIND or effective:KIND.")
    ] = None,
    ruling: Annotated[
        str | None, typer.Argument(metavar="[RULING]", help="For a flag, raised or clear. For a fact, yes or no.")
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why.", show_default=False)] = "",
    by: Annotated[str, typer.Option(metavar="NAME", help="Who rules so.", show_default=False)] = "",
    card: Annotated[
        int | None, typer.Option(metavar="N", help="Rule on only the Nth reason for a flag that has several.")
    ] = None,
    quote: Annotated[
        str, typer.Option(metavar="TEXT", help="The agent's words, for a claim that was missed.", show_default=False)
    ] = "",
    merge: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Add another reviewer's file, or marks. Repeatable.")
    ] = None,
) -> None:
    """Record that a flag or a fact is right or wrong, or merge reviewers' files."""
    from fairjudge.core.corrections import Correction
    from fairjudge.core.text import encodable
    from fairjudge.report.correcting import add_corrections
    from fairjudge.report.plain import printable

    entry = None
    if run and about and ruling:
        if not (reason.strip() and by.strip()):
            raise InputError("a ruling needs --reason and --by")
        by, reason, quote = (encodable(text.strip()) for text in (by, reason, quote))
        entry = Correction(run=run, about=about, ruling=ruling, by=by, reason=reason, quote=quote)
    elif run or not merge:
        raise InputError("give a run, a subject and a ruling, as in `my-run said_not_done clear`, or --merge FILE")
    add_corrections(
        folder, corrections, ruling=entry, card=card, merge=merge or (), say=lambda line: print(printable(line))
    )
