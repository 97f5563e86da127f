"""The command against servers, over HTTP."""

import csv
import json
import runpy
from pathlib import Path

import pytest

import fairjudge
from fairjudge.cli.demo import DEMO

FakeServer = runpy.run_path(Path(__file__).parents[1] / "judge/conftest.py")["FakeServer"]
SMALL = ("--runs", DEMO / "runs", "--item", "bias_mitigation", "--pairs", 0, "--reworded", 0)


@pytest.fixture
def serve(request):
    def start(reply, **options):
        server = FakeServer(**options)
        server.answer = lambda *_: reply
        request.addfinalizer(server.stop)
        return server

    return start


def test_two_servers_of_one_model_are_two_judges(validate, tmp_path, serve):
    servers = {score: serve(str(score)) for score in (2, 3)}
    done = validate(tmp_path, *SMALL, *(word for each in servers.values() for word in ("--judge", each.url)))
    means = {name: judge["items"][0]["figures"]["mean"]["value"] for name, judge in done.judges.items()}
    assert means == {f"acme/judge@{each.url.split('/')[2]}": score for score, each in servers.items()}


def test_it_asks_again_and_leaves_a_manifest_as_score_does(validate, tmp_path, serve):
    server = serve("3")
    server.answer = lambda *_: (500, {"error": "busy"}) if len(server.requests) <= 5 else "3"
    done = validate(tmp_path, *SMALL, "--judge", server.url, "--concurrency", 1, "--workers", 0, "--repeats", 1)
    assert (
        "again where requests failed" in done.err
        and '"score": null' not in (tmp_path / "scored/scores.jsonl").read_text()
    )
    manifest = json.loads((tmp_path / "scored/fairjudge.json").read_text())
    assert (manifest["complete"], manifest["runs"], list(manifest["judges"])) == (True, 3, ["acme/judge"])


def test_the_preset_on_a_poor_server_keeps_its_protocol_and_every_warning(validate, tmp_path, serve):
    reply = json.dumps({"score": 3, "justification": "Because."})
    server = serve(reply, lacks=("schemas", "logprobs", "variety"), card={"max_model_len": 6000})
    (profiles := tmp_path / "profiles.toml").write_text('[profiles.mine]\nmodel = "acme/judge"\nreasoning = true\n')
    asking = ("--judge", f"mine@{server.url}", "--profiles", profiles, "--preset", "fairnessbench", "--repeats", 2)
    done = validate(tmp_path / "out", *SMALL, *asking)
    for words in ("context length is only", "JSON schemas", "logprobs", "never differ", "without reasoning"):
        assert words in done.err and words in " ".join(done.judges["mine"]["warnings"])
    assert [(body["temperature"], body.get("n", 1)) for body in server.requests] == [(0.2, 1)] * (3 * 2 * 2)
    assert done.judges["mine"]["items"][0]["figures"]["mean"]["value"] == 3


def test_a_judge_added_on_fewer_runs_leaves_the_others_verdicts_alone(validate, tmp_path, serve):
    first, second, out = serve("3"), serve("2", card={"id": "acme/other"}), tmp_path / "out"
    before = validate(out, *SMALL, "--judge", first.url).judges["acme/judge"]
    assert (before["verdict"], before["runs"]) == ("fail", 3)  # its scores never vary, which one run cannot show
    assert validate(out).status == 2  # a refused command in between loses nothing
    fewer = ("--runs", DEMO / "runs/said-not-done", *SMALL[2:], "--judge", second.url)
    for done in (validate(out, *fewer), validate(out, *fewer), validate(tmp_path / "redone", "--from", out)):
        after = done.judges["acme/judge"]
        assert (after["verdict"], after["runs"], after["items"]) == ("fail", 3, before["items"])
        assert after["rank"] is None and "on other runs" in after["warnings"][0]
        assert (done.status, done.judges["acme/other"]["runs"]) == (0, 1)
    assert validate(out, *fewer[:-1], first.url).judges["acme/judge"]["runs"] == 1


def test_a_judge_added_without_labels_leaves_a_labelled_verdict_alone(validate, tmp_path, serve):
    (sheet := tmp_path / "labels.csv").write_text("run,level,item,score\nsaid-not-done,code,bias_mitigation,1\n")
    before = validate(tmp_path / "out", *SMALL, "--judge", serve("3").url, "--labels", sheet).judges["acme/judge"]
    after = validate(tmp_path / "out", *SMALL, "--judge", serve("2", card={"id": "other"}).url).judges["acme/judge"]
    assert (after["items"], after["disagreements"][0]["gap"]) == (before["items"], 2)


def test_a_judges_tokens_are_the_servers_own_counts_also_from_the_cache(validate, tmp_path, serve):
    server = serve("3")
    complete = server._complete
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 30}}
    server._complete = lambda body: (200, complete(body)[1] | {"usage": usage})
    first, again = (validate(tmp_path / out, *SMALL, "--judge", server.url, "-v") for out in ("first", "again"))
    cost, calls = first.judges["acme/judge"]["cost"], len(server.requests)
    assert (cost["runs"], cost["tokens_read"], cost["tokens_written"]) == (3, 70 * calls, 5 * calls)
    assert cost["seconds"] > 0 and again.judges["acme/judge"]["cost"] == cost
    assert "Tokens and time" in again.out


def test_a_validation_in_which_every_sample_failed_gives_its_verdict_and_fails(validate, tmp_path, serve):
    done = validate(tmp_path, *SMALL, "--judge", serve("banana").url)
    assert (done.status, done.judges["acme/judge"]["verdict"]) == (2, "fail") and "every sample failed" in done.err


def test_marks_and_validations_of_judges_in_one_folder_keep_each_other(validate, tmp_path, serve):
    def marked(rater, right):
        (sheet := tmp_path / "marks.csv").write_text(f"run,level,item,score,rater\n{run},flag,{flag},{right},{rater}")
        return validate(out, "--from", out, "--labels", sheet)

    def tally():
        (row,) = csv.DictReader((out / "flag_precision.csv").read_text().splitlines())
        return int(row["right"]), int(row["wrong"]), int(row["disputed"])

    out, url, run, flag = tmp_path / "out", serve("3").url, "said-not-done", "said_not_done"
    fairjudge.score(DEMO / "runs" / run, out=out, protected="sex", judge=url, claims="rules")
    assert (marked("ann", 1).judges, tally()) == ({}, (1, 0, 0)) and not (out / "sheet.csv").exists()
    judges = validate(out, *SMALL, "--judge", url).judges
    assert (list(judges), tally()) == (["acme/judge"], (1, 0, 0))
    assert (marked("bob", 0).judges, tally()) == (judges, (0, 0, 1))
    assert (validate(out).status, tally()) == (2, (0, 0, 1))  # a refused command
    assert (marked("ann", 0).status, tally()) == (0, (0, 1, 0))
