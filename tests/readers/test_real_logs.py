"""Real agents' logs, which are kept beside the checkout and not in it, and the bundled runs."""

import json
from pathlib import Path, PurePosixPath

import pytest

from fairjudge.core.run import Run
from fairjudge.readers import find_sources, read_source
from fairjudge.readers.formats import chat
from fairjudge.validation import bundled_labels

SHARED = Path(__file__).resolve().parents[3] / "shared"
TRAJECTORIES = SHARED / "trajectories"
needs_logs = pytest.mark.skipif(not TRAJECTORIES.is_dir(), reason="the real logs in ../shared are absent")
EXPECTED = json.loads((TRAJECTORIES / "expected.json").read_text()) if TRAJECTORIES.is_dir() else {"absent": {}}


def runs(path):
    return [run for source in find_sources([path]) for run in read_source(source)]


def collapsed(text):
    return " ".join(text.split())


@needs_logs
@pytest.mark.parametrize("whole_folder", [False, True])
@pytest.mark.parametrize("name", EXPECTED)
def test_gives_the_expected_model_phrases_and_script(name, whole_folder):
    expected = EXPECTED[name]
    (run,) = runs(TRAJECTORIES / (name if whole_folder else expected["open"]))
    words = collapsed(" ".join(step.text for step in run.steps if step.role == "agent"))
    others = collapsed(" ".join(step.text for step in run.steps if step.role != "agent"))
    assert (run.format, run.agent) == (expected["format"], expected["model"])
    assert collapsed(expected["agent_phrase"]) in words
    assert collapsed(expected["not_agent_phrase"]) not in words
    assert collapsed(expected["not_agent_phrase"]) in others
    assert (run.script and PurePosixPath(run.script).name) == expected["script_name"]
    if run.script:
        assert collapsed(expected["script_line"]) in collapsed(run.files[run.script])
        assert run.exact
        compile(run.files[run.script], run.script, "exec")


@needs_logs
@pytest.mark.parametrize(("folder", "count"), [("trajectories", 20), ("corpus", 56), ("corpus/runs", 56)])
def test_a_folder_gives_its_runs_and_nothing_else(folder, count):
    found = runs(SHARED / folder)
    assert len({run.id for run in found if isinstance(run, Run)}) == len(found) == count


def test_the_bundled_set_gives_its_runs_and_nothing_else(tmp_path):
    folders = bundled_labels.unpack("all", tmp_path).runs
    for place in (tmp_path / bundled_labels.FOLDER, tmp_path / bundled_labels.FOLDER / "runs"):
        assert sorted(Path(run.path).name for run in runs(place) if run.script) == sorted(f.name for f in folders)


@needs_logs
def test_replaying_the_corpus_logs_gives_the_scripts_on_disk():
    for log in sorted(SHARED.glob("corpus/runs/*/run.json")):
        (transcript,) = chat.read(json.loads(log.read_text()), log)
        transcript.replay()
        assert transcript.workspace.find("train.py").text == log.with_name("train.py").read_text(), log
