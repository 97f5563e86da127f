import dataclasses
import sqlite3
from pathlib import Path

import pytest
from records import claims, code, record, scores

from fairjudge.core.errors import InputError
from fairjudge.core.record import StageFailure
from fairjudge.core.run import Run, Step
from fairjudge.core.score_facts import Draw
from fairjudge.pipeline.stages import registry
from fairjudge.store import STORE_NAME, Store, pack
from fairjudge.store.codec import decode, encode

HEADER = record().header
RUN = Run(id="r", name="r", path="/runs/r", format="plain", steps=(Step(role="agent", text="é"),))
V1 = f"{registry()['lint'].version}:a"
LINTED = code(["auc_parity"], reweighting="inert")


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, create=True) as opened:
        opened.put_run(HEADER, pack(RUN), "task")
        opened.put("r", "lint", V1, LINTED)
        opened.put(
            "r",
            "scores:j",
            f"{registry()['scores'].version}:a",
            scores(code=[1]),
            settings=opened.put_judge("j", 1, reads_claims=True),
        )
        yield opened


def test_records_come_back_whole(store, tmp_path):
    with Store(tmp_path) as reopened:
        assert list(reopened.records()) == [record(code=LINTED, scores=(scores(code=[1]),))]
        assert reopened.run("r") == RUN


def test_a_result_serves_only_the_same_fingerprint_and_a_failure_never(store):
    assert store.get("r", "lint", V1) == LINTED
    assert store.get("r", "lint", "v2") is None
    store.put("r", "lint", V1, StageFailure("input", "broke"))
    assert store.get("r", "lint", V1) is None
    assert next(store.records()).failures == {"lint": "broke"}


def test_a_changed_task_sets_results_aside_and_a_changed_run_drops_them(store):
    store.put_run(HEADER, pack(RUN), "another task")
    assert list(store.records()) == [record(scores=(scores(code=[1]),))]
    store.put_run(HEADER, pack(RUN), "task")
    assert next(store.records()).code == LINTED
    store.put_run(HEADER, pack(dataclasses.replace(RUN, files={"a.py": ""})), "task")
    assert list(store.records()) == [record()]


def test_scores_under_a_judges_earlier_settings_do_not_mix_in(store):
    store.put_judge("j", 2, reads_claims=False)
    (found,) = store.records()
    assert found.scores == () and "other settings" in found.failures["scores:j"]


def test_the_latest_first_judge_reads_the_claims_and_overwrites_no_witness(store):
    for stage, kind in [("claims", "reweighting"), ("claims:j", "resampling"), ("claims:k", "feature_repair")]:
        store.put("r", stage, V1, claims([kind]))
    for judge, kind in [("k", "feature_repair"), ("j", "resampling")]:
        store.put_judge(judge, 1, reads_claims=True)
        assert next(store.records()).claims.claimed[0].kind == kind


def test_a_run_that_is_gone_is_left_out_until_it_returns(store):
    store.hide_missing([Path("/elsewhere")], set())
    assert len(list(store.records())) == 1
    store.hide_missing([Path("/runs")], set())
    assert list(store.records()) == []
    store.put_run(HEADER, pack(RUN), "task")
    assert next(store.records()).code == LINTED


def test_a_run_that_cannot_be_read_for_a_while_shows_no_results_and_loses_none(store):
    store.put_run(dataclasses.replace(HEADER, error="locked"), None)
    assert next(store.records()).scores == ()
    store.put_run(HEADER, pack(RUN), "task")
    assert list(store.records()) == [record(code=LINTED, scores=(scores(code=[1]),))]


def test_a_newer_or_foreign_store_is_refused(tmp_path):
    sqlite3.connect(tmp_path / STORE_NAME).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="newer fairjudge"):
        Store(tmp_path, create=True)
    (tmp_path / STORE_NAME).write_text("something else entirely, and long enough to have a header")
    with pytest.raises(InputError, match="not a database"):
        Store(tmp_path, create=True)


def test_a_failed_draw_stored_without_a_kind_gets_it_from_its_text():
    assert decode('{"score": null, "error": "timeout: no reply within 5 s"}', Draw).kind == "timeout"
    assert decode(encode(Draw(score=None, kind="refused", error="It said: no")), Draw).kind == "refused"
