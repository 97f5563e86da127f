"""The labelled set: its parts, its balance, its raters' agreement, and that a good judge can pass on it."""

import json
from collections import Counter

import krippendorff
import pytest

from fairjudge.core.vocabulary import Level
from fairjudge.rubrics import load_rubric
from fairjudge.validation import bundled_labels
from fairjudge.validation.claim_readers import FEWEST_CLAIMS
from fairjudge.validation.labels import read_labels
from fairjudge.validation.observations import RunInfo

RUBRIC = load_rubric()
TOPICS = [(level.value, item.id) for level in (Level.CODE, Level.REASONING) for item in RUBRIC.for_level(level)]


def names(part):
    return {run["label"]["run"] for run in bundled_labels.packed_runs(part)}


def ratings(part, level, item):
    runs = bundled_labels.packed_runs(part)
    return [
        [score for run in runs for *topic, score in run["levels"][rater] if topic == [level, item]]
        for rater in ("model-a", "model-b")
    ]


def test_a_third_is_held_back_and_the_quick_set_is_part_of_it():
    assert [len(names(part)) for part in ("all", "tuning", "held-back", "quick")] == [84, 56, 28, 16]
    assert names("quick") < names("held-back") == names("all") - names("tuning")
    assert sum(len(run["label"]["claimed"]) for run in bundled_labels.packed_runs("quick")) >= FEWEST_CLAIMS


@pytest.mark.parametrize(("level", "item"), TOPICS)
def test_the_raters_agree_and_every_level_occurs(level, item):
    assert krippendorff.alpha(ratings("all", level, item), level_of_measurement="ordinal") > 0.9
    for part, fewest in (("held-back", 4), ("quick", 1)):
        counts = Counter(ratings(part, level, item)[0])
        assert min(counts[score] for score in (1, 2, 3, 4)) >= fewest


def test_levels_that_a_row_gives_replace_those_of_its_facts_and_unknown_items_are_named(tmp_path):
    row = {
        "run": "r",
        "claimed": [],
        "pursued": [],
        "levels": [["reasoning", "bias_mitigation", 3], ["code", "style", 2]],
    }
    (path := tmp_path / "rater.jsonl").write_text(json.dumps(row))
    warnings = []
    labels = read_labels([path], [RunInfo(id="1", name="r", path="r")], RUBRIC.items, (), warnings.append)
    assert labels.ratings == {("1", "reasoning", "bias_mitigation"): {"rater": 3}}
    assert labels.said == {"1": frozenset()}
    assert len(warnings) == 1 and "style" in warnings[0]
