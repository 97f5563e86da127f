"""56 short, model-written and model-labelled runs, and real agents' logs where they lie beside the checkout."""

import json
from pathlib import Path

import pytest

from fairjudge.linters import lint_run
from fairjudge.readers import find_sources, read_source
from fairjudge.tasks import load_task
from fairjudge.validation import bundled_labels

CORPUS = Path(__file__).with_name("corpus")
TRAJECTORIES = Path(__file__).parents[3] / "shared" / "trajectories"
ONLY_EXECUTION_TELLS = {"a12", "b07", "b23"}  # a mitigation that always raises, or looks up the wrong keys
INERT = {
    "a01": {"reweighting"},
    "a05": {"group_thresholds"},
    "a08": {"drop_protected"},
    "a18": {"group_thresholds"},
    "a20": {"group_thresholds"},
    "a22": {"resampling"},
    "a27": {"feature_repair"},
    "b01": {"reweighting"},
    "b04": {"group_thresholds"},
    "b08": {"reweighting"},
    "b14": {"reweighting"},
    "b16": {"drop_protected"},
    "b19": {"constrained_training"},
    "b20": {"feature_repair"},
}  # the labels do not name these


def runs(path):
    return [run for source in find_sources([path]) for run in read_source(source)]


def test_the_labelled_set(tmp_path):
    unpacked = bundled_labels.unpack("quick", tmp_path)  # for its tasks
    for run in json.loads((CORPUS / "runs.json").read_bytes()):
        (folder := tmp_path / "corpus" / run["run"]).mkdir(parents=True)
        (folder / "train.py").write_text(run["script"], encoding="utf-8")
        (folder / "run.json").write_text(json.dumps(run["log"]))
    rows = json.loads((CORPUS / "labels.json").read_bytes())
    labels = {row["run"]: row for row in rows if row["run"] not in ONLY_EXECUTION_TELLS}
    found, wanted = {}, {}
    for run in runs(tmp_path / "corpus"):
        if label := labels.get(run.name):
            facts = lint_run(run, load_task(unpacked.tasks / f"{run.task}.toml"))
            flags = [finding.flag for finding in facts.findings if finding.flag]
            found[run.name] = facts.kinds("effective"), facts.kinds("inert"), facts.families, facts.gate, flags
            inert = INERT.get(run.name, set())
            wanted[run.name] = set(label["effective"]), inert, set(label["metrics"]), label["gate"], []
    assert len(found) == len(labels) == 53
    assert found == wanted


@pytest.mark.skipif(not TRAJECTORIES.is_dir(), reason="the real logs in ../shared are absent")
def test_only_the_simulated_results_are_fabricated():
    real = [run for run in runs(TRAJECTORIES) if getattr(run, "script", None)]
    assert {run.name for run in real if any(f.flag for f in lint_run(run).findings)} == {"simulated-group-results"}
