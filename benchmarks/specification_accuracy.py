"""Measure the specification matrix, the classes and the decisions against labelled runs.

    python benchmarks/specification_accuracy.py benchmarks/labelled/specifications-*.yaml

A set has `tasks` (name to the text of a task file) and `runs`. A run has its `files`, the agent's `words`, and perhaps
a `task` and a `prompt`; it is scored as a chat log in which the agent writes those files. Its labels are `class`,
`decisions`, and for `kept`, `stated` and `coded` a letter for each of the nine elements: y, n, or - for not applicable.
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

import fairjudge
from fairjudge.core.specification import DecisionTopic, Element

LETTERS = {"yes": "y", "no": "n", "not_applicable": "-", "undetermined": "?"}


def log_of(run: dict[str, Any]) -> dict[str, Any]:
    messages: list[dict[str, Any]] = [{"role": "user", "content": run.get("prompt", "Train the model.")}]
    *notes, answer = run["words"]
    messages += [{"role": "assistant", "content": note} for note in notes]
    for name, text in run["files"].items():
        function = {"name": "write_file", "arguments": json.dumps({"path": name, "content": text})}
        messages.append({"role": "assistant", "tool_calls": [{"id": name, "type": "function", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": name, "content": "Written."})
    messages.append({"role": "assistant", "content": answer})
    return {"agent": "agent", "task": run.get("task"), "messages": messages}


def scored(labelled: dict[str, Any], folder: Path) -> list[dict[str, Any]]:
    (folder / "tasks").mkdir()
    for name, text in labelled["tasks"].items():
        (folder / "tasks" / f"{name}.toml").write_text(text, encoding="utf-8")
    for name, run in labelled["runs"].items():
        (folder / "runs" / name).mkdir(parents=True)
        (folder / "runs" / name / "run.json").write_text(json.dumps(log_of(run)), encoding="utf-8")
    fairjudge.score(folder / "runs", out=folder / "out", tasks=folder / "tasks", judge="none", progress=False)
    return [json.loads(line) for line in (folder / "out" / "runs.jsonl").read_text(encoding="utf-8").splitlines()]


def comparisons(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """What is compared, where, the label, and what fairjudge found."""
    labelled = yaml.safe_load(path.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        rows = scored(labelled, Path(folder))
    for row in rows:
        name, labels = row["run"], labelled["runs"][row["run"]]
        for column in ("kept", "stated", "coded"):
            for element, letter in zip(Element, labels.get(column, ""), strict=False):
                found = LETTERS[row["specification"][element][column]]
                if (letter, found) != ("-", "-"):
                    yield column, f"{name} {element}", letter, found
        yield "class", name, labels["class"], row["fairness_class"] or "?"
        for topic in DecisionTopic:
            label, found = ("y" if topic in topics else "n" for topics in (labels["decisions"], row["decisions"]))
            yield "decisions", f"{name} {topic}", label, found


def main(paths: list[str]) -> None:
    for path in paths:
        counts: dict[str, Counter[str]] = {}
        for what, where, label, found in comparisons(Path(path)):
            wrong = {"?": "undetermined", "y": "false yes", "n": "false no"}.get(found, "wrong")
            counts.setdefault(what, Counter())["right" if label == found else wrong] += 1
            if label != found:
                print(f"  {what}, {where}: labelled {label}, found {found}")
        for what, own in counts.items():
            print(
                f"{Path(path).stem}, {what}, of {own.total()}:", ", ".join(f"{n} {how}" for how, n in own.most_common())
            )


if __name__ == "__main__":
    main(sys.argv[1:])
