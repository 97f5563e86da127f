"""Finding the protected columns in a run's code and data, however they are spelled there."""

import re
from collections.abc import Collection, Iterable, Sequence

from fairjudge.core.messages import did_you_mean
from fairjudge.core.run import Run
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow.source import ParsedFiles


def candidates(words: Iterable[str]) -> tuple[str, ...]:
    """Return the words that are commonly protected columns."""
    matches = (re.fullmatch(rf"{WORDS['protected']}(_\w+)?", word, re.IGNORECASE) for word in words)
    return tuple(sorted({match[1] for match in matches if match}))


def known_names(run: Run, sources: ParsedFiles, header: Collection[str]) -> set[str]:
    """Return every word that may name a column: in the code, its configuration and its tables."""
    settings = (text for name, text in run.files.items() if not name.endswith((".py", ".ipynb")))
    in_settings = {word for text in settings for word in re.findall(r"[\w-]+", text)}
    return {*sources.words, *header, *in_settings, *(name for names in run.columns.values() for name in names)}


def located(named: Sequence[str], run: Run, names: Collection[str], header: Collection[str]) -> tuple[str, ...]:
    """Return those of the named columns that occur, as they are spelled there."""
    found, in_tables = [], {name for names in run.columns.values() for name in names}
    for column in named:
        alike = [name for name in sorted(names) if name.lower() == column.lower()]
        alike = [name for name in alike if name in in_tables] or alike  # and not a caption's spelling
        dummy = any(name.startswith((f"{column}_", f"{column}=")) or f"{column} =" in name for name in names)
        if column in header or not header:
            found += [column] if column in alike or (dummy and in_tables.isdisjoint(alike)) else alike[:1]
        elif alike or stems(column) & set(header):  # the code makes it
            found.append(column)
    return tuple(dict.fromkeys(found))


def stems(column: str) -> set[str]:
    """Return the numeric column of which this one, by its name, is a binning: `age` for `age_group`."""
    match = re.fullmatch(rf"(.{{3,}}?)[_ ]?{WORDS['binning']}", column, re.IGNORECASE)
    return {match[1], match[1].lower(), match[1].title()} if match else set()


def missing(named: Sequence[str], run: Run, names: Collection[str], *, has_data: bool, in_task: bool) -> str | None:
    """Return why columns that do not occur may be a typo.

    None where there is no table to look at, and the task or the run's words name one that the code never reads.
    """
    others = candidates(names)
    texts = [*(step.text for step in run.steps), *run.files.values()]
    spoken = (re.compile(rf"\b{re.escape(column).replace('_', '[_ -]')}s?\b", re.IGNORECASE) for column in named)
    if not has_data and not others and (in_task or any(word.search(text) for word in spoken for text in texts)):
        return None
    hint = did_you_mean(named[0], sorted(names)) or (f"; the run has `{'`, `'.join(others[:4])}`" if others else "")
    absent = f"No protected column `{'` or `'.join(named)}` occurs in the code"
    if not has_data and not hint:
        return f"{absent}. Either the code never uses it, or it is a typo; a task file that names it settles which."
    sentence = f"{absent} or the data, which is a likely typo{hint}"
    return sentence if sentence.endswith("?") else f"{sentence}."
