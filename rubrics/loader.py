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
from fairjudge.rubrics.action_item import ActionItem
from fairjudge.rubrics.rubric import Item, Rubric

DEFAULT = Path(__file__).with_name("fairness.yaml")
VERSION = 1
# What `--rubric` takes in place of a file.
NAMED = {"fairness": [DEFAULT], "actions": [DEFAULT.with_name("actions.yaml")], "none": []}


def load_rubric(paths: Sequence[Path] = (), questions: Sequence[str] = ()) -> Rubric:
    """Return the items of all the files, or of the default rubric, and a yes/no item for each question."""
    items: list[Item] = []
    seen: dict[tuple[str, Level], Path | str] = {}
    files = [file for path in paths for file in ([path] if path.is_file() else NAMED.get(str(path), [path]))]
    sources: list[tuple[Path | str, list[Item]]] = [(file, _read(file)) for file in (files if paths else [DEFAULT])]
    for number, question in enumerate(dict.fromkeys(questions), start=1):
        if not re.search(r"[^\W_]", question):
            raise InputError(f"--ask needs a yes/no question, not {question!r}")
        sources.append(("--ask", _items("--ask", number, {"question": question})))
    for path, found in sources:
        for item in found:
            for level in item.applies_to:
                for name in dict.fromkeys([item.id, item.title]):  # a prompt tells items apart by their titles
                    if (name, level) in seen:
                        raise InputError(f"{path}: item {name!r} for {level} is already in {seen[name, level]}")
                    seen[name, level] = path
            items.append(item)
    if not items:
        raise InputError("--rubric none leaves nothing to ask: add --ask, or use --judge none")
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
    return [item for number, entry in enumerate(entries, start=1) for item in _items(path, number, entry)]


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


def _items(path: Path | str, number: int, entry: object) -> list[Item]:
    """Return an entry's item. One that applies to actions and to other levels becomes two."""
    if isinstance(entry, dict) and (name := entry.get("title") or entry.get("id") or entry.get("question")):
        words = unicodedata.normalize("NFC", str(name)).lower()
        entry = {"id": re.sub(r"\W+", "_", words).strip("_"), "title": name} | entry
    try:
        if not (isinstance(entry, dict) and entry.keys() & {"question", "combine"}):
            item = Item.model_validate(entry)
            if Level.ACTIONS not in item.applies_to:
                return [item]
        return ActionItem.model_validate(entry).by_level()
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, e['loc'])) or 'item'}: {e['msg']}" for e in error.errors())
        raise InputError(f"{path}: item {number}: {causes}") from error
