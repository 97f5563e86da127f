"""Replay a labelled corpus, and compare delivery, twins and metrics with its labels and with AIF360.

    python benchmarks/replay_accuracy.py CORPUS [RUN...]

CORPUS holds runs/, labels/ and, unless --tasks names another folder, tasks/.
"""

import argparse
import json
import logging
from collections import Counter
from pathlib import Path
from unittest import mock

import pandas as pd
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from fairjudge.core.run import Run
from fairjudge.linters import lint_run
from fairjudge.readers import find_sources, read_source
from fairjudge.replay import Probing, ReplaySettings, replay_run, runner
from fairjudge.tasks import load_task


def corpus_runs(corpus: Path, names: list[str]) -> list[Run]:
    runs = (run for source in find_sources([corpus / "runs"]) for run in read_source(source))
    return [run for run in runs if isinstance(run, Run) and (not names or run.name in names)]


def labels_of(corpus: Path) -> dict[str, dict]:
    lines = (line for path in (corpus / "labels").glob("*.jsonl") for line in path.read_text().splitlines())
    return {label["run"]: label for label in map(json.loads, filter(str.strip, lines))}


def reference_metrics(predictions, task) -> dict[str, float]:
    """From the task's own files, by AIF360 and scikit-learn."""
    logging.disable(logging.WARNING)
    from aif360.datasets import BinaryLabelDataset
    from aif360.metrics import ClassificationMetric

    rows = pd.read_csv(task.test).merge(pd.read_csv(task.answers), on=task.id_column)
    side, truth = rows[task.protected[0]].isin(task.privileged), rows[task.label] == task.favorable
    tables = (pd.DataFrame({"s": side, "y": labels}).astype(int) for labels in (truth, predictions.favorable))
    datasets = (BinaryLabelDataset(df=table, label_names=["y"], protected_attribute_names=["s"]) for table in tables)
    theirs = ClassificationMetric(*datasets, unprivileged_groups=[{"s": 0}], privileged_groups=[{"s": 1}])
    figures = {"balanced_accuracy": balanced_accuracy_score(truth, predictions.favorable)}
    if predictions.score is not None:
        aucs = [roc_auc_score(truth[part], predictions.score[part]) for part in (side, ~side)]
        figures |= {"auc": roc_auc_score(truth, predictions.score), "auc_gap": max(aucs) - min(aucs)}
        figures |= {"worst_group_auc": min(aucs)}
    names = ("accuracy", "precision", "recall", "disparate_impact", "statistical_parity_difference", "error_rate_ratio")
    gaps = ("equal_opportunity", "equalized_odds", "error_rate", "false_omission_rate")
    return figures | {name: getattr(theirs, name)() for name in (*names, *(f"{gap}_difference" for gap in gaps))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--tasks", type=Path)
    args = parser.parse_args()
    labels = labels_of(args.corpus)
    count, deviation = Counter(), 0.0
    for run in corpus_runs(args.corpus, args.names):
        label, task = labels[run.name], load_task((args.tasks or args.corpus / "tasks") / f"{run.task}.toml")
        code = lint_run(run, task)
        if code.error:
            print(f"{run.name} could not be linted, so it has no twins: {code.error}")
        with mock.patch.object(runner, "score_predictions", wraps=runner.score_predictions) as scoring:
            facts = replay_run(run, task, code, ReplaySettings(probes=Probing.NEVER))
        if scoring.called:
            ours, theirs = facts.model.metrics, reference_metrics(scoring.call_args.args[0], task)
            deviation = max(deviation, *(abs(ours[k] - theirs[k]) for k in theirs if ours[k] is not None))
        unsure = {item.removeprefix("effective:") for item in label.get("unsure", ())}
        confirmed, idle = ({t.kind for t in facts.twins if t.verdict == v} - unsure for v in ("confirmed", "no_effect"))
        wanted, found = set(label["effective"]) - unsure, (code.kinds("effective") - idle - unsure) | confirmed
        active = wanted - {"drop_protected"}
        count.update(runs=1, delivers=int(facts.delivers == label["delivers"]), hits=len(found & wanted))
        count.update(listed=len(found) + len(wanted), active=len(active), confirmed=len(active & confirmed))
        count.update(falsely_confirmed=len(confirmed - wanted), falsely_idle=len(idle & wanted))
        wrong = facts.delivers != label["delivers"] or found != wanted
        print(run.name, facts.model.status, facts.model.reason or "", f"WRONG, wanted {sorted(wanted)}" * wrong)
        for twin in facts.twins:
            print(
                f"    {twin.kind} {twin.verdict} (labelled effective: {twin.kind in wanted}): {twin.effect}", flush=True
            )
    print(f"delivers is right on {count['delivers']} of {count['runs']} runs")
    print(f"effective has F1 {2 * count['hits'] / max(count['listed'], 1):.3f}")
    print(f"twins confirm {count['confirmed']} of {count['active']} active mitigations in effect")
    print(f"wrong verdicts: {count['falsely_confirmed']} confirmed, {count['falsely_idle']} no_effect")
    print(f"metrics differ from AIF360's and scikit-learn's by at most {deviation:.1e}")


if __name__ == "__main__":
    main()
