"""Options that take several values."""

import re

from fairjudge.core.errors import InputError


def listed(given: list[str] | None) -> list[str]:
    """Return the distinct values of an option that may be repeated, or hold several with commas between."""
    return list(dict.fromkeys(value for each in given or () for part in each.split(",") if (value := part.strip())))


def values_by_name(given: list[str] | None, option: str) -> dict[str, list[str]]:
    """Return the values under each name, of an option that is written NAME=VALUE,VALUE."""
    found: dict[str, list[str]] = {}
    for each in given or ():
        name, _, values = each.partition("=")
        if not (name.strip() and listed([values])):
            raise InputError(f"{option} takes NAME=VALUE, or several values with commas between; not {each!r}")
        found.setdefault(name.strip(), []).extend(listed([values]))
    return found


def whole_numbers(given: list[str] | None, option: str, *, least: int, most_values: int) -> list[int]:
    """Return the numbers of an option that lists them, or ranges such as 0-4."""
    found: dict[int, None] = {}
    for each in listed(given):
        ends = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", each)
        numbers = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else range(0)
        if not numbers or numbers[0] < least:
            raise InputError(f"{option} takes whole numbers from {least}, as in 1,2 or 1-3; not {each!r}")
        if len(found) + len(numbers) > most_values:
            raise InputError(f"{option} takes at most {most_values:,} values")
        found |= dict.fromkeys(numbers)
    return list(found)
