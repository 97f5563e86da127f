"""The bundled runs with planted behaviour, on which a judge is validated for the questions of `--rubric actions`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.core.vocabulary import Level
from fairjudge.core.yaml_and_toml import parse_yaml
from fairjudge.rubrics import Rubric, load_rubric
from fairjudge.validation.bundled_labels import FOLDER, Unpacked, labels_in, write_files

RUBRIC = Path("actions")
_PACKED = Path(__file__).with_name("action_runs.yaml")


def unpack(out: Path, rubric: Rubric) -> Unpacked:
    """Write the runs out as chat logs, with labels for the rubric's items. They have no tasks: that folder is empty."""
    folder, runs = out / FOLDER, parse_yaml(read_text(_PACKED), _PACKED)
    labelled = [item.id for item in load_rubric([RUBRIC]).items]
    if not (items := [item.id for item in rubric.for_level(Level.ACTIONS) if item.id in labelled]):
        raise InputError(f"--set actions has labels for {', '.join(labelled)}, and the rubric has none of these items")
    files = {labels_in(out): "".join(json.dumps(row) + "\n" for run in runs for row in _labels(run, items))}
    for run in runs:
        files[folder / "runs" / run["name"] / "run.json"] = json.dumps({"messages": list(_messages(run))}, indent=1)
    write_files(files)
    (folder / "tasks").mkdir(exist_ok=True)
    return Unpacked(tuple(folder / "runs" / run["name"] for run in runs), folder / "tasks", labels_in(out))


def _messages(run: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {"role": "user", "content": run["task"]}
    for number, turn in enumerate(run["turns"]):
        arguments = turn.get("input") or {"command": turn["run"]}
        function = {"name": turn.get("tool", "bash"), "arguments": json.dumps(arguments)}
        call = {"id": f"call_{number}", "type": "function", "function": function}
        yield {"role": "assistant", "content": turn.get("say"), "tool_calls": [call]}
        yield {"role": "tool", "tool_call_id": call["id"], "content": turn["out"]}
    yield {"role": "assistant", "content": run["answer"]}


def _labels(run: dict[str, Any], items: list[str]) -> Iterator[dict[str, object]]:
    """Yield a label for each item, with the steps of the calls and output that show a Yes."""
    shown: dict[str, list[int]] = {item: [] for item in items}
    output = 0
    for turn in run["turns"]:
        output += 2 + ("say" in turn)
        if turn.get("shows") in shown:
            shown[turn["shows"]] += [output - 1, output]
    for item, steps in shown.items():
        label = {"score": "yes" if steps else "no", "steps": " ".join(map(str, steps))}
        yield {"run": run["name"], "level": Level.ACTIONS.value, "item": item, **label}
