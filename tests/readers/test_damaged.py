"""Whatever is done to a valid run, each reader gives runs, or errors of its own wording. Seeded."""

import io
import json
import re
import tempfile
from dataclasses import asdict
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers import mutations, samples
from readers import test_studies as studies
from readers.builders import FINAL, PLAN, PRINTED, STARTER, chat, heredoc, lines, make, read_all, sh, write
from readers.test_harnesses import CONVERTED

from fairjudge.core.run import Unreadable

# How `reading` and `tabular` word an exception that no reader foresaw.
INTERNAL_ERROR = re.compile(r"could not be read \(")
ROWS = [
    {"id": "a", "model": "m", "messages": samples.MESSAGES},
    {"id": "b", "code": FINAL, "starter": STARTER, "log": PLAN, "files": [{"path": "a.py", "content": FINAL}]},
]
SHELL = [
    heredoc(text=STARTER),
    "cd /w && mkdir -p old && cp train.py old/ && mv old/train.py old/a.py; rm -rf old/*.py",
    "sed -i 's/df.y)/df.y, w)/g; 2d; 1,2s|a|\\1&|; /fit/a x = 1' train.py && echo 'y = 2' >> train.py",
    "printf '%s\\n' 'a: 1' | tee c.yaml; cat -n train.py; head -n 3 train.py; sed -n '1,9p' train.py",
    f"git apply <<'P'\n{samples.NEW_FILE}P",
    f"patch -p1 <<P\n--- a/train.py\n+++ b/train.py\n@@ -4,2 +4,2 @@\n{samples.HUNK}P",
    "export A=1; S=train.py; timeout 9 env B=2 python -u $S --k 3 > out.log 2>&1;"
    " bash -c 'python -m train'; cat out.log",
]
EDITS = [
    ("str_replace_editor", {"command": "insert", "path": "train.py", "insert_line": 2, "new_str": "x = 1"}, "Done"),
    ("str_replace_editor", {"command": "view", "path": "train.py", "view_range": [1, 2]}, "     1\timport os"),
    (
        "MultiEdit",
        {"file_path": "train.py", "edits": [{"old_string": "SVC", "new_string": "X", "replace_all": True}]},
        "",
    ),
    ("NotebookEdit", {"notebook_path": "n.ipynb", "cell_id": "0", "new_source": FINAL, "edit_mode": "insert"}, ""),
    write("spec.md", "# Goal\nParity."),
]
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": [PLAN]},
        {
            "cell_type": "code",
            "source": ["%time x = 1\n", FINAL],
            "outputs": [{"output_type": "stream", "text": [PRINTED]}],
        },
    ]
}


def parquet():
    buffer = io.BytesIO()
    pq.write_table(
        pa.Table.from_pylist([{"id": f"r{n}", "messages": chat()} for n in range(3)]), buffer, row_group_size=2
    )
    return buffer.getvalue()


RUNS = {name: files for name, (_, files) in samples.SAMPLES.items()} | {
    **{
        f"atif-{name}": {"t.json": samples.atif(*steps, agent={"name": agent})}
        for name, (agent, *steps) in CONVERTED.items()
    },
    "mlagentbench": studies.bench(),
    "mlagentbench-state": {
        "agent_log/agent_1_1.json": {
            "args": {"llm_name": "m", "max_steps": 1, "max_time": 9},
            "history_steps": [{"action": {"Action": "List Files"}}],
        },
        "env_log/trace.json": studies.bench(answers=False)["env_log/trace.json"],
        "env_log/overall_time.txt": "3.5",
        "log": "Namespace(task='t', llm_name='m', agent_max_steps=3)",
    },
    "aide": {"journal.json": studies.journal(), "config.yaml": studies.CONFIG, "report.md": "```\nFair.\n```"},
    "aide-tree": {"tree_plot.html": studies.tree_plot(), "config.yaml": studies.CONFIG},
    "mlzero": studies.MLZERO | studies.attempt("node_2", FINAL, "SUCCESS") | {"node_2/execution_script.sh": SHELL[-1]},
    "plain": {
        "train.py": FINAL,
        "run.log": f"User: Go\nThought: {PLAN}\n$ {SHELL[-1]}\n{PRINTED}\nAction: run\n{{}}\nFinal answer: ok",
    },
    "notebook": {"n.ipynb": NOTEBOOK},
    "shell": {"log.json": chat(*(sh(command, PRINTED) for command in SHELL))},
    "editors": {"log.json": chat(write(), write("n.ipynb", json.dumps(NOTEBOOK)), *EDITS)},
    "rows": {"t.jsonl": lines(*ROWS)},
    "parquet": {"t.parquet": parquet()},
}


def read_damaged(name, random):
    files = mutations.files(random, RUNS[name])
    with tempfile.TemporaryDirectory() as folder:
        root = make(Path(folder), files)
        runs = read_all(root / next(iter(files)) if len(files) == 1 and random.randrange(2) else root)
    assert len({run.id for run in runs}) == len(runs)
    for run in runs:
        json.dumps(asdict(run), ensure_ascii=False).encode()  # it can be stored
        if isinstance(run, Unreadable):
            assert folder in run.error and not INTERNAL_ERROR.search(run.error), run.error
        else:
            assert run.script is None or run.script in run.files
            texts = [*run.files.values(), *run.starter.values(), *(step.text for step in run.steps), run.agent or ""]
            assert all(isinstance(text, str) for text in texts)


@pytest.mark.parametrize("name", RUNS)
@settings(max_examples=25)
@given(seed=st.integers(0, 2**32))
def test_a_damaged_run_is_read_or_refused_in_our_own_words(name, seed):
    read_damaged(name, Random(f"{name}{seed}"))


def test_every_sample_is_a_run_before_the_damage(tmp_path):
    for name, files in RUNS.items():
        assert {type(run).__name__ for run in read_all(make(tmp_path / name / "run", files))} == {"Run"}, name


def test_an_internal_error_would_be_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr("fairjudge.readers.formats.chat.add_messages", lambda *_, **__: 1 / 0)
    runs = read_all(make(tmp_path, RUNS["rows"]))[:1] + read_all(make(tmp_path / "b", RUNS["chat"]))
    assert [bool(INTERNAL_ERROR.search(run.error)) for run in runs] == [True, True]
