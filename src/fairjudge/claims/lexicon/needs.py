"""Find the text that a pattern cannot match without. That is far cheaper than compiling the pattern."""

import re
from functools import cache

# A piece of text, a term such as `<use>`, or alternatives, each of which lists all that it needs.
Need = str | list[list["Need"]]

_PIECE = re.compile(
    r"""(?:
        (?P<opens> \( (?:\?:)? (?!\?) ) | (?P<looks> \(\?<?[=!] ) | (?P<closes> \) ) | (?P<or> \| )
        | ~\d+[ ] | \\. | \[ (?:\\.|[^]\\])+ \]
        | (?P<text> <[a-z_]+> | [\w ,:]+ (?![?+{]) ) | .
    ) (?: (?P<optional> \? | \{0*,\d*\} | \{0\} ) | \+ | \{[\d,]+\} )? [?+]?""",
    re.VERBOSE,
)


@cache
def needs(source: str) -> Need:
    """Return what a text must hold to match. `(re)?weigh* <rows>` needs `weigh`, a space and `<rows>`."""
    groups: list[tuple[bool, list[list[Need]]]] = [(True, [[]])]  # those that are open, and whether each must match
    for piece in _PIECE.finditer(source):
        need: Need | None = piece["text"]
        if piece["opens"] or piece["looks"]:
            groups.append((not piece["looks"], [[]]))
        elif piece["or"]:
            groups[-1][1].append([])
        elif piece["closes"]:
            must_match, alternatives = groups.pop()
            need = alternatives if must_match else None
        if need and not piece["optional"]:
            groups[-1][1][-1].append(need)
    return groups[0][1]
