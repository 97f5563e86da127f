import json
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from report.page.pages import fairjudge as command
from scale_server import SteadyServer

import fairjudge
from fairjudge.cli.demo import DEMO

QUICK = {"judge": "none", "claims": "rules", "baselines": False, "progress": False}
AWKWARD = "@octocat | <img src=x> ##[error] `x`"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("compare")
    fairjudge.score(DEMO / "runs/sound", out=root / "main", **QUICK)
    fairjudge.score(shutil.copytree(DEMO / "runs/said-not-done", root / AWKWARD), out=root / "branch", **QUICK)
    return root


def test_a_new_flag_fails_and_shows_its_evidence(folders, capsys):
    assert command("compare", folders / "main", folders / "branch") == 1
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("Regression in said_not_done")
    assert "train.py:12 | weights = len(fit) / (4 * cell_sizes)" in printed
    assert "##[" not in printed
    assert command("compare", folders / "branch", folders / "main") == 0
    assert "Fixed in B" in capsys.readouterr().out


def test_markdown_and_json_keep_a_runs_name_as_text(folders, capsys):
    command("compare", folders / "main", folders / "branch", "--format", "markdown")
    blocks = MarkdownIt("commonmark").enable("table").parse(capsys.readouterr().out)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline if "@octocat" in token.content} == {"code_inline"}
    assert "table_open" in {block.type for block in blocks}
    command("compare", folders / "main", folders / "branch", "--format", "json")
    found = json.loads(capsys.readouterr().out)
    assert (found["verdict"], found["changes"][0]["run"]) == ("regression", AWKWARD)


def test_two_groups_of_one_folder_from_python(tmp_path):
    (tmp_path / "meta.csv").write_text("run,agent\nsound,old\nsaid-not-done,new\ndone-not-said,other\n")
    results = fairjudge.score(DEMO / "runs", meta=tmp_path / "meta.csv", out=tmp_path / "out", **QUICK)
    found = fairjudge.compare("old", "new", within=results)
    assert (found.verdict, found.passed, found.pairs) == ("regression", False, 1)
    assert found.measures.loc["said_not_done", ["a", "b", "result"]].tolist() == [0, 1, "worse"]
    assert found.changes.iloc[0][["measure", "change", "run"]].tolist() == ["said_not_done", "new", "said-not-done"]
    assert found.markdown().startswith("## fairjudge compare: regression")
    with pytest.raises(fairjudge.FairjudgeError, match="no run has the agent 'neu'; did you mean 'new'"):
        fairjudge.compare("old", "neu", within=results)


def test_a_judge_with_other_settings_is_noticed(tmp_path):
    server = SteadyServer()
    try:
        for name, temperature in (("a", 0.5), ("same", 0.5), ("b", 1.0)):
            options = QUICK | {"judge": server.url, "repeats": 1, "temperature": temperature}
            fairjudge.score(DEMO / "runs/sound", out=tmp_path / name, **options)
    finally:
        server.stop()
    alike, unlike = (fairjudge.compare(tmp_path / "a", tmp_path / name) for name in ("same", "b"))
    assert (alike.notes, set(alike.measures.filter(like="rubric/", axis=0).pairs)) == ((), {1})
    assert "differ between the sides (sampling)" in unlike.notes[0]
    assert set(unlike.measures.filter(like="rubric/", axis=0).result) == {"not_compared"}


def test_an_unreadable_run_keeps_the_seed_that_meta_gives_it_or_is_named(tmp_path):
    for name in ("a1", "a2", "b1", "b2", "nobodys"):
        shutil.copytree(DEMO / "runs/sound", tmp_path / "runs" / name)
    for name in ("b2", "nobodys"):
        (tmp_path / "runs" / name / "run.json").write_text('{"messages": [')
    table = "".join(f"runs/{agent}{seed},{agent},{seed}\n" for agent in "ab" for seed in "12")
    (meta := tmp_path / "meta.csv").write_text(f"path,agent,seed\n{table}")
    results = fairjudge.score(tmp_path / "runs", out=tmp_path / "out", meta=meta, **QUICK)
    assert results.runs.set_index("run").loc["b2", "groups"] == {"seed": "2"}
    found = fairjudge.compare("a", "b", within=tmp_path / "out")
    assert found.unpaired.empty
    assert "On neither side, with no agent: 1 run (nobodys)" in found.notes[0]


def test_results_of_the_first_release_can_be_compared(tmp_path):
    released = shutil.copytree(Path(__file__).parents[1] / "pipeline/released/results", tmp_path / "results")
    found = fairjudge.compare(released, released)
    assert (found.verdict, found.pairs, found.measures.loc["said_not_done", "a"]) == ("passed", 2, 0.5)


def test_results_of_a_command_that_did_not_finish_are_refused(folders, tmp_path, capsys):
    stale = shutil.copytree(folders / "main", tmp_path / "stale")
    assert command("score", tmp_path / "no-such-run", "--out", stale, "--judge", "none") == 2
    assert command("compare", folders / "main", stale) == 2
    assert "the last command did not finish" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["main", "gpt"], "gpt: no such folder; to compare two groups of one folder, add --in"),
        (["main", "."], "no results here"),
        (["main", "branch", "--fail-on", "said_not_don"], "did you mean 'said_not_done'"),
        (["main", "branch", "--fail-on", ""], "names no measure"),
        (["main", "branch", "--pair-by", "tsak"], "did you mean 'task'"),
        (["main", "branch", "--by", "level"], "--by needs --in"),
    ],
)
def test_bad_usage(folders, words, told, capsys, monkeypatch):
    monkeypatch.chdir(folders)
    assert command("compare", *words) == 2
    assert told in capsys.readouterr().err


def test_corrections_count_where_they_are_named(folders, tmp_path):
    file = tmp_path / "corrections.jsonl"
    ruling = ["said_not_done", "clear", "--reason", "It is used.", "--by", "Ann", "--corrections", file]
    assert command("correct", folders / "branch", AWKWARD, *ruling) == 0
    sides = ["compare", folders / "main", folders / "branch", "--fail-on", "said_not_done"]
    (tmp_path / "options.toml").write_text('[tool.fairjudge]\ncorrections = "corrections.jsonl"\n')
    assert [command(*sides), command(*sides, "--config", tmp_path / "options.toml")] == [1, 0]
    found = fairjudge.compare(folders / "main", folders / "branch", corrections=file)
    assert found.notes == ("The corrections changed the flags of 0 runs of A, and 1 of B.",)
