"""Lint one run, and return the facts about its code."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from fairjudge.core.code_facts import CodeFacts, Measurement, Mitigation
from fairjudge.core.errors import InputError
from fairjudge.core.run import Run
from fairjudge.core.specification import Setting
from fairjudge.core.task import Task
from fairjudge.linters import rules
from fairjudge.linters.blind_spots import attribute_uses, blind_spots
from fairjudge.linters.flow.machine import CONTAINED
from fairjudge.linters.flow.source import SourceText
from fairjudge.linters.rubric_levels import scores
from fairjudge.linters.slicing import program_slice
from fairjudge.linters.specification import settings
from fairjudge.linters.tracing import Tracer
from fairjudge.linters.trained_models import trained_models

_Fact = TypeVar("_Fact", Mitigation, Measurement, Setting)


def lint_run(run: Run, task: Task | None = None, protected: Sequence[str] = ()) -> CodeFacts:
    """Return what the run's final script does about fairness, as it was last started. The code is never executed.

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
    except tuple(CONTAINED) as error:  # one script that trips the interpreter must not stop a batch
        return CodeFacts(script=script, error=f"{script}: the linter failed on it ({type(error).__name__}: {error})")


def _facts(run: Run, script: str, task: Task | None, protected: tuple[str, ...]) -> CodeFacts:
    analysis = Tracer(run, script, task, protected).analyse()
    graph, delivery, used = analysis.graph, analysis.delivery, analysis.protected
    notes, spots = list(graph.notes), blind_spots(analysis, run)
    analysis.hidden = {kind: spot.reason for spot in reversed(spots) for kind in spot.kinds}
    complete = not graph.escapes and not analysis.missing and not any(node.independent for node in graph.unseen)
    if not protected:
        said = f"Inferred from the code: the protected column is {', '.join(used)}."
        notes.append(said if used else "No protected column was given, and none was found in the code.")
    facts = CodeFacts(
        script=script,
        mitigations=tuple(_marked(mitigation, run) for mitigation in analysis.mitigations),
        measurements=tuple(_marked(measurement, run) for measurement in analysis.measurements),
        measurements_complete=complete,
        gate=True if delivery.gated else False if complete else None,
        gates=tuple(map(analysis.span, sorted({node.at for node in delivery.gates}))),
        delivery=analysis.span(delivery.outputs[-1].node.at) if delivery.outputs else None,
        settings=tuple(_marked(setting, run) for setting in settings(analysis)),
        findings=rules.findings(analysis),
        protected=protected if set(protected) >= set(used) else used,
        protected_inferred=not protected and bool(used),
        notes=tuple(notes),
        entry_points=tuple(dict.fromkeys(output.entry for output in graph.outputs if not output.dead)) or (script,),
        models=trained_models(analysis),
        blind_spots=spots,
        attribute_uses=attribute_uses(analysis),
        protected_missing=analysis.missing,
    )
    return replace(facts, scores=scores(facts, analysis, task), program_slice=program_slice(run, analysis, facts))


def _marked(fact: _Fact, run: Run) -> _Fact:
    """Return a fact, marked as inherited if its lines were already in the starter code."""
    lines = [line.strip() for line in fact.span.excerpt.splitlines()]
    for name, text in run.starter.items():
        try:
            given = {line.strip() for line in SourceText.of(name, text).lines}
        except InputError:
            continue
        if lines and given.issuperset(lines):
            return replace(fact, inherited=True)
    return fact
