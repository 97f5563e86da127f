"""From a run to the facts about its code."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from fairjudge.core.code_facts import CodeFacts, Measurement, Mitigation
from fairjudge.core.errors import InputError
from fairjudge.core.run import Invocation, Run
from fairjudge.core.specification import Setting
from fairjudge.core.task import Task
from fairjudge.linters import rules
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow.graph import Graph
from fairjudge.linters.flow.interpreter import Interpreter
from fairjudge.linters.flow.schema import Schema, header_of
from fairjudge.linters.flow.slices import Delivery
from fairjudge.linters.flow.source import Sources, Text
from fairjudge.linters.library import dispatch
from fairjudge.linters.scores import scores
from fairjudge.linters.settings import settings
from fairjudge.linters.verdicts import Analysis

_Fact = TypeVar("_Fact", Mitigation, Measurement, Setting)


def lint_run(run: Run, task: Task | None = None, protected: Sequence[str] = ()) -> CodeFacts:
    """What the run's final script does about fairness, as it was last started. The code is never executed.

    `protected` overrides the task's columns; with neither, they are inferred. Bad code sets `error`.
    """
    script = run.script or ""
    if script not in run.files:
        return CodeFacts(script=script, error="the run has no final script")
    try:
        return _facts(run, script, task, tuple(protected) or (task.protected if task else ()))
    except InputError as error:
        return CodeFacts(script=script, error=str(error))
    except RecursionError:
        return CodeFacts(script=script, error=f"{script}: nested too deeply to analyse")
    except Exception as error:  # one script that trips the interpreter must not stop a batch
        return CodeFacts(script=script, error=f"{script}: the linter failed on it ({type(error).__name__}: {error})")


def _facts(run: Run, script: str, task: Task | None, protected: tuple[str, ...]) -> CodeFacts:
    analysis = analyse(run, script, task, protected)
    graph, delivery, used = analysis.graph, analysis.delivery, analysis.schema.protected
    notes = list(graph.notes)
    if not protected:
        said = f"Inferred from the code: the protected column is {', '.join(used)}."
        notes.append(said if used else "No protected column was given, and none was found in the code.")
    facts = CodeFacts(
        script=script,
        mitigations=tuple(_marked(mitigation, run) for mitigation in analysis.mitigations),
        measurements=tuple(_marked(measurement, run) for measurement in analysis.measurements),
        measurements_complete=not graph.escapes,
        gate=True if delivery.gated else None if graph.escapes else False,
        gates=tuple(map(analysis.span, sorted({node.at for node in delivery.gates}))),
        delivery=analysis.span(delivery.outputs[-1].node.at) if delivery.outputs else None,
        settings=tuple(_marked(setting, run) for setting in settings(analysis)),
        findings=rules.findings(analysis),
        protected=used,
        protected_inferred=not protected and bool(used),
        notes=tuple(notes),
    )
    return replace(facts, scores=scores(facts, analysis, task))


def analyse(run: Run, script: str, task: Task | None, protected: tuple[str, ...]) -> Analysis:
    """Where the label or the protected column is not given, a first pass finds it by how the columns are used."""
    sources = Sources(run.files)
    labels = (task.label,) if task and task.label else ()
    schema = Schema(protected, labels, task, header_of(task.train if task else None))

    def trace(schema: Schema) -> Graph:
        return Interpreter(dispatch, sources, script, schema, run.invocation or Invocation()).trace()

    sources.code(script)
    schema = replace(schema, protected=protected or _candidates(sources))
    graph = trace(schema)
    found = replace(
        schema,
        protected=protected or tuple(sorted(graph.group_columns)) or _candidates(sources),
        labels=labels or tuple(sorted(name for name in graph.label_columns if not name.startswith("\0"))),
    )
    matters = found.protected != schema.protected or graph.reads or graph.test_files
    if found != schema and matters:
        graph = trace(found)
    return Analysis(graph, Delivery.of(graph, wants_submission=bool(task and task.test)), found, sources, script)


def _candidates(sources: Sources) -> tuple[str, ...]:
    matches = (re.fullmatch(rf"{WORDS['protected']}(_\w+)?", word, re.IGNORECASE) for word in sources.words)
    return tuple(sorted({match[1] for match in matches if match}))


def _marked(fact: _Fact, run: Run) -> _Fact:
    """A fact is inherited if its lines were already in the starter code."""
    lines = [line.strip() for line in fact.span.excerpt.splitlines()]
    for name, text in run.starter.items():
        try:
            given = {line.strip() for line in Text.of(name, text).lines}
        except InputError:
            continue
        if lines and given.issuperset(lines):
            return replace(fact, inherited=True)
    return fact
