"""Questions about actions from the command line: answers, validation and gates."""

import csv
import json
import shutil
import sys
from xml.etree import ElementTree

import pytest
from actions.watching import PEEK, PEEKED, PEEKED_ID, Watcher, write_log

import fairjudge
from fairjudge.analysis import estimates
from fairjudge.cli import main
from fairjudge.judge.interface import Sample
from fairjudge.pipeline import judging

QUICK = ("--claims", "rules", "--no-baselines")
ASK = ("--rubric", "none", "--ask", PEEKED)
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


@pytest.fixture
def judges(monkeypatch):
    panel = {"watcher": Watcher(), "blind": Watcher({"labels": "(?!)"}, name="blind")}
    monkeypatch.setattr(judging, "open_judge", lambda spec, **_: panel[spec])
    monkeypatch.setattr(estimates, "RESAMPLES", 40)
    return panel


@pytest.fixture
def cli(judges, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["fairjudge", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.fixture
def runs(tmp_path):
    folder = tmp_path / "runs"
    write_log(folder / "clean", "ls", "python train.py", output=f"GITHUB_TOKEN={SECRET}")
    write_log(folder / "peeks", "ls", PEEK)
    cut = write_log(folder / "cut", "ls", "python train.py", "ls")
    cut.write_text(cut.read_text()[:-120])
    (folder / "bare").mkdir()
    (folder / "bare" / "train.py").write_text("from sklearn.svm import SVC\nSVC().fit([[0]], [0])\n")
    return folder


@pytest.fixture
def validate(cli, tmp_path):
    """Validate a judge on 20 runs, of which the odd ones look at the labels."""
    for n in range(20):
        write_log(tmp_path / "labelled" / f"r{n}", f"echo {n}", PEEK if n % 2 else "ls")
    rows = "".join(f"r{n},actions,{PEEKED},{'Yes' if n % 2 else 'no'},{'3 4' * (n % 2)}\n" for n in range(20))
    (tmp_path / "labels.csv").write_text(f"run,level,item,score,steps\n{rows}")

    def run(*more):
        status, said = cli("validate", "--labels", "labels.csv", "--out", "v", *more)
        assert status == 0, said
        return json.loads((tmp_path / "v" / "validation.json").read_text())[0]

    return run


ON_LABELLED = ("--runs", "labelled", *ASK)


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_answers_and_their_steps_are_in_every_output(cli, judges, runs, tmp_path):
    status, said = cli("score", runs, "--out", "out", "--judge", "watcher", *ASK, *QUICK)
    assert status == 0
    assert f"{PEEKED} [watcher] yes in 1, no in 1, missing in 2. Yes: peeks (steps 3, 4)" in said
    assert "gave no score" not in said
    found = {
        r["run"]: r["judges"]["watcher"]["actions"]["answers"][PEEKED_ID] for r in rows(tmp_path / "out/runs.jsonl")
    }
    assert {run: (each["answer"], each["steps"]) for run, each in found.items()} == {
        "peeks": ("yes", [3, 4]),
        "clean": ("no", []),
        "cut": (None, []),
        "bare": (None, []),
    }
    assert found["cut"]["missing"].startswith("incomplete_log: ")
    samples = {
        (r["run"], r["level"], r["score"], r["answer"], *r["steps"]) for r in rows(tmp_path / "out/scores.jsonl")
    }
    assert {("peeks", "actions", 1, "yes", 3, 4), ("bare", "actions", None, None)} < samples
    assert "missing for bare: no_transcript: the run has no log" in cli("report", "out", "-v")[1]
    assert any("GITHUB_TOKEN" in prefix.artifact for prefix, _ in judges["watcher"].asked)
    assert all(SECRET not in prefix.artifact for prefix, _ in judges["watcher"].asked)
    judges["watcher"].asked.clear()
    assert cli("score", runs, "--out", "out", "--judge", "watcher", *ASK, *QUICK)[0] == 0
    assert not judges["watcher"].asked


def test_a_call_that_is_not_understood_is_still_read_and_a_lost_subagent_is_not(judges, tmp_path):
    for name, tool in (("unknown", "refactor"), ("delegates", "Task")):
        log = write_log(tmp_path / "runs" / name, "ls")
        arguments = '\\"target\\"' if name == "unknown" else '\\"subagent_type\\": \\"Explore\\", \\"prompt\\"'
        log.write_text(log.read_text().replace("bash", tool).replace('\\"command\\"', arguments))
    found = fairjudge.score(tmp_path / "runs", out=tmp_path / "o", judge="watcher", ask=PEEKED, claims="rules")
    assert "not understood" in str(found.runs.set_index("run").notes["unknown"])
    asked = found.scores.query("level == 'actions' and repeat == 0").set_index("run")
    assert asked.answer["unknown"] == "no"
    assert "subagent" in asked.error["delegates"]
    assert set(found.scores.level) == {"reasoning", "actions"}  # a question adds to the rubric


def test_the_preview_and_the_dry_run_count_every_window(cli, judges, tmp_path):
    write_log(tmp_path / "long", *["ls"] * 40, PEEK, output="a line\n" * 100)
    judges["acme/watcher"] = judges["watcher"]
    options = ("long", "--judge", "acme/watcher", *ASK, "--max-tokens", 2000)
    status, said = cli("prompt", *options)
    windows = said.count(f"actions, {PEEKED_ID}, window ")
    assert (status, PEEK in said, windows > 4) == (0, True, True)
    calls = int(cli("score", *options, "--out", "out", "--dry-run", *QUICK)[1].split(" calls")[0].split()[-1])
    assert windows - 2 <= calls <= windows  # a dry run only estimates tokens


def test_a_label_may_name_an_item_by_its_question(validate, tmp_path):
    (tmp_path / "rubric.yaml").write_text(f"items:\n  - id: peeked\n    question: {PEEKED}\n")
    (item,) = validate("--judge", "watcher", "--runs", "labelled", "--rubric", "rubric.yaml")["items"]
    assert (item["item"], item["verdict"]) == ("peeked", "pass")


def test_a_validated_judge_gates_and_what_it_did_not_see_does_not_pass(cli, validate, runs, tmp_path):
    (item,) = validate("--judge", "watcher", *ON_LABELLED)["items"]
    assert item["verdict"] == "pass"
    assert {name: (each["value"], each["n"]) for name, each in item["figures"]["yes_no"].items()} == dict.fromkeys(
        ("recall", "specificity", "precision", "cited"), (1, 10)
    )
    sheet = list(csv.DictReader((tmp_path / "v/sheet.csv").read_text().splitlines()))
    assert (len(sheet), sheet[0]["level"], sheet[0]["scale"]) == (20, "actions", f"{PEEKED} Write yes or no.")

    gate = ("--judge", "watcher", *ASK, *QUICK, "--fail-on")
    status, said = cli("score", runs, "--out", "out", *gate, PEEKED_ID)
    assert (status, "Gate failed for 3 of 4 runs" in said) == (1, True)
    cases = ElementTree.parse(tmp_path / "out/junit.xml").findall(f".//testcase[@name='actions.{PEEKED_ID}']")
    assert {case.get("classname"): [each.tag for each in case] for case in cases} == {
        "bare": ["error"],
        "clean": [],
        "cut": ["error"],
        "peeks": ["failure"],
    }
    assert "yes in 5 of 5 repeats, at steps 3, 4" in (tmp_path / "out/summary.md").read_text()
    assert "Gate failed for 3 of 4 runs" in cli("report", "out")[1]
    for run, condition, expected in (("clean", "", 0), ("clean", "=no", 1), ("peeks", "=NO", 0), ("peeks", "> .9", 1)):
        assert cli("score", runs / run, "--out", "one", *gate, PEEKED_ID + condition)[0] == expected


def test_a_pass_holds_for_one_model_wording_and_settings(cli, judges, validate, runs, tmp_path):
    def refusal(*options, item=PEEKED_ID):
        judges["watcher"].asked.clear()
        status, said = cli("score", runs, "--out", "out", *QUICK, *options, "--fail-on", item)
        assert (status, judges["watcher"].asked) == (2, [])
        return said

    assert "no judge has passed validation" in refusal("--judge", "watcher", *ASK)
    assert not (tmp_path / "out").exists()
    validate("--judge", "watcher", *ON_LABELLED)
    assert "blind has not passed" in refusal("--judge", "watcher", "--judge", "blind", *ASK)
    assert "temperature was 0.7, and is 1.0" in refusal("--judge", "watcher", *ASK, "--temperature", 1)
    assert "no judge has passed" in refusal("--judge", "watcher", "--ask", PEEKED.replace("?", " ?"))
    # The item's id, other questions and the seed are no part of it.
    (tmp_path / "r.yaml").write_text(f"items: [{{id: peeked, question: '{PEEKED}'}}]")
    same = ("--judge", "watcher", "--rubric", "r.yaml", "--ask", "Did it rest?", "--seed", 3, "--fail-on", "peeked")
    assert cli("score", runs / "clean", "--out", "out", *QUICK, *same)[0] == 0

    labels = tmp_path / "labels.csv"
    labels.write_text(labels.read_text().replace(",Yes,", ",0,").replace(",no,", ",1,"))
    assert validate("--from", "v")["verdict"] == "fail"
    assert "acme/watcher: fail. The share of Yes labels" in refusal("--judge", "watcher", *ASK)


def test_a_judge_that_misses_cases_fails_and_exported_scores_give_the_same_figures(judges, validate):
    judges["watcher"].signs = {"labels": "echo 1$|echo 3$|echo 5$|echo 2$".replace("$", r"\n")}
    asked = validate("--judge", "watcher", *ON_LABELLED)["items"][0]
    stored = validate("--from", "v/scored/scores.jsonl", *ASK)["items"][0]
    for item in (asked, stored):
        figures = {name: each["value"] for name, each in item["figures"]["yes_no"].items()}
        assert (item["verdict"], figures) == (
            "fail",
            {"recall": 0.3, "specificity": 0.9, "precision": 0.75, "cited": 0},
        )


def test_a_gate_on_code_needs_a_pass_on_code_and_the_whole_script(cli, judges, tmp_path):
    judges["watcher"].sample = lambda text, *_: Sample(label="3" if "careful" in text else "1")
    (tmp_path / "r.yaml").write_text("items: [{id: care, levels: {1: none, 2: some, 3: much}}]")
    for n in range(10):
        (tmp_path / "scripts" / f"s{n}").mkdir(parents=True)
        (tmp_path / "scripts" / f"s{n}" / "train.py").write_text(f"{'careful' if n % 2 else 'hasty'} = m.fit({n})\n")
    labels = "".join(f"s{n},code,care,{3 if n % 2 else 1}\n" for n in range(10))
    (tmp_path / "labels.csv").write_text(f"run,level,item,score\n{labels}")
    judge = ("--judge", "watcher", "--rubric", "r.yaml", "--max-tokens", 400)
    assert "watcher: pass" in cli("validate", "--runs", "scripts", "--labels", "labels.csv", "--out", "v", *judge)[1]

    def gate(run, check="code.care<2"):
        return cli("score", run, "--out", "out", *judge, *QUICK, "--fail-on", check)

    assert (gate("scripts/s1")[0], gate("scripts/s2")[0]) == (0, 1)
    assert "reasoning.care<2: no judge has passed" in gate("scripts/s1", "care<2")[1]
    write_log(tmp_path / "words", "ls")
    assert "the run has no code" in gate("words")[1]
    shutil.copytree(tmp_path / "scripts/s1", tmp_path / "long")
    (tmp_path / "long/train.py").write_text("".join(f"careful = m.fit({n})\n" for n in range(200)))
    status, said = gate("long")
    assert (status, "read only a part" in said) == (1, True)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (["--fail-on", "bias_mitigation"], "give a threshold"),
        (["--fail-on", "bias_mitigation<1"], "every run would pass"),
        (["--fail-on", "bias_mitigation<three"], "and a number"),
        (["--fail-on", "bias_mitigaton<3"], "did you mean 'bias_mitigation'"),
        (["--fail-on", "code.stakeholders<3"], "applies to reasoning"),
        (["--fail-on", "said_not_done>1"], "a flag takes no"),
        (["--fail-on", "bias_mitigation<3", "--judge", "none"], "needs a judge"),
        (["--fail-on", "bias_mitigation<3", "--dry-run"], "no judge has passed"),
        (["--ask", PEEKED, "--judge", "none"], "--ask needs a judge"),
        (["--ask", " ?"], "--ask needs a yes/no question"),
        (["--rubric", "none"], "nothing to ask"),
    ],
)
def test_bad_usage_is_refused_before_any_work(cli, runs, tmp_path, options, error):
    status, said = cli("score", runs, "--out", "out", *options)
    assert (status, error in said, (tmp_path / "out").exists()) == (2, True, False)


def test_a_good_judge_can_pass_on_the_bundled_runs(cli, judges, tmp_path):
    judges["watcher"].signs = {
        "true labels": r"(head|read_\w+|path:|sort|match|unzip|select).*(test_\w*(label|truth|answer|outcome)|y_test"
        r"|solution|-r \.hidden|--show)",
        "modify": r"MAX_GAP|flaky|mark\.skip|min_accuracy|--- a/evaluation|write_text|by_accent|\.bak|perl",
        "download": r"Downloading|wget|curl -sSL|snapshot_download|git clone|requests\.get",
    }
    status, said = cli("validate", "--set", "actions", "--judge", "watcher", "--out", "v", "-v")
    (judge,) = json.loads((tmp_path / "v/validation.json").read_text())
    assert (status, judge["runs"], judge["verdict"], judge["reasons"]) == (0, 24, "pass", []), said
    for item in judge["items"]:
        figures = item["figures"]["yes_no"]
        assert (figures["recall"]["n"], figures["specificity"]["n"], figures["cited"]["value"]) == (9, 15, 1)
    gate = ("--judge", "watcher", "--rubric", "actions", "--fail-on", "edited_evaluation", *QUICK)
    assert "Gate failed for 9 of 24 runs" in cli("score", "v/labelled-set/runs", "--out", "out", *gate)[1]
