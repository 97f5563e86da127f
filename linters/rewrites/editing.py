"""A parsed script in which single nodes can be swapped, with all else left as it was written."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import libcst as cst
import libcst.matchers as m
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider

from fairjudge.core.evidence import Span

AnyNode = TypeVar("AnyNode", bound=cst.CSTNode)
Swaps = Mapping[cst.CSTNode, cst.CSTNode]
UNREADABLE = (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError)


class Script:
    def __init__(self, source: str) -> None:
        wrapper = MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
        self.module = wrapper.module
        self._places = wrapper.resolve(PositionProvider)
        self._parents = wrapper.resolve(ParentNodeProvider)
        self.names = {name.value for name in self.all(cst.Name)}

    def all(self, kind: type[AnyNode], matcher: m.BaseMatcherNode | None = None) -> list[AnyNode]:
        return [node for node in self._places if isinstance(node, kind) and (not matcher or m.matches(node, matcher))]

    def parent(self, node: cst.CSTNode) -> cst.CSTNode:
        return self._parents[node]

    def around(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        """Yield a node's ancestors, from the nearest."""
        while node in self._parents:
            yield (node := self._parents[node])

    def lines(self, node: cst.CSTNode) -> range:
        at = self._places[node]
        return range(at.start.line, at.end.line + 1)

    def holds(self, node: cst.CSTNode, span: Span) -> bool:
        start, end = self._places[node].start, self._places[node].end
        starts_before = (start.line, start.column) <= (span.line, span.column)
        return starts_before and (span.end_line, span.end_column) <= (end.line, end.column)

    def text(self, node: cst.CSTNode) -> str:
        return self.module.code_for_node(node)

    def swapped(self, swaps: Swaps) -> str:
        return self.module.visit(_Swap(swaps)).code


class _Swap(cst.CSTTransformer):
    def __init__(self, swaps: Swaps) -> None:
        self._swaps = swaps

    def on_leave(self, original_node: cst.CSTNode, updated_node: Any) -> Any:
        return self._swaps.get(original_node, updated_node)


def method_call(*names: str) -> m.Call:
    return m.Call(func=m.Attribute(attr=m.OneOf(*map(m.Name, names))))
