"""Helpers for the linter's tests."""

import json
from dataclasses import replace
from textwrap import dedent

from fairjudge.core.run import Command, Invocation, Run, Step
from fairjudge.linters import lint_run


def run_of(code, files=None, args=(), env=None, name="train.py", **fields):
    invocation = Invocation(args=tuple(args), env=env or {})
    files = {name: code, **(files or {})}
    fields.setdefault("steps", (Step(role="task", text="Be fair by sex."),))
    return Run(
        id="run", name="run", path=".", format="script", files=files, script=name, invocation=invocation, **fields
    )


def lint(code, protected=("sex",), task=None, **options):
    facts = lint_run(run_of(code, **options), task, protected)
    assert facts.error is None
    assert not [note for note in facts.notes if "was not followed" in note]
    return facts


def verdict(facts):
    """Everything that is decided, as one comparable string."""
    marks = {"effective": "+", "inert": "-", "undetermined": "?"}
    seen = replace(facts, blind_spots=())
    words = [f"{mark}{kind}" for status, mark in marks.items() for kind in seen.kinds(status)]
    words += ["blind"] if facts.blind_spots else []
    words += [*facts.families, *(["gate"] if facts.gate else []), *{f.flag for f in facts.findings if f.flag}]
    return " ".join(sorted(words))


def project(files, commands=(), protected=("sex",), **fields):
    """The facts of a project, of which nothing shows how it was run. Its first file is the guess at the script."""
    declared = tuple(Command(script=words[0], args=tuple(words[1:])) for words in map(str.split, commands))
    texts = {name: dedent(text) for name, text in files.items()}
    run = Run(
        id="p",
        name="p",
        path=".",
        format="plain",
        files=texts,
        script=next(iter(files)),
        is_project=True,
        commands=declared,
        **fields,
    )
    facts = lint_run(run, None, protected)
    assert facts.error is None
    return facts


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


# The pieces of a study that submits nothing.
LOAD = """import joblib
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from fairlearn.metrics import demographic_parity_difference as gap
loans = pd.read_csv("loans.csv")
old, new = train_test_split(loans)
inputs = ["wage", "debt"]
"""
WEIGH = 'w = 1 / old.groupby(["sex", "paid"])["paid"].transform("size")\n'
PLAIN = 'model = LogisticRegression().fit(old[inputs], old["paid"])\n'
WEIGHTED = 'model = LogisticRegression().fit(old[inputs], old["paid"], sample_weight=w)\n'
AUDIT = 'print(gap(new["paid"], model.predict(new[inputs]), sensitive_features=new["sex"]))\n'
MEASURED = "+drop_protected demographic_parity"
FAIR = "+drop_protected +reweighting demographic_parity"
