from pathlib import Path

import pytest
from linters.linting import lint

from fairjudge.linters.rule import script
from fairjudge.linters.rules import all_rules
from fairjudge.linters.rules_page import reference


def cases(which):
    return [pytest.param(r, case, id=f"{r.code}-{n}") for r in all_rules() for n, case in enumerate(getattr(r, which))]


@pytest.mark.parametrize(("rule", "case"), cases("invalid"))
def test_an_invalid_case_is_found(rule, case):
    found = [finding for finding in lint(script(case)).findings if finding.code == rule.code]
    assert [(finding.fix, finding.flag) for finding in found] == [(rule.fix, rule.flag)]
    assert found[0].span.excerpt in script(case)


@pytest.mark.parametrize(("rule", "case"), cases("valid"))
def test_a_valid_case_has_no_finding(rule, case):
    assert lint(script(case)).findings == ()


def test_the_rule_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text() == reference(), "run: python -m fairjudge.linters.rules_page > docs/rules.md"
