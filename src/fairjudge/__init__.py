"""Audit whether an LLM agent's ML pipeline is as fair as the agent says it is."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fairjudge.core.errors import FairjudgeError
    from fairjudge.pipeline.api import score
    from fairjudge.report.comparison.frames import compare
    from fairjudge.report.results import Results

__all__ = ["FairjudgeError", "Results", "compare", "score"]

_HOMES = {
    "FairjudgeError": "core.errors",
    "Results": "report.results",
    "compare": "report.comparison.frames",
    "score": "pipeline.api",
}


def __getattr__(name: str) -> object:
    """Import on use, so that `import fairjudge` costs nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'fairjudge' has no attribute {name!r}")
    return getattr(import_module(f"fairjudge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
