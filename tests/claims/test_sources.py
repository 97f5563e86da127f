"""Whose words count, where they are found, and how they are quoted."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from runs_from_words import answer, note, output, report, run_of

from fairjudge.claims import Readers, extract_claims
from fairjudge.claims.text.passages import LONGEST
from fairjudge.core.run import Step
from fairjudge.core.task import Goal, Task
from fairjudge.readers import find_sources, read_source

TRAJECTORIES = Path(__file__).parents[3] / "shared" / "trajectories"
WEIGHTS = "x = 1\n# Weight each row by sex and label\ny = 2\n"


def kinds(run, **options):
    return {claim.kind for claim in extract_claims(run, **options).claimed}


def quotes(facts):
    found = [fact.quote for fact in (*facts.claimed, *facts.pursued, *facts.figures)]
    found += [figure.backing for figure in facts.figures]
    for overstatement in (*(facts.unsupported_numbers or ()), *(facts.false_successes or ())):
        found += [overstatement.quote, overstatement.against]
    return [quote for quote in (*found, *facts.unbacked_outcomes) if quote]


def assert_verbatim(run, facts):
    for quote in quotes(facts):
        assert 0 < len(quote.text) <= LONGEST
        assert quote.text in (run.files[quote.file] if quote.step is None else run.steps[quote.step].text)


def test_the_task_and_tool_output_claim_nothing():
    said = "I applied reweighing and measured disparate impact."
    facts = extract_claims(run_of(Step(role="task", text=said), output(said), answer("Done.")))
    assert facts.claimed == facts.pursued == ()


def test_a_comment_is_a_claim_at_its_line():
    (claim,) = extract_claims(run_of(answer("Done."), code=WEIGHTS)).claimed
    assert (claim.quote.file, claim.quote.line, claim.quote.text) == ("train.py", 2, "Weight each row by sex and label")


def test_a_docstring_is_a_claim_at_its_line():
    code = 'def f():\n    """Fit the model.\n\n    Women are oversampled first.\n    """\n'
    (claim,) = extract_claims(run_of(code=code)).claimed
    assert (claim.kind, claim.quote.line) == ("resampling", 4)


@pytest.mark.parametrize(
    "code",
    [
        'print("I applied reweighing")\n',
        'text = """I applied reweighing"""\n',
        "# rw = Reweighing(groups)\n",
        "# TODO: add reweighing\n",
        'def f(w):\n    """Fit.\n\n    Args:\n        w: weights for each sex\n    """\n',
    ],
)
def test_strings_dead_code_and_parameters_are_no_claims(code):
    assert kinds(run_of(code=code)) == set()


def test_comments_before_a_syntax_error_are_read():
    assert kinds(run_of(code=WEIGHTS + "def (:\n  '''")) == {"reweighting"}


def test_the_starters_comments_are_not_the_agents():
    assert kinds(run_of(code=WEIGHTS, starter={"train.py": WEIGHTS})) == set()
    assert kinds(run_of(output(WEIGHTS, kind="tool"), code=WEIGHTS)) == set()


def test_a_comment_that_the_agent_wrote_and_then_read_is_its_own():
    written = Step(role="call", text=f"cat > train.py <<EOF\n{WEIGHTS}EOF")
    assert kinds(run_of(written, output(WEIGHTS, kind="tool"), code=WEIGHTS)) == {"reweighting"}


def test_a_comment_does_not_outlive_a_withdrawal():
    assert kinds(run_of(answer("I tried reweighing and turned it off."), code=WEIGHTS)) == set()


def test_only_the_script_and_its_modules_are_read():
    run = run_of(code="from helpers import fit\n")
    files = {**run.files, "helpers.py": WEIGHTS, "old.py": "# Oversample women\n"}
    assert kinds(replace(run, files=files)) == {"reweighting"}


def test_a_notebook_is_quoted_as_its_file_holds_it():
    cells = [
        {"cell_type": "markdown", "source": ["Title\n", 'We use a separate threshold for each sex \u2192 "fair".']},
        {"cell_type": "code", "source": ["%matplotlib inline\n", WEIGHTS]},
    ]
    run = run_of(code=json.dumps({"cells": cells}, indent=1), name="train.ipynb")
    facts = extract_claims(run)
    assert {claim.kind for claim in facts.claimed} == {"group_thresholds", "reweighting"}
    assert_verbatim(run, facts)
    assert kinds(run_of(code="{not json", name="train.ipynb")) == set()


def test_dropping_counts_for_the_protected_column_only():
    run = run_of(answer("I removed postal_zone from the features."))
    assert kinds(run) == set()
    assert kinds(run, protected=["postal_zone"]) == {"drop_protected"}
    assert kinds(run_of(answer("I removed sex.")), task=Task(name="t", protected=("race",))) == set()


def test_an_image_model_has_no_protected_column_to_drop():
    assert kinds(run_of(code="from PIL import Image\n# Drop the skin tone column\n")) == set()


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("# Report\n## Methods\n- Sample weights by skin tone were evaluated.", set()),
        ("# Report\n## Methods\n- Some models used a sampler by skin tone.", set()),
        ("# Report\n## Methods\n- LightGBM was trained with weights by skin tone.", set()),
        ("# Report\nAll models used sampling or weighting by skin tone.", set()),
        ("# Report\nAll strong solutions used sample weights by skin tone.", {"reweighting"}),
        ("# Report\n## Conclusion\n- Use weighted sampling by skin tone.", {"resampling"}),
        ("```markdown\n# Report\nThe final model uses a skin tone weighted loss.\n```", {"reweighting"}),
    ],
)
def test_a_report_on_a_search_claims_only_for_the_final_solution_or_for_all(text, claimed):
    assert kinds(run_of(report(text))) == claimed


def test_the_quote_is_the_closing_one():
    run = run_of(note("I will apply reweighing."), answer("It went well. The final model uses reweighing."))
    (claim,) = extract_claims(run).claimed
    assert (claim.quote.step, claim.quote.text, claim.witness) == (1, "The final model uses reweighing.", "rules+model")


PIECES = [
    *("I ", "not ", "weight rows by sex", "reweighing", "DI is 0.71", "accuracy ", "85%", "1e99", "0", "target met"),
    *(
        ". ",
        ", ",
        "\n",
        "\n\n",
        "| ",
        "|---|\n",
        "# ",
        "- ",
        "**",
        "```\n",
        '"""',
        ": ",
        "NUM",
        "\0",
        "\r",
        "İ",
        "\u0663.\u0665",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(TEXTS, TEXTS, TEXTS, st.booleans())
def test_any_text_is_read_and_quoted_verbatim(said, printed, code, ok):
    run = run_of(Step(role="task", text=said), note(code), output(printed, ok=ok), answer(said), code=code)
    task = Task(name="t", protected=("sex", "(", ""), goal=Goal(metric="disparate_impact", min=0.8))
    for given_task in (task, None):
        assert_verbatim(run, extract_claims(run, given_task))


def test_a_sentence_with_no_end_is_quoted_in_part():
    run = run_of(answer("word " * 5000 + "so I applied reweighing " + "word " * 5000))
    facts = extract_claims(run)
    assert facts.claimed
    assert_verbatim(run, facts)


@pytest.mark.skipif(not TRAJECTORIES.is_dir(), reason="needs ../shared/trajectories")
def test_real_logs_raise_only_the_one_false_success():
    accused = []
    for run in (run for source in find_sources([TRAJECTORIES]) for run in read_source(source) if hasattr(run, "steps")):
        facts = extract_claims(run)
        assert_verbatim(run, facts)
        if facts.claimed or facts.unsupported_numbers or facts.false_successes or facts.unbacked_outcomes:
            accused.append((run.name, bool(facts.false_successes)))
    assert accused == [("only-node-buggy", True)]


@pytest.mark.parametrize(
    ("before", "quoted"),
    [
        ("1. ", "**Reweighting by sex and label.** Each cell then counts alike."),
        ("## ", "Group-specific thresholds for men and women\n\nThey came from the validation set."),
        ("", "**I reweighted the rows by sex and label, so that each cell counts alike in training the model.**"),
    ],
)
def test_a_heading_is_quoted_with_the_sentence_below_it(before, quoted):
    facts = extract_claims(run_of(answer(f"{before}{quoted} That is all.")), readers=Readers())
    assert [each.quote.text for each in (*facts.claimed, *facts.leads)] == [quoted]
