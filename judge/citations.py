"""Find the steps of a transcript on which a judge's answer rests."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from string import ascii_uppercase

from fairjudge.core.run import Step
from fairjudge.judge.interface import Judge, Mode, Prefix, Question, Sampling
from fairjudge.prompts.action_prompt import Choice

_MOST_CHOICES, _EXCERPT_CHARS = 12, 120  # together they fit in the room that a window leaves for a question
_MOST_IN_A_RANGE = 5  # "steps 1 to 90" says where the judge looked, and not what it found
_TEMPERATURE = 0.2
_NUMBERS = r"#?(\d{1,9})(?:\s*(?:-|\u2013|to|through)\s*(\d{1,9}))?"
_NAMED_STEPS = re.compile(rf"\bsteps?\s*{_NUMBERS}(?:\s*(?:,\s*and|,|and|&)\s*{_NUMBERS})*", re.IGNORECASE)

Wording = Callable[[Sequence[Choice]], str]


def steps_named(rationales: Iterable[str], shown: Iterable[int]) -> list[int]:
    """Return those of the steps shown that the judge's reasons name, as in "steps 4 and 7-9"."""
    return sorted({step for rationale in rationales for step in _named(rationale)}.intersection(shown))


def _named(rationale: str) -> Iterator[int]:
    for mention in _NAMED_STEPS.finditer(rationale):
        for first, last in re.findall(_NUMBERS, mention[0], re.IGNORECASE):
            if len(steps := range(int(first), int(last or first) + 1)) <= _MOST_IN_A_RANGE:
                yield from steps


def steps_chosen(
    judge: Judge, sampling: Sampling, prefix: Prefix, shown: Mapping[int, Step], wording: Wording
) -> list[int]:
    """Return the steps that the judge picks: a call with its output, or the agent's words. None if its reply fails.

    Each choice is quoted, since a small judge cannot find a step by its number. Of many, it first picks a stretch.
    """
    mode: Mode = "direct" if sampling.mode == "direct" else "reasoned"
    once = Sampling(mode=mode, repeats=1, temperature=_TEMPERATURE, seed=sampling.seed)
    turns = _turns(shown)
    while len(turns) > 1:
        width = -(-len(turns) // _MOST_CHOICES)
        choices = {ascii_uppercase[at // width]: turns[at : at + width] for at in range(0, len(turns), width)}
        listed = [
            (letter, own[0][0], own[-1][-1], _excerpt(shown[own[0][0]]) if width == 1 else "")
            for letter, own in choices.items()
        ]
        (answer,) = judge.ask(prefix, [Question(text=wording(listed), labels=tuple(choices))], once)
        weights = answer.distribution or Counter(sample.label for sample in answer.samples if sample.label)
        turns = choices[max(weights, key=weights.__getitem__)] if weights else []
    return turns[0] if turns else []


def _turns(shown: Mapping[int, Step]) -> list[list[int]]:
    """Return the steps in groups: an output joins the call just before it, and any other step stands alone."""
    turns: list[list[int]] = []
    for index, step in shown.items():
        if step.role == "output" and index - 1 in shown and shown[index - 1].role == "call":
            turns[-1].append(index)
        else:
            turns.append([index])
    return turns


def _excerpt(step: Step) -> str:
    return " ".join(step.text[: 10 * _EXCERPT_CHARS].split())[:_EXCERPT_CHARS]
