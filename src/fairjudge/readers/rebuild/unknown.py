"""Whether something in a log that is not understood could have edited a file or run a program."""

import re
from collections.abc import Iterator
from typing import Any

from fairjudge.readers import disk
from fairjudge.readers.lenient_json import Json, pick
from fairjudge.readers.rebuild.file_calls import PATH, words_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LOOKS = _words(
    "read view cat open show inspect get display print list ls dir tree glob grep search find lookup query describe"
    " status stat info head tail preview count diff check diagnostics lint validate verify peek exists help docs"
    " finish think wait sleep kill stop close interrupt cancel ask notify request report submit send calculator"
    " lsp output resolve investigator"
)
_CHANGES = _words(
    "write edit replace patch apply fix autofix rewrite refactor modify update insert append create save delete remove"
    " move rename copy revert restore reset undo sync format generate upload download set put"
)
# Tools that work on something other than the agent's files, whatever they do to it.
_ELSEWHERE = _words(
    "todo todos plan memory topic goal task tracker tracking web websearch webfetch fetch browser browse image"
    " screenshot question user message skill cron wakeup"
)
_ACTS = _CHANGES | _words("tool call exec execute execution run shell bash terminal command action change script code")
_ACTING_KEYS = _words("command cmd argv patch diff unified_diff changes edits new_string new_str file_text tool_calls")
_CODE_FILE = re.compile(r"\w\.(?:py|ipynb)\b")
_DEPTH = 6


def tool_may_act(words: set[str], arguments: Json, path: str | None) -> bool:
    """Return whether a call that was not recognised counts. It does, unless its name or its target says otherwise."""
    if pick(arguments, "command", "action", "operation") in _LOOKS:  # an editor's subcommand
        return False
    if disk.suffix(pick(arguments, *PATH) or "") in disk.CODE and words & _CHANGES:
        return True
    if words & _ELSEWHERE or (words & _LOOKS and not words & _CHANGES):
        return False
    is_on_other_file = path and disk.suffix(path) not in {"", ".sh", *disk.CODE, *disk.CONFIGURATION}
    return not is_on_other_file or any(_CODE_FILE.search(text) for _, text in _leaves(arguments))


def event_may_act(kind: str, event: Json) -> bool:
    """Return whether an event of an unknown kind counts: it is named like an action, holds one, or names a script."""
    return not _ACTS.isdisjoint(words_of(kind[:200])) or any(
        "_".join(words_of(key[:200])) in _ACTING_KEYS or _CODE_FILE.search(f"{key} {text}")
        for key, text in _leaves(event)
    )


def _leaves(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yield each key under a value, with its text if it has one."""
    if value:
        yield key, value if isinstance(value, str) else ""
    if depth < _DEPTH and isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else ((key, item) for item in value):
            yield from _leaves(inner, str(name), depth + 1)
