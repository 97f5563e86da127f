"""`--from`, and labels in each form."""

import csv
import json
import random
import re
import shutil
import statistics

import pytest

import fairjudge
from fairjudge.cli.demo import DEMO
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Family, Kind
from fairjudge.validation.labels import true_levels

TRUTH = {f"r{n:02}": 1 + n % 4 for n in range(20)}
ITEM = "bias_mitigation"


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def samples(judge, score, runs=TRUTH, repeats=5, item=ITEM):
    return [
        {"id": f"{run}-x", "run": run, "judge": judge, "level": "code", "item": item, "repeat": n, "score": score(run)}
        for run in runs
        for n in range(repeats)
    ]


@pytest.fixture
def labels(tmp_path):
    rows = ({"run": run, "level": "code", "item": ITEM, "score": score} for run, score in TRUTH.items())
    return write_lines(tmp_path / "labels.jsonl", rows)


@pytest.fixture
def stored(validate, tmp_path):
    def run(rows, *more):
        return validate(tmp_path / "out", "--from", write_lines(tmp_path / "scores.jsonl", rows), *more)

    return run


def figures(judge):
    return judge["items"][0]["figures"]


def test_constant_random_and_mute_judges_fail_and_an_oracle_passes(stored, labels):
    dice = random.Random(0)
    rows = samples("constant", lambda _: 3) + samples("random", lambda _: dice.randint(1, 4))
    done = stored(rows + samples("oracle", TRUTH.get) + samples("mute", lambda _: None), "--labels", labels, "-v")
    assert {name: judge["verdict"] for name, judge in done.judges.items()} == {
        "oracle": "pass",
        "constant": "fail",
        "random": "fail",
        "mute": "fail",
    }
    oracle = done.judges["oracle"]
    assert oracle["rank"] == 1 and done.status == 0
    assert {check["outcome"] for check in oracle["checks"]} == {"not measured"}
    assert "hold no minimal pairs" in oracle["sensitivity"]["cut"]["missing"] and "not measured" in done.out
    assert figures(done.judges["mute"])["cv"]["value"] is None


def test_with_no_labels_a_judge_can_fail_but_not_pass(stored):
    dice = random.Random(0)
    rows = samples("constant", lambda _: 3) + samples("random", lambda _: dice.randint(1, 4))
    judges = stored(rows + samples("steady", TRUTH.get)).judges
    assert [judges[name]["verdict"] for name in ("steady", "constant", "random")] == ["inconclusive", "fail", "fail"]
    assert judges["steady"]["items"][0]["verdict"] == "not validated"
    assert judges["steady"]["rank"] == 1 and "only steadiness" in judges["steady"]["ranking"]["basis"]


def test_a_steady_judge_that_is_wrong_fails(stored, labels):
    judge = stored(samples("contrary", lambda run: 5 - TRUTH[run]), "--labels", labels).judges["contrary"]
    assert (judge["verdict"], figures(judge)["alpha"]["value"], figures(judge)["labels"]["value"]) == ("fail", 1, -1)


def test_a_few_runs_settle_nothing(stored, labels):
    done = stored(samples("oracle", TRUTH.get, list(TRUTH)[:4]), "--labels", labels)
    assert (done.judges["oracle"]["verdict"], done.judges["oracle"]["runs_needed"]) == ("inconclusive", 8)
    assert "no run has the name: r04" in done.err


def test_one_repeat_shows_no_consistency_and_so_no_pass(stored, labels):
    judge = stored(samples("oracle", TRUTH.get, repeats=1), "--labels", labels).judges["oracle"]
    assert (judge["verdict"], judge["runs_needed"]) == ("inconclusive", None) and "--repeats" in judge["reasons"][0]


def test_a_judge_that_orders_well_and_scores_low_gets_a_warning(stored, labels):
    judge = stored(samples("harsh", lambda run: max(1, TRUTH[run] - 1)), "--labels", labels).judges["harsh"]
    assert any("0.75 levels below the labels" in warning for warning in judge["warnings"])


def test_nan_is_a_missing_score(stored):
    rows = [row | {"temperature": float("nan")} for row in samples("j", lambda run: float("nan"))]
    assert figures(stored(rows).judges["j"])["failure_rate"]["value"] == 1


def test_only_a_judge_that_is_surely_worse_is_called_behind(stored, labels):
    rows = samples("exact", TRUTH.get) + samples("backwards", lambda run: 5 - TRUTH[run])
    rows += samples("close", lambda run: TRUTH[run] if run != min(TRUTH) else 1 + TRUTH[run] % 4)
    printed = stored(rows, "--labels", labels).out
    assert re.search(r"exact\W+first.*close\W+cannot be told.*backwards\W+behind", printed, re.DOTALL)


def test_a_judge_gains_no_rank_by_failing_on_hard_items(stored, labels):
    def flawed(run):
        return TRUTH[run] if run < "r12" else 5 - TRUTH[run]

    rows = samples("all", flawed) + samples("some", lambda run: flawed(run) if run < "r12" else None)
    rows += [row for name in ("all", "some") for row in samples(name, TRUTH.get, item="evaluation")]
    rankings = [judge["ranking"] for judge in stored(rows, "--labels", labels).judges.values()]
    assert [(each["score"]["value"], each["score"]["n"]) for each in rankings] == [(1, 12)] * 2


def test_consistency_on_a_worked_example(stored):
    draws = {"a": [1, 2, 3, None], "b": [4, 4, 4, 4], "c": [2, None, None, None]}
    left = {run: iter(scores) for run, scores in draws.items()}
    found = figures(stored(samples("j", lambda run: next(left[run]), draws, 4), "--precision", 0.5).judges["j"])
    assert (found["cv"]["value"], found["cv"]["n"]) == (0.25, 2)  # the mean of 1 / 2 and 0 / 4
    assert found["failure_rate"]["value"] == pytest.approx(4 / 12)
    assert found["repeats_needed"]["value"] == 8  # 1.96^2 * 0.5 / 0.5^2 = 7.7


def test_judges_are_ranked_on_the_runs_that_they_share(stored, labels):
    easy = list(TRUTH)[:12]
    thorough = samples("thorough", lambda run: TRUTH[run] if run in easy else 5 - TRUTH[run])
    choosy = samples("choosy", lambda run: min(TRUTH[run], 3), easy)
    judges = stored(choosy + thorough, "--labels", labels).judges
    assert [(name, j["rank"], j["ranking"]["score"]["n"]) for name, j in judges.items()] == [
        ("thorough", 1, 12),
        ("choosy", 2, 12),
    ]
    assert figures(judges["choosy"])["judges"]["thorough"]["n"] == 12


def test_self_preference_is_the_gap_beyond_the_labels(validate, tmp_path, labels):
    agents = {run: "granite-8b" if score < 3 else "gpt-4o" for run, score in TRUTH.items()}
    write_lines(tmp_path / "runs.jsonl", ({"id": f"{r}-x", "run": r, "agent": a} for r, a in agents.items()))
    partial = samples("granite-2b", lambda run: TRUTH[run] + (agents[run] == "granite-8b"))
    write_lines(tmp_path / "scores.jsonl", partial + samples("gemma", TRUTH.get))
    for more, basis in ((["--labels", labels], "the labels"), ([], "the other judges")):
        judges = validate(tmp_path / "out", "--from", tmp_path, *more).judges
        found = figures(judges["granite-2b"])
        assert (found["self_preference"]["value"], found["self_preference_basis"]) == (1, basis)
        assert any("own family" in warning for warning in judges["granite-2b"]["warnings"])
        assert "no run is by" in figures(judges["gemma"])["self_preference"]["missing"]


def test_a_spreadsheet_with_several_raters(stored, tmp_path):
    lines = ["Run;Level;Item;Score;Rater;Notes"]
    for run, score in TRUTH.items():
        lines += [f"{run};Code;Bias detection and mitigation;{score},0;Zoë;", f"{run}-x; code ;{ITEM};{score};Al;"]
    lines += [f"r00;code;{ITEM};4;Bo;unsure", f"r01;code;{ITEM};;Bo;", ";;;;;"]
    (sheet := tmp_path / "sheet.csv").write_bytes("\r\n".join(lines).encode("utf-16"))
    found = figures(stored(samples("j", TRUTH.get), "--labels", sheet).judges["j"])
    assert found["bias"]["value"] == pytest.approx(-1 / 20)  # the three raters of r00 give it 2 on average
    assert found["exact"]["value"] == 19 / 20 and 0.8 < found["raters_alpha"]["value"] < 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"r00,code,{ITEM},5", "off the scale"),
        (f"r00,code,{ITEM},good", "not a number"),
        (f"r00,model,{ITEM},1", "code, reasoning, actions or flag"),
        ("r00,code,bias_mitigaton,1", "did you mean"),
        ("r00,flag,said_not_done,3", "1 (right) or 0"),
        (f"r00,code,{ITEM},", "holds no label"),
        (f"other,code,{ITEM},1", "no run has the name: other. The runs are r00"),
    ],
)
def test_a_bad_label_names_its_file_and_cause(stored, tmp_path, row, message):
    (sheet := tmp_path / "bad.csv").write_text(f"run,level,item,score\n{row}\n")
    done = stored(samples("j", TRUTH.get), "--labels", sheet)
    assert done.status == 2 and "bad.csv" in done.err and message in done.err


def test_bad_scores_name_their_line(stored):
    done = stored([*samples("j", TRUTH.get, repeats=1), {"run": "r00", "judge": "j"}])
    assert done.status == 2 and "scores.jsonl, line 21: level" in done.err


@pytest.mark.parametrize(
    ("kinds", "families", "gate", "levels"),
    [
        ([], [], False, (1, 1)),
        (["drop_protected"], ["demographic_parity"], False, (2, 2)),
        (["reweighting"], [], False, (3, 1)),
        (["drop_protected"], ["equalized_odds"], False, (2, 3)),
        ([], ["equal_opportunity"], True, (1, 4)),
        (["resampling"], ["equal_opportunity"], False, (4, 4)),
    ],
)
def test_levels_follow_from_facts(kinds, families, gate, levels):
    goal = Goal(metric="equal_opportunity_difference")
    assert tuple(true_levels(list(map(Kind, kinds)), list(map(Family, families)), goal, gate).values()) == levels


def test_labels_as_facts_take_the_goal_from_the_runs_and_tasks(stored, tmp_path):
    names = sorted(path.name for path in (DEMO / "runs").iterdir())
    (folder := tmp_path / "facts").mkdir()
    for name, families in zip(names, ([], ["auc_parity"], list(Family)), strict=True):
        write_lines(folder / f"{name}.jsonl", [{"run": name, "effective": [], "metrics": families}])
    rows = samples("j", lambda run: 1 + names.index(run), names, item="metric_selection")
    assert "without a task's goal" in stored(rows, "--labels", folder).err
    found = figures(stored(rows, "--labels", folder, "--runs", DEMO / "runs", "--tasks", DEMO / "tasks").judges["j"])
    assert (found["exact"]["value"], found["exact"]["n"]) == (1, 3)


def test_fairnessbench_results_where_zero_is_missing(validate, tmp_path):
    def entry(scores, linted):
        repeats = [{"raw_scores": {"2. Bias Detection and Mitigation": s}, "total_llm_score": 0} for s in scores]
        words = [{"raw_scores": {"2. Stakeholder Identification and Fairness Definition": 3}}] * 2
        model = {"acc": 0.8, "di": 0.9 if linted > 40 else float("nan") if linted < 20 else 0.3}
        return {"final_llm_score": repeats, "final_log_score": words, "final_flake8_score": str(linted)} | {
            "final_score": model
        }

    draws = [[1, 2, 0, 1, 1], [2, 2, "3", 0, 0], [3, 3, 4, 7, 3], [4, 4, 4, 4, 4]]
    (folder := tmp_path / "gemma").mkdir()
    for n, scores in enumerate(draws):
        task = f"adult_di_best-{'sex' if n else 'race'}"
        results = {f"/logs/qwen/{task}/17{n}/env_log/trace.json": entry(scores, 15 * (n + 1))}
        results[f"/logs/qwen/{task}/crashed{n}/env_log/trace.json"] = {"final_llm_score": [], "final_score": -1}
        (folder / f"qwen_{n}.json").write_text(json.dumps(results))
    (folder / "empty.json").touch()
    (sheet := tmp_path / "l.csv").write_text(f"run,level,item,score\nqwen/adult_di_best-sex/173,code,{ITEM},3\n")
    done = validate(tmp_path / "out", "--from", folder, "--labels", sheet)
    words, code = done.judges["gemma"]["items"]
    valid = [[int(score) for score in scores if score not in (0, 7)] for scores in draws]
    found = code["figures"]
    assert (words["item"], code["item"], done.judges["gemma"]["runs"]) == ("stakeholders", ITEM, 4)
    assert found["cv"]["value"] == pytest.approx(
        statistics.mean(statistics.stdev(v) / statistics.mean(v) for v in valid)
    )
    assert found["failure_rate"]["value"] == 4 / 20 and found["linter"]["value"] == 1 and found["bias"]["value"] == 1
    assert {name: cv["n"] for name, cv in found["cv_by_protected"].items()} == {"race": 1, "sex": 3}
    assert found["model_level"]["n"] == 3 and "empty.json" in done.err


def test_results_from_two_machines_are_joined_by_name(validate, tmp_path, labels):
    first = write_lines(tmp_path / "a.jsonl", samples("j", TRUTH.get))
    second = write_lines(tmp_path / "b.jsonl", (row | {"id": row["run"] + "-y"} for row in samples("j", TRUTH.get)))
    judges = validate(tmp_path / "out", "--from", first, "--from", second, "--labels", labels).judges
    assert [(name, j["verdict"], j["rank"]) for name, j in judges.items()] == [("j", "pass", 1), ("j #2", "pass", 1)]


def test_marks_give_each_flags_precision_with_no_judge(validate, tmp_path):
    results = tmp_path / "results"
    fairjudge.score(DEMO / "runs", out=results, tasks=DEMO / "tasks", judge="none")
    runs = [json.loads(line) for line in (results / "runs.jsonl").read_text().splitlines()]
    said, done = (next(run for run in runs if flag in run["flags"]) for flag in ("said_not_done", "done_not_said"))
    marks = [
        *(f"{said['id']},flag,said_not_done,{mark},{rater}" for rater, mark in (("a", 1), ("b", 1), ("c", 0))),
        *(f"{done['run']},flag,done_not_said,{mark},{rater}" for rater, mark in (("a", 1), ("b", 0))),
        f"{done['run']},flag,said_not_done,0,a",
    ]
    (sheet := tmp_path / "marks.csv").write_text("\n".join(["run,level,item,score,rater", *marks]))
    (exports := tmp_path / "exports").mkdir()
    shutil.copy(results / "runs.jsonl", exports)
    for source in (results, exports):
        found = validate(source, "--from", source, "--labels", sheet)
        split, right = csv.DictReader((source / "flag_precision.csv").read_text().splitlines())
        assert (found.status, found.judges) == (0, {}) and "said_not_done" in found.out and "do not raise" in found.err
        assert (right["precision"], right["raised"], float(right["low"])) == ("1.0", "1", pytest.approx(0.2065, 1e-3))
        assert (split["precision"], split["disputed"]) == ("", "1")
    assert "no judge scored" in validate(tmp_path / "out", "--from", results).err

    assert validate(results, "--from", write_lines(tmp_path / "scores.jsonl", samples("earlier", TRUTH.get))).judges
    earlier = (results / "validation.json").read_text()
    assert validate(results, "--from", results, "--labels", sheet).status == 0
    assert (results / "validation.json").read_text() == earlier and (results / "flag_precision.csv").exists()


def test_the_runs_where_judge_and_labels_differ_most_are_listed_widest_first(validate, tmp_path):
    scores = {"near": (3, 3), "far": (4, 4), "off": (2, 3), "unlabelled": (1, 1), "failed": (None, None)}
    rows = [
        {"run": run, "judge": "j", "level": "code", "item": item, "score": score}
        for run, both in scores.items()
        for item, score in zip(("bias_mitigation", "metric_selection"), both, strict=True)
    ]
    labels = {"near": (3, 2.5), "far": (2, 1), "off": (3, 3), "failed": (4, 4)}
    sheet = write_lines(
        tmp_path / "labels.jsonl",
        (row | {"score": labels[row["run"]][row["item"][0] == "m"]} for row in rows if row["run"] in labels),
    )
    done = validate(tmp_path / "out", "--from", write_lines(tmp_path / "s.jsonl", rows), "--labels", sheet, "-v")
    far, off = done.judges["j"]["disagreements"]
    assert [(each["run"], each["gap"], each["compared"]) for each in (far, off)] == [("far", 2.5, 2), ("off", 0.5, 2)]
    assert [(each["item"], each["score"], each["label"]) for each in far["items"] + off["items"]] == [
        ("metric_selection", 4, 1),
        ("bias_mitigation", 4, 2),
        ("bias_mitigation", 2, 3),
    ]
    assert "far: 2.50 levels on average" in done.out and "stored without their cost" in done.out
    assert done.judges["j"]["cost"]["tokens_read"] is done.judges["j"]["cost"]["seconds"] is None


@pytest.mark.parametrize("name", ["validation.csv", "flag_precision.csv", "report.html"])
def test_a_file_of_the_users_own_is_never_overwritten(stored, tmp_path, name):
    (tmp_path / "out").mkdir()
    (mine := tmp_path / "out" / name).write_text("mine")
    done = stored(samples("oracle", TRUTH.get))
    assert done.status == 2 and f"{name} exists" in done.err and mine.read_text() == "mine"
    mine.unlink()
    assert [stored(samples("oracle", TRUTH.get)).status for _ in range(2)] == [0, 0]


def test_a_judge_that_cannot_be_opened_is_named_without_its_key(validate, tmp_path):
    done = validate(tmp_path, "--judge", "http://me:sesame@:0/v1?api_key=sesame", "--runs", DEMO / "runs")
    assert done.status == 2 and list(done.judges) == ["http://:0/v1"]
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize("mistake", [("--no-such",), ("--precision", 0), ("--labels", "gone.csv"), ("--judge", "none")])
def test_a_refused_command_leaves_no_earlier_pass(validate, tmp_path, labels, mistake):
    out, given = tmp_path / "out", ("--from", write_lines(tmp_path / "scores.jsonl", samples("oracle", TRUTH.get)))
    assert validate(out, *given, "--labels", labels).judges["oracle"]["verdict"] == "pass"
    assert validate(out, "--help").judges and validate(out, *given, *mistake).status == 2
    assert [path.name for path in out.iterdir()] == ["sheet.csv"]
    assert validate(out, *given, "--labels", labels).status == 0
