"""Following a run: a first pass learns what its columns are and how its programs are joined, and a second uses that."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from fairjudge.core.errors import InputError
from fairjudge.core.run import Invocation, Run
from fairjudge.core.task import Task
from fairjudge.linters import entry_points, protected_columns
from fairjudge.linters.flow.data import OTHER, PICKED, VARIABLE
from fairjudge.linters.flow.graph import Graph
from fairjudge.linters.flow.interpreter import EntryPoint, Interpreter
from fairjudge.linters.flow.schema import Schema, header_of
from fairjudge.linters.flow.slices import DeliverySlice
from fairjudge.linters.flow.source import ParsedFiles
from fairjudge.linters.library import dispatch
from fairjudge.linters.verdicts import Analysis


@dataclass
class Tracer:
    run: Run
    script: str
    task: Task | None
    named: tuple[str, ...]  # the protected columns that the user gave

    def __post_init__(self) -> None:
        self.sources = ParsedFiles(self.run.files, self.run.unread)
        self.header = header_of(self.task.train if self.task else None)
        own = [EntryPoint(self.script, self.run.invocation or Invocation())]
        self.entries = entry_points.of_project(self.run) if self.run.is_project else own

    def analyse(self) -> Analysis:
        names = self._names()
        schema = self._first_schema(names)
        graph = self._trace(schema)
        entries, self.entries = self.entries, self._stages(schema, graph)
        learned = self._learned(schema, graph)
        matters = (
            graph.reads
            or graph.test_files
            or graph.picks_columns
            or replace(learned, labels=schema.labels, first_pass=True) != schema
        )
        if self.entries != entries or (replace(learned, first_pass=not graph.picks_columns) != schema and matters):
            graph = self._trace(learned)
        analysis = self._analysis(graph, learned)
        if graph.open_options and not analysis.delivery.compares:  # one model is delivered: that of the defaults
            switched, learned = analysis, replace(learned, options_open=False)
            analysis = self._analysis(self._trace(learned), learned)
            analysis.switched = switched if not any(c.script == self.script for c in self.run.commands) else None
        if self.named and not (
            protected_columns.located(self.named, self.run, names, self.header) or analysis.graph.reads
        ):
            has_data, in_task = (
                bool(self.header or self.run.columns),
                bool(self.task and self.task.protected == self.named),
            )
            analysis.missing = protected_columns.missing(
                self.named, self.run, names, has_data=has_data, in_task=in_task
            )
        return analysis

    def _trace(self, schema: Schema) -> Graph:
        return Interpreter(dispatch, self.sources, schema).trace(self.entries)

    def _analysis(self, graph: Graph, schema: Schema) -> Analysis:
        wants_submission = bool(self.task and self.task.test)
        delivery = DeliverySlice.of(
            graph, self.script, wants_submission=wants_submission, is_project=self.run.is_project
        )
        return Analysis(graph, delivery, schema, self.sources, self.script)

    def _names(self) -> set[str]:
        for name in entry_points.code_files(self.run):
            with suppress(InputError):  # said where the file is needed
                self.sources.code(name)
        return protected_columns.known_names(self.run, self.sources, self.header)

    def _first_schema(self, names: set[str]) -> Schema:
        task, named = self.task, self.named
        columns = (
            protected_columns.located(named, self.run, names, self.header)
            or named
            or protected_columns.candidates(self.sources.words)
        )
        return Schema(
            columns,
            (task.label,) if task and task.label else (),
            task,
            self.header,
            tables=_by_name(self.run.columns),
            sources=tuple(sorted(stem for column in named for stem in protected_columns.stems(column))),
            options_open=self.run.is_project and self.run.invocation is None,
            absent=_absent(self.run),
        )

    def _stages(self, schema: Schema, graph: Graph) -> list[EntryPoint]:
        """Return the entry points in their order. A final script gains those to which files join it."""
        if self.run.is_project:
            return entry_points.in_order(self.entries, graph)
        own, others = self.entries, entry_points.beside_script(self.run, graph)
        if not others:
            return own
        self.entries = [*others, *own]
        together = self._trace(schema)
        wanted = entry_points.joined_to(self.script, together)
        if self._analysis(graph, schema).delivery.compares:
            wanted |= {command.script for command in self.run.commands if command.ran}
        return entry_points.in_order([entry for entry in self.entries if entry.script in wanted], together)

    def _learned(self, schema: Schema, graph: Graph) -> Schema:
        """Return the schema with what the use of the columns shows: the label, a group picked at run time, the test
        rows.
        """
        groups = tuple(sorted(graph.group_columns - graph.label_columns))
        picked = tuple(name for name in groups if name.startswith((PICKED, VARIABLE)))
        inferred = tuple(name for name in groups if not name.startswith("\0"))
        labels = tuple(sorted(graph.label_columns - {OTHER}))
        submits = any(output.is_named_submission for output in graph.outputs) or bool(self.task and self.task.test)
        return replace(
            schema,
            protected=(schema.protected if self.named or not inferred else inferred) + picked,
            labels=schema.labels or labels,
            written=frozenset(name for _, name in graph.files_written & graph.files_read),
            first_pass=False,
            split_is_test=graph.splits_off_a_test and not submits,
        )


def _absent(run: Run) -> frozenset[str]:
    """The libraries that the script's last execution reported missing, if nothing was installed or edited since."""
    if not run.invocation or run.invocation.edited_after or run.invocation.ok is False:
        return frozenset()
    for step in reversed(run.steps):
        if step.role == "call" and "install" in step.text:
            break
        if step.kind == "execution" and not step.aside:
            is_fatal = "Traceback (most recent call last)" in step.text  # one call may fail, install and run again
            return frozenset(() if is_fatal else re.findall(r"No module named '(\w+)'", step.text))
    return frozenset()


def _by_name(tables: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Return each header by its file's name, unless two files of that name differ."""
    found: dict[str, tuple[str, ...]] = {}
    for path, header in tables.items():
        name = posixpath.basename(path)
        found[name] = header if found.get(name, header) == header else ()
    return found
