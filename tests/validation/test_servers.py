"""The command against servers, over HTTP."""

import json
import runpy
from pathlib import Path

import pytest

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
