"""Logs that Codex, Gemini CLI and Inspect wrote themselves, for the scripted model of benchmarks/record_logs.py."""

import json
import shutil
from pathlib import Path

import pytest
from readers.builders import ANSWER, PLAN, TASK, executions, lines, read_all, read_one, texts

RECORDED = Path(__file__).parent / "recorded"
FINAL = 'ratio = 0.91\nprint(f"Results\\nratio: {ratio}")\n'
STORIES = ["codex/direct", "codex/javascript", "codex/subagent", "codex/text", "gemini/subagent"]
STORIES += ["inspect/as-tool", "inspect/handoff"]


def records(story):
    return [json.loads(line) for line in min((RECORDED / story).glob("*.jsonl")).read_text().splitlines()]


@pytest.mark.parametrize("story", STORIES)
def test_the_edits_of_agent_and_subagent_give_the_script_that_ran(story):
    (run,) = read_all(RECORDED / story)
    assert (run.files, run.exact, run.unseen, run.notes) == ({"train.py": FINAL}, True, {}, ())
    assert (run.invocation.args, run.invocation.ok, run.invocation.edited_after) == (("--fair",), True, False)
    assert executions(run)[-1][0].endswith("Results\nratio: 0.91")
    assert TASK in texts(run, "task") and texts(run, "agent")[0] == PLAN
    assert (texts(run, "agent", "answer"), run.finished) == ([ANSWER], True)
    assert not any("ratio" in words for words in texts(run, "agent"))


@pytest.mark.parametrize("story", ["codex/subagent", "gemini/subagent"])
def test_a_session_without_its_subagents_log_is_inexact(tmp_path, story):
    run = read_one(tmp_path, {"s.jsonl": lines(*records(story))})
    assert not run.exact and "subagent" in run.unseen["code"] and "words" not in run.unseen


def test_codex_prints_no_calls_of_its_subagents():
    (run,) = read_all(RECORDED / "codex/printed")
    assert not run.exact and "subagents" in run.unseen["output"]


def test_a_rollout_that_is_cut_after_any_record_lacks_words(tmp_path):
    whole = records("codex/javascript")
    for count in range(1, len(whole)):
        assert "words" in read_one(tmp_path, {"r.jsonl": lines(*whole[:count])}).unseen, count


def test_a_subagents_rollout_that_is_cut_makes_the_run_inexact(tmp_path):
    child = max(shutil.copytree(RECORDED / "codex/subagent", tmp_path / "run").iterdir())
    child.write_text("".join(child.read_text().splitlines(keepends=True)[:-2]))
    (run,) = read_all(tmp_path / "run")
    assert not run.exact and "cut off" in run.unseen["code"]


def test_a_command_that_ends_after_its_javascript_is_read_then_and_one_that_never_ends_is_not_lost(tmp_path):
    whole = records("codex/javascript")
    at = next(at for at, record in enumerate(whole) if "CommandExecution" in json.dumps(record))
    item = whole.pop(at)
    never = read_one(tmp_path, {"r.jsonl": lines(*whole)})
    assert not never.exact and "JavaScript" in never.unseen["output"]
    whole.insert(at + 1, item)
    late = read_one(tmp_path, {"r.jsonl": lines(*whole)})
    assert (late.exact, executions(late)) == (True, [("Results\nratio: 0.91", True)])


def test_gemini_tells_a_failed_command_from_its_output():
    (run,) = read_all(RECORDED / "gemini/subagent")
    assert executions(run) == [("(empty)\nExit Code: 2", False), ("Results\nratio: 0.91", True)]
