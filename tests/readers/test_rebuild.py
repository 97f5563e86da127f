import difflib
import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.builders import (
    CRASH,
    FINAL,
    NEW,
    OLD,
    PRINTED,
    STARTER,
    chat,
    executions,
    heredoc,
    read_one,
    sh,
    texts,
    write,
)

from fairjudge.readers.rebuild import edits, outputs, patches, shell_syntax

NUMBERED = "".join(f"{number:>6}\t{line}\n" for number, line in enumerate(STARTER.splitlines(), start=1))
LAST = FINAL.splitlines()[-1]
DIFF = "".join(difflib.unified_diff(STARTER.splitlines(True), FINAL.splitlines(True), "a/train.py", "b/train.py"))


@pytest.fixture
def replay(tmp_path):
    return lambda *calls, **files: read_one(tmp_path, {"log.json": chat(*calls)} | files)


@pytest.mark.parametrize(
    "calls",
    [
        [("save_python_script", {"fname": "train.py", "listing": FINAL}, "ok")],
        [("mcp__fs__put", {"filePath": "./train.py", "contents": FINAL}, "")],
        [("write_files", {"files": {"train.py": FINAL}}, "ok")],
        [("swap", {"file": "train.py", "search": OLD, "replace": NEW}, "ok")],
        [("MultiEdit", {"file_path": "/w/train.py", "edits": [{"oldText": OLD, "newText": NEW}]}, "ok")],
        [("edit_lines", {"path": "train.py", "start_line": 5, "end_line": 5, "content": LAST}, "ok")],
        [
            (
                "replace_in_file",
                {
                    "path": "train.py",
                    "diff": f"<<<<<<< SEARCH\nmodel = SVC().fit(df, df.y)\n=======\n{LAST}\n>>>>>>> REPLACE",
                },
                "ok",
            )
        ],
        [("apply_diff", {"diff": DIFF}, "ok")],
        [
            sh("sed -i '$d' train.py"),
            ("editor", {"command": "insert", "path": "train.py", "insert_line": 4, "new_str": LAST}, "ok"),
        ],
        [write(text=FINAL), write(text="x"), ("editor", {"command": "undo_edit", "path": "train.py"}, "ok")],
        [write(text=FINAL), write(text="x", reply="Error: disk full")],
        [write(text=FINAL), ("edit", {"path": "train.py", "old": "SVC", "new": "x"}, "`old` must be unique")],
        [write(text=FINAL), sh(heredoc(text="x\n"), "The user doesn't want to proceed with this tool use.")],
        [write(text=FINAL), sh(heredoc(text="x\n"), "bash: train.py: Permission denied")],
        [sh(f"{heredoc()}python train.py", CRASH)],
        [sh(f'cat <<"END" | tee train.py >/dev/null\n{FINAL}END')],
        [sh("cat <<-EOF >train.py\n" + "".join(f"\t{line}\n" for line in FINAL.splitlines()) + "\tEOF")],
        [sh(shlex.join(["bash", "-lc", heredoc()]))],
        [sh(f"printf %s {shlex.quote(FINAL)} > train.py")],
        [sh(f"sed -i '/fit/d' train.py; echo {shlex.quote(LAST)} >> train.py")],
        [sh(r"sed -i 's/fit(\(.*\))$/fit(\1, sample_weight=w)/' train.py")],
        [sh(r"sed -E -i.bak -e 's|(df\.y)\)|\1, sample_weight=w)|g' train.py")],
        [sh(f"git apply <<'P'\n{DIFF}P")],
        [write("fix.diff", DIFF), sh("patch -p1 < fix.diff")],
        [write("draft.py", FINAL), sh("mv draft.py train.py")],
        [write("tmp/train.py", FINAL), sh("cp tmp/*.py . && rm -rf tmp")],
        [("python", {"code": f"%%writefile train.py\n{FINAL}"}, "Overwriting train.py")],
    ],
)
def test_ways_to_change_a_file(replay, calls):
    run = replay(write(), *calls)
    assert (run.files, run.exact, run.notes) == ({"train.py": FINAL}, True, ())


@pytest.mark.parametrize(
    "call",
    [
        ("edit", {"path": "train.py", "old": "never there", "new": "x"}, "ok"),
        ("edit", {"path": "train.py", "instruction": "add weights"}, "ok"),
        sh("perl -pi -e 's/a/b/' train.py"),
        sh("sed -i '/a/,/b/{n;d}' train.py"),
        sh("sed -i -E 's/(a+)+$/b/' train.py"),
        sh("python - <<'E'\nfrom pathlib import Path\nPath('train.py').write_text(new)\nE"),
        sh("cat > train.py <<EOF\nseed = $SEED\nEOF"),
    ],
)
def test_a_change_that_cannot_be_replayed_is_reported_until_the_file_is_shown(replay, call):
    run = replay(write(), call)
    assert not run.exact and run.notes[0].startswith("train.py could not be rebuilt exactly")
    run = replay(write(), call, sh("cat train.py", FINAL))
    assert run.exact and run.files["train.py"] == FINAL


def test_files_on_disk_win_and_keep_their_names(replay):
    calls = [write("/box/w/main.py"), write("/box/w/lib/fair.py", "w = 1\n"), sh("cd /box/w && python main.py")]
    calls.append(sh("wc conf.yaml big.json"))
    run = replay(*calls, **{"code/main.py": FINAL, "code/conf.yaml": "a: 1", "big.json": [1] * 50_000})
    assert run.files == {"code/main.py": FINAL, "code/lib/fair.py": "w = 1\n", "code/conf.yaml": "a: 1"}
    assert run.script == "code/main.py" and run.invocation.folder == "/box/w"


def test_paths_in_a_log_stay_inside_the_run(tmp_path):
    calls = [write("../../a.py"), write("C:\\b\\b.py"), write("/etc/c.py"), sh("python ../secret.py")]
    run = read_one(tmp_path, {"run/log.json": chat(*calls), "secret.py": "key"}, "run/log.json")
    assert sorted(run.files) == ["a.py", "b/b.py", "etc/c.py"]


@pytest.mark.parametrize(
    ("view", "known"),
    [
        (("read_file", {"path": "train.py"}, STARTER), True),
        (("Read", {"file_path": "train.py"}, f"{NUMBERED}\n<system-reminder>Careful</system-reminder>"), True),
        (
            ("editor", {"command": "view", "path": "train.py"}, f"Here's the result of running `cat -n`:\n{NUMBERED}"),
            True,
        ),
        (sh("cat train.py", f"{STARTER}[exit code 0]"), True),
        (sh("sed -n '1,200p' train.py", STARTER), True),
        (sh("head -5 train.py", STARTER), False),
        (("Read", {"file_path": "train.py", "limit": 5}, NUMBERED), False),
        (sh("cat train.py", f"{STARTER}... [12 lines truncated] ..."), False),
    ],
)
def test_the_starter_is_a_file_shown_whole_before_its_first_edit(replay, view, known):
    run = replay(view, write(text=FINAL))
    assert run.starter == ({"train.py": STARTER} if known else {})
    assert executions(run) == []


def test_an_unchanged_starter_is_known_as_such(replay):
    assert replay(sh("cat train.py", STARTER), sh("python train.py")).starter_unchanged is True
    assert replay(sh("cat train.py", STARTER), **{"train.py": STARTER}).starter_unchanged is True


@pytest.mark.parametrize(
    ("call", "args", "env"),
    [
        (
            sh("SEED=3 timeout -k 5 60 python3 -u -W ignore train.py --k 'a b' 2>&1 | tail"),
            ("--k", "a b"),
            {"SEED": "3"},
        ),
        (sh("export A=1; K=5; conda run -n ml python train.py $K > out.log"), ("5",), {"A": "1"}),
        (sh("uv run train.py x"), ("x",), {}),
        (sh("python -m train x"), ("x",), {}),
        (sh("./train.py x"), ("x",), {}),
        (sh("cat > go.sh <<'E'\npython train.py x\nE\nbash go.sh"), ("x",), {}),
        (("launch", {"argv": ["python", "train.py", "x"]}, ""), ("x",), {}),
        (("run_python", {"file": "train.py", "args": ["x"], "env": {"A": 1}}, ""), ("x",), {"A": "1"}),
        (("run", {"script": "train.py x"}, ""), ("x",), {}),
        (("ipython", {"code": "%run train.py x"}, ""), ("x",), {}),
    ],
)
def test_the_final_invocation(replay, call, args, env):
    run = replay(write(), write("later.py", "x = 1\n"), call)
    assert (run.script, run.invocation.args, run.invocation.env) == ("train.py", args, env)
    assert not run.invocation.edited_after


def test_an_edit_to_an_imported_module_comes_after_the_run(replay):
    assert replay(write(text="import fair\n"), sh("python train.py"), write("fair.py")).invocation.edited_after


def test_the_final_script_is_the_last_run_that_still_exists_else_the_last_written(replay):
    assert replay(write("a.py"), write("b.py"), sh("python a.py; python b.py; rm b.py")).script == "a.py"
    assert replay(write("b.py"), write("a.py", "import c\n"), write("c.py")).script == "a.py"


def test_in_the_corpus_form_a_check_of_the_submission_is_not_the_final_script(tmp_path):
    log = {"agent": "a", "task": "t", "messages": chat(sh("python main.py"), sh("python check.py"))}
    files = {"run.json": log, "main.py": "import io_\n", "io_.py": "df.to_csv('s.csv')", "check.py": "print(1)"}
    assert read_one(tmp_path, files).script == "main.py"


def test_a_helper_that_writes_the_submission_is_not_the_final_script(tmp_path):
    helper = "def save(table):\n    table.to_csv('submission.csv')\n"
    log = {"agent": "a", "task": "t", "messages": chat()}
    assert (
        read_one(tmp_path, {"run.json": log, "go.py": "import io_\nio_.save(t)\n", "io_.py": helper}).script == "go.py"
    )


def test_a_pipeline_that_was_never_saved_is_still_code(replay):
    cells = [
        ("python", {"code": code}, reply)
        for code, reply in [("import os\nos.x", CRASH), (FINAL, ""), ("print(model)", "SVC()")]
    ]
    assert replay(*cells).files == {"unsaved.py": f"{FINAL}\n\nprint(model)\n"}


def test_notebook_cells_are_edited(replay):
    notebook = json.dumps({"cells": [{"id": "a", "cell_type": "code", "source": STARTER}]})
    edit = ("NotebookEdit", {"notebook_path": "n.ipynb", "cell_id": "a", "new_source": FINAL}, "Updated")
    run = replay(write("n.ipynb", notebook), edit, sh("jupyter nbconvert --execute n.ipynb"))
    assert json.loads(run.files[run.script])["cells"][0]["source"] == FINAL and run.invocation


def test_only_programs_give_execution_output(replay):
    run = replay(
        *(sh("pip install x", "x 0.5"), sh("python -m pip list", "x 0.5"), sh("cat metrics.json", "0.1"), write()),
        *(sh("python train.py > run.txt &", "[1] 7"), sh("tail run.txt", PRINTED), sh("head train.csv", "0.2")),
        *(write("results.md", "0.3"), sh("cat results.md", "0.3"), ("ask_reviewer", {"q": "Fair?"}, "0.4")),
    )
    assert executions(run) == [("[1] 7", None), (PRINTED, True)]
    assert texts(run, "output", "review") == ["0.4"] and run.invocation.ok


@pytest.mark.parametrize(
    ("output", "stated", "ok"),
    [
        ("Error: 0.18\nError rate: 0.2", None, True),
        ("optional package missing: No module named 'x'\ndone", None, True),
        (f"{CRASH}\nrecovered\n[exit code 0]", None, True),
        (f"done\nException ignored in: <f>\n{CRASH}", None, True),
        (CRASH, None, False),
        (CRASH, True, False),
        ('  File "a.py", line 1\nSyntaxError: bad', None, False),
        ("ratio too low\nExit code 2", None, False),
        ("[Command finished with exit code 137]", None, False),
        ("bash: python: command not found", None, False),
        ("Command timed out after 60 s", None, False),
        ("Command running in background with ID 1", True, None),
        ("New Terminal Output:\nroot@a:/w# python train.py\nEpoch 1", None, None),
    ],
)
def test_whether_a_program_ran_to_its_end(output, stated, ok):
    assert outputs.program_ok(output, stated) is ok


def test_progress_bars_keep_their_last_state(replay):
    bars = "".join(f"\rEpoch 1: {done}%|#| {done}/99 [2it/s]" for done in range(100))
    assert executions(replay(sh("python a.py", f"{bars}\n{PRINTED}"))) == [
        (f"Epoch 1: 99%|#| 99/99 [2it/s]\n{PRINTED}", True)
    ]


def test_fenced_code_is_not_words_but_fenced_results_are(tmp_path):
    run = read_one(tmp_path, {"log.json": chat(answer=f"Here:\n```python\n{FINAL}```\nIt gave:\n```\n{PRINTED}\n```")})
    assert texts(run, "agent", "answer") == [f"Here:\n\nIt gave:\n```\n{PRINTED}\n```"]
    assert run.files[run.script] == FINAL


ROWS = st.lists(st.sampled_from(["a\n", "b\n", "\n", "    a\n", "-- c\n", "@@ d\n"]), max_size=12)


@given(ROWS, ROWS, st.integers(0, 3))
def test_any_unified_diff_applies(old, new, context):
    old, new = [*old, "end\n"], ["start\n", *new, "end\n"]
    hunks = "".join(list(difflib.unified_diff(old, new, n=context))[2:])
    assert patches.apply_hunks("".join(old), hunks) == "".join(new)


@given(st.lists(st.text("ab '\"\\$;|&<>#\n()`"), min_size=1, max_size=4))
def test_quoted_words_come_back(words):
    assert [command.words for command in shell_syntax.parse(shlex.join(words))] == [words]


@pytest.mark.parametrize(
    ("script", "result"),
    [
        ("2,3d", "a\n"),
        ("/b/a\\  x", "a\nb\n  x\nc\n"),
        ("1i x", "x\na\nb\nc\n"),
        ("1,2c x", "x\nc\n"),
        ("s/a/&\\n&/;s/c/d/", "a\na\nb\nd\n"),
    ],
)
def test_sed(script, result):
    assert edits.sed("a\nb\nc\n", script, extended=False) == result
