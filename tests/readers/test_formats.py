import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers import samples
from readers.builders import (
    ANSWER,
    FINAL,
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
from readers.samples import MODEL, SAMPLES

from fairjudge.core.run import Run, Unreadable
from fairjudge.readers import find_sources


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_tells_the_same_story(tmp_path, name):
    format, files = SAMPLES[name]
    run = read_one(tmp_path, files)
    assert (run.format, run.agent) == (format, None if name == "exec-json" else MODEL)
    assert [(step.kind, step.text) for _, step in run.words] == [("thought", PLAN), ("answer", ANSWER)]
    assert name == "exec-json" or TASK in texts(run, "task")
    assert (run.script, run.files, run.exact, run.notes) == ("train.py", {"train.py": FINAL}, True, ())
    assert (run.invocation.args, run.invocation.ok, run.invocation.edited_after) == (("--fair",), True, False)
    output, ok = executions(run)[-1]
    assert PRINTED in output and "0.123" not in output and ok
    assert (run.finished, run.stop_reason) == (True, None)
    assert pickle.loads(pickle.dumps(next(find_sources([tmp_path])))) == next(find_sources([tmp_path]))


SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank-ends": lambda text: f"\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", ["corpus", "claude-saved", "claude-array", "exec-json", "exec-stamped", "swe-lines"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name, saving):
    clean = read_one(tmp_path, SAMPLES[name][1])
    (path,) = tmp_path.iterdir()
    assert read_one(tmp_path, {path.name: SAVINGS[saving](path.read_text())}) == clean


def test_colour_codes_are_dropped(tmp_path):
    coloured = samples.BARE.replace("\ncodex\n", "\n\x1b[35m\x1b[3mcodex\x1b[0m\n").replace(
        "workdir:", "\x1b[1mworkdir:\x1b[0m"
    )
    assert read_one(tmp_path, {"e.log": coloured.replace("0.91", "\x1b[32m0.91\x1b[0m")}) == read_one(
        tmp_path, {"e.log": samples.BARE}
    )


def test_a_last_line_cut_inside_a_character_costs_only_that_line(tmp_path):
    log = lines(*samples.claude_saved()).replace(PLAN, "Ratio ≥ 0.8").replace(ANSWER, "Done ✓").encode()
    run = read_one(tmp_path, {"s.jsonl": log[: log.index("✓".encode()) + 1]})
    assert (texts(run, "agent"), run.files, run.finished) == (["Ratio ≥ 0.8"], {"train.py": FINAL}, False)
    assert run.notes == ("s.jsonl: the last line of the log is cut off",)


@pytest.mark.parametrize("name", ["log.json", "run.log"])
def test_a_log_cut_inside_a_character_keeps_the_other_characters(tmp_path, name):
    messages = json.dumps(chat(write(), answer="Done ✓"), ensure_ascii=False).replace(PLAN, "Ratio ≥ 0.8")
    log = (messages if name == "log.json" else "Thought: Ratio ≥ 0.8\nOutput:\nDone ✓").encode()
    run = read_one(tmp_path, {name: log[: log.index("✓".encode()) + 1]})
    assert texts(run, "agent")[0].endswith("Ratio ≥ 0.8")


def test_json_that_is_cut_off_keeps_what_it_has_and_has_no_answer(tmp_path):
    text = json.dumps(chat(write(), sh("python train.py", PRINTED)))
    run = read_one(tmp_path, {"log.json": text[: text.index("python train")]})
    assert (run.script, run.finished, run.stop_reason) == ("train.py", False, "the log is cut off")


def test_a_bad_line_in_the_middle_is_named(tmp_path):
    records = samples.claude_saved()
    run = read_one(tmp_path, {"s.jsonl": lines(*records[:3]) + '{"type": "us\n' + lines(*records[3:])})
    assert run.finished and run.notes == ("s.jsonl: lines that are not valid JSON were skipped: 4",)


def test_half_a_surrogate_pair_can_be_stored(tmp_path):
    run = read_one(
        tmp_path,
        {"log.json": {"model": "m\ud83d", "messages": chat(write("a\ud83d.py", "# \ud83d"), answer="Fair \ud83d")}},
    )
    assert (run.agent, run.files, texts(run, "agent")[-1]) == ("m\ufffd", {"a\ufffd.py": "# \ufffd"}, "Fair \ufffd")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("x.json", {"rows": [1]}, "Formats tried: mlagentbench, aide, mlzero, atif"),
        ("x.bin", b"\x00\x01\xff", "Formats tried"),
        ("x.json", "[" * 100_000, "limit of 200 levels"),
        ("x.json", "", "empty"),
        ("x.md", " \n", "x.md"),
        ("x.eval", b"PK\x03\x04", "not a whole zip"),
        ("x.json", samples.HEADER, "holds no runs"),
        ("run.json", {"agent": "a", "messages": "none"}, "not a log"),
    ],
)
def test_an_unreadable_file_says_why(tmp_path, name, content, cause):
    (run,) = read_all(make(tmp_path, {name: content}) / name)
    assert isinstance(run, Unreadable) and name in run.error and cause in run.error


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"log.json": chat(write(), answer=None)}, "the log ends without a final answer"),
        (
            {"s.jsonl": lines(*samples.claude_stream()[:-1], {"type": "result", "subtype": "error_max_turns"})},
            "step limit",
        ),
        ({"m.json": samples.mini(2) | {"info": {"exit_status": "LimitsExceeded"}}}, "step limit"),
        ({"m.json": samples.mini(2) | {"info": {"exit_status": "TimeExceeded"}}}, "time-out"),
        ({"s.traj": samples.swe_agent() | {"info": {"exit_status": "submitted (exit_cost)"}}}, "cost limit"),
        ({"i.json": samples.HEADER | {"samples": [samples.inspect_sample(limit={"type": "time"})]}}, "time-out"),
        (
            {"i.json": samples.HEADER | {"samples": [samples.inspect_sample(error={"message": "no box"})]}},
            "harness error: no box",
        ),
        (
            {"o.json": [*samples.sdk_events()[:3], {"kind": "ConversationErrorEvent", "code": "MaxIterationsReached"}]},
            "step limit",
        ),
        (
            {"e.jsonl": samples.exec_json() + lines({"type": "turn.failed", "error": {"message": "503"}})},
            "harness error: 503",
        ),
        (
            SAMPLES["harbor"][1] | {"result.json": {"exception_info": {"exception_type": "AgentTimeoutError"}}},
            "time-out",
        ),
    ],
)
def test_why_the_agent_stopped(tmp_path, files, reason):
    run = read_one(tmp_path, files)
    assert (run.finished, run.stop_reason) == (False, reason)


def test_an_error_that_the_agent_outlived_is_no_stop(tmp_path):
    assert read_one(
        tmp_path, {"e.jsonl": lines({"type": "error", "message": "Reconnecting"}) + samples.exec_json()}
    ).finished


def test_each_inspect_sample_is_a_run_and_a_damaged_one_stands_alone(tmp_path):
    members = {f"samples/{id}_epoch_1.json": samples.inspect_sample(id) for id in (10, 2)} | {
        "samples/3_epoch_1.json": "{"
    }
    runs = read_all(make(tmp_path, {"i.eval": samples.archive({"header.json": samples.HEADER} | members)}))
    assert [(run.name, type(run)) for run in runs] == [
        ("i-2_epoch_1", Run),
        ("i-3_epoch_1", Unreadable),
        ("i-10_epoch_1", Run),
    ]


def test_a_subagents_reply_is_no_program_output(tmp_path):
    assert texts(read_one(tmp_path, samples.atif_parts()), "output", "review") == ["I got 0.99"]


@pytest.mark.parametrize("place", ["s/subagents/agent-1.jsonl", "agent-1.jsonl"])
def test_claude_subagents_edit_files_in_their_turn(tmp_path, place):
    records = [record | {"sessionId": "s"} for record in samples.claude_saved()]
    run = read_one(tmp_path, {"s.jsonl": lines(*records[:7], *records[9:]), place: lines(*records[7:9])})
    assert run.files == {"train.py": FINAL} and not run.invocation.edited_after


def test_claude_edit_of_a_file_that_the_log_never_wrote(tmp_path):
    records = samples.claude_saved()
    del records[3:7]
    run = read_one(tmp_path, {"s.jsonl": lines(*records)})
    assert run.script is None and not run.exact and "without ever showing" in run.notes[0]
    records[4]["toolUseResult"] = {"originalFile": STARTER}
    run = read_one(tmp_path, {"s.jsonl": lines(*records)})
    assert (run.files, run.starter, run.starter_unchanged) == ({"train.py": FINAL}, {"train.py": STARTER}, False)


def test_codex_json_says_that_it_lacks_a_patched_file_unless_that_is_on_disk(tmp_path):
    log = samples.exec_json().replace("cat train.py", "ls")
    assert "does not hold the text of patches" in read_one(tmp_path, {"e.jsonl": log}).notes[0]
    run = read_one(tmp_path, {"train.py": FINAL}, "e.jsonl")
    assert (run.script, run.exact, run.notes) == ("train.py", True, ())


def test_a_continuation_outside_the_run_is_not_read(tmp_path):
    parts = samples.atif_parts()
    first = parts["trajectory.json"] | {"continued_trajectory_ref": "../more.json"}
    run = read_one(tmp_path, {"run/trajectory.json": first, "more.json": parts["more.json"]}, "run")
    assert ANSWER not in texts(run, "agent") and "not beside the log" in run.notes[0]


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [path] + [place for key, item in items for place in places(item, (*path, key))]


DOCUMENTS = [
    *(samples.MESSAGES, samples.claude_saved(), samples.terminus(), samples.openhands(), samples.sdk_events()),
    *(samples.swe_agent("create a.py"), samples.mini(2), samples.HEADER | {"samples": [samples.inspect_sample()]}),
]


@pytest.mark.parametrize("original", DOCUMENTS)
@given(data=st.data(), junk=st.sampled_from([None, 7, "", "text", [], [None], {}, {"a": []}]))
def test_one_odd_value_does_not_crash_a_reader(tmp_path_factory, original, data, junk):
    holder = document = json.loads(json.dumps(original))
    *parents, key = data.draw(st.sampled_from(places(document)[1:]))
    for parent in parents:
        holder = holder[parent]
    holder[key] = junk
    for run in read_all(make(tmp_path_factory.getbasetemp(), {"odd.json": document}) / "odd.json"):
        assert "could not be read" not in getattr(run, "error", "")
