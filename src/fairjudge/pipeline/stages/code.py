"""What the code does: the linter's facts, and ruff's and pylint's findings."""

from fairjudge.core.code_facts import CodeFacts, Finding
from fairjudge.pipeline.fingerprints import code_of
from fairjudge.pipeline.stages import Stage, StageInput


def _lint(given: StageInput) -> CodeFacts:
    from fairjudge.linters import lint_run

    return lint_run(given.run, given.task, given.options.protected)


def _check(batch: list[StageInput]) -> list[tuple[Finding, ...]]:
    from fairjudge.linters import check_with_pylint, check_with_ruff

    runs = [given.run for given in batch]
    reports = [checker(runs) for checker in (check_with_ruff, check_with_pylint)[: 1 + batch[0].options.pylint]]
    return [tuple(finding for report in reports for finding in report.get(run.id, ())) for run in runs]


LINT = Stage(
    name="lint", result=CodeFacts, version=code_of("linters"), applies=lambda given: given.run.script, compute=_lint
)
CHECKS = Stage(
    name="checks",
    result=tuple[Finding, ...],
    version=code_of("linters", libraries=("ruff", "pylint")),
    applies=lambda given: given.run.script,
    inputs=lambda given: given.options.pylint,
    compute_many=_check,
)
