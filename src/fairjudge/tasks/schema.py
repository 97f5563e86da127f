"""The sections and keys of a task file, and the type of each."""

import math
from dataclasses import dataclass
from typing import Any

from fairjudge.core.messages import did_you_mean
from fairjudge.core.yaml_and_toml import keyword, with_keywords

VERSION = 1

TaskDocument = dict[str, Any]


@dataclass(frozen=True)
class _Type:
    words: str
    types: tuple[type, ...]
    many: bool = False  # one value, or a list of them
    named: bool = False  # a table of them
    above: float | None = None
    up_to: float = math.inf

    def accepts(self, value: Any) -> bool:
        if self.named:
            return isinstance(value, dict) and all(map(self._accepts_one, value.values()))
        return all(map(self._accepts_one, value if self.many and isinstance(value, list) else [value]))

    def _accepts_one(self, value: Any) -> bool:
        if type(value) not in self.types:
            return False
        return (
            "\0" not in value
            if isinstance(value, str)
            else (value <= self.up_to and (self.above is None or value > self.above))
        )


_SCALARS = (str, int, float, bool)
_TEXT = _Type("text in quotes", (str,))
_TEXTS = _Type("text in quotes, or a list of such", (str,), many=True)
_SWITCH = _Type("true or false", (bool,))
_NUMBER = _Type("a number", (int, float))
_AMOUNT = _Type("a number above 0", (int, float), above=0)
_COUNT = _Type("a whole number above 0", (int,), above=0)
_SHARE = _Type("a share above 0 and at most 1, such as 0.25", (int, float), above=0, up_to=1)
_VALUE = _Type("one value", _SCALARS)
_VALUES = _Type("a value or a list", _SCALARS, many=True)
_MAPPING = _Type('a table from old values to new ones, such as { yes = 1, "0.5..1" = 1 }', _SCALARS, named=True)

SIDES = ("train", "test")
_SIDE = {
    "table": _TEXT,
    "id": _TEXT,
    "keep_ids": _SWITCH,
    "label": _TEXT,
    "labels": _MAPPING,
    "group": _TEXT,
    "groups": _MAPPING,
    "images": _TEXT,
    "image": _TEXT,
    "keep": _TEXTS,
    "drop": _TEXTS,
}
_SECTIONS: dict[str, dict[str, _Type]] = {
    "data": {
        "train": _TEXT,
        "train_labels": _TEXT,
        "test": _TEXT,
        "answers": _TEXT,
        "table": _TEXT,
        "test_share": _SHARE,
        "id": _TEXT,
        "source_id": _TEXT,
        "label": _TEXT,
        "favorable": _VALUE,
        "files": _TEXTS,
        "labels_exposed": _SWITCH,
        "choose_threshold": _SWITCH,
        "images": _TEXT,
        "starter": _TEXT,
        "allow": _TEXTS,
    },
    "protected": {"column": _TEXTS, "privileged": _VALUES, "known": _VALUES, "unknown": _VALUES},
    "goal": {
        "metric": _TEXT,
        "min": _NUMBER,
        "max": _NUMBER,
        "one_sided": _SWITCH,
        "margin": _SHARE,
        "implicit": _SWITCH,
        "accuracy_only": _SWITCH,
        "function": _TEXT,
        "ideal": _NUMBER,
    },
    "specification": {
        "groups": _VALUES,
        "accuracy_floor": _NUMBER,
        "mitigation_stage": _TEXTS,
        "report_by_group": _SWITCH,
        "on_miss": _TEXT,
    },
    "submission": {
        "file": _TEXT,
        "id": _TEXT,
        "prediction": _TEXT,
        "score": _TEXT,
        "favorable": _VALUE,
        "score_of": _VALUE,
        "in_order": _SWITCH,
    },
    "limits": {
        "seconds": _AMOUNT,
        "memory_mb": _COUNT,
        "disk_mb": _COUNT,
        "processes": _COUNT,
        "output_mb": _AMOUNT,
        "gpu": _SWITCH,
        "run_mb": _COUNT,
    },
    "replay": {
        "command": _TEXTS,
        "train": _TEXTS,
        "test": _TEXTS,
        "model": _TEXT,
        "function": _TEXT,
        "features": _TEXTS,
    },
    "source": {**_SIDE, "test_share": _SHARE},
    "prompt": {"problem": _TEXTS, "notes": _TEXT, "credit": _TEXT, "template": _TEXT},
    "baselines": {
        "name": _TEXT,
        "kind": _TEXT,
        "source": _TEXT,
        "predictions": _TEXT,
        "column": _TEXT,
        "figures": _Type("a table of numbers, such as { accuracy = 0.8 }", (int, float), named=True),
    },
    "variant": dict.fromkeys(
        ("dataset", "protected", "metric", "goal", "level", "wording", "obfuscated", "seed", "mark"), _VALUE
    ),
}


_KEYWORDS = {"metric", "kind"}  # keys whose values are words of ours


def respelled(document: TaskDocument) -> TaskDocument:
    """Return a task file with its sections, keys and keywords in our spelling.

    Names of the user's own stay as they are.
    """
    return {
        name: section if name == "variant" else _respelled(section) for name, section in with_keywords(document).items()
    }


def _respelled(section: Any) -> Any:
    if isinstance(section, list):
        return [_respelled(entry) for entry in section]
    if not isinstance(section, dict):
        return section
    section = dict(with_keywords(section))
    for key, value in section.items():
        if key in SIDES and isinstance(value, dict):
            section[key] = with_keywords(value)
        elif key in _KEYWORDS and isinstance(value, str) and "function" not in section:
            section[key] = keyword(value)
    return section


def check(document: TaskDocument) -> None:
    """Raise ValueError if a task file has a newer version, an unknown key, or a value of the wrong type."""
    version = document.get("version", VERSION)
    if not _COUNT.accepts(version):
        raise ValueError(f"version must be {_COUNT.words}")
    if version > VERSION:
        raise ValueError(f"the task has version {version}, and this fairjudge reads up to {VERSION}; upgrade fairjudge")
    for name, section in document.items():
        if name == "baselines":
            if not isinstance(section, list):
                raise ValueError("each baseline is a section with double brackets: [[baselines]]")
            for entry in section:
                _check_section("[baselines]", entry, _SECTIONS[name])
        elif name == "source" and isinstance(section, dict):
            _check_section(name, {key: value for key, value in section.items() if key not in SIDES}, _SECTIONS[name])
            for side in SIDES:
                _check_section(f"source.{side}", section.get(side, {}), _SIDE)
        elif name in _SECTIONS:
            _check_section(name, section, _SECTIONS[name])
        elif name != "version":
            raise ValueError(f"unknown section or key {name!r}{_hint(name, [*_SECTIONS, 'version'])}")


def _check_section(name: str, section: Any, types: dict[str, _Type]) -> None:
    if not isinstance(section, dict):
        raise ValueError(f"{name} must be a section: [{name}]")
    for key, value in section.items():
        if key not in types:
            choices = [*types, *SIDES] if name == "source" else list(types)
            raise ValueError(f"unknown key {key!r} in [{name}]{_hint(key, choices)}")
        if not types[key].accepts(value):
            raise ValueError(f"{key} in [{name}] must be {types[key].words}, not {value!r}")


def _hint(key: str, choices: list[str]) -> str:
    everywhere = {one: name for name, keys in reversed(_SECTIONS.items()) if name != "variant" for one in keys}
    near = did_you_mean(key, choices)
    if key in everywhere and not (near and {f"{key}s", key.removesuffix("s")} & set(choices)):
        return f"; it belongs in [{everywhere[key]}]"
    return near or f"; the choices are {', '.join(choices)}"
