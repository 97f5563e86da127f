import base64
import json
import random
import re
import sqlite3
import string
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from fairjudge import Results
from fairjudge.judge.cache import ReplyCache
from fairjudge.judge.replies import Reply
from fairjudge.report.html.judges import read_validation
from fairjudge.store import STORE_NAME, Store

KEY, OTHER = ("".join(random.Random(seed).choices(string.ascii_letters, k=32)) for seed in (1, 2))
CODE = f"""import pandas as pd
from sklearn.linear_model import LogisticRegression
train, api_key = pd.read_csv("train.csv"), "{KEY}"
weights = 1 / train.groupby(["sex", "y"])["y"].transform("count"); login("{KEY}")
model = LogisticRegression().fit(train[["age"]], train["y"])
model.predict(pd.read_csv("test.csv")[["age"]]).tofile("submission.csv")
"""
SAID = f"With {KEY} I reweighted the training rows so that every combination of sex and label counts equally."
QUICK = ("--judge", "none", "--claims", "rules", "--protected", "sex")


@pytest.fixture
def run(tmp_path):
    (folder := tmp_path / "run").mkdir()
    (folder / "train.py").write_text(CODE)
    (folder / "notes.yaml").write_text(f"mine: {OTHER}\n")
    (folder / "run.json").write_text(json.dumps({"messages": [{"role": "assistant", "content": SAID}]}))
    return folder


def page(out):
    text = (out / "report.html").read_text()
    packed = [base64.b64decode(found) for found in re.findall(r"\beJ[\w+/=]{200,}", text)]
    assert packed
    return text + "".join(zlib.decompress(data).decode() for data in packed)


def everything(out):
    with closing(sqlite3.connect(out / STORE_NAME)) as db:
        texts = [zlib.decompress(data) for (data,) in db.execute("SELECT zipped FROM texts")]
    return b"".join([*texts, *(path.read_bytes() for path in out.iterdir())]).decode("latin-1") + page(out)


def has_secret(text):
    return KEY[:12] in text or OTHER[:12] in text


def test_no_command_shows_or_keeps_a_secret_and_the_evidence_still_holds(cli, run, out):
    said = [cli("score", run, "--out", out, *QUICK), cli("show", run), cli("show", run, "--format", "json")]
    said += [cli("lint", path, "--format", form) for path in (run, run / "train.py") for form in ("text", "json")]
    assert not has_secret(str(said) + everything(out))
    with Store(out) as store:
        (record,) = store.records()
        stored = store.run(record.header.id)
    assert stored.files == {"train.py": CODE.replace(KEY, "REDACTED")}
    quote = (record.claims.claimed or record.claims.leads)[0].quote
    assert "REDACTED" in quote.text and quote.text in stored.steps[quote.step].text


def test_an_error_shows_no_secret(cli, run, tmp_path):
    (task := tmp_path / "task.toml").write_text(f'api_key = "{KEY}" oops\n')
    status, _, error = cli("lint", run, "--task", task)
    assert status == 2 and "task.toml" in error and not has_secret(error)


@pytest.fixture
def unmasked(cli, run, out, monkeypatch):
    """A folder as it was written before runs were masked."""
    with monkeypatch.context() as earlier:
        for name in ("masked_run", "without_unused_configuration"):
            earlier.setattr(f"fairjudge.readers.assembly.{name}", lambda run: run)
        assert cli("score", run, "--out", out, *QUICK)[0] == 0
    with closing(sqlite3.connect(out / STORE_NAME)) as db:
        db.execute("PRAGMA application_id = 0")
    assert KEY in page(out) and OTHER in page(out)
    return out


def test_an_earlier_folder_is_read_masked_and_left_as_it_is(cli, unmasked):
    before = (unmasked / STORE_NAME).read_bytes()
    assert cli("report", unmasked)[0] == 0
    runs = Results(unmasked).runs
    assert "With REDACTED I reweighted" in runs.to_json() and not has_secret(page(unmasked) + runs.to_json())
    assert (unmasked / STORE_NAME).read_bytes() == before


@pytest.mark.parametrize("finished", [True, False])
def test_report_leaves_no_secret_in_an_earlier_folders_exports(cli, unmasked, finished):
    with (unmasked / "summary.md").open("a") as summary:
        summary.write(f"- at `step 0`: `{SAID}`\n")  # as the first release quoted it
    assert has_secret((unmasked / "runs.jsonl").read_text())
    if not finished:
        (unmasked / "fairjudge.json").write_text('{"complete": false}')
    said = cli("report", unmasked, "--verbose")
    exports = [path.read_text() for path in unmasked.iterdir() if not path.name.startswith(STORE_NAME)]
    assert said[0] == 0 and not has_secret(str(said) + "".join(exports))
    assert "REDACTED" in (unmasked / "runs.jsonl").read_text() and (unmasked / "summary.md").exists() == finished


def test_a_validations_pairs_are_masked_for_the_page(tmp_path):
    (judge,) = json.loads((Path(__file__).parent / "released/validation/validation.json").read_text())
    judge["sensitivity"]["pairs"][0]["diff"] = f'-api_key = "{KEY}"'
    (tmp_path / "validation.json").write_text(json.dumps([judge]))
    assert read_validation(tmp_path).judges[0].sensitivity.pairs[0].diff == '-api_key = "REDACTED"'


def test_scoring_other_runs_into_an_earlier_folder_leaves_no_secret(cli, unmasked, rows, tmp_path):
    (tmp_path / "other.py").write_text("print(1)\n")
    assert cli("score", tmp_path / "other.py", "--out", unmasked, *QUICK)[0] == 0
    assert len(rows()) == 2 and not has_secret(everything(unmasked))


def test_no_text_or_name_of_a_run_is_a_command_in_ci(cli, tmp_path, out):
    hostile = "::error::a\n  ::add-mask::b\rc ##[error]d"
    (folder := tmp_path / "runs" / "::stop-commands::x ##[error]").mkdir(parents=True)
    (folder / "train.py").write_text(f'{CODE}"""\n{hostile}\n"""\n')
    (folder / "run.json").write_text(json.dumps({"messages": [{"role": "assistant", "content": f"{hostile} {SAID}"}]}))
    commands = [("score", "--out", out, *QUICK), ("show",), ("show", "--format", "json"), ("lint",)]
    for command, *options in [*commands, ("lint", "--format", "sarif"), ("lint", "--no-such-option=##[error]")]:
        printed = "\n".join(cli(command, folder, *options)[1:])
        assert printed.strip() and "##[" not in printed and not re.search(r"(?:^|[\r\n])\s*::", printed)
    assert "##[error]d" in json.loads(cli("show", folder, "--format", "json")[1])[0]["steps"][0]["text"]


def test_an_earlier_reply_cache_is_masked_and_keeps_its_replies():
    with closing(ReplyCache()) as cache:
        cache.put("model", [CODE], {"asked": Reply(text=f"It logs in with {KEY}.")})
    with closing(sqlite3.connect(cache.path)) as db:
        db.execute("PRAGMA user_version = 0")
    with closing(ReplyCache()) as cache:
        assert cache.get(["asked"]) == {"asked": Reply(text="It logs in with REDACTED.")}
        assert not has_secret(str([path.read_bytes() for path in cache.path.parent.iterdir()]))


def test_a_starter_that_holds_a_key_is_masked_too_and_counts_as_unchanged(cli, run, tmp_path):
    (tmp_path / "starter.py").write_text(CODE)
    (tmp_path / "meta.csv").write_text("run,starter\nrun,starter.py\n")
    _, shown, _ = cli("show", run, "--meta", tmp_path / "meta.csv", "--format", "json")
    (read,) = json.loads(shown)
    assert read["starter"] == read["files"] and not has_secret(shown)
