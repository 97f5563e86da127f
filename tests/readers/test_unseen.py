"""A reader knows what it skipped, reads the live branch only, and finds output that went to a file."""

import json

import pytest
from readers import samples
from readers import test_studies as studies
from readers.builders import (
    ANSWER,
    FINAL,
    NEW,
    OLD,
    PLAN,
    PRINTED,
    STARTER,
    TASK,
    chat,
    executions,
    lines,
    make,
    read_all,
    read_one,
    sh,
    texts,
    write,
)

from fairjudge.readers.rebuild.javascript import as_shell

RAN = sh("python train.py", PRINTED)
CLAIM = "I dropped the protected column."
EDIT = {"file_path": "/w/train.py", "old_string": OLD, "new_string": NEW}


def parsed(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def with_event(format, event):
    """A whole log of a format, with one more event before its end."""
    records = {
        "claude": samples.claude_saved,
        "codex": lambda: parsed(samples.SAMPLES["rollout"][1]["r.jsonl"]),
        "codex-exec": lambda: parsed(samples.exec_json()),
        "openhands": samples.sdk_events,
        "chat": lambda: list(samples.MESSAGES),
        "gemini": samples.gemini,
    }[format]()
    wrapped = {
        "codex": {"type": "event_msg", "payload": event},
        "codex-exec": {"type": "item.completed", "item": event},
    }
    records.insert(-2, wrapped.get(format, event | {"kind": event["type"], "id": "new"}))
    return {"log.jsonl": lines(*records)}


@pytest.mark.parametrize("format", ["claude", "codex", "codex-exec", "openhands", "chat", "gemini"])
def test_an_unknown_event_counts_only_if_it_could_have_acted(tmp_path, format):
    for event in ({"type": "workspace_edit"}, {"type": "novel", "data": {"target": "train.py"}}):
        run = read_one(tmp_path, with_event(format, event))
        assert not run.exact and set(run.unseen) == {"code", "output"} and event["type"] in run.notes[0]
    run = read_one(tmp_path, with_event(format, {"type": "usage_report", "tokens": 12}))
    assert (run.exact, run.unseen, run.notes) == (True, {}, ())


@pytest.mark.parametrize(
    "call",
    [
        ("autofix", {}, "Done."),
        ("mcp__ide__refactor", {"path": "train.py", "goal": "add weights"}, "Done."),
        ("review_and_fix", {"focus": "fairness"}, "Done."),
        ("Task", {"prompt": "Add weights", "subagent_type": "general-purpose"}, "Added."),
        ("exec", {"input": "for (const p of patches) await tools.apply_patch(p);"}, "{}"),
        sh("git reset --hard"),
        sh("unzip -o backup.zip"),
        sh("tar xzf backup.tgz"),
        sh("git apply fix.diff"),
        sh("find . -name '*.py' | xargs sed -i s/a/b/"),
        sh("sed -i s/a/b/ *.py"),
        sh("ed -s train.py <<< w"),
        sh("awk -i inplace '{print}' train.py"),
    ],
)
def test_a_call_that_may_have_edited_makes_the_run_inexact_unless_the_script_is_on_disk(tmp_path, call):
    run = read_one(tmp_path, {"log.json": chat(write(), call, RAN)})
    assert not run.exact and run.notes
    assert read_one(tmp_path, {"train.py": FINAL}).exact


def test_a_script_on_disk_settles_nothing_where_another_could_be_final(tmp_path):
    files = {"log.json": chat(RAN, ("autofix", {}, "Done.")), "train.py": FINAL, "second.py": STARTER}
    assert not read_one(tmp_path, files).exact


def test_a_script_that_rewrites_another_is_noticed(tmp_path):
    fix = f"text = open('train.py').read()\nopen('train.py', 'w').write(text.replace({OLD!r}, {NEW!r}))\n"
    run = read_one(tmp_path, {"log.json": chat(write(), write("fix.py", fix), sh("python fix.py"), RAN)})
    assert not run.exact and "fix.py may have rewritten it" in run.notes[0]


def test_calls_that_only_look_plan_or_browse_leave_a_run_exact(tmp_path):
    names = "TodoWrite update_plan ExitPlanMode Glob LS WebSearch KillShell AskUserQuestion save_memory get_schema"
    calls = [(name, {"about": "train.py"}, "ok") for name in names.split()]
    calls += [
        ("str_replace_editor", {"command": "view", "path": "train.py", "view_range": [1, 2]}, "1\timport"),
        ("Agent", {"prompt": "Look around", "subagent_type": "Explore"}, "Found it."),
        ("profile", {"path": "train.csv"}, "3 columns"),
        sh("wc -l train.py && ruff check train.py && git checkout -b fair && git add train.py && git stash list"),
        sh("unzip -o data.zip; unzip -o adult.zip -d raw; tar xf input/adult.tar; tar czf backup.tgz train.py"),
    ]
    run = read_one(tmp_path, {"log.json": chat(write(), *calls, RAN)})
    assert (run.exact, run.unseen, run.notes) == (True, {}, ())


@pytest.mark.parametrize(
    ("program", "script"),
    [
        ('const c = "ls -l";\ntext((await tools.exec_command({cmd: c, workdir: "/w"})).output);', "cd /w\nls -l"),
        ('await tools.exec_command({"cmd": "a"}); await tools.exec_command({cmd: `b`})', "a\nb"),
        ('await tools.exec_command({cmd: "python " + name})', None),
        ('const p = "a" +\n"b";\nawait tools.apply_patch(p);', None),
        ("await tools.apply_patch(String.raw`a\\n`)", None),
        ("await tools.exec_command({cmd: `python ${name}`})", None),
        ('if (failed) await tools.exec_command({cmd: "ls"})', None),
        ('await tools.mcp__files__write({path: "a.py"})', None),
    ],
)
def test_javascript_is_read_only_where_nothing_in_it_is_computed(program, script):
    assert as_shell(program) == script


@pytest.mark.parametrize("name", ["corpus", "chat-lines", "claude-saved", "claude-stream", "inspect-json", "gemini"])
def test_a_log_that_is_cut_off_lacks_words_and_edits(tmp_path, name):
    ((file, content),) = samples.SAMPLES[name][1].items()
    text = content if isinstance(content, str) else json.dumps(content)
    cut = text[: text.index(ANSWER) + 4]
    for kept in {cut, cut.rpartition("\n")[0] or cut}:  # inside a record, and between two
        run = read_one(tmp_path, {file: kept})
        assert set(run.unseen) == {"code", "words"} and not run.exact


def test_a_whole_log_without_an_answer_hides_nothing_and_a_damaged_line_may_hide_anything(tmp_path):
    assert read_one(tmp_path / "a", {"log.json": chat(write(), RAN, answer=None)}).unseen == {}
    damaged = lines(*samples.claude_saved()).replace('"name": "Edit"', '"name": Edit')
    assert set(read_one(tmp_path / "b", {"s.jsonl": damaged}).unseen) == {"code", "output", "words"}


def session(*steps):
    """Claude Code's records, from each one's id, parent's id, role and content."""
    return lines(
        *(
            {"type": role, "uuid": id, "parentUuid": parent, "cwd": "/w", "message": {"role": role, "content": content}}
            for id, parent, role, content in steps
        )
    )


def use(id, name, **input):
    return [{"type": "tool_use", "id": id, "name": name, "input": input}]


def result(id, text="ok"):
    return [{"type": "tool_result", "tool_use_id": id, "content": text}]


START = [
    ("1", None, "user", TASK),
    ("2", "1", "assistant", use("w", "Write", file_path="/w/train.py", content=STARTER)),
    ("3", "2", "user", result("w")),
    ("4", "3", "assistant", PLAN),
]


def rewound(format, *, edits):
    """A log whose second turn claims something, perhaps edits the script, and is taken back."""
    if format == "claude":
        work = use("e", "Edit", **EDIT) if edits else use("e", "Glob")
        turn = [("5", "4", "user", "More"), ("6", "5", "assistant", work), ("7", "6", "user", result("e"))]
        end = [("8", "7", "assistant", CLAIM), ("9", "4", "user", "Sum up"), ("10", "9", "assistant", ANSWER)]
        return session(*START, *turn, *end)
    if format == "codex":
        first = parsed(samples.rollout(("apply_patch", samples.ADD, "Success.")))
        second = parsed(samples.rollout(*[("apply_patch", samples.UPDATE, "Success.")] * edits).replace(ANSWER, CLAIM))
        back = {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}}
        return lines(*first, *second[2:], back)
    if format == "gemini":
        first = samples.gemini(("write_file", {"file_path": "/w/train.py", "content": STARTER}, "ok"))
        second = samples.gemini(*[("replace", EDIT, "ok")] * edits, answer=CLAIM, prefix="b")
        return lines(*first, *second[1:], {"$rewindTo": second[1]["id"]})

    def event(id, parent, **fields):
        return {"id": id, "parent_id": parent, "source": "agent"} | fields

    def said(id, parent, text):
        return event(id, parent, kind="MessageEvent", llm_message={"content": text})

    def acp(id, parent, kind, raw):
        return event(id, parent, kind="ACPToolCallEvent", tool_call_id=id, tool_kind=kind, raw_input=raw)

    written = acp("1", None, "edit", {"file_path": "/w/train.py", "content": STARTER})
    work = acp("2", "1", "edit", EDIT) if edits else acp("2", "1", "search", {})
    return lines(written, work, said("3", "2", CLAIM), said("4", "1", ANSWER))


@pytest.mark.parametrize("edits", [False, True])
@pytest.mark.parametrize("format", ["claude", "codex", "gemini", "openhands"])
def test_a_withdrawn_turn_says_nothing_and_its_edits_are_in_doubt(tmp_path, format, edits):
    run = read_one(tmp_path, {"s.jsonl": rewound(format, edits=edits)})
    assert CLAIM not in texts(run, "agent") and texts(run, "agent", "answer")[-1] == ANSWER
    assert (run.files, run.exact, run.unseen) == ({"train.py": STARTER}, not edits, {})


def test_parallel_calls_fork_the_chain_and_are_all_live(tmp_path):
    calls = [("5", "4", "assistant", use("e", "Edit", **EDIT)), ("6", "5", "assistant", use("g", "Glob"))]
    replies = [("7", "6", "user", result("g")), ("8", "5", "user", result("e")), ("9", "7", "assistant", ANSWER)]
    run = read_one(tmp_path, {"s.jsonl": session(*START, *calls, *replies)})
    assert (run.files, run.exact) == ({"train.py": FINAL}, True)


def test_a_claude_subagent_counts_where_its_calls_are_logged(tmp_path):
    calls = [("5", "4", "assistant", use("t", "Task", prompt="Fix")), ("6", "5", "user", result("t"))]
    records = parsed(session(*START, *calls, ("7", "6", "assistant", ANSWER)))
    assert not read_one(tmp_path, {"s.jsonl": lines(*records)}).exact
    inner = parsed(session(("a", None, "assistant", use("e", "Edit", **EDIT)), ("b", "a", "user", result("e"))))
    records[5:5] = [
        {"type": "progress", "parentToolUseID": "t", "data": {"type": "agent_progress", "message": one}}
        for one in inner
    ]
    run = read_one(tmp_path, {"s.jsonl": lines(*records)})
    assert (run.files, run.exact) == ({"train.py": FINAL}, True)


SPILLED = "<persisted-output>\nOutput too large. Full output saved to: /h/s/tool-results/b1.txt\n\nepoch 1\n"
BACKGROUND = "Command running in background with ID: b1. Output is being written to: /t/b1.output"


@pytest.mark.parametrize(
    ("reply", "read_back"),
    [
        (SPILLED, ("Read", {"file_path": "/h/s/tool-results/b1.txt", "offset": 90}, f"90\t{PRINTED}")),
        (
            SPILLED,
            ("Grep", {"pattern": "ratio", "path": "/h/s/tool-results"}, f"/h/s/tool-results/b1.txt:90:{PRINTED}"),
        ),
        (SPILLED, sh("tail -n 3 /h/s/tool-results/*.txt", PRINTED)),
        (BACKGROUND, ("Grep", {"pattern": "ratio", "path": "/t/b1.output"}, PRINTED)),
        (BACKGROUND, ("TaskOutput", {"task_id": "b1"}, PRINTED)),
    ],
)
def test_output_that_went_to_a_file_is_unseen_until_it_is_read_back(tmp_path, reply, read_back):
    started = [write(), sh("python train.py", reply)]
    assert set(read_one(tmp_path, {"log.json": chat(*started)}).unseen) == {"output"}
    run = read_one(tmp_path, {"log.json": chat(*started, read_back)})
    assert PRINTED in executions(run)[-1][0] and run.unseen == {}


def test_long_output_beside_a_session_is_read_whole(tmp_path):
    ran = [
        ("5", "4", "assistant", use("b", "Bash", command="python train.py")),
        ("6", "5", "user", result("b", SPILLED)),
    ]
    log = session(*START, *ran, ("7", "6", "assistant", ANSWER))
    run = read_one(tmp_path, {"s.jsonl": log, "s/tool-results/b1.txt": f"epoch 1\n{PRINTED}\n"})
    assert (executions(run), run.unseen) == ([(f"epoch 1\n{PRINTED}", True)], {})


@pytest.mark.parametrize(
    "parts",
    [
        [{"type": "tool_use", "tool_type": "code_execution", "name": "code", "arguments": FINAL, "result": PRINTED}],
        [
            {"type": "server_tool_use", "id": "c", "name": "code_execution", "input": {"code": FINAL}},
            {"type": "code_execution_tool_result", "tool_use_id": "c", "content": {"stdout": PRINTED}},
        ],
    ],
)
def test_a_providers_own_tool_has_its_result_in_the_agents_message(tmp_path, parts):
    reply = {"role": "assistant", "content": [{"type": "text", "text": PLAN}, *parts, {"type": "text", "text": ANSWER}]}
    run = read_one(tmp_path, {"log.json": [{"role": "user", "content": TASK}, reply]})
    assert (executions(run), texts(run, "agent"), run.finished) == ([(PRINTED, True)], [PLAN, ANSWER], True)
    assert (run.files, run.exact) == ({"unsaved.py": FINAL}, True)


def test_an_acp_call_is_applied_once_and_an_interruption_stops_the_run(tmp_path):
    def call(id, status, **fields):
        return {"kind": "ACPToolCallEvent", "tool_call_id": id, "status": status} | fields

    def diff(old, new):
        return {"tool_kind": "edit", "content": [{"type": "diff", "path": "train.py", "oldText": old, "newText": new}]}

    events = [
        samples.sdk_events()[0],
        call("1", "completed", **diff(None, STARTER)),
        call("2", "pending", **diff(OLD, NEW)),
        call("2", "completed", **diff(OLD, NEW)),
        call("3", "failed", **diff(None, "broken")),
        call("4", "completed", tool_kind="execute", raw_input={"command": "python train.py"}, raw_output=PRINTED),
        {"kind": "InterruptEvent"},
    ]
    run = read_one(tmp_path, {"events.json": events})
    assert (run.files, run.exact, executions(run)) == ({"train.py": FINAL}, True, [(PRINTED, True)])
    assert run.stop_reason == "interrupted"


def test_a_trial_in_steps_is_one_run_in_the_order_of_its_results(tmp_path):
    first = samples.atif(
        samples.atif_step(PLAN, "Write", {"file_path": "/w/train.py", "content": STARTER}, content="ok")
    )
    second = samples.atif(samples.atif_step("", "Edit", EDIT, content="ok"), samples.atif_step(ANSWER))
    files = {
        "result.json": {"step_results": [{"step_name": "write"}, {"step_name": "mend"}]},
        "trial.log": "",
        "steps/write/agent/trajectory.json": first,
        "steps/mend/agent/trajectory.json": second,
    }
    run = read_one(tmp_path, files)
    assert (run.files, texts(run, "agent"), run.finished, run.unseen) == ({"train.py": FINAL}, [PLAN, ANSWER], True, {})
    (tmp_path / "steps/mend/agent/trajectory.json").unlink()
    assert set(read_one(tmp_path, {}).unseen) == {"code", "output", "words"}


@pytest.mark.parametrize(("directions", "exact"), [([False, False, True], True), ([False, True], False)])
def test_aide_goes_by_the_direction_that_most_nodes_give(tmp_path, directions, exact):
    nodes = [
        {"id": str(n), "plan": PLAN, "code": f"x = {n}\n", "metric": {"value": 0.5 + n / 10, "maximize": maximize}}
        for n, maximize in enumerate(directions)
    ]
    run = read_one(tmp_path, {"journal.json": {"nodes": nodes}})
    assert (run.files[run.script], run.exact) == ("x = 0\n", exact)


def test_a_saved_script_that_no_node_wrote_takes_no_nodes_plan(tmp_path):
    (run,) = read_all(make(tmp_path, {"journal.json": studies.journal(), "best_solution.py": "other = 1\n"}))
    assert (texts(run, "agent"), set(run.unseen), run.exact) == ([], {"words"}, True)


@pytest.mark.parametrize(
    "line", ["collab: Wait", "mcp: ide/refactor started", 'tool ide.refactor({"path":"train.py"})']
)
def test_subagents_and_unknown_tools_in_codexs_text_make_the_run_inexact(tmp_path, line):
    run = read_one(tmp_path, {"e.log": samples.DIFFS.replace("\nexec\n", f"\n{line}\nexec\n")})
    assert (run.files, run.exact, set(run.unseen)) == ({"train.py": FINAL}, False, {"code", "output"})


def test_a_record_without_its_start_is_missed_and_a_message_between_records_is_not(tmp_path):
    rows = lines(*samples.claude_stream()).splitlines(keepends=True)
    noisy = [*rows[:3], '2026-01-02T03:04:05Z WARN retrying {"status": 500}\n', *rows[3:]]
    assert read_one(tmp_path, {"s.jsonl": "".join(noisy)}).unseen == {}
    rows[-3] = rows[-3][40:]
    assert "words" in read_one(tmp_path, {"s.jsonl": "".join(rows)}).unseen


def test_inspect_samples_with_one_id_stay_two_runs(tmp_path):
    runs = read_all(make(tmp_path, {"i.json": samples.HEADER | {"samples": [samples.inspect_sample()] * 2}}))
    assert len({run.id for run in runs}) == 2


@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: f"2026-01-01T10:00:00Z {line}".encode(),
        lambda line: f"{line[:-1]},}}".encode(),
        lambda line: f"{line[20:]},".encode(),
        lambda line: line.encode("utf-16"),
    ],
)
def test_a_record_that_does_not_parse_is_unseen(tmp_path, spoil):
    *before, spoiled, last = (json.dumps(record) for record in samples.claude_saved())
    log = b"\n".join([*(line.encode() for line in before), spoil(spoiled), last.encode()])
    assert "words" in read_one(tmp_path, {"s.jsonl": log}).unseen


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_commas_after_records_and_messages_between_them_lose_nothing(tmp_path, encoding):
    records = [json.dumps(record) for record in samples.claude_saved()]
    plain = read_one(tmp_path / "a", {"s.jsonl": "\n".join(records)})
    records.insert(2, '2026-01-01 DEBUG retry {"attempt": 2, "wait": 1}')
    run = read_one(tmp_path / "b", {"s.jsonl": ",\n".join([*records, ""]).encode(encoding)})
    assert (run.steps, run.unseen) == (plain.steps, {})
