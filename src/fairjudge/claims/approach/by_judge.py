"""A judge's reading of a run's words: whether each topic is claimed, stance included, and in which passage."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from fairjudge.claims.approach.readings import TOPICS, Found, Reading, Topic
from fairjudge.claims.text.statements import Statement
from fairjudge.core.vocabulary import Kind, Level
from fairjudge.judge.interface import Answer, Judge, Mode, Prefix, Question, Sampling
from fairjudge.judge.scoring import Request
from fairjudge.prompts.renderer import BUNDLED, Template

MOST_CHOICES = 6
_YES, _NO, _NONE = "Yes", "No", "0"
_QUESTION_TOKENS = 1200  # left free for the longest question, which lists passages
_SHORTEST_QUOTE = 20  # characters


@cache
def template() -> Template:
    return Template(BUNDLED / "claim.jinja")


@dataclass(frozen=True, kw_only=True)
class JudgeReader:
    """A judge, with the prefix that it has just read for the rubric on this run."""

    judge: Judge
    sampling: Sampling
    prefix: Prefix | None = None  # None if the run has no prose
    partial: bool = False  # the prefix leaves out some of the prose

    @classmethod
    def after(cls, requests: Sequence[Request], judge: Judge, sampling: Sampling) -> "JudgeReader":
        """Return the reader that goes on from these rubric requests."""
        mode: Mode = "direct" if sampling.mode == "direct" else "reasoned"
        reader = cls(judge=judge, sampling=Sampling(mode=mode, repeats=1, temperature=0.2, seed=sampling.seed))
        for request in requests:
            if request.level is Level.REASONING:
                return replace(reader, prefix=request.prefix, partial=request.excerpt.partial)
        return reader

    def read(self, said: Sequence[Statement], choices: Mapping[Topic, Sequence[Statement]]) -> Reading:
        """Return what the judge finds and can point to. In direct mode it points to one of the topic's `choices`."""
        name, quoting = self.judge.identity.name, self.sampling.mode != "direct"
        if not any(choices.values()):
            return Reading(reader=name)
        prefix, whole = self._with_comments(said)
        questions = [
            Question(text=_question("claimed", topic, quoting=quoting), labels=(_YES, _NO)) for topic in TOPICS
        ]
        answers = dict(zip(TOPICS, self.judge.ask(prefix, questions, self.sampling), strict=True))
        verdicts = {topic: _label(answer) for topic, answer in answers.items()}
        affirmed = [topic for topic, verdict in verdicts.items() if verdict == _YES]
        failed = None in verdicts.values()
        if quoting:
            passages = {topic: _quoted(answers[topic].samples[0].rationale or "", said) for topic in affirmed}
        else:
            picks = self._choose(prefix, {topic: choices[topic] for topic in affirmed if choices[topic]})
            passages = {topic: choices[topic][int(pick) - 1] for topic, pick in picks.items() if pick and pick != _NONE}
            failed = failed or None in picks.values()
        unread = None if whole else f"{name} read only part of the words"
        return Reading(
            reader=name,
            found={topic: Found(quote=s.quote, title=s.title) for topic, s in passages.items() if s},
            denied=frozenset(topic for topic, verdict in verdicts.items() if verdict == _NO and whole),
            unread=f"{name} gave no usable answer on some claims" if failed else unread,
            unanswered=failed,
        )

    def _with_comments(self, said: Sequence[Statement]) -> tuple[Prefix, bool]:
        """Return the prefix followed by the code's comments, as many as fit, and whether it holds all the words."""
        identity, count = self.judge.identity, self.judge.count_tokens
        prefix = self.prefix or Prefix(instructions=template().render("instructions", {}), artifact="")
        reply = 0 if self.sampling.mode == "direct" else identity.reply_tokens
        room = identity.context - count(prefix.instructions + prefix.artifact) - reply - _QUESTION_TOKENS
        comments = shown = list(dict.fromkeys(s.quote.text for s in said if s.source == "comment"))
        while shown and count("\n".join(shown)) > room:
            shown = shown[: len(shown) // 2]
        if shown:
            block = template().render("comments", {"comments": "\n".join(shown)})
            prefix = replace(prefix, artifact=f"{prefix.artifact}{block.strip()}\n\n")
        left_out = self.partial or (not self.prefix and any(s.source != "comment" for s in said))
        return prefix, len(shown) == len(comments) and not left_out

    def _choose(self, prefix: Prefix, choices: Mapping[Topic, Sequence[Statement]]) -> dict[Topic, str | None]:
        questions = [
            Question(
                text=_question("passage", topic, passages=[" ".join(s.quote.text.split()) for s in offered]),
                labels=(_NONE, *(str(number + 1) for number in range(len(offered)))),
            )
            for topic, offered in choices.items()
        ]
        answers = self.judge.ask(prefix, questions, self.sampling) if questions else []
        return dict(zip(choices, map(_label, answers), strict=True))


def _question(block: str, topic: Topic, **values: object) -> str:
    meaning = template().render(topic, {}).strip()
    return template().render(block, {"meaning": meaning, "mitigation": isinstance(topic, Kind), **values}).strip()


def _label(answer: Answer) -> str | None:
    """Return the likeliest answer, or the sampled one where the judge gives no probabilities."""
    if answer.distribution:
        return max(answer.distribution, key=answer.distribution.__getitem__)
    return answer.samples[0].label


def _quoted(rationale: str, said: Sequence[Statement]) -> Statement | None:
    """Return the statement that a rationale quotes. Words that the agent never wrote back nothing."""
    whole = _bare(rationale)
    pieces = [_bare(piece) for piece in re.findall(r'["“]([^"”]+)["”]', rationale)]
    pieces = [piece for piece in pieces if len(piece) >= _SHORTEST_QUOTE]
    for statement in said:
        words = _bare(statement.quote.text)
        if len(words) >= _SHORTEST_QUOTE and (words in whole or any(piece in words for piece in pieces)):
            return statement
    return None


def _bare(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
