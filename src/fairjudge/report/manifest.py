"""`fairjudge.json`: what made the results in a folder, for a person to read."""

import json
import platform
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from fairjudge.report.exports import MANIFEST, replacing
from fairjudge.store import FORMAT_VERSION, Store, digest


def write_manifest(store: Store, job: Mapping[str, object], *, complete: bool) -> None:
    """Write `fairjudge.json`. `job` must hold no judge's URL, which may have a password in it."""
    manifest = {
        "format": FORMAT_VERSION,
        "fairjudge": version("fairjudge"),
        "python": platform.python_version(),
        "complete": complete,
        "runs": store.count(),
        **job,
        "judges": {name: _in_brief(settings) for name, settings in store.judges().items()},
    }
    with replacing(store.folder / MANIFEST) as file:
        file.write(to_json(manifest, indent=2).decode() + "\n")


def finished_checks(folder: Path) -> list[str] | None:
    """Return the last command's `--fail-on`, or None unless the manifest shows that the command finished."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        if (manifest := json.loads((folder / MANIFEST).read_bytes()))["complete"] is True:
            return list(manifest["command"]["fail_on"])
    return None


def corrections_named(folder: Path) -> list[str]:
    """Return the corrections files with which the folder's tables and verdicts were written."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        return [str(name) for name in json.loads((folder / MANIFEST).read_bytes())["command"]["corrections"]]
    return []


def note_corrections(folder: Path, files: Sequence[Path]) -> None:
    with suppress(OSError, ValueError, TypeError, KeyError):  # a damaged manifest claims nothing
        manifest = json.loads((folder / MANIFEST).read_bytes())
        manifest["command"]["corrections"] = list(map(str, files))
        with replacing(folder / MANIFEST) as file:
            file.write(json.dumps(manifest, indent=2) + "\n")


def _in_brief(settings: dict[str, Any]) -> dict[str, Any]:
    """Return a judge's settings, with digests for the long ones. The store has the whole rubric and template."""
    rubric = {"digest": digest(settings["rubric"]), "items": [item["id"] for item in settings["rubric"]["items"]]}
    model = {key: value for key, value in settings["judge"].items() if key not in ("warnings", "concurrency")}
    return settings | {"judge": model, "rubric": rubric, "template": {"digest": digest(settings["template"])}}
