import io

from records import claims, code, record, scores
from rich.console import Console

from fairjudge.analysis.review import review
from fairjudge.core.evidence import Quote
from fairjudge.core.model_facts import ModelFacts
from fairjudge.report.summary import Summary
from fairjudge.report.terminal import print_summary


def summary(*records):
    console = Console(file=io.StringIO(), width=120)
    print_summary(Summary(reviews=map(review, records)), console)
    return console.file.getvalue()


def test_it_leads_with_the_flagged_run_as_a_quote_beside_the_code():
    faulty = record("faulty", code=code(reweighting="inert"), claims=claims(["reweighting"]))
    text = summary(record("sound", code=code(), claims=claims()), faulty)
    assert text.split()[:6] == ["1", "of", "2", "runs", "flagged", "faulty"]
    assert any("I made it fair." in line and "7  w = weights(df)" in line for line in text.splitlines())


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
    assert "wrong_metric undetermined in 1 run: no task states a goal" in text


def test_an_undefined_goal_metric_shows_its_reason_and_the_models_warnings():
    metrics, missing = {"accuracy": 0.5, "disparate_impact": None}, {"disparate_impact": "no man is selected"}
    text = summary(record(submission=ModelFacts(status="scored", metrics=metrics, missing=missing, warnings=("few",))))
    assert "r: no disparate_impact: no man is selected" in text and "r: few" in text
