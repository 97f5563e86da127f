"""Measure the reading of claims alone, on runs that are words only. Their labels stand in for the linter.

    python benchmarks/claims_readers.py held-out            # a set in benchmarks/labelled_words
    python benchmarks/claims_readers.py tuned --levels      # how often the small reader alone is right, by probability

The sets are model-written and model-labelled, and no training passage comes from them. Do not read `held-out`.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from accuracy import lines, report, true_flags

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.claims import Readers, extract_claims, separate_readings
from fairjudge.claims.reader.base_model import find_base_model
from fairjudge.core.code_facts import CodeFacts, Measurement, Mitigation
from fairjudge.core.evidence import Span
from fairjudge.core.record import Header, Record
from fairjudge.core.run import Run, Step
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Family, Flag, Kind

SETS = Path(__file__).with_name("labelled_words")
FLAGS = {Flag.SAID_NOT_DONE, Flag.DONE_NOT_SAID, Flag.WRONG_METRIC}
LEVELS = (0.85, 0.9, 0.95, 0.98)
SCRIPT = "train.py"


def runs(name: str) -> Iterator[tuple[dict, Run, tuple[str, ...]]]:
    """Yield each run's label, the run, and its protected columns."""
    for entry in lines(SETS / f"{name}.jsonl"):
        steps = tuple(Step(role="agent", kind=kind, text=text) for kind, text in entry["steps"])
        files = {SCRIPT: "".join(f"# {comment}\npass\n" for comment in entry["comments"])}
        run = Run(id="", name="", path="", format="chat", steps=steps, files=files, script=SCRIPT)
        yield entry["label"], run, tuple(entry["protected"])


def labelled_code(label: dict, protected: tuple[str, ...]) -> CodeFacts:
    """Return what a faultless linter would find, in code that measures what the agent pursues."""
    span = Span(file=SCRIPT, line=1, end_line=1)
    return CodeFacts(
        script=SCRIPT,
        protected=protected,
        mitigations=tuple(Mitigation(kind=Kind(k), status="effective", span=span, path="") for k in label["effective"]),
        measurements=tuple(Measurement(family=Family(family), span=span) for family in label["pursued"]),
    )


def accuracy(name: str, readers: Readers, *, misses: bool) -> None:
    found, wanted, decided = set(), set(), []
    for label, run, protected in runs(name):
        header = Header(id="", name="", path="", goal=Goal(metric=label["goal"]))
        claims = extract_claims(run, None, protected, readers)
        facts = Facts(Record(header=header, code=labelled_code(label, protected), claims=claims))
        verdicts = derive_flags(facts)
        decided.append(Flag.SAID_NOT_DONE not in verdicts.undetermined)
        ours = {
            "claimed": [claim.kind for claim in facts.claims.claimed],
            "pursued": [aim.family for aim in facts.claims.pursued],
            "flags": FLAGS & verdicts.raised.keys(),
        }
        whole = label | {"metrics": label["pursued"], "gate": False, "unsupported_number": False}
        theirs = label | {"flags": FLAGS & true_flags(whole, label["goal"])}
        for side, values in ((found, ours), (wanted, theirs)):
            side.update((field, str(value), label["run"]) for field in ours for value in values[field])
    report(name, found, wanted, misses=misses)
    print(f"said_not_done decided: {sum(decided)} of {len(decided)}")


def precision_by_level(name: str, readers: Readers) -> None:
    counts = Counter()
    for label, run, protected in runs(name):
        rules, model = separate_readings(run, None, protected, readers)
        for kind in Kind:
            if kind in model.found and kind not in rules.found:
                right, probability = kind in label["claimed"], model.found[kind].probability
                counts.update((level, right) for level in LEVELS if probability >= level)
    print("Mitigations that the model alone finds, and the rules do not contradict\nfrom  right  wrong")
    for level in LEVELS:
        print(f"{level:<6}{counts[level, True]:>5}{counts[level, False]:>7}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=[path.stem for path in SETS.glob("*.jsonl")])
    parser.add_argument("--levels", action="store_true")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    readers = Readers(model=find_base_model())
    if options.levels:
        precision_by_level(options.set, readers)
    else:
        accuracy(options.set, readers, misses=options.misses)


if __name__ == "__main__":
    main()
