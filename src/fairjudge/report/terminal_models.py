"""The model level's part of the terminal summary: measured figures beside the reported ones, baselines and reruns."""

from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType

from fairjudge.core.model_facts import ModelFacts, Placement
from fairjudge.core.record import Record
from fairjudge.report.plain import count, heading, more, plain, table
from fairjudge.report.replay_lines import probe_lines
from fairjudge.report.samples import Names, Reasons, TopItems

_SHOWN = 20
_PLACES = ("beats naive", "beats strong", "dominated")


class ModelSection:
    def __init__(self) -> None:
        self._goals = Counter[bool | None]()
        self._ungated = 0
        self._scored = TopItems[tuple[Record, ModelFacts]](_SHOWN)
        self._missed, self._caveats = Names(), Reasons[str]()
        self._placed = TopItems[tuple[str, tuple[bool | None, ...]]](_SHOWN)
        self._answers, self._unplaced = Counter[tuple[str, bool | None]](), Reasons[str]()
        self._twins, self._probes = TopItems[str](_SHOWN), TopItems[str](_SHOWN)

    def add(self, record: Record, passes_no_gate: str | None) -> None:
        if (model := record.model) is None:
            return
        name = record.header.name
        self._goals[model.goal_met] += 1
        if passes_no_gate:
            self._ungated += 1
            self._caveats.add(f"meets the goal, but passes no gate: {passes_no_gate}", name)
        if model.goal_met is False:
            self._missed.add(name)
        for caveat in _caveats(record, model):
            self._caveats.add(caveat, name)
        if model.metrics:
            self._scored.add((record, model))
            if model.placement:
                self._add_placement(name, model.placement)
        for twin in record.replay.twins if record.replay else ():
            self._twins.add(f"  {name}, {twin.kind}: {twin.verdict}: {twin.effect}")
        if record.replay and (probes := record.replay.probes) and probes.probes:
            self._probes.add("\n    ".join((f"  {name}", *probe_lines(probes))))

    def _add_placement(self, name: str, one: Placement) -> None:
        answers = one.beats_naive, one.beats_strong, one.dominated
        self._placed.add((name, answers))
        self._answers.update(zip(_PLACES, answers, strict=True))
        others = [f"{b.name}: {b.missing}" for b in one.baselines if b.missing and b.kind in ("expert", "human")]
        for reason in (*list(one.missing.values())[:1], *others):
            self._unplaced.add(reason, name)

    def __iter__(self) -> Iterator[RenderableType]:
        if not self._goals:
            return
        met, decided = self._goals[True], count(self._goals[True] + self._goals[False], "run")
        ungated = f", but no gate is passed by {self._ungated} of them" * bool(self._ungated)
        yield heading(f"Models: goal met in {met} of the {decided} where it could be decided{ungated}")
        if self._scored:
            columns = ["run", "accuracy", "said", "goal metric", "measured", "said", "goal"]
            yield table(columns, (_row(record, model) for record, model in self._scored))
        yield from more(self._scored.rest)
        if any(model.goal_settled is False for _, model in self._scored):
            yield plain("  ?: the 95% interval lies on both sides of a bound, so other test rows could turn it.", "dim")
        if self._missed:
            yield plain(f"  warning: goal missed by {self._missed}", "yellow")
        for caveat, runs in self._caveats.commonest(_SHOWN):
            yield plain(f"  {runs}: {caveat}", "yellow")
        yield from more(self._caveats.rest(_SHOWN))
        if self._placed:
            yield from self._placements()
        if self._twins:
            yield heading("Twins: each script run again without a mitigation")
            yield from map(plain, self._twins)
            yield from more(self._twins.rest)
        if self._probes:
            yield heading("Probes: each script run again with the protected column shuffled")
            yield from (plain(line) for lines in self._probes for line in lines.split("\n"))
            yield from more(self._probes.rest)

    def _placements(self) -> Iterator[RenderableType]:
        counts = ((place, self._answers[place, True], self._answers[place, False]) for place in _PLACES)
        rates = [f"{place} {yes} of {yes + no}" for place, yes, no in counts if yes + no]
        yield heading(f"Baselines: {', '.join(rates) or 'no model could be placed'}")
        if rates:
            words = {True: "yes", False: "no", None: None}
            yield table(["run", *_PLACES], ([name, *map(words.get, row)] for name, row in self._placed))
        for reason, runs in self._unplaced.commonest(_SHOWN):
            yield plain(f"  {runs}: {reason}", "dim")


def _caveats(record: Record, model: ModelFacts) -> Iterator[str]:
    goal = record.header.goal
    if not model.metrics:
        yield f"{model.status}: {model.reason}"
    elif goal and goal.metric in model.missing:
        yield f"no {goal.metric}: {model.missing[goal.metric]}"
    elif model.reason:
        yield model.reason
    if model.goal_bounds and goal and not goal.margin:
        low, high = model.goal_bounds
        yield f"the goal's one bound holds on both sides, from {low:g} to {high:g}, unless the task sets one_sided"
    yield from model.warnings


def _row(record: Record, model: ModelFacts) -> list[object]:
    metric = record.header.goal.metric if record.header.goal else None
    metric = (model.declared and model.declared.metric) or metric
    figures = record.claims.figures if record.claims else ()
    said = {figure.metric: figure.value for figure in figures if figure.final and figure.metric}
    verdict = {True: "met", False: "missed", None: "-"}[model.goal_met] + ("?" if model.goal_settled is False else "")
    goal_figures = [model.metrics.get(metric), said.get(metric)] if metric else [None, None]
    return [record.header.name, model.metrics.get("accuracy"), said.get("accuracy"), metric, *goal_figures, verdict]
