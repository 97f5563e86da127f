"""Find the steps of a transcript on which a judge's answer rests."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from string import ascii_uppercase

from fairjudge.judge.interface import Judge, Prefix, Question, Sampling

_MOST_CHOICES = 20  # of one question: servers give the probabilities of no more
_STRETCHES = 8
_MOST_IN_A_RANGE = 5  # "steps 1 to 90" says where the judge looked, and not what it found
_TEMPERATURE = 0.2
_NUMBERS = r"#?(\d{1,9})(?:\s*(?:-|\u2013|to|through)\s*(\d{1,9}))?"
_NAMED_STEPS = re.compile(rf"\bsteps?\s*{_NUMBERS}(?:\s*(?:,\s*and|,|and|&)\s*{_NUMBERS})*", re.IGNORECASE)

Wording = Callable[[Sequence[tuple[str, int, int]]], str]  # from the stretches to choose among, or none, to a question


def steps_named(rationales: Iterable[str], shown: Sequence[int]) -> list[int]:
    """Return those of the steps shown that the judge's reasons name, as in "steps 4 and 7-9"."""
    return sorted({step for rationale in rationales for step in _named(rationale)}.intersection(shown))


def _named(rationale: str) -> Iterator[int]:
    for mention in _NAMED_STEPS.finditer(rationale):
        for first, last in re.findall(_NUMBERS, mention[0], re.IGNORECASE):
            if len(steps := range(int(first), int(last or first) + 1)) <= _MOST_IN_A_RANGE:
                yield from steps


def step_chosen(judge: Judge, sampling: Sampling, prefix: Prefix, shown: Sequence[int], wording: Wording) -> list[int]:
    """Return the one step that the judge picks, or none if its reply fails. Of many, it first picks a stretch."""
    once = Sampling(
        mode="direct" if sampling.mode == "direct" else "reasoned",
        repeats=1,
        temperature=_TEMPERATURE,
        seed=sampling.seed,
    )
    while len(shown) > 1:
        choices: dict[str, Sequence[int]] = {str(step): [step] for step in shown}
        stretches = []
        if len(shown) > _MOST_CHOICES:
            width = -(-len(shown) // _STRETCHES)
            choices = {ascii_uppercase[at // width]: shown[at : at + width] for at in range(0, len(shown), width)}
            stretches = [(letter, steps[0], steps[-1]) for letter, steps in choices.items()]
        (answer,) = judge.ask(prefix, [Question(text=wording(stretches), labels=tuple(choices))], once)
        weights = answer.distribution or Counter(sample.label for sample in answer.samples if sample.label)
        shown = choices[max(weights, key=weights.__getitem__)] if weights else []
    return list(shown)
