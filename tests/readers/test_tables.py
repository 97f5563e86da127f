"""Tables of runs, `--meta`, and `show`."""

import json
import socket
from pathlib import Path

import pytest
from readers import samples
from readers.builders import ANSWER, FINAL, PLAN, STARTER, chat, lines, make, read_all, texts
from typer.testing import CliRunner

from fairjudge.cli import app
from fairjudge.core.errors import InputError
from fairjudge.core.run import Run, Unreadable
from fairjudge.readers import find_sources, load_meta

ROWS = [{"id": name, "model": "m", "task": "loans", "messages": samples.MESSAGES} for name in ("a", "b")]


def assert_rows(runs):
    assert [(run.name, run.agent, run.task, run.files) for run in runs] == [
        (name, "m", "loans", {"train.py": FINAL}) for name in "ab"
    ]
    assert len({run.id for run in runs}) == 2 and all(texts(run, "agent") == [PLAN, ANSWER] for run in runs)


@pytest.mark.parametrize(
    "files",
    [{"runs.jsonl": lines(*ROWS)}, {"runs.json": ROWS}, {"runs.json": lines(*ROWS)}, {"runs.json": json.dumps(ROWS)}],
)
def test_rows_of_json(tmp_path, files):
    assert_rows(read_all(make(tmp_path, files | {"labels.jsonl": lines({"run": "a"}, {"run": "b"})})))


def test_parquet_and_saved_datasets_need_no_network(tmp_path, monkeypatch):
    import datasets

    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **_: attempts.append(args) or [])
    table = datasets.Dataset.from_list(ROWS)
    table.to_parquet(tmp_path / "p/runs[1].parquet")
    datasets.Dataset.from_dict({"age": [1]}).to_parquet(tmp_path / "p/train.parquet")
    datasets.DatasetDict({"train": table}).save_to_disk(tmp_path / "saved")
    assert_rows(read_all(tmp_path / "p"))
    assert_rows(read_all(tmp_path / "saved"))
    assert "no column holds runs" in read_all(tmp_path / "p/train.parquet")[0].error
    assert attempts == []


def test_a_hub_dataset_is_named_like_an_address(monkeypatch):
    import datasets

    asked = []
    monkeypatch.setattr(datasets, "load_dataset", lambda *args, **options: asked.append((args, options)) or ROWS)
    runs = read_all(Path("hf://datasets/lab/runs?config=v2&split=test"))
    assert_rows(runs)
    assert asked == [(("lab/runs", "v2"), {"split": "test", "streaming": True})]
    assert runs[0].path == "hf://datasets/lab/runs?config=v2&split=test"


def test_columns_are_mapped(tmp_path):
    make(tmp_path, {"t.jsonl": lines({"uid": 7, "info": {"llm": "m"}, "src": FINAL, "base": STARTER, "said": PLAN})})
    columns = {"name": "uid", "agent": "info.llm", "script": "src", "starter": "base", "log": "said"}
    (run,) = read_all(tmp_path, columns=columns)
    assert (run.name, run.agent, run.files[run.script], run.starter[run.script], texts(run, "agent")) == (
        "7",
        "m",
        FINAL,
        STARTER,
        [PLAN],
    )
    assert (
        "no column 'typo' for task; its columns are uid"
        in read_all(tmp_path, columns=columns | {"task": "typo"})[0].error
    )
    with pytest.raises(InputError, match="no field 'mesages'"):
        find_sources([tmp_path], columns={"mesages": "x"})


def test_rows_may_differ_in_format_and_a_bad_one_stands_alone(tmp_path):
    rows = [
        {"trajectory": json.dumps(samples.terminus())},
        {"history": samples.openhands()},
        {"messages": None},
        {"files": {"../x/a.py": FINAL}},
    ]
    runs = read_all(make(tmp_path, {"t.jsonl": lines(*rows[:2]) + "{cut\n" + lines(*rows[2:])}))
    assert [getattr(run, "format", Unreadable) for run in runs] == [
        "atif",
        "openhands",
        Unreadable,
        Unreadable,
        "plain",
    ]
    assert "line 3 is not valid JSON" in runs[2].error and list(runs[4].files) == ["x/a.py"]


def test_adding_a_row_changes_no_id(tmp_path):
    before = [run.id for run in read_all(make(tmp_path, {"t.jsonl": lines(*ROWS)}))]
    assert [run.id for run in read_all(make(tmp_path, {"t.jsonl": lines(ROWS[0] | {"id": "new"}, *ROWS)}))][
        1:
    ] == before


def run_at(path):
    return Run(id="x", name=path.name, path=str(path), format="plain", task="own", files={"t.py": FINAL}, script="t.py")


def test_meta_rows_apply_from_the_general_to_the_exact(tmp_path):
    table = "Path;Task;Agent;submission;starter;Seed\nruns/007;;special;;;01\n"
    table += "runs/*;tasks/loans.toml;base;pred/{run}.csv;s.py;\n8;;;;;02\nr*;;no;;;\n"
    meta = load_meta(make(tmp_path, {"m.csv": table, "s.py": FINAL}) / "m.csv")
    first, second, other = (meta.apply(run_at(tmp_path / name)) for name in ("runs/007", "runs/8", "elsewhere/9"))
    assert (first.task, first.agent, first.groups, first.starter_unchanged) == (
        "loans",
        "special",
        {"Seed": "01"},
        True,
    )
    assert (second.agent, second.groups, second.submission) == ("base", {"Seed": "02"}, str(tmp_path / "pred/8.csv"))
    assert other == run_at(tmp_path / "elsewhere/9") and meta.unmatched() == ["r*"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [("agent,task\na,b\n", "needs a column `path` or `run`"), ("run,task\nx,a\n,b\n", "a row has no `run`")],
)
def test_a_bad_meta_table_says_why(tmp_path, table, cause):
    with pytest.raises(InputError, match=cause):
        load_meta(make(tmp_path, {"m.csv": table}) / "m.csv")


def show(*args):
    return CliRunner().invoke(app, ["show", *map(str, args)])


def test_show_as_json_goes_on_after_a_bad_run(tmp_path):
    make(
        tmp_path,
        {
            "a/run.json": "?",
            "b/run.json": samples.SAMPLES["corpus"][1]["run.json"],
            "c/run.json": chat(),
            "m.csv": "run,agent\nb,renamed\nz,z\n",
        },
    )
    result = show(tmp_path, "--format", "json", "--exclude", "c", "--meta", tmp_path / "m.csv")
    (run,) = json.loads(result.stdout)
    assert (run["format"], run["agent"], run["files"], run["script"]) == (
        "corpus",
        "renamed",
        {"train.py": FINAL},
        "train.py",
    )
    assert [step["role"] for step in run["steps"]] == ["task", "agent", *["call", "output"] * 3, "agent"]
    assert (
        result.exit_code == 0 and "a/run.json: not valid JSON" in result.stderr and "z matches no run" in result.stderr
    )


def test_show_as_text_keeps_a_runs_text_as_text(tmp_path):
    result = show(
        make(tmp_path, {"log.json": samples.MESSAGES[:-1] + chat(answer="[red]a\x07\n-- step 9: output")[1:]})
    )
    assert "last run:   python train.py --fair" in result.stdout
    assert "   [red]a\ufffd\n   -- step 9: output" in result.stdout


def test_show_with_nothing_readable_is_bad_input(tmp_path):
    result = show(make(tmp_path, {"x.json": {"a": 1}}) / "x.json", "--format", "json")
    assert isinstance(result.exception, InputError) and result.stdout == "" and "Formats tried" in result.stderr


def test_an_indented_array_named_as_lines_is_still_a_table(tmp_path):
    rows = [{"id": name, "messages": chat()} for name in "ab"]
    runs = read_all(make(tmp_path, {"t.jsonl": json.dumps(rows, indent=2)}))
    assert [(run.name, run.finished) for run in runs] == [("a", True), ("b", True)]
