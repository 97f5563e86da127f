"""YAML and TOML, within the limits."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, limits.SETTINGS_BYTES)
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise limits.too_deep(path) from error
    except ValueError as error:
        hint = "; write a path with / or in 'single quotes'" if "\\" in text else ""
        raise InputError(f"{path}: not valid TOML: {error}{hint}") from error


def parse_yaml(text: str, name: Path | str, *, as_text: bool = False) -> Any:
    """With `as_text` there are only strings, lists and maps, whatever tags the file has."""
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
        raise InputError(f"{name}: not valid YAML: {error}") from error
