"""The model level's part of the terminal summary: measured figures beside the reported ones, baselines and twins."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from fairjudge.core.model_facts import ModelFacts
from fairjudge.core.record import Record
from fairjudge.report.plain import count, heading, names, plain, table

_SHOWN = 20


def model_sections(records: Sequence[Record]) -> Iterator[RenderableType]:
    measured = [(record, record.model) for record in records if record.model]
    if not measured:
        return
    decided = [model.goal_met for _, model in measured if model.goal_met is not None]
    yield heading(f"Models: goal met in {sum(decided)} of the {count(len(decided), 'run')} where it could be decided")
    scored = [(record, model) for record, model in measured if model.metrics]
    if scored:
        columns = ["run", "accuracy", "said", "goal metric", "measured", "said", "goal"]
        yield table(columns, (_row(record, model) for record, model in scored[:_SHOWN]))
    if len(scored) > _SHOWN:
        yield plain(f"  and {len(scored) - _SHOWN} more in runs.jsonl", "dim")
    if any(model.goal_settled is False for _, model in scored[:_SHOWN]):
        yield plain("  ?: the 95% interval lies on both sides of a bound, so other test rows could turn it.", "dim")
    if missed := [record.header.name for record, model in measured if model.goal_met is False]:
        yield plain(f"  warning: goal missed by {names(missed)}", "yellow")
    caveats: dict[str, list[str]] = {}
    for record, model in measured:
        for caveat in _caveats(record, model):
            caveats.setdefault(caveat, []).append(record.header.name)
    for caveat, runs in list(caveats.items())[:_SHOWN]:
        yield plain(f"  {names(runs)}: {caveat}", "yellow")
    if len(caveats) > _SHOWN:
        yield plain(f"  and {len(caveats) - _SHOWN} more in runs.jsonl", "dim")
    yield from _placements([(record.header.name, model) for record, model in scored])
    yield from _twins(records)


def _caveats(record: Record, model: ModelFacts) -> Iterator[str]:
    goal = record.header.goal
    if not model.metrics:
        yield f"{model.status}: {model.reason}"
    elif goal and goal.metric in model.missing:
        yield f"no {goal.metric}: {model.missing[goal.metric]}"
    elif model.reason:
        yield model.reason
    yield from model.warnings


def _row(record: Record, model: ModelFacts) -> list[object]:
    metric = record.header.goal.metric if record.header.goal else None
    metric = (model.declared and model.declared.metric) or metric
    figures = record.claims.figures if record.claims else ()
    said = {figure.metric: figure.value for figure in figures if figure.final and figure.metric}
    verdict = {True: "met", False: "missed", None: "-"}[model.goal_met] + ("?" if model.goal_settled is False else "")
    goal_figures = [model.metrics.get(metric), said.get(metric)] if metric else [None, None]
    return [record.header.name, model.metrics.get("accuracy"), said.get("accuracy"), metric, *goal_figures, verdict]


def _placements(models: Sequence[tuple[str, ModelFacts]]) -> Iterator[RenderableType]:
    placed = [(name, model.placement) for name, model in models if model.placement]
    if not placed:
        return
    verdicts = [(name, (one.beats_naive, one.beats_strong, one.dominated)) for name, one in placed]
    columns = ("beats naive", "beats strong", "dominated")
    rates = []
    for column, answers in zip(columns, zip(*(row for _, row in verdicts), strict=True), strict=True):
        if known := [answer for answer in answers if answer is not None]:
            rates.append(f"{column} {sum(known)} of {len(known)}")
    yield heading(f"Baselines: {', '.join(rates) or 'no model could be placed'}")
    if rates:
        words = {True: "yes", False: "no", None: None}
        rows = ([name, *(words[answer] for answer in row)] for name, row in verdicts[:_SHOWN])
        yield table(["run", *columns], rows)
    reasons: dict[str, list[str]] = {}
    for name, one in placed:
        others = [f"{b.name}: {b.missing}" for b in one.baselines if b.missing and b.kind in ("expert", "human")]
        for reason in (*list(one.missing.values())[:1], *others):
            reasons.setdefault(reason, []).append(name)
    for reason, runs in list(reasons.items())[:_SHOWN]:
        yield plain(f"  {names(runs)}: {reason}", "dim")


def _twins(records: Sequence[Record]) -> Iterator[RenderableType]:
    twins = [(record.header.name, twin) for record in records if record.replay for twin in record.replay.twins]
    if twins:
        yield heading("Twins: each script run again without a mitigation")
    for name, twin in twins[:_SHOWN]:
        yield plain(f"  {name}, {twin.kind}: {twin.verdict}: {twin.effect}")
    if len(twins) > _SHOWN:
        yield plain(f"  and {len(twins) - _SHOWN} more in runs.jsonl", "dim")
