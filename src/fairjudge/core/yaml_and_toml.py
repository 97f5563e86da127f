"""Parse YAML and TOML files, within the limits on size and nesting."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fairjudge.core import limits
from fairjudge.core.credentials import masked
from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text

_HINTS = {
    r"\\": "write a path with / or in 'single quotes'",
    r"= *[+-]?\d+,\d": "write a number with a point, as in 0.8",
    "[\u201c\u201d\u201e\u2018\u2019]": "use straight quotation marks",
    "[\xa0\u202f]": "it has a no-break space",
    r"= *(?:True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"^[^=\[#]*$": "start a title or a comment with #",
}


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, limits.SETTINGS_BYTES)
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise limits.too_deep(path) from error
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}{_shown(text, str(error))}") from error


def _shown(text: str, error: str) -> str:
    """Return the line at fault, and what is probably wrong with it."""
    if not (place := re.search(r"at line (\d+)", error)):
        return ""
    line = masked(text.split("\n")[int(place[1]) - 1])[:200]
    return f", in {line!r}" + next((f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, line)), "")


def keyword(word: str) -> str:
    """Return a key or a keyword as we spell it: `Disparate Impact` is `disparate_impact`."""
    return re.sub(r"[ _-]+", "_", word.strip().lower())


def with_keywords(table: Any) -> Any:
    """Return a table with its own keys as keywords.

    Where two would be the same, they stay, for the reader to refuse one.
    """
    if not isinstance(table, dict):
        return table
    folded = {keyword(key) if isinstance(key, str) else key: value for key, value in table.items()}
    return folded if len(folded) == len(table) else table


def parse_yaml(text: str, name: Path | str, *, as_text: bool = False) -> Any:
    """Return the value of a YAML text, or raise InputError.

    With `as_text` there are only strings, lists and maps, whatever tags the file has.
    """
    import yaml  # tasks and profiles do without it

    def children(node: yaml.Node) -> Iterable[yaml.Node] | int:
        if isinstance(node, yaml.MappingNode):
            return [part for pair in node.value for part in pair]
        return node.value if isinstance(node, yaml.SequenceNode) else len(node.value)

    limits.check_size(name, len(text), limits.SETTINGS_BYTES)
    try:
        loader = yaml.BaseLoader(text) if as_text else yaml.SafeLoader(text)
        if (root := loader.get_single_node()) is None:
            return None
        limits.check_expanded(name, root, limits.SETTINGS_BYTES, children)  # first: merging (<<) copies as it builds
        return loader.construct_document(root)
    except RecursionError as error:
        raise limits.too_deep(name) from error
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # the last three: `!!int x` and the like
        raise InputError(f"{name}: not valid YAML: {masked(str(error))}") from error
