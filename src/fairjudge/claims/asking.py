"""Ask a judge whether a passage describes a mitigation."""

import math
from collections.abc import Sequence
from functools import cache

from fairjudge.core.vocabulary import Kind
from fairjudge.judge.interface import Answer, Judge, Prefix, Question, Sampling
from fairjudge.prompts.renderer import BUNDLED, Template

_SAMPLING = Sampling(mode="direct", repeats=1)  # only the probabilities are read, which no temperature changes
NO_ANSWER = "gave no usable answer"  # in a note, it marks a reading that is worth trying again
_LEAST = 1e-9  # a server reports no probability for an answer outside its top few


@cache
def template() -> Template:
    return Template(BUNDLED / "claim.jinja")


def odds_in(answer: Answer) -> float | None:
    if not answer.distribution:
        return None
    yes, no = (max(answer.distribution.get(label, 0.0), _LEAST) for label in ("Yes", "No"))
    return math.log(yes / no) if math.isfinite(yes + no) else None


def log_odds(judge: Judge, passage: str, kinds: Sequence[Kind]) -> list[float | None]:
    """The judge's raw log-odds of Yes for each kind; None where it failed or gave no probabilities."""
    return [odds_in(answer) for answer in ask_about(judge, passage, kinds)]


def ask_about(judge: Judge, passage: str, kinds: Sequence[Kind]) -> list[Answer]:
    render = template().render
    prefix = Prefix(instructions=render("instructions", {}), artifact=render("artifact", {"passage": passage}))
    questions = [Question(text=render(kind, {}), labels=("Yes", "No")) for kind in kinds]
    return judge.ask(prefix, questions, _SAMPLING)
