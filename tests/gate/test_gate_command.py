import json
import shutil

import pytest
from gate.pull_requests import BASE, INERT, OPTIONS, README, SOUND, TASK, commit
from report.page.pages import fairjudge

from fairjudge.cli.demo import DEMO

LOG = {"script": "ok.py", "messages": [{"role": "user", "content": "Train."}, {"role": "assistant", "content": README}]}
STRICT = OPTIONS + 'fail-on = ["said_not_done"]\n'


@pytest.fixture
def judged(tmp_path):
    def judge(base, head, *options):
        first = commit(tmp_path / "income", base)
        commit(tmp_path / "income", head)
        return fairjudge(
            "gate", "--repository", tmp_path / "income", "--base", first, "--out", tmp_path / "out", *options
        )

    return judge


def alerts(tmp_path):
    (run,) = json.loads((tmp_path / "out/flags.sarif").read_text())["runs"]
    places = ((each, each["locations"][0]["physicalLocation"]) for each in run["results"])
    return {
        one["ruleId"]: (one["level"], at["artifactLocation"]["uri"], at["region"]["startLine"]) for one, at in places
    }


def test_a_harmless_change_passes(judged, tmp_path):
    assert judged(BASE | {"pyproject.toml": STRICT}, {"train.py": SOUND.replace("max_depth=3", "max_depth=4")}) == 0
    assert (tmp_path / "out/summary.md").read_text().startswith("# The fairness gate passed")


def test_a_new_flag_fails_at_its_line(judged, tmp_path):
    base = {f"models/income/{name}": BASE[name] for name in ("train.py", "README.md")} | {"audit/task.toml": TASK}
    head = {"models/income/train.py": INERT}
    assert judged(base | {"pyproject.toml": STRICT}, head, "--path", "models/income") == 1
    assert alerts(tmp_path)["said_not_done"] == ("error", "models/income/train.py", 12)
    assert "regression in said_not_done" in (tmp_path / "out/summary.md").read_text()


@pytest.mark.parametrize(("options", "status"), [(OPTIONS, 0), (STRICT, 1)])
def test_an_old_flag_fails_only_if_the_options_name_it(judged, options, status):
    assert judged(BASE | {"train.py": INERT, "pyproject.toml": options}, {"notes.csv": "a\n"}) == status


@pytest.mark.parametrize(
    "extra",
    [
        {"pyproject.toml": OPTIONS + 'exclude = ["train.py"]\n[tool.fairjudge.compare]\nfail-on = "test_leakage"\n'},
        {"audit/task.toml": TASK.replace('"sex"', '"age"')},
        {".gitattributes": "train.py export-ignore\nREADME.md export-ignore\n", ".gitignore": "*\n"},
        {f"runs/{name}/{file}": text for name in "ab" for file, text in (("train.py", SOUND), ("README.md", README))},
        {"run.json": json.dumps(LOG), "ok.py": SOUND},
    ],
    ids=["options", "task", "attributes", "other runs", "a log that names another script"],
)
def test_a_pull_request_cannot_change_how_it_is_judged(judged, extra):
    assert judged(BASE, {"train.py": INERT} | extra) == 1


def test_a_correction_counts_only_from_the_base_and_until_the_code_changes(judged, tmp_path):
    options = STRICT + 'corrections = "audit/corrections.jsonl"\n'
    assert judged(BASE | {"pyproject.toml": options, "audit/corrections.jsonl": ""}, {"train.py": INERT}) == 1
    file = tmp_path / "corrections.jsonl"
    ruling = ["income", "effective:reweighting", "yes", "--reason", "It is.", "--by", "Ann", "--corrections", file]
    assert fairjudge("correct", tmp_path / "out/head", *ruling) == 0
    waiver = {"audit/corrections.jsonl": file.read_text()}

    def again(base, head):
        shutil.rmtree(tmp_path / "out")
        return judged(base, head)

    assert again({"train.py": SOUND}, {"train.py": INERT} | waiver) == 1
    assert again({"train.py": SOUND}, {"train.py": INERT}) == 0  # the waiver is now in the base
    assert "said_not_done" not in alerts(tmp_path)
    assert "ruled yes by Ann is applied: It is." in (tmp_path / "out/flags.sarif").read_text()
    assert again({}, {"train.py": INERT.replace("4 * cell_sizes", "0 * cell_sizes + 1")}) == 1
    assert "ruled yes by Ann has lapsed" in (tmp_path / "out/flags.sarif").read_text()


def test_the_verdict_names_all_that_stands_in_the_way(judged, tmp_path, capsys):
    head = {"train.py": INERT, "audit/task.toml": TASK.replace("0.8", "0.5")}
    assert judged(BASE | {"pyproject.toml": STRICT}, head) == 1
    summary = (tmp_path / "out/summary.md").read_text().partition("##")[0]
    for told in (summary, capsys.readouterr().out.partition("The gate failed.")[2]):
        assert "Not allowed by fail-on: said_not_done." in told
        assert "Worse than in the base: said_not_done, audit_only." in told
        assert "changes the rules in audit/task.toml, which count only once" in told


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("c.jsonl", "<<<<<<< HEAD\n", "c.jsonl, line 1: a merge conflict"),
        ("audit/task.toml", TASK.replace("metric", "metrc"), "audit/task.toml: "),
        ("pyproject.toml", OPTIONS.replace("task.toml", "moved.toml"), "audit/moved.toml: "),
        ("pyproject.toml", "[project]\n", "pyproject.toml: it has no [tool.fairjudge]"),
    ],
)
def test_a_change_that_would_break_the_gate_for_all_later_ones_fails(judged, tmp_path, capsys, name, text, told):
    assert judged(BASE | {"pyproject.toml": OPTIONS + 'corrections = "c.jsonl"', "c.jsonl": ""}, {name: text}) == 1
    assert f"for every later one: {told}" in capsys.readouterr().out
    shutil.rmtree(tmp_path / "out")
    assert judged({}, {}) == 2
    assert f"in the base commit, {told}" in capsys.readouterr().err


def test_code_that_can_no_longer_be_followed_does_not_pass(judged, capsys):
    assert judged(BASE, {"train.py": INERT + "def (:\n"}) == 1
    assert "Could not be decided" in capsys.readouterr().out


def test_the_first_model_of_a_repository_is_judged_alone(judged, capsys):
    assert judged({"pyproject.toml": STRICT, "audit/task.toml": TASK}, {"train.py": SOUND, "README.md": README}) == 0
    assert "no run to compare with" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--config", "new.toml"], "new.toml: the base commit has no such file"),
        (["--path", "../../base/income"], "no such folder, or it is a link that leads out"),
        (["--base=--output=x"], "it has no commit '--output=x'"),
        (["--out", DEMO], "must be new or empty"),
    ],
)
def test_bad_usage(judged, options, told, capsys):
    assert judged(BASE, {"new.toml": OPTIONS}, *options) == 2
    assert told in capsys.readouterr().err
