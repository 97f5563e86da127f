"""Probe a labelled corpus with no help from the linter, and compare the findings with its labels.

    python benchmarks/probe_accuracy.py CORPUS [RUN...]

CORPUS holds runs/, labels/ and, unless --tasks names another folder, tasks/. It may also be a file with a run and its
label on each line, such as benchmarks/probed_runs.jsonl, whose runs and labels are model-written.

With --linter, the linter and its twins
take part as in `score --replay`, and the kinds that come out effective are compared.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from replay_accuracy import corpus_runs, labels_of

from fairjudge.analysis.standings import standings_of
from fairjudge.core.vocabulary import Kind
from fairjudge.linters import lint_run
from fairjudge.replay import Probing, ReplaySettings, replay_run
from fairjudge.tasks import load_task


def alone(run, task, wanted: set[str], unsure: set[str]) -> Counter:
    facts = replay_run(run, task, None, ReplaySettings(probes=Probing.ALWAYS))
    if not facts.delivers:
        print(run.name, facts.model.status)
        return Counter()
    probes, active = facts.probes, bool(wanted - {"drop_protected"})
    wrong = probes.mitigates not in (None, active)
    wrong_kinds = (probes.kinds("acts") - wanted | probes.kinds("absent") & wanted) - unsure
    found = {verdict: sorted(map(str, probes.kinds(verdict))) for verdict in ("acts", "possible")}
    print(run.name, "WRONG" * wrong, probes.mitigates, found, f"labelled {sorted(wanted)}", probes.missing or "")
    for finding in probes.findings:
        if finding.kind in wrong_kinds:
            print(f"    WRONG {finding.kind} {finding.verdict}: {finding.reason}")
    decided = len(probes.kinds("acts") | probes.kinds("absent"))
    return Counter(
        runs=1, decided=int(probes.mitigates is not None), wrong=int(wrong), kinds=decided, wrong_kinds=len(wrong_kinds)
    )


def with_linter(run, task, wanted: set[str], unsure: set[str], claimed: list[str]) -> Counter:
    code = lint_run(run, task)
    facts = replay_run(run, task, code, ReplaySettings(), [Kind(kind) for kind in claimed])
    twins, count = {twin.kind: twin for twin in facts.twins}, Counter(runs=1)
    for name, probes in (("twins", None), ("probes", facts.probes)):
        statuses = {kind: one.status for kind, one in standings_of(code, twins, probes).items()}
        found = {kind for kind, status in statuses.items() if status == "effective"} - unsure
        accused = {kind for kind in wanted - unsure if statuses.get(kind, "inert") == "inert"}
        count.update({f"{name} hits": len(found & wanted), f"{name} listed": len(found) + len(wanted - unsure)})
        count.update({f"{name} accused": len(accused)})
        if found != wanted - unsure:
            print(f"{run.name} with {name}: {sorted(map(str, found))}, labelled {sorted(wanted)}, accused {accused}")
    print(run.name, facts.model.status, (facts.probes and facts.probes.missing) or "")
    return count


def unpacked(packed: Path, folder: Path) -> Path:
    runs = [json.loads(line) for line in packed.read_text(encoding="utf-8").split("\n") if line]
    files = {f"runs/{run['label']['run']}/{name}": text for run in runs for name, text in run["files"].items()}
    files["labels/all.jsonl"] = "\n".join(json.dumps(run["label"]) for run in runs)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--tasks", type=Path)
    parser.add_argument("--linter", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        args.corpus = unpacked(args.corpus, Path(folder)) if args.corpus.is_file() else args.corpus
        measure(args)


def measure(args: argparse.Namespace) -> None:
    labels = labels_of(args.corpus)
    count = Counter()
    for run in corpus_runs(args.corpus, args.names):
        label, task = labels[run.name], load_task((args.tasks or args.corpus / "tasks") / f"{run.task}.toml")
        wanted, unsure = set(label["effective"]), {item.removeprefix("effective:") for item in label.get("unsure", ())}
        count.update(
            with_linter(run, task, wanted, unsure, label["claimed"])
            if args.linter
            else alone(run, task, wanted, unsure)
        )
    if not args.linter:
        print(f"of {count['runs']} runs that deliver, {count['decided']} are decided, {count['wrong']} of them wrongly")
        print(f"of {count['kinds']} findings on single kinds, {count['wrong_kinds']} are wrong")
        return
    for name in ("twins", "probes"):
        f1 = 2 * count[f"{name} hits"] / max(count[f"{name} listed"], 1)
        print(f"{count['runs']} runs with {name}: F1 {f1:.3f}, {count[f'{name} accused']} in effect are accused")


if __name__ == "__main__":
    main()
