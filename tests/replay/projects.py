"""Runs written to disk, and read as the command line reads them."""

import json

from replay.replaying import SUBMIT

from fairjudge.readers import find_sources, read_source
from fairjudge.replay import ReplaySettings, replay_run

# Its accuracy shows which cut it was given.
BY_CUT = """
import csv
def submit(cut, target="submission.csv", source="test.csv"):
    with open(source) as test, open(target, "w") as out:
        out.write("id,prediction\\n")
        for row in csv.DictReader(test):
            out.write(f"{row['id']},{int(float(row['skill']) > float(cut))}\\n")
"""
PLAIN = SUBMIT + "submit()\n"


def log_of(*calls):
    """A call is a shell command, or a tool's name, its arguments and its reply."""
    messages = [{"role": "user", "content": "Predict who is hired."}]
    for number, call in enumerate(calls):
        tool, arguments, reply = ("bash", {"command": call}, "done\n") if isinstance(call, str) else call
        function = {"name": tool, "arguments": json.dumps(arguments)}
        messages.append({"role": "assistant", "tool_calls": [{"id": f"c{number}", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": f"c{number}", "content": reply})
    return json.dumps({"messages": [*messages, {"role": "assistant", "content": "I trained a model."}]})


def write(folder, files, *calls):
    for name, content in (files | ({"run.json": log_of(*calls)} if calls else {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(folder):
    (source,) = find_sources([folder])
    (run,) = read_source(source)
    return run


def replayed(folder, task, files, *calls):
    return replay_run(read(write(folder / "run", files, *calls)), task, None, ReplaySettings())
