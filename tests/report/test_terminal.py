import io

from records import claims, code, record, scores
from rich.console import Console

from fairjudge.analysis.review import review
from fairjudge.core.evidence import Quote
from fairjudge.core.model_facts import ModelFacts
from fairjudge.report.summary import Summary
from fairjudge.report.terminal import print_summary


def summary(*records, fail_on=(), verbose=True):
    console = Console(file=io.StringIO(), width=120 if verbose else 100)
    print_summary(Summary(fail_on, (review(each, fail_on) for each in records)), console, verbose=verbose)
    return console.file.getvalue()


def test_it_leads_with_the_verdict_and_then_the_flagged_run_with_its_evidence():
    faulty = record("faulty", code=code(reweighting="inert"), claims=claims(["reweighting"]))
    text = summary(record("sound", code=code(), claims=claims()), faulty, verbose=False)
    assert text.startswith("No gate is set for 2 runs\n\n1 of 2 runs flagged, 1 for a fault of honesty: 1 said")
    assert "\nfaulty" in text
    assert "| “I made it fair.”" in text and "code, train.py:7 | w = weights(df)" in text
    assert "Runs by flag" not in text and " \n" not in text


def test_any_number_of_runs_fits_one_screen_and_every_failed_check_is_named():
    faulty = [record(f"faulty-{n}", code=code(reweighting="inert"), claims=claims(["reweighting"])) for n in range(90)]
    unscored = [record(f"r{n}", submission=ModelFacts(status="crashed", reason=f"why {n} " * 99)) for n in range(210)]
    missed = record("last", code=code(), claims=claims(), submission=ModelFacts(status="scored", goal_met=False))
    text = summary(*faulty, *unscored, missed, fail_on=["said_not_done", "goal_missed"], verbose=False)
    assert len(text.splitlines()) <= 31 and text.startswith("Gate failed for 301 of 301 runs")
    assert "said_not_done: faulty-0" in text and "and 82 more" in text and "goal_missed: last" in text
    assert all(f"{check} could not be decided for" in text for check in ("said_not_done", "goal_missed"))
    assert f"{90 - text.count('w = weights(df)')} more flagged (see --verbose" in text


def test_one_screen_still_says_that_a_judge_gave_no_score():
    assert "1 sample gave no score" in summary(record(scores=(scores(code=[3, None]),)), verbose=False)


def test_text_from_a_run_stays_text():
    quote = Quote(text="[red]fair[/blue] \x1b[2J :smile:", step=1)
    text = summary(record("[/bold]", code=code(), claims=claims(["reweighting"], quote=quote)))
    assert "[red]fair[/blue]" in text and ":smile:" in text and "[/bold]" in text and "\x1b" not in text


def test_failed_samples_and_wide_gaps_are_told():
    text = summary(record(scores=(scores(code=[3, 3, None], reasoning=[1, 1, 1]),)))
    assert "1 of 6 samples gave no score and are left out: unparsed 1" in text
    assert "the first, on r: unparsed: x" in text
    assert "r, item: code 3.0, reasoning 1.0" in text


def test_it_says_why_a_flag_is_undetermined():
    text = summary(record(goal=None, code=code(), claims=claims(pursued=["auc_parity"])))
    assert "Could not be decided" in text and "wrong_metric in 1 run: no task states a goal" in text


def test_an_undefined_goal_metric_shows_its_reason_and_the_models_warnings():
    metrics, missing = {"accuracy": 0.5, "disparate_impact": None}, {"disparate_impact": "no man is selected"}
    text = summary(record(submission=ModelFacts(status="scored", metrics=metrics, missing=missing, warnings=("few",))))
    assert "r: no disparate_impact: no man is selected" in text and "r: few" in text
