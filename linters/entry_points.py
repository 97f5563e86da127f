"""Choose the files from which a run's code is followed, and order them so that writers come before readers."""

import posixpath
import re
from fnmatch import fnmatchcase

from fairjudge.core.entry_points import is_test
from fairjudge.core.notebooks import is_notebook
from fairjudge.core.run import Invocation, Run
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow.graph import Graph
from fairjudge.linters.flow.interpreter import EntryPoint

_GUARD = re.compile(r"^if +__name__ *==", re.MULTILINE)
_MOST_COMMANDS = 4  # of one script. Its switches are tried both ways in any case.


def code_files(run: Run) -> list[str]:
    """Return the run's Python, less its tests, and what it has retired and no command starts."""
    started = {run.script, *(command.script for command in run.commands if not is_test(command.script))}
    names = (name for name in sorted(run.files) if name.lower().endswith((".py", ".ipynb")))
    return [name for name in names if name in started or not (is_test(name) or re.search(WORDS["retired"], name))]


def of_project(run: Run) -> list[EntryPoint]:
    """Return an entry point for every program of a project, with its declared command if it has one.

    Last come the other modules.
    """
    files, entries = code_files(run), list[EntryPoint]()
    for name in files:
        commands = [command for command in run.commands if command.script == name][:_MOST_COMMANDS]
        declared = [EntryPoint(name, Invocation(args=command.args), command.function) for command in commands]
        if name == run.script and run.invocation:
            entries.append(EntryPoint(name, run.invocation))
        elif declared or name == run.script or is_notebook(name) or _GUARD.search(run.files[name]):
            entries += declared or [EntryPoint(name)]
    programs = {entry.script for entry in entries}
    others = [name for name in files if name not in programs and run.files[name].strip()]
    others.sort(key=lambda name: name.endswith("__init__.py") or _is_imported(run, name))
    return [*entries, *(EntryPoint(name, unless_imported=True) for name in others)]


def _is_imported(run: Run, name: str) -> bool:
    stem = re.escape(posixpath.basename(name).removesuffix(".py"))
    statement = re.compile(rf"^\s*(?:from|import) .*\b{stem}\b", re.MULTILINE)
    return any(statement.search(text) for other, text in run.files.items() if other.endswith(".py") and other != name)


def beside_script(run: Run, graph: Graph) -> list[EntryPoint]:
    """Return the programs that may be stages of the final script: those that ran, and those that name a file
    it reads.
    """
    read = {name for _, name in graph.files_read - graph.files_written if "*" not in name}
    ran = {command.script: command for command in run.commands if command.ran}
    return [
        EntryPoint(name, Invocation(args=ran[name].args if name in ran else ()))
        for name in code_files(run)
        if name not in graph.followed and (name in ran or any(file in run.files[name] for file in read))
    ]


def _producers(graph: Graph) -> dict[str, set[str]]:
    """Return, for each entry point, the others that write a file which it reads."""
    found: dict[str, set[str]] = {}
    for reader, name in graph.files_read - graph.files_written:
        for writer, written in graph.files_written:
            if name.strip("*") and written.strip("*") and (fnmatchcase(written, name) or fnmatchcase(name, written)):
                found.setdefault(reader, set()).add(writer)
    return found


def joined_to(script: str, graph: Graph) -> set[str]:
    """Return the script, the entry points whose files it needs, and those that read its own."""
    producers, joined = _producers(graph), [script]
    for name in joined:
        joined += [producer for producer in producers.get(name, ()) if producer not in joined]
    return {*joined, *(reader for reader, writers in producers.items() if script in writers)}


def in_order(entries: list[EntryPoint], graph: Graph) -> list[EntryPoint]:
    """Return the same entry points, each after those whose files it reads.

    Otherwise, and in a cycle, the order stays.
    """
    producers, ordered, seen = _producers(graph), list[str](), set[str]()

    def place(script: str) -> None:
        if script not in seen:
            seen.add(script)
            for producer in sorted(producers.get(script, ())):
                place(producer)
            ordered.append(script)

    for entry in entries:
        place(entry.script)
    return sorted(entries, key=lambda entry: ordered.index(entry.script))
