"""Helpers for the linter's tests."""

from dataclasses import replace
from fairjudge.core.run import Invocation, Run, Step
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
