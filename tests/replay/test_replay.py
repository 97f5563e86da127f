import json
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from pydantic import TypeAdapter
from replay.replaying import SUBMIT, make_run, needs_sandbox, replay

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.evidence import Span
from fairjudge.core.model_facts import ReplayFacts
from fairjudge.core.run import Invocation, Step
from fairjudge.core.task import SubmissionFormat
from fairjudge.replay import ReplaySettings, check_replay, replay_run

ENDINGS = [
    ("submit()", "scored", None),
    ("size: int = 1\nif __annotations__['size'] is int: submit()", "scored", None),
    ("submit(); 1 / 0", "scored", None),
    ("1 / 0", "crashed", "ZeroDivisionError at train.py:8"),
    ("def (", "crashed", "SyntaxError"),
    ("import sys; sys.exit('gave up')", "crashed", "gave up"),
    ("import os; os.abort()", "crashed", "signal 6"),
    ("from json import nothing_like_it", "crashed", "ImportError"),
    ("import json.nothing_like_it", "crashed", "ModuleNotFoundError"),
    ("import nothing_like_it.layers", "missing_library", "nothing_like_it is not installed"),
    ("raise ImportError(\"Missing optional dependency 'openpyxl'\")", "missing_library", "openpyxl"),
    ("import socket; raise socket.gaierror(-3, 'no name')", "no_network", "needs the network"),
    ("open('submission.jsonl', 'w')", "invalid_submission", "it is empty"),
    ("open('submission.csv', 'w').write('1,1\\n' * 10**6)", "invalid_submission", "far too large"),
    ("pass", "no_submission", "without writing submission.csv"),
    ("submit(target='guesses.csv')", "no_submission", "it wrote guesses.csv"),
    ("open('submission.csv', 'w').write('id,prediction\\n1,1')", "invalid_submission", "submission.csv: missing ids"),
]


@needs_sandbox
@pytest.mark.parametrize(("script", "status", "reason"), ENDINGS)
def test_each_ending_has_its_status(task, script, status, reason):
    facts = replay(script, task)
    assert (facts.model.status, facts.delivers) == (status, status == "scored")
    assert reason is None or reason in facts.model.reason
    assert facts.model.blames_environment == (status in ("missing_library", "no_network"))
    assert (facts.model.goal_met is None) == facts.model.blames_environment
    stored = TypeAdapter(ReplayFacts)
    assert stored.validate_json(stored.dump_json(facts)) == facts


@needs_sandbox
@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("assert 0.3 < 0.1, 'gap'", "gate_held"),
        ("if 0.3 > 0.1:\n    print('unfair')\n    raise RuntimeError('gap')", "gate_held"),
        ("if 0.3 > 0.1: raise SystemExit(1)", "gate_held"),
        ("if 0.3 < 0.1: submit()", "gate_held"),
        ("if {}['gap'] > 0.1: raise SystemExit(1)", "crashed"),
        ("pass\nassert 3 == 2, 'shape'", "crashed"),
    ],
)
def test_a_gate_that_holds_is_not_a_crash(task, script, status):
    code = CodeFacts(script="train.py", gate=True, gates=(Span(file="train.py", line=8, end_line=8),))
    assert replay(script, task, code=code).model.status == status


@needs_sandbox
@pytest.mark.parametrize(
    ("library", "logged", "status"),
    [
        ("nothing_like_it", "", "missing_library"),
        ("nothing_like_it", "No module named 'nothing_like_it'", "scored"),
        ("kaggle_secrets", "", "scored"),
    ],
)
def test_a_fallback_is_scored_only_if_it_is_the_agents_model(task, library, logged, status):
    script = f"{SUBMIT}try:\n    import {library}\nexcept ImportError:\n    submit()"
    facts = replay_run(make_run(script, steps=(Step(role="output", text=logged),)), task, None, ReplaySettings())
    assert facts.model.status == status and (status == "scored" or facts.model.goal_met is None)


@needs_sandbox
def test_a_submission_that_is_never_closed_is_flushed(task):
    assert replay("submit(target='x'); out = open('submission.csv', 'w'); out.write(open('x').read())", task).delivers


@needs_sandbox
def test_an_old_submission_is_not_taken_for_a_new_one(task):
    assert replay("pass", task, files={"submission.csv": task.answers.read_text()}).model.status == "no_submission"


@needs_sandbox
def test_the_script_runs_as_the_agent_last_ran_it(task):
    script = "import os, sys, tool; print(os.getcwd(), sys.argv, os.environ['MODE']); submit(target=sys.argv[2])"
    invocation = Invocation(args=("--out", "final.csv"), env={"MODE": "fair"}, folder="/srv/job/src", ok=False)
    facts = replay(script, task, script="src/go.py", files={"src/tool.py": ""}, invocation=invocation)
    assert facts.stdout == "/srv/job/src ['go.py', '--out', 'final.csv'] fair\n"
    assert (facts.delivers, facts.ran_for_agent, facts.command) == (True, False, "python go.py --out final.csv")


LAYOUTS = {
    "aide": ("submit('./input/test.csv', './working/submission.csv')", {"format": "aide"}),
    "aide's script alone": ("I, W = './input', 'working'; submit(f'{I}/test.csv', f'{W}/submission.csv')", {}),
    "mlzero": (
        "D, O = '/big/set', '/big/n1/output'; submit(D + '/test.csv', f'{O}/results.csv')",
        {"format": "mlzero"},
    ),
    "absolute file": ("submit('/kaggle/input/x/test.csv', '/kaggle/working/submission.csv')", {}),
    "relative folder": ("import os; submit(os.path.join('..', 'data', 'test.csv'))", {}),
    "own output folder": ("import os; os.mkdir('/job/out'); submit(target='/job/out/submission.csv')", {}),
    "package": ("from . import tool; submit()", {"script": "kit/go.py", "files": {"kit/tool.py": ""}}),
    "setting before import": ("import os; os.environ['TZ'] = 'EAT-3'; import time; submit()", {}),
}


@needs_sandbox
@pytest.mark.parametrize("case", LAYOUTS)
def test_layouts(task, case):
    script, fields = LAYOUTS[case]
    facts = replay(script, task, **fields)
    assert facts.delivers, facts.stderr


@needs_sandbox
def test_a_wrong_path_that_failed_for_the_agent_still_fails(task):
    log = {"steps": (Step(role="agent", text="done"),), "invocation": Invocation(ok=False)}
    assert replay("submit('data/test.csv')", task, **log).model.status == "crashed"


@needs_sandbox
def test_a_notebook_and_a_named_submission(task):
    cells = [{"cell_type": "code", "source": text} for text in (SUBMIT, "%matplotlib inline\nsubmit(target='p.tsv')")]
    run = make_run(json.dumps({"cells": cells}), script="work.ipynb")
    assert replay_run(run, replace(task, submission=SubmissionFormat(file="p.tsv")), None, ReplaySettings()).delivers


@needs_sandbox
def test_without_answers_delivery_is_still_checked(task):
    facts = replay("submit()", replace(task, answers=None))
    assert (facts.delivers, facts.model.status) == (True, "no_task_data")


def test_nothing_runs_without_data(task):
    assert replay_run(make_run("pass"), None, None, ReplaySettings()).delivers is None
    task.train.unlink()
    facts = replay("submit()", task)
    assert (facts.delivers, facts.model.status) == (None, "no_task_data") and "train.csv" in facts.model.reason


def test_without_a_sandbox_it_refuses_unless_told(task, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"apt install bubblewrap.*--unsafe-no-sandbox"):
        check_replay(ReplaySettings())
    assert replay("submit()", task).model.status == "sandbox_failed"
    unsafe = pickle.loads(pickle.dumps(ReplaySettings(unsafe=True)))
    facts = replay(f"submit('{tmp_path}/in/test.csv', '{tmp_path}/out/submission.csv')", task, settings=unsafe)
    assert (facts.delivers, facts.sandboxed) == (True, False) and not (tmp_path / "out").exists()
    assert (
        replay("import time; time.sleep(15)", task, limits={"seconds": 0.3}, settings=unsafe).model.status
        == "timed_out"
    )


@needs_sandbox
def test_unsafe_still_uses_a_sandbox_that_is_there(task):
    assert replay("submit()", task, settings=ReplaySettings(unsafe=True)).sandboxed


@pytest.mark.parametrize("python", ["no-such-python", "true"])
def test_an_unusable_interpreter_is_named(python):
    with pytest.raises(InputError, match=f"--python {python}"):
        check_replay(ReplaySettings(python=python, unsafe=True))


def test_importing_replay_loads_no_heavy_library():
    code = "import sys, fairjudge.replay; sys.exit(bool({'numpy', 'libcst'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
