"""`fairjudge lint`: the code level alone, with no judge and no results folder."""

import sys
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from fairjudge.cli import options
from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Layout


class LintFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


def lint(
    paths: options.Paths,
    task: options.TaskFile = None,
    protected: options.Protected = None,
    layout: options.LayoutChoice = Layout.AUTO,
    format: Annotated[LintFormat, typer.Option(help="JSON is a list with one object a script.")] = LintFormat.TEXT,
    pylint: Annotated[bool, typer.Option("--pylint", help="Also run pylint's error checks (slower).")] = False,
) -> None:
    """Follow the data in scripts, notebooks or runs: does each mitigation reach the predictions?"""
    from fairjudge.core.run import Run, Unreadable
    from fairjudge.linters import check_with_pylint, check_with_ruff, lint_run
    from fairjudge.linters.neighbours import with_neighbours
    from fairjudge.linters.rules import all_rules
    from fairjudge.readers import find_sources, read_source
    from fairjudge.report import findings, sarif
    from fairjudge.report.plain import printable
    from fairjudge.tasks import load_task

    loaded, columns = load_task(task) if task else None, options.comma_separated(protected)
    runs: list[Run] = []
    results: list[findings.Linted] = []
    for source in find_sources(paths, layout=layout):
        for run in read_source(source):
            if isinstance(run, Unreadable):
                results.append(findings.Linted.unreadable(run))
            elif source.reader == "plain" and source.path.is_file():  # a lone script, as pre-commit passes it
                runs.append(replace(run, files=with_neighbours(source.path.parent, run.files)))
            else:
                runs.append(run)
    checks = [check(runs) for check in (check_with_ruff, check_with_pylint)[: 1 + pylint]]
    for run in runs:
        others = tuple(finding for found in checks for finding in found[run.id])
        results.append(findings.Linted.of(run, lint_run(run, loaded, columns), others))
    if not results:
        raise InputError(f"no scripts, notebooks or runs in {', '.join(map(str, paths))}")
    for result in results:
        if result.facts.error:
            print(
                printable(f"error: {result.path}: {result.facts.error.removeprefix(f'{result.path}: ')}"),
                file=sys.stderr,
            )
    if format is LintFormat.SARIF:
        print(sarif.as_sarif(results, {rule.code: (rule.name, rule.summary) for rule in all_rules()}))
    else:
        print(findings.as_json(results) if format is LintFormat.JSON else findings.as_text(results))
    if not any(run.script for run in runs):
        raise typer.Exit(2)
    if any(result.findings or result.facts.error or result.facts.protected_missing for result in results):
        raise typer.Exit(1)
