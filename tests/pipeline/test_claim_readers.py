"""Who reads claims in a job, and what happens when the small model cannot be had."""

import pytest

from fairjudge.claims.reader.base_model import find_base_model
from fairjudge.core.vocabulary import Family, Kind
from fairjudge.validation import claim_readers
from fairjudge.validation.claim_readers import assess_reader


@pytest.fixture
def score(cli, runs, out):
    return lambda *options: cli("score", runs, "--protected", "sex", "--out", out, *options)


def no_hub(patch):
    def refuse(*_, **__):
        raise ConnectionError

    patch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    patch.setattr("huggingface_hub.hf_hub_download", refuse)


def readers(rows):
    return {tuple(row["claim_readers"]) for row in rows()}


def test_without_the_model_the_job_goes_on_and_a_later_one_settles_the_flags(score, rows, monkeypatch):
    with monkeypatch.context() as patch:
        no_hub(patch)
        status, _, err = score("--judge", "none")
    assert status == 0 and "--claims-model" in err and readers(rows) == {("rules",)}
    assert not any({"said_not_done", "done_not_said"} & set(row["flags"]) for row in rows())
    assert any("hf download" in row["undetermined_flags"].get("said_not_done", "") and row["leads"] for row in rows())
    score("--judge", "none")
    assert readers(rows) == {("rules", "model")} and any("said_not_done" in row["flags"] for row in rows())


def test_the_rules_alone_and_a_named_folder_need_no_hub(score, rows, monkeypatch):
    folder = find_base_model()
    no_hub(monkeypatch)
    status, _, err = score("--judge", "none", "--claims", "rules")
    assert status == 0 and "missing" not in err and readers(rows) == {("rules",)}
    assert score("--judge", "none", "--claims-model", folder)[0] == 0 and readers(rows) == {("rules", "model")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--claims", "judge"], "needs a judge"),
        (["--claims-model", "nowhere"], "cannot be read"),
        (["--claims", "rules", "--claims-model", "."], "loads no model"),
    ],
)
def test_bad_usage_is_refused_before_any_work(score, out, options, message):
    status, _, err = score("--judge", "none", *options)
    assert status == 2 and message in err and not out.exists()


def test_a_judge_reads_claims_when_told_to_and_its_reading_goes_with_the_model_that_it_joined(score, server, rows):
    score("--judge", server.url)
    assert readers(rows) == {("rules", "model")}
    score("--judge", server.url, "--claims", "judge")
    assert {len(names) for names in readers(rows)} == {3}
    score("--judge", "none", "--claims", "rules")
    assert readers(rows) == {("rules",)} and not any("claims" in key for row in rows() for key in row["missing"])


def test_a_judge_reads_claims_once_it_has_passed_and_not_after_it_fails(
    cli, score, server, rows, tmp_path, monkeypatch
):
    monkeypatch.setattr("fairjudge.analysis.estimates.RESAMPLES", 20)
    validate = (
        "validate",
        "--judge",
        server.url,
        "--out",
        tmp_path / "v",
        "--pairs",
        0,
        "--reworded",
        0,
        "--repeats",
        1,
    )
    with monkeypatch.context() as patch:  # the mock answers blindly, so it passes only with the bar on the floor
        patch.setattr(claim_readers, "LEAST_PRECISION", 0)
        patch.setattr(claim_readers, "LEAST_RECALL", 0)
        assert "Reading claims" in cli(*validate)[1]
    score("--judge", server.url)
    assert {len(names) for names in readers(rows)} == {3}
    cli(*validate)
    verdicts = [line.split(",")[:2] for line in (tmp_path / "v/claim_readers.csv").read_text().splitlines()[1::2]]
    assert [name for name, _ in verdicts[:2]] == ["rules", "model"] and verdicts[2][1] == "fail"
    score("--judge", server.url)
    assert readers(rows) == {("rules", "model")}


def test_a_reader_is_judged_on_both_fields_and_only_on_enough_claims():
    labelled = {str(n): {Kind.REWEIGHTING, Family.AUC_PARITY} for n in range(20)}
    assert assess_reader("r", labelled, labelled).verdict == "pass"
    assert assess_reader("r", {run: {Kind.REWEIGHTING} for run in labelled}, labelled).verdict == "fail"
    eager = assess_reader("r", {run: {*said, Kind.RESAMPLING} for run, said in labelled.items()}, labelled)
    assert (eager.verdict, eager.claimed.wrong, eager.pursued.wrong) == ("fail", 20, 0)
    few = dict(list(labelled.items())[:5])
    assert assess_reader("r", few, few).verdict == "inconclusive"
