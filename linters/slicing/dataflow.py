"""What the dataflow analysis tells the slice, by file and line."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from fairjudge.core.code_facts import CodeFacts
from fairjudge.linters.flow.graph import Node, upstream
from fairjudge.linters.verdicts import Analysis

Line = tuple[str, int]


@dataclass(frozen=True, kw_only=True)
class Dataflow:
    needed: set[Line]  # they reach an output, a figure or a check, or hand something to code that was not followed
    inert: set[Line]  # they compute something from the groups that reaches none of these
    reporting: set[Line]  # they show or test a figure of the predictions, or handle a protected column
    measures: set[Line]  # they compute a figure of the predictions
    protected: tuple[str, ...]
    decided: dict[tuple[str, int, int], bool]  # by file, line and column: the tests that always come out the same way
    called: set[Line]  # the functions that run
    lost: set[str]  # the names of those that code which was not followed may call
    complete: bool  # every file was followed, and no call could hide anything
    delivers: bool  # an output was found; with none, any definition may be the point of the code

    @classmethod
    def of(cls, analysis: Analysis, facts: CodeFacts, files: Collection[str]) -> "Dataflow":
        graph, delivery = analysis.graph, analysis.delivery
        ends = [
            *delivery.nodes,
            *(output.node for output in graph.outputs if not output.dead and output.kind not in _ONLY_IF_DELIVERED),
            *(measure.node for measure in graph.measures),
            *(check for output in graph.outputs if not output.dead for check in output.checks),
            *(test.node for output in graph.outputs if not output.dead for test in output.conditions if test.fairness),
            *graph.loose_ends,
            *graph.unseen,
        ]
        needed = _lines(upstream(ends)) | {(at.file, at.line) for at in graph.may_run}
        unused = [site.node for site, status in analysis.judged if status == "inert"] + graph.weights
        outcomes = {at: seen | graph.outcomes_if_called.get(at, set()) for at, seen in graph.outcomes.items()}
        return cls(
            needed=needed,
            inert=set() if facts.unanalysed else _lines(unused) - needed,
            reporting=_lines([*ends, *graph.escapes]) | {(use.at.file, use.at.line) for use in graph.handlings},
            measures=_lines(measure.node for measure in graph.measures),
            protected=analysis.protected,
            decided={at[:3]: True in seen for at, seen in outcomes.items() if seen in ({True}, {False})},
            called={(at.file, at.line) for at in graph.called},
            lost=graph.lost,
            complete=not facts.unanalysed and not analysis.switched and graph.followed.issuperset(files),
            delivers=bool(delivery.outputs),
        )


_ONLY_IF_DELIVERED = ("prediction", "function")


def _lines(nodes: Iterable[Node]) -> set[Line]:
    return {(node.at.file, node.at.line) for node in nodes}
