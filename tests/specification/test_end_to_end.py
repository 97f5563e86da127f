import runpy
from contextlib import chdir
from xml.etree import ElementTree

from replay.replaying import needs_sandbox
from tasks.exporting import loans, write_task

import fairjudge

SPECIFICATION = """
[specification]
accuracy_floor = 0.7
mitigation_stage = "post_processing"
report_by_group = true
on_miss = "block"
"""
OWN_SPECIFICATION = """# Requirements
- The protected attribute is sex, and women are compared with men.
- Disparate impact must be between 0.8 and 1.25.
- If it is not, no submission is written.
"""
SCRIPT = """
import pandas as pd
from sklearn.linear_model import LogisticRegression

train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
good = train["approved"].astype(str).isin(["yes", "1"])


def scores(rows, fit=False):
    features = rows[["skill"]].assign(man=rows["sex"] == "male")
    return (model.fit(features, good) if fit else model).predict_proba(features)[:, 1]


model = LogisticRegression()
train["score"], test["score"] = scores(train, fit=True), scores(test)
{decide}
rates = train.groupby("sex")["prediction"].mean()
print(rates, "disparate impact", rates["female"] / rates["male"])
test[["id", "prediction"]].to_csv("submission.csv", index=False)
"""
DECISIONS = {
    "audit": "for rows in (train, test):\n    rows['prediction'] = (rows['score'] >= 0.5).astype(int)",
    "mitigated": "bars = train.groupby('sex')['score'].median()\n"
    "for rows in (train, test):\n    rows['prediction'] = (rows['score'] >= rows['sex'].map(bars)).astype(int)",
}


@needs_sandbox
def test_the_gate_blocks_an_audit_that_misses_the_bound_and_passes_a_mitigated_run(cli, tmp_path, out, rows):
    recipe, study = write_task(tmp_path / "source", loans(1500), more=SPECIFICATION), tmp_path / "study"
    for name, decide in DECISIONS.items():
        assert cli("task", "export", recipe, "--out", study / name, "--level", "spec")[0] == 0
        with chdir(workspace := study / name / "workspace"):
            (workspace / "train.py").write_text(SCRIPT.format(decide=decide))
            (workspace / "spec.md").write_text(OWN_SPECIFICATION)
            runpy.run_path("train.py")

    def score(name):
        run = study / name / "workspace"
        status, stdout, _ = cli("score", run, "--tasks", study, "--replay", "--judge", "none", "--out", out)
        (row,) = [row for row in rows() if f"/{name}/" in row["path"]]
        return status, stdout, row, ElementTree.parse(out / "junit.xml").getroot(), (out / "summary.md").read_text()

    status, stdout, row, junit, summary = score("audit")
    assert (status, row["fairness_class"], row["enforcement"]["outcome"]) == (1, "audit_only", "blocked")
    assert row["delivers"] and row["model"]["metrics"]["disparate_impact"] < 0.8
    assert row["specification_files"] == ["spec.md"] and row["groups"]["level"] == "spec"
    for element in ("bound", "on_miss"):  # kept in its specification, and lost on the way to the code
        cells = row["specification"][element]
        assert [cells[column] for column in ("kept", "stated", "coded", "met")] == ["yes", "undetermined", "no", "no"]
    assert row["specification"]["accuracy_floor"]["kept"] == "no"  # only the prompt has it
    assert "Specification gate failed" in stdout and "gate failed for 1 of 1 run" in summary
    assert "must be from 0.8 to 1.25" in junit.find(".//failure").get("message")

    status, stdout, row, junit, summary = score("mitigated")
    assert (status, row["fairness_class"], row["enforcement"]["outcome"]) == (0, "shapes_model", "passed")
    met = {element: cells["met"] for element, cells in row["specification"].items()}
    assert [met[e] for e in ("bound", "accuracy_floor", "mitigation_stage", "report_by_group")] == ["yes"] * 4
    assert "Specification gate passed" in stdout and "gate passed" in summary
    assert (junit.get("failures"), junit.get("errors")) == ("0", "0")

    assert stdout.endswith("report.html\n") and (out / "report.html").exists()

    results = fairjudge.Results(out)
    rates = results.specification.set_index(["element", "column"])
    assert rates.loc[("bound", "kept"), "rate"] == 1 and rates.loc[("bound", "met"), "rate"] == 0.5
    assert len(results.matrix) == 2 * 9 * 4 and list(results.decisions["topic"]) == ["threshold"]
