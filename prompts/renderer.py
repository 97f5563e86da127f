"""Render templates in a sandbox. Text from a run is only ever a value, never a template."""

import hashlib
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import jinja2.meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text

BUNDLED = Path(__file__).parent


def fence(text: str, name: str) -> str:
    """Wrap a run's text in tags that it cannot close: if it holds anything like them, they take its own hash.

    Otherwise they are plain, so that two versions of a script start alike and a judge reads only where they differ.
    """
    if re.search(r"<\W{0,8}" + r"\W?".join(map(re.escape, name)), text, re.IGNORECASE):
        name = f"{name}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"
    return f"<{name}>\n{text.strip(chr(10))}\n</{name}>"


_ENVIRONMENT = ImmutableSandboxedEnvironment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
)
_ENVIRONMENT.filters["fence"] = fence


class Template:
    """A template file: one whole prompt, or a block for each part of one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.source = read_text(path)
        try:
            self._template = _ENVIRONMENT.from_string(self.source)
        except jinja2.TemplateSyntaxError as error:
            raise InputError(f"{path}:{error.lineno}: {error.message}") from error

    @cached_property
    def uses(self) -> set[str]:
        """The names of the values that it reads."""
        return jinja2.meta.find_undeclared_variables(_ENVIRONMENT.parse(self.source))

    def render(self, block: str | None, values: Mapping[str, Any]) -> str:
        """One block, or with None the whole file."""
        try:
            if block is None:
                return self._template.render(values)
            return "".join(self._template.blocks[block](self._template.new_context(dict(values))))
        except Exception as error:  # a user's template can raise whatever its expressions do
            raise InputError(f"{self.path}: {error}") from error
