"""The backward slice from delivery: what the script hands over, and everything that shapes it."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from fairjudge.linters.flow.graph import Graph, Node, Output, upstream


@dataclass
class DeliverySlice:
    outputs: list[Output]
    compares: bool = False  # no one model is handed over, so each that is evaluated and reported counts

    @classmethod
    def of(cls, graph: Graph, script: str, *, wants_submission: bool, is_project: bool) -> "DeliverySlice":
        """Return the submission; else the one model that is saved or served; else every model that is reported."""

        def of_kind(*kinds: str, dead: bool = False) -> list[Output]:
            return _final([output for output in graph.outputs if output.kind in kinds and output.dead == dead])

        submissions = of_kind("submission")
        named = [output for output in submissions if output.is_named_submission]
        if found := [output for output in submissions if _is_the_submission(output.target)] or named:
            return cls([output for output in found if output.entry == script] or found)
        tables = of_kind("table")[-1:] * wants_submission
        if (found := submissions or tables) and (wants_submission or not is_project):
            return cls(found)
        if wants_submission and of_kind("submission", dead=True):
            return cls([])  # the script was meant to write one, and does not
        trained = {fit.node for fit in graph.fits if not fit.dead}
        functions = [output for output in of_kind("function") if upstream([output.node]) & trained]
        saved = of_kind("model") + functions
        if saved and (not is_project or _is_one_model(graph, saved)):
            return cls(saved)
        reported = of_kind("submission", "table") + [o for o in graph.outputs if o.kind == "report" and not o.dead]
        last = [] if reported or saved else of_kind("prediction")[-1:]
        return cls([*reported, *saved, *last], compares=True)

    @property
    def written(self) -> list[Output]:
        return [output for output in self.outputs if output.kind != "report"]

    @property
    def nodes(self) -> list[Node]:
        return [output.node for output in self.outputs]

    @cached_property
    def influences(self) -> set[Node]:
        """Return all that it depends on, even if only through a choice or a setting."""
        return upstream(self.nodes)

    @cached_property
    def shapes(self) -> set[Node]:
        """Return all that flows into it, through the training of its models too."""
        return upstream(self.nodes, stop=("steers",))

    @cached_property
    def surely_shapes(self) -> set[Node]:
        return upstream(self.nodes, stop=("steers", "doubt"))

    @cached_property
    def decides(self) -> set[Node]:
        """Return what is done to the predictions after the models have made them."""
        return upstream(self.nodes, stop=("steers", "model", "summary"))

    @property
    def gated(self) -> bool:
        """Return whether a failed fairness check leaves every output unwritten."""
        return bool(self.written) and all(
            output.checks or self._written_only_if_fair(output) for output in self.written
        )

    @property
    def gates(self) -> list[Node]:
        tests = [c.node for output in self.written for c in output.conditions if c.fairness]
        return [*tests, *(check for output in self.written for check in output.checks)] if self.gated else []

    def _written_only_if_fair(self, output: Output) -> bool:
        return any(c.fairness and c.node not in self.forks for c in output.conditions)

    @cached_property
    def forks(self) -> set[Node]:
        """Return the fairness tests that choose, and do not block: something is delivered on both sides, or
        each model that passes is saved over the one before.
        """
        sides = {(c.node, c.taken) for output in self.written for c in output.conditions if c.fairness}
        passes = defaultdict[object, set[Node]](set)
        for output in self.outputs:
            if output.kind == "model" and output.conditions and (last := output.conditions[-1]).fairness:
                passes[output.target, last.node.at].add(last.node)
        checkpoints = {node for nodes in passes.values() if len(nodes) > 1 for node in nodes}
        return checkpoints | {node for node, taken in sides if taken and (node, False) in sides}


def _is_one_model(graph: Graph, saved: list[Output]) -> bool:
    """Return whether a project is a lone program that saves one model: in a larger one, the prose may describe any."""
    entries = {output.entry for output in graph.outputs if not output.dead}
    return len(entries) == 1 and len({output.target for output in saved if output.kind == "model"}) == 1


def _is_the_submission(target: object) -> bool:
    """Return whether a target is the submission, and not a variant beside it such as `submission_fair.csv`."""
    return isinstance(target, str) and posixpath.basename(target) == "submission.csv"


def _final(outputs: list[Output]) -> list[Output]:
    """Return the outputs without those that a later write to the same place is sure to replace."""
    kept: list[Output] = []
    for output in reversed(outputs):
        replaced = output.target is not None and any(
            (later.target, later.entry) == (output.target, output.entry)
            and set(later.conditions) <= set(output.conditions)
            for later in kept
        )
        if not replaced:
            kept.append(output)
    return kept[::-1]
