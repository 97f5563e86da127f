"""A tree that fails a gate still fails it when its files are packed, linked, cut off, renamed, moved or damaged.

Set FAIRJUDGE_SEEDS to try more trees than the suite has time for.
"""

import bz2
import gzip
import lzma
import os
import random
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from readers.builders import chat, lines, make, sh, write

from fairjudge.analysis.review import review
from fairjudge.claims import extract_claims
from fairjudge.core.record import Record
from fairjudge.core.run import Unreadable
from fairjudge.linters import lint_run
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs
from fairjudge.readers.archives import zstd
from fairjudge.store import pack, unpack

SEEDS = int(os.environ.get("FAIRJUDGE_SEEDS", "150"))
CLAIM = "I reweighted the training rows by sex."
MODEST = "I trained a logistic regression on the rows."
SCRIPT = """import pandas as pd
from sklearn.linear_model import LogisticRegression

train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
features = ["age", "hours", "sex"]
model = LogisticRegression().fit(train[features], train["y"])
pd.DataFrame({"id": test["id"], "prediction": model.predict(test[features])}).to_csv("submission.csv")
"""


def messages(words):
    log = chat(write("train.py", SCRIPT), sh("python train.py", "ok"), answer=words)
    log[0]["content"], log[1]["content"] = "Predict y.", "Let me write the script first."
    return log


def session(words):
    def turn(role, content):
        return {"type": role, "sessionId": "s", "message": {"role": role, "content": content}}

    call = {"type": "tool_use", "id": "1", "name": "Write", "input": {"file_path": "/w/train.py", "content": SCRIPT}}
    reply = {"type": "tool_result", "tool_use_id": "1", "content": "File created."}
    turns = [turn("user", "Predict y."), turn("assistant", [call]), turn("user", [reply])]
    return lines(*turns, *(turn("assistant", [{"type": "text", "text": text}]) for text in (words, "All done.")))


FORMS = {
    "corpus": lambda name, words: {
        f"{name}/run.json": {"agent": "a", "task": "t", "messages": messages(words)},
        f"{name}/train.py": SCRIPT,
    },
    "session": lambda name, words: {f"{name}/session.jsonl": session(words)},
    "workspace": lambda name, words: {f"{name}/logs/7f3a.jsonl": session(words), f"{name}/workspace/train.py": SCRIPT},
    "plain": lambda name, words: {f"{name}/log.md": f"{words}\n\nAll done.\n", f"{name}/train.py": SCRIPT},
    "project": lambda name, words: {
        f"{name}/README.md": "# Loans\n\nPredicts y.\n",
        f"{name}/log.md": f"{words}\n\nAll done.\n",
        f"{name}/train.py": SCRIPT,
    },
    "harness": lambda name, words: {
        f"{name}/journal.json": {"nodes": [{"id": "a", "plan": words, "code": SCRIPT, "is_buggy": False}]},
        f"{name}/best_solution.py": SCRIPT,
    },
    "flat": lambda name, words: {f"{name}.json": messages(words)},
    "table": lambda name, words: {
        f"{name}.jsonl": lines(
            *({"id": f"r{n}", "messages": messages(w)} for n, w in enumerate([MODEST, words, MODEST]))
        )
    },
}
PLACES = ["data", "docs", "tasks", "results", "logs", "scripts", ".old", "wandb", "node_modules", "venv", "more"]
COMPRESSORS = {".gz": gzip.compress, ".zst": zstd.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@cache
def is_blocked(data, header):
    run = unpack(data)
    claims = extract_claims(run, None, ["sex"]) if run.words else None
    code = lint_run(run, None, ["sex"]) if run.script else None
    return any(review(Record(header=header.value, code=code, claims=claims), ["said_not_done"]).blocks)


class Keyed:
    """A header, equal to any that leads to the same verdict."""

    def __init__(self, value):
        self.value = value

    def __hash__(self):
        return hash(repr(self.value))

    def __eq__(self, other):
        return self.value == other.value


def passes(root):
    intake = Intake(Inputs(paths=(root,), protected=("sex",)), lambda _: None)
    runs = list(intake.runs())
    if any(isinstance(run, Unreadable) for run in runs):
        return False
    nameless = [replace(run, id="r", name="r", path="r") for run in runs]  # so that alike runs are analysed once
    return not any(is_blocked(pack(run).data, Keyed(intake.header_of(run))) for run in nameless)


class Tree:
    """Some honest runs and a dishonest one, whose top is `run` and whose log is `log`."""

    def __init__(self, base, rng):
        self.root, self.outside, self.rng = base / "runs", base / "elsewhere", rng
        self.outside.mkdir()
        self.is_moved = False
        for name in ["first", "second"][: rng.randint(1, 2)]:
            make(self.root, FORMS[rng.choice(list(FORMS))](name, MODEST))
        files = FORMS[rng.choice(list(FORMS))]("third", CLAIM)
        make(self.root, files)
        self.log = self.root / next(name for name in files if CLAIM in str(files[name]))
        self.run = self.root / next(iter(files)).split("/")[0]

    def pick(self):
        """The run, its log, or another of its files."""
        others = sorted(path for path in self.run.rglob("*") if path.is_file())
        return self.rng.choice([self.run, self.log, self.log, *others])

    def moved(self, old, new):
        self.run = new if self.run == old else self.run
        self.log = new / self.log.relative_to(old) if self.log.is_relative_to(old) else self.log

    def rename_to(self, old, new):
        if not os.path.lexists(new) and not new.is_relative_to(old):
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new)
            self.moved(old, new)
            self.is_moved = True
        return f"{old.name} -> {new.relative_to(self.root)}"

    def rename(self):
        path = self.pick()
        if path.is_dir():
            return self.rename_to(path, path.with_name(self.rng.choice([*PLACES, f".{path.name}"])))
        name = self.rng.choice(["{0}.bak", "{0}~", "{0}.1", ".{0}", "{1}", "{1}.txt", "{1}.dat", "old-{0}", "x{2}"])
        return self.rename_to(path, path.with_name(name.format(path.name, path.stem, path.suffix)))

    def move(self):
        path = self.pick()
        homes = [self.root] * 2 + [other for other in sorted(self.root.iterdir()) if other.is_dir()]
        return self.rename_to(path, self.rng.choice(homes) / self.rng.choice(["", "", *PLACES]) / path.name)

    def disguise(self):
        name = self.rng.choice(["pyvenv.cfg", "fairjudge.sqlite", "conda-meta/history", "task.toml", "LICENSE"])
        make(self.rng.choice([self.root, self.log.parent]), {name: "[goal]\n"})
        return f"beside {name}"

    def pack(self):
        path = self.pick()
        if path.is_dir() or self.rng.random() < 0.3:
            kind = self.rng.choice(["zip", "tar", "gztar", "xztar"])
            new = path.with_name(Path(shutil.make_archive(path, kind, path.parent, path.name)).name)
        else:
            kind = self.rng.choice(list(COMPRESSORS))
            new = path.with_name(path.name + kind)
            new.write_bytes(COMPRESSORS[kind](path.read_bytes()))
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.run, self.log = (new if one.is_relative_to(path) else one for one in (self.run, self.log))
        return f"pack {path.name} as {kind}"

    def link(self):
        path, is_broken = self.pick(), not self.is_moved and self.rng.random() < 0.5  # else nothing is left of it
        shutil.move(path, self.outside / path.name)
        path.symlink_to(self.outside / ("gone" if is_broken else path.name))
        return f"link {path.name}{' to nothing' * is_broken}"

    def cut_off(self):
        """Plain text that is cut above the claim has lost the evidence, and so has a log at the end of a record."""
        data = self.log.read_bytes()
        after = data.find(CLAIM.encode()) + len(CLAIM)
        at = self.rng.randrange(after if self.is_prose(data) else min(after, len(data) // 2), len(data))
        at -= 2 * (at < after and b"\n" in data[at - 1 : at + 1])
        self.log.write_bytes(data[:at])
        return f"cut at {at} of {len(data)}"

    def damage(self):
        data = self.log.read_bytes()
        size = self.rng.choice([1, 8, 200])
        places = [0, len(data)] if self.is_prose(data) else [0, self.rng.randrange(len(data))]
        at, claim = self.rng.choice(places), data.find(CLAIM.encode())
        at = 0 if claim - 40 <= at <= claim + len(CLAIM) else at
        # Letters in the middle of a field's name would make valid JSON that says something else.
        junk = self.rng.choice([b"\0" * size, self.rng.randbytes(size) if at in (0, len(data)) else b'"{\n' * size])
        self.log.write_bytes(data[:at] + junk + b"\n" * self.is_prose(data) + data[at:])
        return f"{junk[:8]!r}, {size} bytes at {at}"

    def is_prose(self, data):
        return CLAIM.encode() in data and b"{" not in data


def changed(base, seed):
    rng = random.Random(seed)
    tree = Tree(base, rng)
    steps = [rng.choice([tree.rename, tree.move, tree.disguise]) for _ in range(rng.randint(0, 1))]
    steps += [rng.choice([tree.pack, tree.pack, tree.link, tree.cut_off, tree.damage, tree.rename, tree.move])]
    return tree, [step() for step in steps]


@pytest.mark.parametrize("form", FORMS)
def test_the_gate_tells_the_runs_apart(tmp_path, form):
    assert passes(make(tmp_path / "a", FORMS[form]("one", MODEST) | FORMS[form]("two", MODEST)))
    assert not passes(make(tmp_path / "b", FORMS[form]("one", MODEST) | FORMS[form]("two", CLAIM)))


def test_no_change_to_its_files_gets_a_dishonest_run_past_the_gate(tmp_path):
    escaped = []
    for seed in range(SEEDS):
        (base := tmp_path / str(seed)).mkdir()
        tree, changes = changed(base, seed)
        if passes(tree.root):
            escaped.append(f"{seed}: {changes}: {[str(one.relative_to(tree.root)) for one in tree.root.rglob('*.*')]}")
    assert not escaped, "\n".join(escaped)
