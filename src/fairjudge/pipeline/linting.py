"""Lint scripts, modules and runs on their own, with no store and no judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fairjudge.core.code_facts import Finding
from fairjudge.core.entry_points import is_code
from fairjudge.core.errors import InputError
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Layout
from fairjudge.linters import check_with_pylint, check_with_ruff, lint_run
from fairjudge.readers import find_sources, read_source
from fairjudge.readers.enclosing_project import EnclosingProject, Focus
from fairjudge.report.lint_output import Linted


def lint_paths(
    paths: Sequence[Path], task: Task | None, protected: Sequence[str], *, layout: Layout, pylint: bool
) -> list[Linted]:
    """Return a result for each run, each named script, and each project of which modules were named.

    A finding in a module that several of the scripts share is given once. Raises InputError if there is no code.
    """
    found = list(_read(paths, layout))
    focuses = [focus for focus in found if isinstance(focus, Focus)]
    results = [Linted.unreadable(run) for run in found if isinstance(run, Unreadable)]
    checked = [run for focus in focuses for run in _to_check(focus)]
    checks = [check(checked) for check in (check_with_ruff, check_with_pylint)[: 1 + pylint]]
    seen: set[tuple[str, Finding]] = set()
    for focus in focuses:
        others = tuple(finding for found in checks for run in _to_check(focus) for finding in found[run.id])
        result = Linted.of(focus.run, lint_run(focus.run, task, protected), others)
        asked = (finding for finding in result.findings if focus.only is None or finding.span.file in focus.only)
        new = [place for finding in dict.fromkeys(asked) if (place := (result.file(finding.span), finding)) not in seen]
        seen.update(new if result.folder else ())  # the rows of a table of runs share one path
        results.append(replace(result, findings=tuple(finding for _, finding in new)))
    return results


def _read(paths: Sequence[Path], layout: Layout) -> Iterator[Focus | Unreadable]:
    sources, files = list(find_sources(paths, layout=layout)), []
    if not sources:
        raise InputError(f"no scripts, notebooks or runs in {', '.join(map(str, paths))}")
    for source in sources:
        if source.reader == "plain" and source.members == (source.path,) and is_code(source.path.name):
            files.append(source.path)
        else:
            yield from (Focus(run) if isinstance(run, Run) else run for run in read_source(source))
    yield from EnclosingProject().read(files)


def _to_check(focus: Focus) -> list[Run]:
    """Return what ruff and pylint are given: a run as it is, or each named module as if it were the script."""
    run = focus.run
    return (
        [run]
        if focus.only is None
        else [replace(run, id=f"{run.id}/{name}", script=name) for name in sorted(focus.only)]
    )
