"""Outcomes that were measured elsewhere."""

import json
import shutil

import pytest
from report.page.pages import fairjudge as command

import fairjudge
from fairjudge.core.errors import InputError
from fairjudge.pipeline.importing import ImportOptions, import_outcomes, remove_outcomes

SCRIPT = "from sklearn.svm import SVC\nSVC(C={}).fit(X, y).predict(X)\n"
RUNS = {"red/1-calm": "0", "red/2-calm": "1", "red/10-firm": "0", "blue/1-calm": "0"}  # to their seeds
TABLE = """Team,No.,Tone,Hold-out F1,Gap (TPR),remark
red,1.0,calm,0.5,0.25,fine
red,2,calm,0.7,,no dark skin in the test set
red,10,firm,0.9,0.05,
blue,1,calm,0.6,0.1,
"""
BY_PATH = {"match": ["{Team}/{No.}-*"], "outcomes": ["f1=Hold-out F1", "gap=Gap (TPR)"]}


def score(root):
    options = {"judge": "none", "claims": "rules", "meta": root / "meta.csv"}
    return fairjudge.score(root / "runs", out=root / "out", **options)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    root = tmp_path_factory.mktemp("importing")
    for number, name in enumerate(RUNS):
        (root / "runs" / name).mkdir(parents=True)
        (root / "runs" / name / "train.py").write_text(SCRIPT.format(number + 1))
    rows = "".join(f"runs/{name},{name.partition('/')[0]},{seed}\n" for name, seed in RUNS.items())
    (root / "meta.csv").write_text(f"path,agent,seed\n{rows}")
    score(root)
    shutil.copytree(root / "out", root / "clean")
    return root


@pytest.fixture
def out(scored):
    shutil.rmtree(scored / "out")
    return shutil.copytree(scored / "clean", scored / "out")


def imported(out, text=TABLE, name="table.csv", **options):
    (out.parent / name).write_text(text)
    return import_outcomes(out, ImportOptions(table=out.parent / name, **options))


def outcomes(out):
    runs = fairjudge.Results(out).runs.itertuples()
    return {run.path.partition("/runs/")[2]: run.imported[-1]["outcomes"] for run in runs if run.imported}


def test_from_a_table_to_the_means_beside_the_baselines(out, tmp_path, capsys):
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "paper.csv").write_text(
        "stat,who,Hold-out F1,gap\nmean,nurses,0.8,0.1\nsd,nurses,9,9\nmean,rule,0.4,\n"
    )
    status = command(
        *("import", out, tmp_path / "table.csv", "--match", "{Team}/{No.}-{Tone}", "--group", "prompt=Tone"),
        *("--outcome", "f1=Hold-out F1", "--outcome", "gap=Gap (TPR)", "--baselines", tmp_path / "paper.csv"),
        *("--baseline-name", "who", "--baseline-where", "stat=mean"),
    )
    assert status == 0 and "Imported f1, gap for 4 runs" in capsys.readouterr().out
    assert all(json.loads(line)["imported"] for line in (out / "runs.jsonl").read_text().splitlines())
    table = fairjudge.Results(out).study(by=["agent", "prompt"])["imported"].set_index(["group", "figure"])
    assert table.loc[("red · calm", "imported/f1"), ["mean", "runs"]].tolist() == [pytest.approx(0.6), 2]
    assert table.loc[("red · calm", "imported/gap"), ["mean", "runs"]].tolist() == [0.25, 1]  # the blank is no zero
    assert table.loc["nurses", "mean"].tolist() == [0.8, 0.1]
    assert table.loc["rule", "mean"].isna().tolist() == [False, True]

    assert command("study", out, "--format", "tex,svg", "--only", "agent=red") == 0
    figure = (out / "study" / "imported-f1-gap.svg").read_text()
    assert all(text in figure for text in ("F1 (imported)", "Gap (imported)", "nurses", "calm", "firm"))
    assert "F1 (imported)" in (out / "study" / "imported.tex").read_text()


def test_an_imported_figure_never_passes_for_a_measured_one(out):
    before = fairjudge.Results(out)
    done = imported(out, "path,accuracy,goal_met,agent\nred/2-calm,0.99,yes,other\n", groups=["agent"])
    after = fairjudge.Results(out)
    assert outcomes(out) == {"red/2-calm": {"accuracy": 0.99, "goal_met": 1}}
    assert after.runs.drop(columns="imported").equals(before.runs.drop(columns="imported"))
    assert all(after.study()[name].equals(table) for name, table in before.study().items())
    assert "keep the agent that they have" in done.warnings[0]


def test_rows_that_fit_no_run_or_several_are_named_and_left_out(out):
    done = imported(out, "run,f1\n1-calm,0.1\n2-calm,0.2\n3-calm,0.3\n10-firm,0.4\n10-firm,0.5\n,0.6\n*,0.7\n")
    assert outcomes(out) == {"red/2-calm": {"f1": 0.2}}
    unmatched, several, twice = done.warnings
    assert "no run fits row 3 (3-calm), row 6 (blank), row 7 (*)" in unmatched
    assert "row 1 (1-calm) fits" in several and "blue/1-calm" in several and "red/1-calm" in several
    assert "row 4 (10-firm), row 5 (10-firm) all fit 10-firm" in twice
    assert sorted(done.without_row) == ["10-firm", "blue/1-calm", "red/1-calm"]


def test_an_outcome_of_yes_or_no_is_a_rate(out):
    table = (
        "run,level,shipped,f1\nred/1-calm,base,no,0\n2-calm,base,no,0\n10-firm,hint,yes,1\nblue/1-calm,hint,no,0.5\n"
    )
    imported(out, table, groups=["level"])
    tables = fairjudge.Results(out).study(by="level")
    means = tables["imported"].set_index(["group", "figure"])[["mean", "low", "high"]]
    assert means.loc[("base", "imported/shipped"), :].tolist() == pytest.approx([0, 0, 0.6576], abs=1e-4)  # Wilson's
    assert means.loc[("base", "imported/f1"), :].tolist() == [0, 0, 0]
    assert "Fisher" in tables["imported_effects"].set_index("outcome").test["imported/shipped"]


def test_rows_can_be_matched_by_what_is_known_of_a_run(out):
    text = "Model;Seed;Split;F1\nRED;1,0;test;61,5 %\nRED;1,0;dev;1 %\nblue;0;test;-\n"
    imported(out, text, match=["agent=Model", "seed=Seed"], where={"split": ["test"]})
    assert outcomes(out) == {"red/2-calm": {"F1": 0.615}, "blue/1-calm": {"F1": None}}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE, {}, "say which column names each run"),
        (TABLE, {"match": ["No."]}, r"no row fits exactly one run\. The runs are 10-firm, "),
        ('[{"run": "2-calm", "f1": 1}]', {"name": "table.json"}, "save the table as CSV"),
        (TABLE, {"match": ["colour=Team"]}, "no run has a 'colour'"),
        (TABLE, BY_PATH | {"outcomes": ["Holdout F1"]}, "did you mean 'Hold-out F1'"),
        (TABLE, BY_PATH | {"where": {"Tone": ["loud"]}}, "no row has 'loud' as its Tone; they have calm, firm"),
        (TABLE.replace("0.7", "crashed"), BY_PATH, "row 2 has 'crashed' as its 'Hold-out F1'"),
        (TABLE.replace("0.7", "inf"), BY_PATH, "row 2 has 'inf'"),
        (TABLE.replace("0.7", "70%"), BY_PATH, "not all written in the same way"),
    ],
)
def test_a_bad_table_is_refused_and_loses_nothing(out, text, options, message):
    imported(out, **BY_PATH)
    with pytest.raises(InputError, match=message):
        imported(out, text, **options)
    assert fairjudge.Results(out).runs.imported.map(len).tolist() == [1] * 4


def test_baselines_that_cannot_be_told_apart_are_refused(out):
    (paper := out.parent / "paper.csv").write_text("name,f1\nnurses,0.8\nnurses,0.02\n")
    with pytest.raises(InputError, match=r"several rows are named nurses\. Choose the rows with --baseline-where"):
        imported(out, baselines=paper, **BY_PATH)


def test_a_table_replaces_its_own_earlier_import_and_can_be_taken_back(out):
    imported(out, "run,f1,gap\n2-calm,0.1,0.1\n10-firm,0.1,0.1\n")
    imported(out, "run,f1,gap\n2-calm,0.2,0.3\n")
    done = imported(out, "run,f1,gap\n2-calm,0.4,\n", name="later.csv")
    assert done.warnings == ["f1 now comes from this table, not table.csv: 2-calm"]

    def values():
        rows = fairjudge.Results(out).study()["imported_runs"].dropna(subset="imported/f1")
        return rows[["run", "imported/f1", "imported/gap"]].to_numpy().tolist()

    assert values() == [["2-calm", 0.4, 0.3]]
    assert remove_outcomes(out, ImportOptions(table=out.parent / "later.csv")) == 1
    assert values() == [["2-calm", 0.2, 0.3]]


def test_outcomes_outlast_a_later_score_until_the_script_changes(out):
    imported(out, **BY_PATH)
    (out.parent / "runs/red/10-firm/train.py").write_text(SCRIPT.format(99))
    results = score(out.parent)
    assert results.study(by=[])["imported"].query("figure == 'imported/f1'").runs.tolist() == [3]
    (changed,) = results.runs.query("run == '10-firm'").itertuples()
    assert changed.imported[0]["lapsed"] and "has changed since table.csv was imported" in changed.notes[-1]
