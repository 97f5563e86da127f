"""Library calls whose meaning the catalog gives. A case's heading has its verdict, as in `fixtures/styles.txt`."""

import re
from pathlib import Path

import pytest
from linters.linting import lint, verdict

from fairjudge.linters.rule import script

START = """\
import catboost, keras, torch
import lightgbm as lgb
import polars as pl
import polars.selectors as cs
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xgboost as xgb
w = train["sex"].map({0: 2.5, 1: 0.5})
"""
_, *PARTS = re.split(r"^=== (.+?):(.*)\n", (Path(__file__).parent / "fixtures/libraries.txt").read_text(), flags=re.M)
CASES = dict(zip(PARTS[::3], zip(PARTS[1::3], PARTS[2::3], strict=True), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_verdict(name):
    expected, code = CASES[name]
    start = START if re.search(r"\bw\b", code) else START.rpartition("w = ")[0]
    assert verdict(lint(script(start + code))) == " ".join(sorted(expected.split()))
