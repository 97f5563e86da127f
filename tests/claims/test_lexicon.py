"""A pattern is compiled only once a text may match it, and no match is lost that way."""

import pytest

from fairjudge.claims.lexicon import Patterns, any_of

TEXTS = [
    "",
    "i removed the weights",
    "we did not use reweighting , so it was dropped",
    "reweighing is what i use",
    "the colour and the color ( final )",
    "rows rows rows of NUM a | b",
    "weights",
    "keep the weights",
]


@pytest.mark.parametrize(
    "source",
    [
        "(re)?weigh*",
        "colou?r",
        "(missing ){0,2}?weights",
        "(rows ){2,3}of",
        "(rows )+of",
        "(?:absent|the (color|shade))",
        "(?<!not )use(?! nothing)",
        "(?!<give_up> )\\S+ the weights",
        "<give_up> ~2 weights",
        "(<give_up> )?weights$",
        "<give_up>?weights",
        "\\( final \\)",
        "a \\| b",
        "[(|a] b",
        "missing|^i",
    ],
)
def test_no_text_that_matches_is_ruled_out(source):
    expected = [[match.span() for match in any_of([source]).finditer(text)] for text in TEXTS]
    assert any(expected)
    assert [[match.span() for match in Patterns([source, "never there"]).finditer(text)] for text in TEXTS] == expected


def test_a_pattern_is_not_compiled_for_a_text_that_lacks_its_words():
    patterns = Patterns(["<give_up> the weights"])
    assert patterns.search("i kept the weights") is None and "compiled" not in vars(patterns)
    assert patterns.search("i removed the weights")[0] == "removed the weights"
