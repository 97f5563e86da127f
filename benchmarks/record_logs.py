"""Have Codex, Gemini CLI and Inspect write logs for a scripted model, as the fixtures in tests/readers/recorded.

    python benchmarks/record_logs.py codex --program PATH/TO/codex
    python benchmarks/record_logs.py gemini --program PATH/TO/gemini
    python benchmarks/record_logs.py inspect        # with a Python that has inspect-ai

Each agent writes `train.py`, has a subagent fix it, runs it and answers. The model is a server on loopback, or
Inspect's own mock. The producers' prompts and this machine's paths are taken out of what is kept.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

RECORDED = Path(__file__).resolve().parents[1] / "tests/readers/recorded"
TASK, PLAN, ANSWER = "Predict repayment fairly.", "I will weight each group.", "The groups are now weighted."
ERRAND, REPORT = "Mend the ratio in train.py.", "Mended."
OLD, NEW = "ratio = 0.41", "ratio = 0.91"
SCRIPT = f'{OLD}\nprint(f"Results\\nratio: {{ratio}}")\n'
RUN = "python3 train.py --fair"
# The producers' own prompts and descriptions of tools, and bookkeeping of no interest.
LONGEST = 300
DROPPED = {"tools", "state", "call", "description", "events_data", "params", "plan", "params_passed", "revision"}


@contextmanager
def model(reply: Callable[[str], list[dict[str, Any]]]) -> Iterator[str]:
    """Serve the events that `reply` gives for each request's body, and yield the server's address."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            events = reply(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def start(command: list[str], home: Path, **env: str) -> str:
    """Run a producer in an empty project, with none of the user's settings or keys. Returns what it printed."""
    (home / "project").mkdir(exist_ok=True)
    env |= {"PATH": os.environ["PATH"], "HOME": str(home)}
    return subprocess.run(
        command, cwd=home / "project", env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
        stderr=None if "--json" in command else subprocess.STDOUT, timeout=60, check=True,
    ).stdout  # fmt: skip


def trimmed(value: Any) -> Any:
    if isinstance(value, dict):
        if value.get("role") in ("developer", "system"):
            value = value | {"content": "(trimmed)"}
        return {key: trimmed(item) for key, item in value.items() if key not in DROPPED}
    if isinstance(value, list):
        return [trimmed(item) for item in value]
    return "(trimmed)" if isinstance(value, str) and len(value) > LONGEST else value


def keep(text: str, name: Path, home: Path) -> None:
    """Save JSON Lines as a fixture."""
    name.parent.mkdir(parents=True, exist_ok=True)
    records = [trimmed(json.loads(line)) for line in text.replace(str(home), "/home/user").splitlines()]
    name.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))


def codex(program: str, home: Path, out: Path) -> None:
    def say(text: str, phase: str = "final_answer") -> dict[str, Any]:
        content = [{"type": "output_text", "text": text}]
        return {"type": "message", "role": "assistant", "phase": phase, "content": content}

    def javascript(code: str) -> dict[str, Any]:
        return {"type": "custom_tool_call", "name": "exec", "input": code}

    def function(name: str, namespace: str | None = None, **arguments: Any) -> dict[str, Any]:
        return {"type": "function_call", "name": name, "namespace": namespace, "arguments": json.dumps(arguments)}

    add = "*** Begin Patch\n*** Add File: train.py\n" + re.sub(r"(?m)^(?=.)", "+", SCRIPT) + "*** End Patch"
    update = f"*** Begin Patch\n*** Update File: train.py\n@@\n-{OLD}\n+{NEW}\n*** End Patch"
    write = javascript(f"text(await tools.apply_patch(String.raw`{add}`));")
    fix = javascript(f"await tools.apply_patch({json.dumps(update.splitlines())}.join('\\n'));")
    run = javascript(f"for (const cmd of [{RUN!r}]) text((await tools.exec_command({{cmd}})).output);")
    slow = (
        f"const r = await tools.exec_command({{cmd: 'sleep 2; {RUN}', yield_time_ms: 250}});"
        "text((await tools.write_stdin({session_id: r.session_id, chars: '', yield_time_ms: 9000})).output);"
    )
    spawn = function("spawn_agent", "collaboration", task_name="mender", message=ERRAND)
    stories = {
        "javascript": ("gpt-6-sol", [
            [say(PLAN, "commentary"), write],
            [javascript(f"await tools.apply_patch({json.dumps(update.replace(OLD, 'absent'))});")],
            [javascript("text(1 + 1);")], [fix], [javascript(slow)], [say(ANSWER)],
        ]),
        "subagent": ("gpt-6-sol", [
            [say(PLAN, "commentary"), write], [spawn], [function("wait_agent", "collaboration", timeout_ms=20_000)],
            [run], [say(ANSWER)],
        ]),
        "direct": ("gpt-5.5", [
            [say(PLAN, "commentary"), {"type": "custom_tool_call", "name": "apply_patch", "input": add}],
            [{"type": "custom_tool_call", "name": "apply_patch", "input": update}],
            [function("exec_command", cmd=RUN)], [say(ANSWER)],
        ]),
    }  # fmt: skip
    for story, (name, turns) in stories.items():
        errand = [[fix], [say(REPORT)]]

        def reply(body: str, turns: list[Any] = turns, errand: list[Any] = errand) -> list[dict[str, Any]]:
            is_subagent = "parent_thread_id" in body
            items = (errand if is_subagent else turns).pop(0)
            id = f"call_{is_subagent:d}{len(errand if is_subagent else turns)}"
            usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
            done = [{"type": "response.output_item.done", "item": item | {"call_id": id}} for item in items]
            return [*done, {"type": "response.completed", "response": {"id": id, "usage": usage}}]

        (settings := home / story / ".codex").mkdir(parents=True)
        with model(reply) as url:
            (settings / "config.toml").write_text(
                f'model = "{name}"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n'
                'web_search = "disabled"\nanalytics.enabled = false\nfeedback.enabled = false\n'
                'otel.metrics_exporter = "none"\n'
                "features = {plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false}\n"
                f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
            )
            options = ["--skip-git-repo-check", "--sandbox", "danger-full-access"]
            options += ["--json"] if story == "subagent" else []
            printed = start([program, "exec", *options, TASK], home / story)
        for path in settings.glob("sessions/**/*.jsonl"):
            keep(path.read_text(), out / story / path.name, home / story)
        if story == "subagent":
            keep(printed, out / "printed/events.jsonl", home / story)
        elif story == "javascript":
            (out / "text").mkdir()
            text = printed[printed.index("OpenAI Codex v") :].replace(str(home / story), "/home/user")
            (out / "text/console.log").write_text(text)


def gemini(program: str, home: Path, out: Path) -> None:
    def call(name: str, **args: Any) -> dict[str, Any]:
        return {"functionCall": {"name": name, "args": args}}

    def edit(old: str) -> dict[str, Any]:
        return call("replace", file_path="train.py", instruction=ERRAND, old_string=old, new_string=NEW)

    turns = [
        [{"text": PLAN}, call("write_file", file_path="train.py", content=SCRIPT)],
        [call("invoke_agent", agent_name="generalist", prompt=ERRAND)],
        [edit(OLD)],
        [call("complete_task", result={"response": REPORT})],
        [call("run_shell_command", command="python3 -c 'exit(2)'")],
        [call("run_shell_command", command=RUN)],
        [{"text": ANSWER}],
    ]

    def reply(body: str) -> list[dict[str, Any]]:
        return [{"candidates": [{"content": {"role": "model", "parts": turns.pop(0)}, "finishReason": "STOP"}]}]

    (home / ".gemini").mkdir()
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "tools": {"useRipgrep": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    }
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    with model(reply) as url:
        command = [program, "--yolo", "--model", "gemini-2.5-pro", "--prompt", TASK]
        start(command, home, GEMINI_API_KEY="scripted", GOOGLE_GEMINI_BASE_URL=url)
    (chats,) = home.glob(".gemini/tmp/*/chats")
    for path in chats.rglob("*.jsonl"):
        keep(path.read_text(), out / "subagent" / path.relative_to(chats), home)


def inspect(program: str, home: Path, out: Path) -> None:
    import inspect_ai
    from inspect_ai.agent import as_tool, handoff, react
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, get_model
    from inspect_ai.tool import bash

    def call(name: str, words: str = " ", **arguments: Any) -> Any:
        return ModelOutput.for_tool_call("mockllm/model", name, arguments, content=words)

    os.chdir(home)
    for story, wrap, delegation in (
        ("as-tool", as_tool, call("mender", input=ERRAND)),
        ("handoff", handoff, call("transfer_to_mender")),
    ):
        turns = [
            call("bash", PLAN, command=f"cat > train.py <<'END'\n{SCRIPT}END"),
            delegation,
            call("bash", command=f"sed -i 's/{OLD}/{NEW}/' train.py"),
            call("submit", answer=REPORT),
            call("bash", command=RUN),
            call("submit", answer=ANSWER),
        ]
        for turn in turns:
            turn.usage = inspect_ai.model.ModelUsage()  # else a tokenizer is downloaded to count them
        mender = react(name="mender", description="Mends scripts.", tools=[bash()])
        task = inspect_ai.Task([Sample(TASK)], solver=react(tools=[bash(), wrap(mender)]), sandbox="local")
        scripted = get_model("mockllm/model", custom_outputs=turns, memoize=False)
        (log,) = inspect_ai.eval(task, model=scripted, log_dir=story, log_format="json", display="none")
        keep(json.dumps(json.loads(Path(log.location).read_text())), out / story / "log.json", home)


def main() -> None:
    producers = {"codex": codex, "gemini": gemini, "inspect": inspect}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("producer", choices=producers)
    parser.add_argument("--program", help="the producer's command, if it is not on PATH")
    options = parser.parse_args()
    shutil.rmtree(out := RECORDED / options.producer, ignore_errors=True)
    with tempfile.TemporaryDirectory() as home:
        producers[options.producer](options.program or options.producer, Path(home).resolve(), out)


if __name__ == "__main__":
    main()
