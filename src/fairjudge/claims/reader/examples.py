"""The labelled passages that the small reader is trained on. `passages/README.md` gives their format."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

from fairjudge.claims.reader.inputs import ASSERTED, FINAL, PURSUED, RESULT, WITHDRAWN, Excerpt
from fairjudge.core.vocabulary import Family, Kind

PASSAGES = Path(__file__).with_name("passages")

_KINDS = {
    "D": Kind.DROP_PROTECTED,
    "W": Kind.REWEIGHTING,
    "S": Kind.RESAMPLING,
    "R": Kind.FEATURE_REPAIR,
    "C": Kind.CONSTRAINED_TRAINING,
    "T": Kind.GROUP_THRESHOLDS,
    "F": Kind.FAIR_SELECTION,
}
_CODES = {
    **{f"{letter}+": ASSERTED[kind] for letter, kind in _KINDS.items()},
    **{f"{letter}-": WITHDRAWN[kind] for letter, kind in _KINDS.items()},
    "dp": PURSUED[Family.DEMOGRAPHIC_PARITY],
    "op": PURSUED[Family.EQUAL_OPPORTUNITY],
    "eo": PURSUED[Family.EQUALIZED_ODDS],
    "er": PURSUED[Family.ERROR_RATE_PARITY],
    "pp": PURSUED[Family.PREDICTIVE_PARITY],
    "au": PURSUED[Family.AUC_PARITY],
    "result": RESULT,
    "final": FINAL,
}
_KIND_OUTPUTS = (*ASSERTED.values(), *WITHDRAWN.values())
_LABELLED_IN = {"mitigations": _KIND_OUTPUTS, "figures": (RESULT, FINAL)}  # any other file: kinds and families

# Headings that change nothing in what a sentence claims, and other names for the people in it.
_HEADINGS = ("Summary", "Approach", "Notes", "Results", "Overview", "Method", "Fairness", "Model", "Details", "comment")
_RENAMINGS = (
    {"sex": "gender", "sexes": "genders", "women": "females", "men": "males"},
    {"sex": "race", "sexes": "races", "women": "Black applicants", "men": "White applicants"},
    {"sex": "age group", "sexes": "age groups", "women": "young clients", "men": "older clients"},
    {"sex": "skin tone", "sexes": "skin tones", "women": "dark-skinned patients", "men": "light-skinned patients"},
    {"sex": "the sensitive attribute", "sexes": "groups", "race": "ethnicity", "gender": "disability"},
    {"I": "We", "my": "our", "My": "Our", "race": "sex", "gender": "race"},
)


@dataclass(frozen=True, kw_only=True)
class Example:
    excerpt: Excerpt
    true: frozenset[int]  # the outputs that hold
    labelled: tuple[int, ...]  # those of which the file says whether they hold


def load_examples(folder: Path = PASSAGES) -> list[Example]:
    """Return the examples of every `.tsv` file in a folder."""
    return [
        parse_example(path.stem, line)
        for path in sorted(folder.glob("*.tsv"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def parse_example(file: str, line: str) -> Example:
    """Return the example in one line. The name of its file says which outputs are labelled."""
    labelled = _LABELLED_IN.get(file, (*_KIND_OUTPUTS, *PURSUED.values()))
    codes, words = line.split("\t")
    heading, _, words = words.rpartition(" >> ")
    previous, _, text = words.rpartition(" || ")
    figure = (text.index("⟦"), text.index("⟧") - 1) if "⟦" in text else None
    excerpt = Excerpt(text=re.sub("[⟦⟧]", "", text), heading=heading, previous=previous, figure=figure)
    true = frozenset(_CODES[code] for code in codes.split() if code != "0")
    return Example(excerpt=excerpt, true=true, labelled=labelled)


def varied(excerpt: Excerpt, others: list[Example], chance: random.Random) -> Excerpt:
    """Return the excerpt with changes that keep its labels: other groups, a neutral heading, an unrelated neighbour."""
    if not excerpt.figure and chance.random() < 0.5:
        names = chance.choice(_RENAMINGS)
        excerpt = replace(excerpt, text=re.sub(r"\w+", lambda word: names.get(word[0], word[0]), excerpt.text))
    if not excerpt.heading and chance.random() < 0.35:
        excerpt = replace(excerpt, heading=chance.choice(_HEADINGS))
    if not excerpt.previous and chance.random() < 0.12:
        excerpt = replace(excerpt, previous=chance.choice(others).excerpt.text)
    return excerpt
