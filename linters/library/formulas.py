"""The models of statsmodels that name their columns in a formula, such as `label ~ income + C(region)`."""

import re

from fairjudge.linters.flow import dataframes, operators
from fairjudge.linters.flow.data import ANY, FEATURE, OTHER, ROW, Data
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Array, Const, Value, children, data_of
from fairjudge.linters.library import objects
from fairjudge.linters.library.call import Call, does

_NAME = re.compile(r"""Q\(['"](.+?)['"]\)|(?<![\w.])([A-Za-z_]\w*)\b(?![(.=])""")


@does("formula")
def _formula(m: Machine, c: Call) -> Value:
    formula, source = c.get(0, "formula"), c.get(1, "data")
    if formula is None or source is None:
        return c.opaque()
    left, _, right = operators.pattern(formula).replace(OTHER, "_").rpartition("~")
    table, removed = data_of(source), re.findall(r"-\s*(\w+)\s*(?=[-+]|$)", right)
    labels, terms = ([quoted or bare for quoted, bare in _NAME.findall(side)] for side in (left, right))
    features = dataframes.keep(m, table, [OTHER if name == "_" else name for name in terms if name not in removed])
    if not all(isinstance(part, Const) for part in children(formula) or [formula]):  # it may name any other column
        features = dataframes.with_column(m, features, OTHER, Array(Data(ROW | FEATURE | ANY, table.flat.node)))
    data = {"endog": Array(dataframes.column(m, table, labels[0] if labels else OTHER)), "exog": Array(features)}
    others = {name: value for name, value in c.kwargs.items() if name not in ("formula", "data")}
    name = f"statsmodels.api.{c.entry.gives}" if c.entry.gives else c.name.removesuffix(".from_formula")
    return objects.make(m, Call([], others | data, c.at, c.spans, name))
