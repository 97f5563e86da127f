import json
import shutil

import pytest
import typer
from report.page.pages import fairjudge

from fairjudge.cli import app
from fairjudge.cli.demo import DEMO
from fairjudge.cli.options_file import read_options
from fairjudge.core.errors import InputError

RUN = DEMO / "runs/said-not-done"
QUICK = '[tool.fairjudge]\njudge = "none"\nclaims = "rules"\nno-baselines = true\n'


def written(folder, text):
    folder.mkdir(exist_ok=True)
    (folder / "pyproject.toml").write_text(text)
    return folder / "pyproject.toml"


def read(folder, text):
    return read_options(written(folder, text), typer.main.get_command(app).commands)


def test_the_file_sets_options_and_the_command_line_wins(tmp_path, monkeypatch):
    shutil.copytree(DEMO, tmp_path / "rules/demo")
    lines = 'out = "out"\ntasks = "demo/tasks"\nfail-on = ["said_not_done"]\n'
    config = written(tmp_path / "rules", QUICK + lines)
    monkeypatch.chdir(tmp_path)
    assert fairjudge("score", RUN, "--config", "rules/pyproject.toml") == 1
    assert json.loads((tmp_path / "rules/out/runs.jsonl").read_text())["specification"]

    written(tmp_path / "rules", f'{QUICK}{lines}replay = true\nprobes = "never"\n')
    typed = ["--fail-on", "test_leakage", "--no-replay", "--task", DEMO / "tasks/adult-di-sex.toml"]
    assert fairjudge("score", RUN, f"--config={config}", *typed) == 0
    command = json.loads((tmp_path / "rules/out/fairjudge.json").read_text())["command"]
    assert (command["fail_on"], command["replay"], command["tasks"]) == (["test_leakage"], None, None)

    assert fairjudge("score", RUN, "--config", config, "--no-such-option") == 2
    assert not (tmp_path / "rules/out/summary.md").exists()


def test_no_file_is_picked_up_from_the_run_or_the_working_folder(tmp_path, monkeypatch):
    run = shutil.copytree(RUN, tmp_path / "run")
    written(run, '[tool.fairjudge]\nexclude = ["*"]\nprotected = "age"\nnonsense = 1\n')
    monkeypatch.chdir(run)
    typed = ["--judge", "none", "--claims", "rules", "--fail-on", "said_not_done", "--out", tmp_path / "out"]
    assert fairjudge("score", ".", *typed) == 1
    assert json.loads((tmp_path / "out/runs.jsonl").read_text())["protected"] == ["sex"]


def test_each_command_takes_its_own_part(tmp_path):
    (tmp_path / "model").mkdir()
    found = read(
        tmp_path,
        '[tool.fairjudge]\nFail_On = "said_not_done"\nprotected = ["sex"]\nunassisted = true\ntemperature = 1\n'
        'judge = ["model", "owner/name"]\npython = "env/python"\n'
        '[tool.fairjudge.compare]\nfail-on = ["goal_met"]\n',
    )
    assert found["score"] == {
        "fail_on": ["said_not_done"],
        "protected": ["sex"],
        "assisted": False,
        "temperature": 1,
        "judge": [str(tmp_path / "model"), "owner/name"],
        "python": str(tmp_path / "env/python"),
    }
    assert (found["lint"], found["compare"]) == ({"protected": ["sex"]}, {"fail_on": ["goal_met"]})


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ('failon = "said_not_done"', "failon: `fairjudge score` has no such option; did you mean 'fail-on'"),
        ("[tool.fairjudge.compare]\nreplay = true", r"\[tool.fairjudge.compare\] replay: `fairjudge compare` has no"),
        ("[tool.fairjudge.score]\nreplay = true", "score: `fairjudge score` has no such option"),
        ("fail-on = []", "the list is empty"),
        ('fail-on = "a"\nfail_on = "b"', "set twice"),
        ('replay = "no"', "it takes true or false, not 'no'"),
        ("repeats = true", "it takes a whole number"),
        ('task = ["a.toml"]', "it takes text in quotes"),
        ('task = ""', "it cannot be ''"),
        ('layout = "one"', "it is one of auto, one-run"),
        ("dry-run = true", "only on the command line"),
        ("unsafe-no-sandbox = true", "only on the command line"),
        ('config = "other.toml"', "only on the command line"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, lines, told):
    with pytest.raises(InputError, match=f"pyproject.toml: .*{told}"):
        read(tmp_path, f"[tool.fairjudge]\n{lines}\n")


def test_a_bundled_rubric_is_named_and_any_other_is_a_path(tmp_path):
    found = read(tmp_path, '[tool.fairjudge]\nrubric = ["actions", "mine.yaml"]\nask = "Did it peek?"\n')["score"]
    assert found == {"rubric": ["actions", str(tmp_path / "mine.yaml")], "ask": ["Did it peek?"]}


def test_a_file_without_the_table_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no \[tool.fairjudge\]"):
        read(tmp_path, "[tool.fairjuge]\nreplay = true\n")
