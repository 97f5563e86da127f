"""Access to JSON whose shape nobody guarantees: a value of the wrong type reads as an absent one."""

import json
from typing import Any

Json = dict[str, Any]


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def mapping(value: Any) -> Json:
    """Return an object, also where it was saved as a JSON string."""
    value = unpacked(value)
    return value if isinstance(value, dict) else {}


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def records_of(document: Any) -> list[Json]:
    """Return the records of JSON Lines. A file of one line reads as one object."""
    return objects(document if isinstance(document, list) else [document])


def unpacked(value: Any) -> Any:
    """Return what a string of JSON holds; any other value as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value, strict=False)
        except (ValueError, RecursionError):
            return value
    return value


def string(*candidates: Any) -> str | None:
    """Return the first candidate that is text, and not empty."""
    return next((value for value in candidates if isinstance(value, str) and value), None)


def pick(values: Json, *keys: str) -> str | None:
    """Return the text under the first of `keys` that has one, be it empty."""
    return next((values[key] for key in keys if isinstance(values.get(key), str)), None)


def text_of(content: Any) -> str:
    """Return the text of a message's content: a string, a part, or a list of parts. Images have none."""
    if isinstance(content, list):
        return "\n".join(text for part in content if (text := text_of(part)))
    if isinstance(content, dict):
        if "text" in content or "content" in content:
            return text_of(content.get("text") or content.get("content"))
        return "" if "type" in content else json.dumps(content, ensure_ascii=False, default=str)
    return "" if content is None else str(content)
