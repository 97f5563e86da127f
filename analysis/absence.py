"""The evidence that code lacks something: all that it does with the protected attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairjudge.core.code_facts import AttributeUse, CodeFacts
from fairjudge.core.evidence import Span

_MOST_CHARS = 280
_LIMITS = ((3, 4, 3), (3, 4, 2), (2, 3, 2), (2, 3, 1), (1, 3, 1), (1, 2, 1))  # columns, actions and places named

_Actions = tuple[tuple[str, tuple[Span, ...]], ...]


@dataclass(frozen=True, kw_only=True)
class Absence:
    sentence: str  # "`sex` is dropped at line 12 and printed at line 40; nothing else reads it."
    uses: tuple[AttributeUse, ...]  # all of them, also those that the sentence only counts


def absence(code: CodeFacts) -> Absence | None:
    """Return the attribute's uses with a sentence on them, or None for results that were stored without them."""
    if code.attribute_uses is None:
        return None
    uses = tuple({(use.column, use.action, use.span.where): use for use in code.attribute_uses}.values())
    if not uses:
        never = f"The code never reads {_joined([f'`{name}`' for name in code.protected], 'or')}."
        return Absence(sentence=never if code.protected else "No protected column was given or found.", uses=())
    with_files = len({code.script, *code.entry_points, *(use.span.file for use in uses)}) > 1
    for limits in _LIMITS:
        if len(sentence := _sentence(uses, with_files, *limits)) <= _MOST_CHARS:
            break
    return Absence(sentence=sentence, uses=uses)


def _sentence(uses: Sequence[AttributeUse], with_files: bool, columns: int, actions: int, places: int) -> str:
    """Return the sentence, naming at most so many groups of columns, actions of each and places of each."""
    alike = list(_columns_by_actions(uses).items())
    clauses, named = [], 0
    for done, names in alike[:columns]:
        shown = [(action, spans[:places]) for action, spans in done[:actions]]
        named += len(names) * sum(len(spans) for _, spans in shown)
        subject = f"{_joined([f'`{name}`' for name in names])} {'is' if len(names) == 1 else 'are'}"
        clauses.append(f"{subject} {_joined([f'{action} at {_places(spans, with_files)}' for action, spans in shown])}")
    rest = len(uses) - named
    more = f", with {rest} more {'use' if rest == 1 else 'uses'}" if rest else ""
    return f"{'; '.join(clauses)}{more}; nothing else reads {'it' if len({u.column for u in uses}) == 1 else 'them'}."


def _columns_by_actions(uses: Sequence[AttributeUse]) -> dict[_Actions, list[str]]:
    """Return the columns, with those that are used in the same ways on the same lines together."""
    by_column: dict[str, dict[str, list[Span]]] = {}
    for use in uses:
        line = Span(file=use.span.file, cell=use.span.cell, line=use.span.line, end_line=use.span.line)
        by_column.setdefault(use.column, {}).setdefault(use.action, []).append(line)
    alike: dict[_Actions, list[str]] = {}
    for column, actions in by_column.items():
        alike.setdefault(tuple((action, tuple(spans)) for action, spans in actions.items()), []).append(column)
    return alike


def _places(spans: Sequence[Span], with_files: bool) -> str:
    """Return "lines 12 and 40", or "cell 2, line 3 of eda.ipynb and line 9 of train.py"."""
    lines: dict[tuple[str, int | None], list[int]] = {}
    for span in spans:
        lines.setdefault((span.file, span.cell), []).append(span.line)
    return _joined(
        [
            ("" if cell is None else f"cell {cell}, ")
            + f"{'line' if len(numbers) == 1 else 'lines'} {_joined([str(number) for number in sorted(numbers)])}"
            + (f" of {file}" if with_files else "")
            for (file, cell), numbers in lines.items()
        ]
    )


def _joined(parts: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else "".join(parts)
