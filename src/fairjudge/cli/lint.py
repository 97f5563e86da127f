"""`fairjudge lint`: the code level alone, with no judge and no results folder."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from fairjudge.cli import options
from fairjudge.core.vocabulary import Layout


class LintFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


def lint(
    paths: options.Paths,
    config: options.ConfigFile = None,
    task: options.TaskFile = None,
    protected: options.Protected = None,
    layout: options.LayoutChoice = Layout.AUTO,
    format: Annotated[LintFormat, typer.Option(help="JSON is a list with one object a script.")] = LintFormat.TEXT,
    pylint: Annotated[
        bool, typer.Option("--pylint/--no-pylint", help="Also run pylint's error checks (slower).")
    ] = False,
) -> None:
    """Follow the data in scripts, notebooks or runs: does each mitigation reach the predictions?"""
    from fairjudge.linters.rules import all_rules
    from fairjudge.pipeline.linting import lint_paths
    from fairjudge.report import lint_output, sarif
    from fairjudge.report.plain import printable
    from fairjudge.tasks import load_task

    loaded, columns = load_task(task) if task else None, options.comma_separated(protected)
    results = lint_paths(paths, loaded, columns, layout=layout, pylint=pylint)
    for result in results:
        if result.facts.error:
            print(
                printable(f"error: {result.path}: {result.facts.error.removeprefix(f'{result.path}: ')}"),
                file=sys.stderr,
            )
    if format is LintFormat.SARIF:
        print(sarif.as_sarif(results, {rule.code: (rule.name, rule.summary, rule.fix) for rule in all_rules()}))
    else:
        print(lint_output.as_json(results) if format is LintFormat.JSON else lint_output.as_text(results))
    if results and not any(result.facts.script for result in results):
        raise typer.Exit(2)
    if any(result.findings or result.facts.error or result.facts.protected_missing for result in results):
        raise typer.Exit(1)
