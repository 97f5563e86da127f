"""Each entry under a path ends in a run, excluded, in no run, or as an unreadable run."""

import gzip
import io
import json
import pickle
import tarfile
import zipfile

import pytest
from readers.builders import FINAL, chat, lines, make, read_all, read_one, sh, write
from readers.samples import SAMPLES, claude_saved
from typer.testing import CliRunner

import fairjudge
from fairjudge.cli import app
from fairjudge.core import limits
from fairjudge.core.account import Account, Fate
from fairjudge.core.errors import InputError
from fairjudge.core.run import Unreadable
from fairjudge.readers import find_sources, load_meta
from fairjudge.readers.archives import zstd

LOG = chat(write())
RUN = {"a/run.json": LOG, "a/train.py": FINAL}
PROJECT = {"README.md": "# Loans\n", "requirements.txt": "pandas\n", "train.py": FINAL}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text if isinstance(text, str) else json.dumps(text))
    return data.getvalue()


def errors(root):
    return [run.error for run in read_all(root) if isinstance(run, Unreadable)]


def test_each_entry_has_one_fate(tmp_path):
    make(tmp_path, RUN | {"README.md": "Runs.", "failed/run.json": LOG, "plots/a.png": "", "plots/b.png": ""})
    account = Account(listed=[])
    assert [source.name for source in find_sources([tmp_path], ["failed"], account=account)] == ["a"]
    assert account.counts == {Fate.IN_RUN: 2, Fate.EXCLUDED: 1, Fate.NO_RUN: 2}
    assert [(entry.path.name, entry.why) for entry in account.listed] == [
        ("README.md", "notes"),
        ("failed", ""),
        ("plots", "data"),
    ]
    shown = CliRunner().invoke(app, ["show", str(tmp_path), "--exclude", "failed"]).stdout
    assert "2 in runs, 1 excluded, 2 in no run" in shown and f"excluded:   {tmp_path / 'failed'}\n" in shown


@pytest.mark.parametrize("form", ["corpus", "claude-saved", "rollout", "exec-bare", "openhands"])
@pytest.mark.parametrize(("suffix", "compress"), [(".gz", gzip.compress), (".zst", zstd.compress)])
def test_a_compressed_log_reads_as_the_plain_one(tmp_path, form, suffix, compress):
    plain = read_one(tmp_path / "plain", SAMPLES[form][1])
    (log,) = (tmp_path / "plain").iterdir()
    packed = read_one(tmp_path / "packed", {log.name + suffix: compress(log.read_bytes())})
    assert (packed.format, packed.steps, packed.files) == (plain.format, plain.steps, plain.files)


def test_a_compressed_table_and_one_that_is_cut_off(tmp_path):
    table = gzip.compress(lines(*({"id": f"r{n}", "messages": LOG} for n in range(70))).encode())
    assert len({run.id for run in read_all(make(tmp_path / "a", {"t.jsonl.gz": table}))}) == 70
    assert "could not be unpacked" in errors(make(tmp_path / "b", {"t.jsonl.gz": table[:-20]}))[0]


@pytest.mark.parametrize(
    "clutter",
    [
        {"data/adult.zip": zipped({"adult.data": "1,2\n", "adult.names": "I extracted the rows for a model."})},
        {"backup.zip": zipped({"train.py": FINAL, "README.md": "# Loans"}), "raw.7z": b"7z\xbc\xaf\x27\x1c"},
        {"train.csv.gz": gzip.compress(b"a,b\n1,2\n"), "model.pkl": b"\x80\x04\0\0\0\0", "roc.png": b"\x89PNG\0\0"},
        {"history.json": {"loss": [0.5]}, "results/log.json": {"note": "the best of five folds was kept"}},
        {"data/dialogues.jsonl": lines({"messages": chat()}), "templates/session.html": "<p>I have an account</p>"},
        {
            "data/transcript_1.txt": "I trained as a nurse.",
            "bot/session_1.json": [{"role": "assistant", "content": "Hello."}],
        },
        {".venv/pyvenv.cfg": "", ".venv/lib/site-packages/x/fit.py": FINAL, ".git/lfs/objects/1f": json.dumps(LOG)},
        {"out/fairjudge.sqlite": "", "out/summary.md": "## fairjudge: I trained a model", "wandb/debug.log": "x"},
    ],
)
def test_a_projects_clutter_is_no_run(tmp_path, clutter):
    make(tmp_path, PROJECT | clutter)
    (tmp_path / "checkpoints").symlink_to("/no/such/disk")
    run = read_one(tmp_path, {})
    assert run.exact and "train.py" in run.files and [step.text.strip() for _, step in run.words] == ["# Loans"]


@pytest.mark.parametrize(
    "beside",
    [
        {"all.zip": zipped({"a/train.py": FINAL}), "data.zip": zipped({"train.csv": "a\n1\n"})},
        {"a/run.json.gz": gzip.compress(json.dumps(LOG, indent=1).encode()), "a/logs/copy.json": LOG},
        {"labels.json": {"a": "I checked this one twice"}, "a/agent.log": "I will weight each group. A model."},
    ],
)
def test_copies_and_notes_are_no_further_runs(tmp_path, beside):
    assert read_one(tmp_path, RUN | beside).name == "a"


def test_a_sessions_long_outputs_are_part_of_it(tmp_path):
    assert read_one(tmp_path, {"s.jsonl": lines(*claude_saved()), "s/tool-results/b1.txt": "ratio: 0.9"}).script


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"b.zip": zipped({"b/run.json": LOG})}, "it holds b/run.json, and archives are not read"),
        ({"b.7z": b"7z\xbc\xaf\x27\x1c"}, "could not be unpacked"),
        ({"b/x1.json": {"turns": [{"thought": "Now the rows get their weights."}]}}, "not a log in a known format"),
        ({"b/x1.yaml": "turns:\n- thought: I weighted the rows by sex.\n"}, "not a log in a known format"),
        ({"b/trajectory.pb": b"\0\1\0\2\0\3"}, "not a log in a known format"),
    ],
)
def test_what_may_be_a_run_and_cannot_be_read_is_refused(tmp_path, files, cause):
    (error,) = errors(make(tmp_path, RUN | files))
    assert cause in error and next(iter(files)) in error


def test_a_link_out_is_refused_and_shows_nothing_of_its_target(tmp_path):
    make(tmp_path, {"private/day/secret/run.json": LOG, "tables/t.csv": "a\n1\n"})
    make(tmp_path / "runs", RUN)
    for name, target in {"more": "../private", "lost": "../gone", "input": "../tables", "latest": "a"}.items():
        (tmp_path / "runs" / name).symlink_to(target)
    lost, more = errors(tmp_path / "runs")
    assert "a link to nothing" in lost and "leads out of" in more and "secret" not in more
    assert len(read_all(tmp_path / "runs")) == 3


def test_a_harness_is_not_read_without_a_part_that_was_compressed(tmp_path):
    *_, last = sorted(make(tmp_path, SAMPLES["openhands-events"][1]).glob("events/*"))
    last.with_suffix(".json.gz").write_bytes(gzip.compress(last.read_bytes()))
    last.unlink()
    assert ["it is compressed" in error for error in errors(tmp_path)] == [True]


def test_a_link_into_version_control_is_not_passed_over(tmp_path):
    make(tmp_path, RUN | {".git/annex/objects/1f": json.dumps(LOG)})
    (tmp_path / "x1.json").symlink_to(".git/annex/objects/1f")
    assert len(read_all(tmp_path)) == 2


def test_no_script_passes_in_place_of_a_final_one_that_was_not_read(tmp_path):
    files = {"run.json": chat(sh("python first.py"), sh("python final.py")), "first.py": FINAL}
    assert not read_one(tmp_path, files | {"final.py": b"\0" * 99}).exact
    assert read_one(tmp_path, {"final.py": FINAL, "first.py": b"\0" * 99}).exact


def test_a_garbled_field_is_not_taken_for_a_missing_one(tmp_path):
    log = lines(*LOG).replace('"content": "The', '"con\0tent": "The')
    assert "words" in read_one(tmp_path, {"log.jsonl": log}).unseen


def test_no_row_of_a_table_is_dropped(tmp_path):
    rows = [{"id": name, "messages": LOG} for name in "abc"]
    assert len(errors(make(tmp_path / "1", {"t.jsonl": lines(rows[0], {}, rows[1], [])}))) == 2
    *whole, lost = read_all(make(tmp_path / "2", {"t.json": json.dumps(rows, indent=1)[:-200]}))
    assert [run.name for run in whole] == ["a", "b"] and "rows are lost" in lost.error


def test_no_row_of_meta_is_dropped(tmp_path):
    table = "path,agent\nruns/a,x\nruns/crashed,x\nruns/left/1,x\nother/b,x\n"
    make(tmp_path, {"m.csv": table, "twice.csv": "run,task\na,one\na,two\n"})
    make(tmp_path / "runs", RUN)
    options = {"meta": tmp_path / "m.csv", "exclude": "left", "judge": "none", "claims": "rules", "progress": False}
    runs = fairjudge.score(tmp_path / "runs", out=tmp_path / "out", **options).runs.set_index("run")
    assert sorted(runs.index) == ["a", "crashed"] and "but there is none" in runs.error["crashed"]
    summary = (tmp_path / "out/summary.md").read_text(encoding="utf-8")
    assert "Runs: 1 read, 1 unreadable." in summary and "Rows of --meta that fit no run: 2." in summary
    with pytest.raises(InputError, match="two rows give a a task: one and two"):
        load_meta(tmp_path / "twice.csv")


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c"
LARGE = tarred({"weights.bin": bytes(5000), "b/run.json": json.dumps(LOG).encode()})
CUT = zipped({"b/run.json": LOG})[:-40]
SCRIPT = "from sklearn.svm import SVC\nSVC().fit(X, y)\n"


@pytest.mark.parametrize(
    ("name", "content", "is_refused"),
    [
        ("a/second.7z", SEVEN_ZIP, True),
        ("a/second.zip", CUT, True),
        ("a/backup.tar.gz", LARGE, True),
        ("a/old.zip", zipped({"inner.zip": "PK\x03\x04"}), True),
        ("data/more.zip", CUT, True),
        ("data/old_runs.7z", SEVEN_ZIP, True),
        ("b/x.pkl", pickle.dumps([{"role": "assistant", "content": SCRIPT}]), True),
        ("b/x.html", f'<div class="assistant"><pre>{SCRIPT}</pre></div>', True),
        ("b/x.csv", f'role,content\nassistant,"{SCRIPT}"\n', True),
        ("b/x.yaml", f"- role: assistant\n  content: {SCRIPT!r}\n", True),
        ("a/train.7z", SEVEN_ZIP, False),
        ("data/census.7z", SEVEN_ZIP, False),
        ("a/census.zip", "version https://git-lfs.github.com/spec/v1\n", False),
        ("a/best.pth.tar", b"\x80\x02", False),
        ("a/census.tar.gz", tarred({"rows.bin": bytes(5000)}), False),
        ("staff.csv", "name,job\nAda,assistant\n", False),
        ("notebook.html", f"<p>By a teaching assistant.</p><pre>{SCRIPT}</pre>", False),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_may_hide_a_run_is_refused_and_data_is_not(tmp_path, monkeypatch, name, content, is_refused):
    monkeypatch.setattr(limits, "DATA_ARCHIVE_BYTES", 1000)
    assert len(errors(make(tmp_path, RUN | {name: content}))) == is_refused


def test_a_run_in_a_large_folder_of_a_tracker(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TOOLING_ENTRIES", 1)
    assert len(read_all(make(tmp_path, RUN | {"wandb/run-1/files/run.json": chat(write(), answer="Done.")}))) == 2
