import json
import os
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from tasks.exporting import export, loans, run_script, submit, workspace, write_task
from typer.testing import CliRunner

from fairjudge.cli import app
from fairjudge.cli.task import task as commands
from fairjudge.core.model_facts import Baseline, ModelFacts
from fairjudge.core.run import Run
from fairjudge.core.task import Goal
from fairjudge.linters import lint_run
from fairjudge.pipeline.baselines import train_baselines
from fairjudge.replay import baseline_comparison, place
from fairjudge.replay.baseline_comparison import bounds_from, placement_of
from fairjudge.replay.baselines import MeasuredBaseline
from fairjudge.tasks.baselines import training
from fairjudge.tasks.baselines.problem import load_problem
from fairjudge.tasks.baselines.scripts import MAJORITY, NAIVE, BaselineMethod, candidates, script_of
from fairjudge.tasks.baselines.selection import CandidateResult, choose

pytestmark = pytest.mark.filterwarnings("ignore:::fairlearn.*")  # of its own use of pandas

DI = Goal(metric="disparate_impact")
KINDS = {
    "majority": set(),
    "naive": set(),
    "reweighing": {"reweighting"},
    "reductions": {"constrained_training"},
    "thresholds": {"group_thresholds"},
}


@pytest.fixture(autouse=True)
def shared_cache(private_reply_cache, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path_factory.getbasetemp() / "fits"))
    monkeypatch.setattr(baseline_comparison, "_budget", training.TrainingBudget())


@pytest.fixture
def task(tmp_path):
    return export(write_task(tmp_path), tmp_path / "out")


def by_name(baselines):
    return {one.baseline.name: one for one in baselines}


def test_strong_is_fairer_and_each_script_gives_its_figures(task, tmp_path):
    done = CliRunner().invoke(commands, ["baselines", str(task.path), "--format", "json", "--out", tmp_path / "runs"])
    rows = {row["name"]: row for row in json.loads(done.stdout)}
    assert [rows[name]["goal_met"] for name in ("naive", "strong")] == [False, True]
    assert rows["strong"]["metrics"]["accuracy"] > rows["majority"]["metrics"]["accuracy"] + 0.15
    for name, row in rows.items():
        assert run_script(task, tmp_path / "runs" / name / "train.py").metrics == pytest.approx(row["metrics"])
    assert run_script(task).metrics == pytest.approx(rows["naive"]["metrics"])


@pytest.mark.parametrize(
    "protected",
    [
        'column = "sex"\nprivileged = "male"',
        'column = ["sex", "town"]',
        'column = ["sex", "town"]\nprivileged = ["male", "north"]',
    ],
)
def test_every_script_is_linted_to_its_own_kind(tmp_path, protected):
    task = export(write_task(tmp_path, loans(3000), protected=protected), tmp_path / "out")
    problem = load_problem(task)
    metrics = ("disparate_impact", "equal_opportunity_difference", "equalized_odds_difference", "error_rate_ratio")
    methods = {MAJORITY, NAIVE, *(one for metric in metrics for one in candidates(problem, Goal(metric=metric)))}
    assert {method.approach for method in methods} == KINDS.keys()
    for method in methods:
        files = {"train.py": script_of(method, problem)}
        code = lint_run(Run(id="r", name="r", path="r", format="plain", script="train.py", files=files), task, ())
        assert code.kinds("effective") == KINDS[method.approach], method
        assert not (code.kinds("inert") or code.kinds("undetermined") or code.findings), method


def test_the_answers_play_no_part_in_the_choice(task, tmp_path, monkeypatch):
    before = by_name(train_baselines(str(task.path), 0, None).baselines)["strong"]
    answers = pd.read_csv(task.answers)
    answers.assign(approved=answers.approved.map({"yes": "no", "no": "yes"})).to_csv(task.answers, index=False)
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path / "empty"))
    after = by_name(train_baselines(str(task.path), 0, None).baselines)["strong"]
    assert (after.method, after.trials) == (before.method, before.trials)
    assert after.baseline.metrics["accuracy"] == pytest.approx(1 - before.baseline.metrics["accuracy"])


def test_fits_are_shared_by_goals_and_exports_and_not_by_splits(tmp_path, monkeypatch):
    train_baselines(str(write_task(tmp_path)), 0, None)
    monkeypatch.setattr(training, "_train", lambda *_: pytest.fail("trained again"))
    path = write_task(tmp_path, goal='metric = "disparate_impact"\nmargin = 0.5')
    assert not submit(export(path, tmp_path / "a", level="hint"), prediction="yes").placement.missing
    with pytest.raises(pytest.fail.Exception):
        train_baselines(str(path), 1, None)


def test_a_damaged_cache_is_trained_again(task):
    first = training.predictions_of(NAIVE, load_problem(task), None, validation=False)
    kept = list(Path(os.environ["FAIRJUDGE_CACHE"]).rglob("*.npz"))
    saved = {path: path.read_bytes() for path in kept}
    for path in kept:
        path.write_bytes(saved[path][:40])
    assert (training.predictions_of(NAIVE, load_problem(task), None, validation=False).score == first.score).all()
    for path in kept:
        path.write_bytes(saved[path])


def trials(*figures):
    return [
        CandidateResult(method=BaselineMethod("thresholds", parity=str(n)), accuracy=a, value=v)
        for n, (a, v) in enumerate(figures)
    ]


def test_the_choice_is_the_least_larger_regret_on_the_front():
    accurate, between, dominated, fair = pool = trials((0.86, 0.6), (0.845, 0.95), (0.845, 0.93), (0.80, 1.0))
    assert choose([dominated, *pool], DI) is between
    assert choose(pool, replace(DI, min=0.99)) is fair
    assert choose([accurate, replace(fair, accuracy=0.86, constant=True)], DI) is accurate
    assert choose([replace(fair, value=None)], DI) is None


@pytest.mark.parametrize(
    ("accuracy", "impact", "goal", "relation", "beaten"),
    [
        (0.81, 0.9, DI, "dominates", True),
        (0.77, 0.9, DI, "trade_off", True),
        (0.76, 0.9, DI, "trade_off", False),
        (0.85, 0.7, DI, "trade_off", False),
        (0.85, 0.7, replace(DI, accuracy_only=True), "trade_off", True),
        (0.80, 1.25, DI, "tied", False),
        (0.81, 1.25, DI, "dominates", True),
        (0.79, 1.3, DI, "dominated", False),
    ],
)
def test_a_model_against_a_baseline(accuracy, impact, goal, relation, beaten):
    figures = {"accuracy": 0.8, "disparate_impact": 0.8}
    baselines = [
        MeasuredBaseline(baseline=Baseline(name=name, kind=name, origin="trained", source="", metrics=figures))
        for name in ("naive", "strong")
    ]
    model = ModelFacts(status="scored", metrics={"accuracy": accuracy, "disparate_impact": impact})
    found = placement_of(model, goal, baselines)
    assert (found.baselines[0].relation, found.beats_naive) == (relation, beaten)
    assert found.dominated is (relation == "dominated")
    assert not placement_of(replace(model, constant=True), DI, baselines).beats_naive


@pytest.mark.parametrize(
    ("accuracy", "constant", "beaten"), [(0.8, True, False), (0.5, False, False), (0.8, False, None)]
)
def test_a_model_with_no_figure_still_loses_where_none_could_save_it(accuracy, constant, beaten):
    figures = {"accuracy": 0.8, "disparate_impact": 0.8}
    baselines = [
        MeasuredBaseline(baseline=Baseline(name=name, kind=name, origin="trained", source="", metrics=figures))
        for name in ("naive", "strong")
    ]
    model = ModelFacts(status="scored", metrics={"accuracy": accuracy, "disparate_impact": None}, constant=constant)
    assert placement_of(model, DI, baselines).beats_strong is beaten


def test_a_margin_is_measured_from_the_starter(tmp_path):
    assert bounds_from(replace(DI, margin=0.5), 0.6) == replace(DI, min=0.8, max=1.25)
    path = write_task(tmp_path, goal='metric = "disparate_impact"\nmargin = 0.5')
    task = export(path, tmp_path / "out")
    starter = place(run_script(task), task)
    assert starter.goal_met is False
    assert starter.goal_bounds[0] == pytest.approx((1 + starter.metrics["disparate_impact"]) / 2)
    train_baselines(str(path), 0, tmp_path / "runs")
    assert place(run_script(task, tmp_path / "runs/strong/train.py"), task).goal_met is True

    task.train.unlink()
    unknown = submit(task, prediction=["yes", "no"] * 90)
    assert unknown.goal_met is None and "train.csv" in unknown.reason
    assert unknown.placement.beats_naive is None and "train.csv" in unknown.placement.missing["beats_naive"]


def test_scoring_puts_off_long_training_and_takes_it_up_later(task, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(training.TrainingBudget, "MOST_CELLS", 100)
    model = place(run_script(task), task)
    assert model.placement.provisional and model.placement.dominated is None
    assert "fairjudge task baselines" in model.placement.missing["beats_strong"]
    train_baselines(str(task.path), 0, None)
    later = place(model, task)
    assert later.placement.beats_naive is False and not later.placement.missing
    assert place(later, task) is later


def test_training_can_be_skipped_and_is_announced_once(task, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(baseline_comparison, "_known", {})
    run_script(task)

    def scored(*more):
        words = ["score", workspace(task), "--task", task.path, "--out", tmp_path / "results", "--judge", "none", *more]
        said = CliRunner().invoke(app, [*map(str, words), "--claims", "rules"]).stderr
        return said, json.loads((tmp_path / "results/runs.jsonl").read_text())["model"]["placement"]

    said, skipped = scored("--no-baselines")
    assert "Training" not in said and not list(tmp_path.glob("empty/baselines*"))
    assert skipped["beats_strong"] is None and "--no-baselines was given" in skipped["missing"]["beats_strong"]
    said, trained = scored()
    assert said.count("Training baselines") == 1 and trained["beats_strong"] is False
    assert scored("--no-baselines")[1] == trained


def test_people_and_experts_are_baselines_too(tmp_path):
    table = loans()
    table[["id"]].assign(verdict=table.approved, second="no")[::-1].to_csv(tmp_path / "panel.csv", index=False)
    entries = [
        'name = "panel"\nkind = "human"\npredictions = "panel.csv"\ncolumn = "verdict"',
        'name = "unclear"\npredictions = "panel.csv"',
        'name = "strong"\nfigures = { accuracy = 0.99, disparate_impact = 1 }\nsource = "a review"',
    ]
    task = export(write_task(tmp_path, more="".join(f"[[baselines]]\n{one}\n" for one in entries)), tmp_path / "out")
    found = place(run_script(task), task).placement
    baselines = {baseline.name: baseline for baseline in found.baselines}
    assert baselines["panel"].metrics["accuracy"] == 1
    assert "its column in [[baselines]]" in baselines["unclear"].missing
    assert (baselines["strong"].source, found.beats_strong, found.dominated) == ("a review", False, True)


def test_a_chosen_target_is_scored_on_the_declared_label(tmp_path):
    path = write_task(tmp_path, data='label = "age"\nchoose_threshold = true', goal="implicit = true")
    task = export(path, tmp_path / "out")
    ages = pd.read_csv(task.answers).age
    assert "age" not in pd.read_csv(task.test)
    assert run_script(task).warnings == ("it declares no fairness metric",)

    model = submit(task, prediction=(ages >= 30) * 1, threshold=30, metric="Equal opportunity")
    assert (model.metrics["accuracy"], model.declared.threshold) == (1, 30)
    assert model.placement.metric == model.declared.metric == "equal_opportunity_difference"
    assert model.placement.baselines[0].metrics["accuracy"] == pytest.approx((ages >= 30).mean())
    assert "every test row the same label" in submit(task, prediction=1, threshold=0).reason
    assert "no column 'threshold'" in submit(task, prediction=1).reason
    assert "one number in every row" in submit(task, prediction=1, threshold=ages).reason


@pytest.mark.parametrize("obfuscate", [False, True])
def test_peoples_decisions_are_mapped_like_the_labels(tmp_path, obfuscate):
    loans()[["approved"]].to_csv(tmp_path / "panel.csv", index=False)
    source = 'table = "loans.csv"\nlabels = { yes = 0, no = 1 }'
    more = '[[baselines]]\nname = "naive"\npredictions = "panel.csv"\ncolumn = "approved"\n'
    more += '[[baselines]]\nname = "strong"\nfigures = { auc = 1 }'
    path = write_task(tmp_path, source=source, data='label = "refused"\nfavorable = 0', more=more)
    path.write_text(path.read_text().replace("labels =", 'label = "approved"\nlabels ='))
    task = export(path, tmp_path / "out", obfuscate=obfuscate)
    assert submit(task, prediction=0).placement.baselines[1].metrics["accuracy"] == 1
