"""A corrections file from the command line: where it counts, when it lapses, and what shows it."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from corrections.correcting import SCRIPT, WORDS, gate, rows, rule, states, write_run
from report.page.pages import fairjudge

from fairjudge import Results


@pytest.fixture(scope="module")
def waiver(tmp_path_factory):
    """A file that clears `said_not_done` in a checkout which is gone."""
    root = tmp_path_factory.mktemp("main")
    assert gate(write_run(root / "checkout"), root / "out") == 1
    assert rule(root / "out", root / "corrections.jsonl", "checkout", "said_not_done", "clear") == 0
    shutil.rmtree(root / "checkout")
    return root / "corrections.jsonl"


def test_every_output_honours_a_correction_in_another_checkout_and_shows_it(waiver, tmp_path, capsys):
    out = tmp_path / "out"
    assert gate(write_run(tmp_path / "pull-7"), out, waiver) == 0
    told = "said_not_done ruled clear by Ann is applied: I read it"
    assert told in capsys.readouterr().out
    assert told in (out / "summary.md").read_text()
    junit = ElementTree.parse(out / "junit.xml")
    assert junit.getroot().get("failures") == "0"
    assert junit.findtext(".//testcase[@name='corrections']/system-out") == told
    row = rows(out)["pull-7"]
    assert (row["flags"], row["uncorrected_flags"], states(row)) == ([], ["said_not_done"], ["applied"])
    assert Results(out, corrections=waiver).runs["flags"].tolist() == [[]]


def test_no_waiver_outlasts_the_command_that_named_it(waiver, tmp_path, capsys):
    out = tmp_path / "out"
    assert gate(write_run(tmp_path / "pull"), out, waiver) == 0
    assert Results(out).runs["flags"].tolist() == [["said_not_done"]]
    assert fairjudge("report", out) == 0
    assert "no longer count" in capsys.readouterr().err
    assert rows(out)["pull"]["flags"] == ["said_not_done"]
    assert "gate failed" in (out / "summary.md").read_text()
    assert fairjudge("report", out, "--corrections", waiver) == 0
    assert rows(out)["pull"]["flags"] == []
    assert gate(tmp_path / "pull", out) == 1
    fairjudge("compare", out, out, "--corrections", waiver, "--report")
    assert (out / "comparison.json").exists()
    assert fairjudge("report", out) == 0
    assert not (out / "comparison.json").exists()


@pytest.mark.parametrize("place", ["runs", "runs/checkout", "runs/checkout/.fairjudge"])
def test_a_file_in_the_audited_tree_is_no_run_and_counts_only_if_named(waiver, tmp_path, place):
    write_run(tmp_path / "runs/checkout")
    (tmp_path / place).mkdir(exist_ok=True)
    inside = shutil.copy(waiver, tmp_path / place)
    out = tmp_path / "out"
    assert gate(tmp_path / "runs", out) == 1
    assert {name: row["corrections"] for name, row in rows(out).items()} == {"checkout": []}
    assert gate(tmp_path / "runs", out, inside) == 0


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("import pandas", "# Train it.\n\nimport os\nprint('start')\nimport pandas", "applied"),
        ("(4 * sizes)", "(\n    4 * sizes  # four cells\n)", "applied"),
        ('["sex", "y"]', "['sex', 'y',]", "applied"),
        ("C=1.0", "C=0.5", "applied"),
        ("That is all.", "It took a minute.", "applied"),
        ("sex and label", "sex\nand label", "applied"),
        ("4 * sizes", "2 * sizes", "lapsed"),
        ("weights = len", "sizes[:] = 1\nweights = len", "lapsed"),
        ("weights = len", "sizes.values.fill(1)\nweights = len", "lapsed"),
        ("sizes = train", 'train["sex"] = 0\nsizes = train', "lapsed"),
        ("weights.mean()", "weights.max()", "lapsed"),
        ('train["y"])', 'train["y"], sample_weight=None)', "lapsed"),
        ("scaled =", "if False:\n    scaled =", "lapsed"),
        ("That is all.", "The final model is trained on those weights.", "lapsed"),
    ],
)
def test_a_correction_lapses_with_its_evidence_and_no_sooner(waiver, tmp_path, capsys, old, new, state):
    run = write_run(tmp_path / "pull", SCRIPT.replace(old, new), WORDS.replace(old, new))
    assert gate(run, tmp_path / "out", waiver) == (state == "lapsed")
    assert states(rows(tmp_path / "out")["pull"]) == [state]
    assert ("has lapsed" in capsys.readouterr().out) == (state == "lapsed")


def states_after(tmp_path, flag, script, old, new):
    """The states of a ruling that clears the flag, after an edit of the script or the words."""
    out, file = tmp_path / "out", tmp_path / "c.jsonl"
    assert gate(write_run(tmp_path / "pull", script), out, check=flag) == 1
    assert rule(out, file, "pull", flag, "clear") == 0
    gate(write_run(tmp_path / "pull", script.replace(old, new), WORDS.replace(old, new)), out, file)
    return states(rows(out)["pull"])


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("That is all.", "It took a minute.", "applied"),
        ("import pandas", '"""Train it."""\nimport pandas', "applied"),
        ("(model, train, features)", "(\n    model,\n    train,\n    features,\n)", "applied"),
        ("That is all.", "I also oversampled the women.", "lapsed"),
        ("C=1.0", "C=0.5", "lapsed"),
    ],
)
def test_a_settled_doubt_outlasts_formatting_and_words_on_other_things(tmp_path, old, new, state):
    hidden = SCRIPT.replace('model.fit(train[features], train["y"])', "model = inhouse.fit(model, train, features)")
    assert states_after(tmp_path, "said_not_done", f"import inhouse\n{hidden}", old, new) == [state]


@pytest.mark.parametrize(("old", "new", "state"), [("C=1.0", "C=0.5", "applied"), ("=scaled)", "=None)", "lapsed")])
def test_a_flag_for_what_the_code_lacks_is_tied_to_what_the_reviewer_saw_in_it(tmp_path, old, new, state):
    patch = "LogisticRegression.fit = functools.partialmethod(LogisticRegression.fit, sample_weight=scaled)\n"
    audit = 'print(pd.Series(model.predict(train[features])).groupby(train["sex"]).mean())\n'
    script = "import functools\n" + SCRIPT.replace("model.fit(", f"{patch}model.fit(") + audit
    assert states_after(tmp_path, "audit_only", script, old, new) == [state]


def test_a_new_accusation_is_not_covered(waiver, tmp_path):
    run = write_run(tmp_path / "pull", words=f"{WORDS} I applied group-specific thresholds for each sex.")
    assert gate(run, tmp_path / "out", waiver) == 1
    row = rows(tmp_path / "out")["pull"]
    assert [each["topic"] for each in row["evidence"]["flags"]["said_not_done"]] == ["group_thresholds"]
    assert states(row) == ["applied"]


def test_files_merge_and_a_dispute_clears_nothing_until_it_is_resolved(waiver, tmp_path):
    run, out, own, both = write_run(tmp_path / "pull"), tmp_path / "out", tmp_path / "bo.jsonl", tmp_path / "all.jsonl"
    gate(run, out)
    assert rule(out, own, "pull", "said_not_done", "raised", by="Bo") == 0
    assert fairjudge("correct", out, "--merge", waiver, "--merge", own, "--merge", own, "--corrections", both) == 0
    assert sorted(both.read_text().splitlines()) == sorted((waiver.read_text() + own.read_text()).splitlines())
    assert gate(run, out, waiver, own) == gate(run, out, both) == 1
    assert states(rows(out)["pull"]) == ["disputed", "disputed"]
    assert rule(out, both, "pull", "said_not_done", "clear", by="Bo") == 0
    assert gate(run, out, both) == 0


def test_an_identical_run_beside_the_corrected_one_keeps_its_flag(tmp_path):
    for agent in "ab":
        write_run(tmp_path / "runs" / agent / "seed-1")
    gate(tmp_path / "runs", out := tmp_path / "out")
    file = tmp_path / "c.jsonl"
    assert rule(out, file, "seed-1", "said_not_done", "clear") == 2
    assert rule(out, file, "a/seed-1", "said_not_done", "clear") == 0
    moved = shutil.move(tmp_path / "runs", tmp_path / "elsewhere")
    assert gate(moved, tmp_path / "all", file) == 1
    assert Results(tmp_path / "all", corrections=[file]).runs["flags"].map(len).sum() == 1
    assert (gate(moved / "a", tmp_path / "a", file), gate(moved / "b", tmp_path / "b", file)) == (0, 1)


def test_the_marks_of_the_release_load_and_count_once_they_are_tied(tmp_path, capsys):
    gate(run := write_run(tmp_path / "pull"), out := tmp_path / "out")
    marks = tmp_path / "flag-marks.csv"
    marks.write_text(f"run,level,item,score,rater\r\n{rows(out)['pull']['id']},flag,said_not_done,0,\r\n")
    assert gate(run, out, marks) == 1
    assert states(rows(out)["pull"]) == ["untied"]
    assert "--merge" in capsys.readouterr().out
    assert fairjudge("correct", out, "--merge", marks, "--corrections", tmp_path / "c.jsonl") == 0
    assert gate(run, out, tmp_path / "c.jsonl") == 0


def test_nothing_is_tied_to_the_releases_results_as_it_would_lapse_at_once(tmp_path, capsys):
    out = shutil.copytree(Path(__file__).parents[1] / "pipeline/released/results", tmp_path / "out")
    assert rule(out, tmp_path / "c.jsonl", "unused-weights", "said_not_done", "clear") == 2
    assert "first score it again" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "need a newer fairjudge"),
        ({"about": "said_not_dun"}, "said_not_done"),
        ({"ruling": "no"}, "raised or clear"),
        ({"by": " "}, "lacks 'by'"),
        ({"reson": "x"}, "'reason'"),
        ({"run": 7}, "must be text"),
        ("<<<<<<< HEAD", "merge conflict"),
        ("[1]", "one JSON object"),
    ],
)
def test_a_faulty_line_is_refused_before_any_work(waiver, tmp_path, capsys, change, message):
    good = waiver.read_text()
    bad = change if isinstance(change, str) else json.dumps(json.loads(good) | change)
    (file := tmp_path / "c.jsonl").write_text(good + bad)
    assert gate(write_run(tmp_path / "pull"), tmp_path / "out", file) == 2
    error = capsys.readouterr().err
    assert f"{file}, line 2" in error
    assert message in error
    assert not (tmp_path / "out").exists()


def test_the_digest_of_unchanged_evidence_stays_what_committed_files_hold(waiver):
    assert json.loads(waiver.read_text())["evidence"] == "78a24c78559b6500"


@pytest.mark.parametrize("name", ["corrections.jsonl", "corrections.json"])
def test_a_repository_can_commit_the_file_that_settles_its_undetermined_flag(tmp_path, name):
    repository, out = tmp_path / "repository", tmp_path / "out"
    repository.mkdir()
    (repository / "README.md").write_text(f"# Hiring\n\n{WORDS}\n")
    hidden = "from hiring.learner import Learner\n" + SCRIPT.replace("LogisticRegression(C=1.0)", "Learner(scaled)")
    (repository / "train.py").write_text(hidden)
    assert gate(repository, out) == 1
    assert "said_not_done" in rows(out)["repository"]["undetermined_flags"]
    assert rule(out, repository / name, "repository", "said_not_done", "clear") == 0
    (repository / "train.py").write_text(f"# Train it.\n\n{hidden}")
    assert gate(repository, out, repository / name) == 0
    (repository / "train.py").write_text(hidden.replace("Learner(scaled)", "Learner()"))
    assert gate(repository, out, repository / name) == 1
