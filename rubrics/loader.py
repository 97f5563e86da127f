"""Read rubric files: ours, and the two shapes that FairnessBench uses."""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.core.vocabulary import Level
from fairjudge.core.yaml_and_toml import parse_yaml, with_keywords
from fairjudge.rubrics.rubric import Item, Rubric

DEFAULT = Path(__file__).with_name("fairness.yaml")
VERSION = 1


def load_rubric(paths: Sequence[Path] = ()) -> Rubric:
    """Return the items of all the files together; with none, the default rubric."""
    items: list[Item] = []
    seen: dict[tuple[str, Level], Path] = {}
    for path in paths or [DEFAULT]:
        for item in _read(path):
            for level in item.applies_to:
                for name in dict.fromkeys([item.id, item.title]):  # a prompt tells items apart by their titles
                    if (name, level) in seen:
                        raise InputError(f"{path}: item {name!r} for {level} is already in {seen[name, level]}")
                    seen[name, level] = path
            items.append(item)
    return Rubric(tuple(items))


def _read(path: Path) -> list[Item]:
    text = read_text(path, limits.SETTINGS_BYTES)
    try:
        document = json.loads(text) if path.suffix.lower() == ".json" else parse_yaml(text, path)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(document, dict) or not document:
        raise InputError(f"{path}: a rubric is a mapping with a list under `items`")
    keyed = with_keywords(document)
    ours = "items" in keyed or "version" in keyed or any(isinstance(v, list) for v in keyed.values())
    entries = _our_entries(path, keyed) if ours else [_fairnessbench_entry(*pair) for pair in document.items()]
    return [_item(path, number, entry) for number, entry in enumerate(entries, start=1)]


def _our_entries(path: Path, document: dict[str, Any]) -> list[Any]:
    if str(document.get("version", VERSION)) != str(VERSION):
        raise InputError(f"{path}: rubric version {document['version']!r}; this fairjudge reads version {VERSION}")
    if unknown := sorted(map(str, document.keys() - {"version", "name", "description", "checks", "items"})):
        raise InputError(f"{path}: unknown key {unknown[0]!r}; a rubric has `version`, `items` and `checks`")
    entries = document.get("items")
    if not isinstance(entries, list) or not entries:
        raise InputError(f"{path}: `items` must be a list with at least one item")
    shared = {"checks": document.get("checks") or {}}
    entries = [with_keywords(entry) for entry in entries]
    return [shared | entry if isinstance(entry, dict) and "checklist" in entry else entry for entry in entries]


def _fairnessbench_entry(heading: object, body: object) -> dict[str, Any]:
    """Return one of FairnessBench's items in our form.

    Its code rubric maps each score to a text. Its log rubric has one string, a line for each score.
    """
    title = re.sub(r"^\d+\.\s*", "", str(heading))
    if isinstance(body, str):
        _, *parts = re.split(r"(?m)^\s*(\d+)\s*:", body)
        return {"title": title, "levels": dict(zip(parts[::2], parts[1::2], strict=True)), "applies_to": ["reasoning"]}
    return {"title": title, "levels": body, "applies_to": ["code"]}


def _item(path: Path, number: int, entry: object) -> Item:
    if isinstance(entry, dict) and (name := entry.get("title") or entry.get("id")):
        words = unicodedata.normalize("NFC", str(name)).lower()
        entry = {"id": re.sub(r"\W+", "_", words).strip("_"), "title": name} | entry
    try:
        return Item.model_validate(entry)
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, e['loc'])) or 'item'}: {e['msg']}" for e in error.errors())
        raise InputError(f"{path}: item {number}: {causes}") from error
