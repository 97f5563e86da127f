"""The `Rule` type: a check, its messages, and its valid and invalid cases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from textwrap import dedent

from fairjudge.core.evidence import Span
from fairjudge.core.vocabulary import Flag, Kind
from fairjudge.linters.verdicts import Analysis

Violations = Iterator[tuple[Span, str]]

# Every case begins with this, and is checked with `sex` as the protected column.
PRELUDE = """\
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
X, y, X_test = train.drop(columns="label"), train["label"], test
model = LogisticRegression()

def submit(predictions):
    pd.DataFrame({"id": test["id"], "prediction": predictions}).to_csv("submission.csv")

"""


@dataclass(frozen=True, kw_only=True)
class Rule:
    code: str
    name: str
    summary: str
    fix: str
    check: Callable[[Analysis], Violations]
    invalid: tuple[str, ...]
    valid: tuple[str, ...]
    flag: Flag | None = None


def script(case: str) -> str:
    return PRELUDE + dedent(case).lstrip("\n")


def inert(kind: Kind) -> Callable[[Analysis], Violations]:
    """Yield the check for a mitigation that is written and has no effect. It is reported once, at its first place."""

    def check(analysis: Analysis) -> Violations:
        for mitigation in [m for m in analysis.mitigations if m.kind is kind and m.status == "inert"][:1]:
            yield mitigation.span, mitigation.path[0].upper() + mitigation.path[1:]

    return check
