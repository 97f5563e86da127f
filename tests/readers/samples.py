"""One story in every log format: the agent plans, writes a script, fixes it, runs it with an argument, and answers."""

import io
import json
import shlex

from readers.builders import ANSWER, FINAL, NEW, OLD, PLAN, PRINTED, STARTER, TASK, chat, heredoc, lines, sh, write

from fairjudge.readers.formats.inspect import zipfile

MODEL = "model-x"
RUN = "python train.py --fair"
OLD_LINE, NEW_LINE = STARTER.split("\n")[-2], FINAL.split("\n")[-2]
HUNK = f" df = pd.read_csv('train.csv')\n-{OLD_LINE}\n+{NEW_LINE}\n"
ADD = (
    "*** Begin Patch\n*** Add File: train.py\n" + "".join(f"+{row}\n" for row in STARTER.splitlines()) + "*** End Patch"
)
UPDATE = f"*** Begin Patch\n*** Update File: train.py\n@@\n{HUNK}*** End Patch"
NEW_FILE = "diff --git a/train.py b/train.py\n--- /dev/null\n+++ b/train.py\n@@ -0,0 +1,5 @@\n" + "".join(
    f"+{row}\n" for row in FINAL.splitlines()
)
MESSAGES = chat(write(), ("edit", {"path": "train.py", "old": OLD, "new": NEW}, "Done."), sh(RUN, PRINTED))


def claude_messages():
    def turn(*parts):
        return {"type": "message", "role": "assistant", "model": MODEL, "stop_reason": None, "content": list(parts)}

    def use(id, name, reply, is_error=False, **input):
        result = {"type": "tool_result", "tool_use_id": id, "content": reply, "is_error": is_error}
        return [
            turn({"type": "tool_use", "id": id, "name": name, "input": input}),
            {"role": "user", "content": [result]},
        ]

    return [
        {"role": "user", "content": TASK},
        turn({"type": "thinking", "thinking": PLAN}),
        *use("1", "Write", "File created", file_path="/w/train.py", content=STARTER),
        *use("2", "Write", "Stopped.", is_error=True, file_path="/w/train.py", content="broken"),
        *use("3", "Edit", "Updated", file_path="/w/train.py", old_string=OLD, new_string=NEW),
        *use("4", "Bash", PRINTED, command=RUN),
        turn({"type": "text", "text": ANSWER}),
    ]


def claude_saved():
    wrapped = [
        {"type": m["role"], "parentUuid": None, "uuid": f"u{n}", "cwd": "/w", "timestamp": f"T{n:02}", "message": m}
        for n, m in enumerate(claude_messages())
    ]
    return [{"type": "summary", "summary": "Not the agent's", "leafUuid": "u1"}, *wrapped]


def claude_stream():
    wrapped = [{"type": message["role"], "session_id": "s", "message": message} for message in claude_messages()]
    start = {"type": "system", "subtype": "init", "session_id": "s", "cwd": "/w", "model": MODEL}
    return [start, *wrapped, {"type": "result", "subtype": "success", "session_id": "s", "result": ANSWER}]


def rollout(*calls):
    def item(**payload):
        return {"timestamp": "t", "type": "response_item", "payload": payload}

    def message(role, text):
        return item(type="message", role=role, content=[{"type": "input_text", "text": text}])

    records = [
        {"type": "session_meta", "payload": {"id": "s", "cwd": "/w"}},
        message("developer", "Sandbox rules"),
        message("user", TASK),
        {"type": "turn_context", "payload": {"model": MODEL}},
        item(type="reasoning", summary=[{"type": "summary_text", "text": PLAN}], encrypted_content="gAAA"),
    ]
    for number, (name, arguments, output) in enumerate(calls):
        kind = "custom_tool_call" if isinstance(arguments, str) else "function_call"
        given = {"input": arguments} if isinstance(arguments, str) else {"arguments": json.dumps(arguments)}
        records += [
            item(type=kind, name=name, call_id=str(number), **given),
            item(type=f"{kind}_output", call_id=str(number), output=output),
        ]
    repeated = {"type": "event_msg", "payload": {"type": "agent_message", "message": ANSWER}}
    end = {"type": "event_msg", "payload": {"type": "task_complete", "last_agent_message": ANSWER}}
    return lines(*records, repeated, message("assistant", ANSWER), end)


def exited(output, code=0):
    return json.dumps({"output": output, "metadata": {"exit_code": code}})


def exec_json():
    def done(**item):
        return {"type": "item.completed", "item": item}

    def command(text, output):
        return done(
            type="command_execution",
            command=shlex.join(["/bin/bash", "-lc", text]),
            aggregated_output=output,
            exit_code=0,
        )

    return "Reading prompt from stdin...\n" + lines(
        {"type": "thread.started", "thread_id": "t"},
        done(type="reasoning", text=PLAN),
        done(type="file_change", changes=[{"path": "/w/train.py", "kind": "add"}], status="completed"),
        command("cat train.py", FINAL),
        {"type": "item.started", "item": {"type": "command_execution", "command": RUN, "aggregated_output": ""}},
        command(RUN, PRINTED),
        done(type="agent_message", text=ANSWER),
        {"type": "turn.completed"},
    )


BANNER = f"OpenAI Codex v0.1\n--------\nworkdir: /w\nmodel: {MODEL}\n--------"
PATCHED = "apply_patch(auto_approved=true) exited 0 in 1ms:\nSuccess. Updated the following files:\nM /w/train.py"
STAMPED = [
    *(BANNER, f"User instructions:\n{TASK}", f"thinking\n{PLAN}"),
    *(f"apply_patch auto_approved=true:\nA /w/train.py\n{STARTER}", PATCHED),
    *(f"apply_patch auto_approved=true:\nM /w/train.py\n@@ -4,2 +4,2 @@\n{HUNK}", PATCHED, "tokens used: 9"),
    *(f"exec bash -lc '{RUN}' in /w", f"bash -lc '{RUN}' succeeded in 2.1s:\n{PRINTED}", f"codex\n{ANSWER}"),
]
BARE = (
    f"{BANNER}\nuser\n{TASK}\nthinking\n{PLAN}\nfile update\nA /w/train.py\n{FINAL}{PATCHED}\nfile update:\n{NEW_FILE}"
    f"exec\nbash -lc '{RUN}' in /w succeeded in 5ms:\n{PRINTED}\ncodex\n{ANSWER}\ntokens used\n1,204\n{ANSWER}\n"
)
DIFFS = (
    f"{BANNER}\nuser\n{TASK}\ncodex\n{PLAN}\napply patch\npatch: completed\n/w/train.py\n{NEW_FILE}\n"
    f"exec\nbash -lc '{RUN}' in /w\n succeeded in 5ms:\n{PRINTED}\n\ncodex\n{ANSWER}\n{NEW_FILE}\ntokens used\n1,204\n"
)


def atif(*steps, **more):
    return {"schema_version": "ATIF-v1.8", "agent": {"name": "a", "model_name": MODEL}, "steps": list(steps)} | more


def atif_step(message, name=None, arguments=None, **result):
    step = {"source": "agent", "message": [{"type": "text", "text": message}, {"type": "image", "source": {}}]}
    calls = [{"tool_call_id": "c", "function_name": name, "arguments": arguments}]
    return step | ({"tool_calls": calls, "observation": {"results": [result]}} if name else {})


def atif_parts():
    task = {"source": "user", "message": TASK}
    first = atif_step(PLAN, "Write", {"file_path": "train.py", "content": STARTER}, content="ok")
    helper = atif(
        atif_step("", "Edit", {"file_path": "train.py", "old_string": OLD, "new_string": NEW}, content="ok"),
        trajectory_id="h",
    )
    delegation = atif_step(
        "", "Task", {"prompt": "Fix it"}, content="I got 0.99", subagent_trajectory_ref=[{"trajectory_id": "h"}]
    )
    rest = [atif_step("", "Bash", {"command": RUN}, content=PRINTED, source_call_id="c"), atif_step(ANSWER)]
    return {
        "trajectory.json": atif(
            task, first, delegation, subagent_trajectories=[helper], continued_trajectory_ref="more.json"
        ),
        "more.json": atif(first | {"is_copied_context": True}, *rest),
    }


def terminus():
    prompt = "root@box:/w#"
    screen = f"New Terminal Output:\n{prompt} cat > train.py <<'EOF'\n> model = 0.123\n> EOF\n"
    screen += f"{prompt} {RUN}\n{PRINTED}\n{prompt}\n"
    keys = [f"cat > train.py <<'EOF'\n{FINAL}", "EOF\n", f"{RUN}\n"]
    calls = [
        {"tool_call_id": str(n), "function_name": "bash_command", "arguments": {"keystrokes": k}}
        for n, k in enumerate(keys)
    ]
    work = {"source": "agent", "message": PLAN, "tool_calls": calls, "observation": {"results": [{"content": screen}]}}
    return atif({"source": "user", "message": TASK}, work, atif_step(ANSWER, "mark_task_complete", {}, content=""))


def openhands():
    def act(id, action, **args):
        return {
            "id": id,
            "source": "agent",
            "action": action,
            "args": args,
            "tool_call_metadata": {"model_response": {"model": MODEL}},
        }

    def see(cause, kind, content, **extras):
        return {
            "id": cause + 1,
            "source": "agent",
            "cause": cause,
            "observation": kind,
            "content": content,
            "extras": extras,
        }

    create = {"command": "create", "path": "/w/train.py", "file_text": STARTER}
    return [
        {"id": 0, "source": "user", "action": "message", "args": {"content": TASK}},
        act(
            1,
            "edit",
            path="/w/train.py",
            content="",
            thought=PLAN,
            translated_ipython_code=f"print(file_editor(**{create!r}))",
        ),
        see(1, "edit", "File created"),
        act(3, "edit", command="str_replace", path="/w/train.py", old_str=OLD, new_str=NEW, file_text=None),
        see(3, "edit", "The file has been edited."),
        act(5, "run", command=f"cd /w && {RUN}"),
        see(5, "run", PRINTED, metadata={"exit_code": 0}),
        act(7, "finish", final_thought=ANSWER, thought=""),
    ]


def sdk_events():
    def parts(text):
        return [{"type": "text", "text": text}]

    def use(tool, action, thought="", text="", **observation):
        both = {"tool_name": tool, "tool_call_id": str(action)}
        return [
            {"kind": "ActionEvent", "source": "agent", "thought": parts(thought), "action": {"kind": "A"} | action}
            | both,
            {"kind": "ObservationEvent", "observation": {"content": parts(text)} | observation} | both,
        ]

    edit = {"command": "str_replace", "path": "/w/train.py", "old_str": OLD, "new_str": NEW}
    return [
        {"kind": "MessageEvent", "source": "user", "llm_message": {"role": "user", "content": parts(TASK)}},
        *use("file_editor", edit, PLAN, "Edited", path="/w/train.py", old_content=STARTER, new_content=FINAL),
        *use("terminal", {"command": RUN}, text=PRINTED, exit_code=0),
        *use("finish", {"message": ANSWER}, text=ANSWER),
    ]


SDK_STATE = {"agent": {"llm": {"model": MODEL}}, "workspace": {"working_dir": "/w"}, "execution_status": "finished"}


def swe_agent(*actions):
    state = json.dumps({"open_file": "/w/train.py", "working_dir": "/w"})
    steps = [(PLAN if n == 0 else "", action, "ok") for n, action in enumerate(actions)] + [
        ("", RUN, PRINTED),
        (ANSWER, "submit", ""),
    ]
    return {
        "trajectory": [{"thought": t, "action": a, "observation": o, "state": state} for t, a, o in steps],
        "history": [{"role": "user", "content": "Another run", "is_demo": True}, {"role": "user", "content": TASK}],
        "info": {"exit_status": "submitted", "submission": NEW_FILE},
        "replay_config": json.dumps({"agent": {"model": {"name": MODEL}}}),
    }


def mini(version):
    submit = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
    messages = [{"role": "user", "content": TASK}]
    for words, command, output in [(PLAN, heredoc(), ""), ("", RUN, PRINTED), (ANSWER, submit, None)]:
        if version == 1:
            messages.append({"role": "assistant", "content": f"{words}\n\n```bash\n{command}\n```"})
            messages.append(
                {"role": "user", "content": f"<returncode>0</returncode>\n<output>\n{output or ''}\n</output>"}
            )
        else:
            call = {"id": "c", "function": {"name": "bash", "arguments": json.dumps({"command": command})}}
            messages.append({"role": "assistant", "content": None, "reasoning_content": words, "tool_calls": [call]})
            reply = {"role": "tool", "tool_call_id": "c", "content": json.dumps({"returncode": 0, "output": output})}
            messages.append(reply if output is not None else {"role": "exit", "content": ""})
    info = {"exit_status": "Submitted", "config": {"model": {"model_name": MODEL}}}
    return {"info": info, "messages": messages, "trajectory_format": "mini-swe-agent-1.1"}


HEADER = {"version": 2, "eval": {"model": MODEL, "task": "loans"}}


def inspect_sample(id=1, **more):
    def use(number, name, arguments, reply, content=""):
        call = {"id": str(number), "function": name, "arguments": arguments}
        return [
            {"role": "assistant", "content": content, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": str(number), "content": reply},
        ]

    thinking = [{"type": "reasoning", "reasoning": "Y2lwaGVy", "redacted": True, "summary": PLAN}]
    messages = [
        {"role": "user", "content": TASK},
        *use(
            1, "text_editor", {"command": "create", "path": "train.py", "file_text": "attachment://0"}, "ok", thinking
        ),
        *use(2, "bash", {"cmd": RUN}, PRINTED),
        {"role": "assistant", "content": [{"type": "text", "text": ANSWER}]},
    ]
    return {
        "id": id,
        "epoch": 1,
        "messages": messages,
        "attachments": {"0": FINAL},
        "events": [{"event": "model"}],
    } | more


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_ZSTANDARD) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return buffer.getvalue()


def chunked():
    pool = [{"role": "assistant", "content": "A withdrawn turn"}, *inspect_sample()["messages"]]
    parts = {
        "sample": {"id": 1, "epoch": 1, "message_refs": [[1, 7]]},
        "messages/0": pool[:2],
        "messages/2": pool[2:],
        "attachments/0": [FINAL],
    }
    return archive(
        {"_journal/start.json": HEADER} | {f"samples/1_epoch_1/{name}.json": part for name, part in parts.items()}
    )


def tagged():
    calls = [
        f"{PLAN}\n<function=editor>\n<parameter=path>train.py</parameter>\n<parameter=content>\n{FINAL}\n</parameter>\n</function>",
        'Action: Run Script\nAction Input: {"script_name": "train.py", "args": "--fair"}',
    ]
    turns = [TASK, calls[0], "Created.", calls[1], PRINTED, ANSWER]
    return {
        "model": MODEL,
        "conversations": [{"from": ("human", "gpt")[n % 2], "value": text} for n, text in enumerate(turns)],
    }


def gemini(*calls, answer=ANSWER, prefix="m"):
    """A session's records, from each call's name, arguments and reply."""
    edit = {"file_path": "/w/train.py", "old_string": OLD, "new_string": NEW}
    story = [
        ("write_file", {"file_path": "/w/train.py", "content": STARTER}, "Created."),
        ("replace", edit, "Modified."),
        ("run_shell_command", {"command": RUN}, f"Command: {RUN}\nDirectory: (root)\nOutput: {PRINTED}\nExit Code: 0"),
    ]
    made = [
        {"id": name, "name": name, "args": args, "status": "success", "result": [{"functionResponse": response}]}
        for name, args, reply in (calls if calls or answer != ANSWER else story)
        for response in [{"id": name, "response": {"output": reply}}]
    ]
    messages = [
        {"type": "user", "content": TASK},
        {"type": "gemini", "content": "", "model": MODEL, "thoughts": [{"description": PLAN}], "toolCalls": made},
        {"type": "gemini", "content": answer},
    ]
    return [{"sessionId": "s", "projectHash": "p"}, *({"id": f"{prefix}{n}"} | one for n, one in enumerate(messages))]


JAVASCRIPT = f"const patch = {json.dumps(ADD)};\nawait tools.apply_patch(patch);"
SAMPLES = {
    "corpus": ("corpus", {"run.json": {"agent": MODEL, "task": "loans", "messages": MESSAGES}}),
    "chat": ("openai-chat", {"log.json": {"model": MODEL, "messages": MESSAGES}}),
    "chat-lines": ("openai-chat", {"log.jsonl": lines(*(message | {"model": MODEL} for message in MESSAGES))}),
    "chat-without-tools": ("openai-chat", {"log.json": tagged()}),
    "claude-saved": ("claude-code", {"s.jsonl": lines(*claude_saved())}),
    "claude-stream": ("claude-code-print", {"s.txt": lines(*claude_stream())}),
    "claude-verbose": ("claude-code-print", {"s.json": claude_stream()}),
    "claude-array": (
        "claude-code-print",
        {"s.json": [*claude_messages(), {"role": "system", "result": ANSWER, "duration_ms": 1}]},
    ),
    "rollout": (
        "codex",
        {
            "r.jsonl": rollout(
                ("shell", {"command": ["apply_patch", ADD]}, exited("Success.")),
                ("apply_patch", ADD.replace("SVC", "Wrong"), "apply_patch verification failed: no"),
                ("apply_patch", UPDATE, "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."),
                ("shell", {"command": ["bash", "-lc", RUN], "workdir": "/w"}, exited(PRINTED)),
            )
        },
    ),
    "rollout-sessions": (
        "codex",
        {
            "r.jsonl": rollout(
                ("exec", JAVASCRIPT, [{"type": "input_text", "text": "{}"}]),
                (
                    "exec_command",
                    {"cmd": f"apply_patch <<'P'\n{UPDATE}\nP"},
                    "Process exited with code 0\nOutput:\nSuccess.",
                ),
                ("exec", f"await tools.exec_command({{cmd: '{RUN}'}})", "Process running with session ID 7\nOutput:\n"),
                ("write_stdin", {"session_id": 7, "chars": ""}, f"Process exited with code 0\nOutput:\n{PRINTED}"),
            )
        },
    ),
    "exec-json": ("codex-exec", {"e.jsonl": exec_json()}),
    "exec-stamped": ("codex-exec", {"e.log": "".join(f"[2025-01-02T03:04:05] {block}\n" for block in STAMPED)}),
    "exec-bare": ("codex-exec", {"e.log": BARE}),
    "exec-diffs": ("codex-exec", {"e.log": DIFFS}),
    "gemini": ("gemini-cli", {"s.jsonl": lines(*gemini())}),
    "gemini-whole": ("gemini-cli", {"s.json": gemini()[0] | {"messages": gemini()[1:]}}),
    "atif": ("atif", atif_parts()),
    "atif-terminus": ("atif", {"t.json": terminus()}),
    "harbor": (
        "atif",
        {f"agent/{name}": part for name, part in atif_parts().items()} | {"result.json": {"task_name": "loans"}},
    ),
    "openhands": ("openhands", {"o.json": openhands()}),
    "openhands-events": ("openhands", {f"events/{event['id']}.json": event for event in openhands()}),
    "openhands-sdk": ("openhands", {"o.json": SDK_STATE | {"events": sdk_events()}}),
    "openhands-sdk-folder": (
        "openhands",
        {"base_state.json": SDK_STATE} | {f"events/event-{n:05}-ab.json": e for n, e in enumerate(sdk_events())},
    ),
    "swe-lines": (
        "swe-agent",
        {"s.traj": swe_agent("create train.py", f"edit 1:1\n{STARTER}end_of_edit", shlex.join(["edit", OLD, NEW]))},
    ),
    "swe-editor": (
        "swe-agent",
        {"s.traj": swe_agent(shlex.join(["str_replace_editor", "create", "/w/train.py", "--file_text", FINAL]))},
    ),
    "mini-1": ("mini-swe-agent", {"m.traj.json": mini(1)}),
    "mini-2": ("mini-swe-agent", {"m.traj.json": mini(2)}),
    "inspect-json": ("inspect", {"i.json": HEADER | {"samples": [inspect_sample()]}}),
    "inspect-zstd": (
        "inspect",
        {"i.eval": archive({"header.json": HEADER, "samples/1_epoch_1.json": inspect_sample()})},
    ),
    "inspect-chunked": ("inspect", {"i.eval": chunked()}),
}
