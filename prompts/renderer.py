"""Render templates in a sandbox. Text from a run is only ever a value, never a template."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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


class Template:
    """A template file: one whole prompt, or a block for each part of one."""

    def __init__(self, path: Path) -> None:
        from jinja2 import StrictUndefined, TemplateSyntaxError, meta, sandbox  # a job with no judge does without it

        self.path, self.source = path, read_text(path)
        environment = sandbox.ImmutableSandboxedEnvironment(
            undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
        )
        environment.filters["fence"] = fence
        try:
            self._template = environment.from_string(self.source)
        except TemplateSyntaxError as error:
            raise InputError(f"{path}:{error.lineno}: {error.message}") from error
        self.uses = meta.find_undeclared_variables(environment.parse(self.source))  # the names of the values it reads

    def render(self, block: str | None, values: Mapping[str, Any]) -> str:
        """Return one block, or with None the whole file."""
        try:
            if block is None:
                return self._template.render(values)
            return "".join(self._template.blocks[block](self._template.new_context(dict(values))))
        except Exception as error:  # a user's template can raise whatever its expressions do
            raise InputError(f"{self.path}: {error}") from error
