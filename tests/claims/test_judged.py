"""A judge as a reader of claims. The judges here are scripted, so these test the protocol and not a model."""

import re
from dataclasses import replace

import pytest
from runs_from_words import answer, note, run_of

from fairjudge.claims import Readers, extract_claims
from fairjudge.claims.reader.base_model import find_base_model
from fairjudge.judge.interface import Answer, Identity, Sample
from fairjudge.pipeline.claim_readers import judge_reader
from fairjudge.pipeline.settings import Judging

WEIGHTS = "weights training examples"
PLAIN = "I weight each row by sex and label."
ODD = "The women get a megaphone, so to speak."
NO_MODEL = Readers(missing="the model is missing")


class Scripted:
    """Says Yes to questions that hold `believes`, and points to the passage `points_to`."""

    def __init__(self, believes="nothing at all", points_to=PLAIN, mode="direct", context=8192, dead=False):
        self.identity = Identity(
            name="j",
            model="j",
            family=None,
            backend="server",
            context=context,
            reply_tokens=0,
            mode=mode,
            temperature=1,
        )
        self.believes, self.points_to, self.dead, self.prefixes = believes, points_to, dead, []

    def count_tokens(self, text):
        return len(text.split())

    def ask(self, prefix, questions, sampling):
        self.prefixes.append(prefix)
        return [Answer(samples=(self.reply(question),)) for question in questions]

    def reply(self, question):
        if self.dead:
            return Sample(label=None, error="server: down")
        if "Yes" in question.labels:
            return Sample(label="Yes" if self.believes in question.text else "No", rationale=f'See "{self.points_to}"')
        number = re.search(rf"^(\d)\. {re.escape(self.points_to)}", question.text, re.MULTILINE)
        return Sample(label=number[1] if number else "0")


def read(run, judge, readers=NO_MODEL):
    return extract_claims(run, None, ["sex"], readers, judge_reader(Judging().scorer(judge), run, None, None))


@pytest.mark.parametrize("mode", ["direct", "reasoned"])
def test_a_judge_that_points_to_the_passage_seconds_the_rules(mode):
    facts = read(run_of(note("Women are a third of the rows."), answer(PLAIN)), Scripted(WEIGHTS, mode=mode))
    assert [(c.kind, c.quote.text, c.witness) for c in facts.claimed] == [("reweighting", PLAIN, "rules+j")]
    assert (facts.readers, facts.unread) == (("rules", "j"), None)


@pytest.mark.parametrize("mode", ["direct", "reasoned"])
def test_a_yes_with_no_real_passage_behind_it_counts_for_nothing(mode):
    facts = read(run_of(answer(PLAIN)), Scripted(WEIGHTS, points_to="We balanced everything by hand.", mode=mode))
    assert not facts.claimed and [lead.witness for lead in facts.leads] == ["rules"]


def test_what_only_a_judge_finds_is_a_lead():
    facts = read(run_of(answer(ODD)), Scripted(WEIGHTS, points_to=ODD))
    assert not facts.claimed
    assert [(lead.topic, lead.witness, lead.quote.text) for lead in facts.leads] == [("reweighting", "j", ODD)]


def test_a_judges_no_does_not_undo_two_readers_who_agree():
    (claim,) = read(run_of(answer(PLAIN)), Scripted(), Readers(model=find_base_model())).claimed
    assert claim.witness == "rules+model"


def test_the_judge_goes_on_from_the_rubrics_prefix_and_reads_the_comments_after_it():
    run, judge = run_of(answer(PLAIN), code="# one cut-off for each sex\nx = 1\n"), Scripted()
    read(run, judge)
    rubric = Judging().scorer(judge).requests(run, None)[-1].prefix
    (asked,) = judge.prefixes
    assert asked.instructions == rubric.instructions and asked.artifact.startswith(rubric.artifact)
    assert "one cut-off for each sex" in asked.artifact.removeprefix(rubric.artifact)


def test_a_run_with_only_comments_is_read():
    run = replace(run_of(code=f"# {PLAIN}\nx = 1\n"), steps=())
    assert [claim.quote.line for claim in read(run, Scripted(WEIGHTS)).claimed] == [1]


def test_a_judge_that_fails_or_sees_only_part_leaves_the_words_unread():
    failed = read(run_of(answer(PLAIN)), Scripted(dead=True))
    assert failed.unread and "j gave no usable answer on some claims" in failed.notes
    comments = "".join(f"# remark number {n} on the women in the data\n" for n in range(900))
    partial = read(run_of(answer(PLAIN), code=comments), Scripted(context=4000))
    assert partial.unread and "j read only part of the words" in partial.notes
