"""What the linter followed in a run, as lines of text: its entry points, its models and its blind spots."""

from collections.abc import Iterator, Sequence

from fairjudge.core.code_facts import BlindSpot, CodeFacts, TrainedModel
from fairjudge.core.vocabulary import Kind
from fairjudge.report.plain import names

_MODELS_SHOWN = 12
_SPOTS_SHOWN = 8


def account_lines(code: CodeFacts) -> Iterator[tuple[str, str]]:
    """Yield a label and a text for each line. One script that fits one model, and was followed, needs none."""
    if code.protected_missing:
        yield "warning", code.protected_missing
    if len(code.entry_points) > 1:
        yield "entry points", names(code.entry_points)
    if len(code.models) > 1:
        models = sorted(code.models, key=lambda model: not model.delivered)
        yield from (("model", text) for text in _first([_model(model) for model in models], _MODELS_SHOWN))
    yield from (("not followed", text) for text in _first([_spot(spot) for spot in code.blind_spots], _SPOTS_SHOWN))


def _model(model: TrainedModel) -> str:
    role = "delivered" if model.delivered else "reported"
    metrics = f"; metrics: {', '.join(model.metrics)}" if model.metrics else ""
    mitigations = ", ".join(model.mitigations) or "none found"
    return f"{model.name} at {model.span.where}, {role}; mitigations: {mitigations}{metrics}"


def _spot(spot: BlindSpot) -> str:
    if not spot.kinds:
        return spot.account
    every = all(kind in spot.kinds for kind in Kind if kind.active)
    return f"{spot.account}. It could hide {'any mitigation' if every else ', '.join(spot.kinds)}."


def _first(texts: Sequence[str], most: int) -> list[str]:
    distinct = list(dict.fromkeys(texts))
    return distinct[:most] + [f"and {len(distinct) - most} more; --format json has them all"] * (len(distinct) > most)
