"""Choose the expressions that a twin wraps, and the helper for each, from the linter's handles.

A handle marks one place. Taking out the whole mitigation can need its neighbours too.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import libcst as cst
import libcst.matchers as m
from libcst.metadata import ExpressionContext, ExpressionContextProvider, MetadataWrapper, ParentNodeProvider

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.rewrites.editing import method_call

_CONVERSION = method_call("to_numpy", "ravel", "astype", "flatten")  # calls that may be evaluated twice


@dataclass(frozen=True)
class Wrap:
    helper: str
    on_receiver: bool = False  # `helper(table).method(...)` or `helper(table)[...]`, not `helper(expression)`
    arguments: tuple[cst.BaseExpression, ...] = ()


class Targets:
    def __init__(self, wrapper: MetadataWrapper, kind: Kind) -> None:
        self._module, self._kind = wrapper.module, kind
        self._parents: Mapping[cst.CSTNode, cst.CSTNode] = wrapper.resolve(ParentNodeProvider)
        self._contexts = wrapper.resolve(ExpressionContextProvider)

    def is_read(self, node: cst.CSTNode) -> bool:
        return self._contexts.get(node) in (None, ExpressionContext.LOAD)

    def of(self, node: cst.BaseExpression, role: str) -> Iterator[tuple[cst.CSTNode, Wrap]]:
        call = self._call_taking(node)
        if role == "mitigator":
            yield node, Wrap("without_mitigation")
        elif role == "weights":
            yield node, Wrap("even_weights", arguments=_labels(call, node) if call else ())
        elif role == "measure":
            strengths = self._strengths(node) if self._kind is Kind.CONSTRAINED_TRAINING else []
            yield from [(one, Wrap("without_penalty")) for one in strengths] or [(node, Wrap("constant_measure"))]
        elif role == "drop":
            yield from self._drops(node)
        elif groupby := next((one for one in (node, call) if one and m.matches(one, method_call("groupby"))), None):
            yield groupby, Wrap("ignoring_groups", on_receiver=True)  # a key may be only a column's name
        elif call and m.matches(call, method_call("fit_resample")):
            yield call, Wrap("without_mitigation", on_receiver=True)  # the strata may carry the labels too
        else:
            yield node, Wrap("without_groups")

    def _call_taking(self, node: cst.CSTNode) -> cst.Call | None:
        parent = self._parents[node]
        while isinstance(parent, cst.Element | cst.List):
            parent = self._parents[parent]
        call = self._parents[parent] if isinstance(parent, cst.Arg) else None
        return call if isinstance(call, cst.Call) else None

    def _strengths(self, term: cst.BaseExpression) -> list[cst.CSTNode]:
        """Return every read of the `lam` of `lam * gap` in its function, so that a hand-written gradient loses
        it too.
        """
        if not isinstance(term, cst.BinaryOperation) or not isinstance(term.operator, cst.Multiply):
            return []
        function: cst.CSTNode = term
        while not isinstance(function, cst.FunctionDef | cst.Module):
            function = self._parents[function]
        if isinstance(function, cst.Module):
            return []
        for factor in (term.left, term.right):
            if isinstance(factor, cst.Name | cst.Attribute):
                uses = [one for one in m.findall(function.body, m.Name() | m.Attribute()) if one.deep_equals(factor)]
                factors = [
                    one for one in uses if m.matches(self._parents[one], m.BinaryOperation(operator=m.Multiply()))
                ]
                if len(factors) > 1 and all(map(self.is_read, uses)):
                    return factors
        return []

    def _drops(self, node: cst.BaseExpression) -> Iterator[tuple[cst.CSTNode, Wrap]]:
        """Yield the expressions to wrap so that a dropped column is kept.

        Training and test rows must both get the column back. The helper leaves alone what does not drop it.
        """
        if isinstance(node, cst.Subscript):
            alike = [
                one
                for one in m.findall(self._module, m.Subscript())
                if isinstance(one, cst.Subscript) and one.slice[-1].deep_equals(node.slice[-1]) and self.is_read(one)
            ]
            yield from ((one, Wrap("keeping_protected", on_receiver=True)) for one in alike)
        elif isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):
            calls = m.findall(self._module, method_call(node.func.attr.value))
            yield from ((one, Wrap("keeping_protected", on_receiver=True)) for one in calls)
        else:
            yield node, Wrap("with_protected")


def _labels(call: cst.Call, weights: cst.BaseExpression) -> tuple[cst.BaseExpression, ...]:
    """Return the `y` of the call that takes the weights, so that the part of them that balances the labels can
    be kept.
    """
    named = [arg.value for arg in call.args if arg.keyword and arg.keyword.value in ("y", "label")]
    placed = [arg.value for arg in call.args if not arg.keyword and not arg.star][1:2]
    return tuple(y for y in (named or placed) if y is not weights and not _has_effects(y))


def _has_effects(node: cst.BaseExpression) -> bool:
    return not all(m.matches(found, _CONVERSION) for found in m.findall(node, m.Call() | m.NamedExpr() | m.Yield()))
