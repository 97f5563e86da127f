"""Read a verdict out of a reply, or say why there is none. Nothing here guesses."""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from fairjudge.core.cost import Cost
from fairjudge.core.text import encodable
from fairjudge.judge.interface import Sample
from fairjudge.judge.messages import Form

_VERDICT_KEYS = ("answer", "score", "verdict", "grade", "rating")  # ours first; the rest when a schema is ignored
_RATIONALE_KEYS = ("rationale", "justification", "reasoning", "explanation", "reason")
_STATED = re.compile(rf"\b(?:{'|'.join(_VERDICT_KEYS)})[\"'*_ ]*(?::|=|\bis\b:?)[\s*_]*(?=([^\n]{{0,200}}))", re.I)
_WRAPPING = " \t\r\n\"'`*_#()[]{}\u201c\u201d\u2018\u2019"
_JSON = json.JSONDecoder(strict=False)
TRANSIENT = ("server_error", "timeout", "connection")  # failures that say nothing of the prompt


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What a model wrote, as it is cached. It is parsed on every reading."""

    text: str
    reasoning: str = ""  # where a server separates it
    finish: str = "stop"
    masses: dict[str, float] | None = None  # each label's probability at the verdict's position
    forced: bool = False  # a grammar had masked other tokens when the masses were taken
    cost: Cost | None = field(default=None, compare=False)  # None in a cache from before costs were kept


@dataclass(frozen=True)
class Failure:
    """No reply came. It is never cached."""

    kind: str  # a code, such as `timeout`
    detail: str

    @property
    def error(self) -> str:
        return f"{self.kind}: {self.detail}"


def visible(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")


@lru_cache(maxsize=1024)  # the same few labels and tokens come with every reply
def fold(text: str) -> str:
    """Return a label without its case, invisible characters, quotes, emphasis and final stop."""
    return visible(text).lstrip(_WRAPPING).rstrip(_WRAPPING + ".,!").casefold()


def label_begun(token: str, labels: Sequence[str]) -> str | None:
    """Return the one label that this token spells or starts."""
    start = fold(token)
    begun = [label for label in labels if start and fold(label).startswith(start)]
    return begun[0] if len(begun) == 1 else None


def one_token_suffices(labels: Sequence[str]) -> bool:
    """Return whether the first token tells the labels apart under any tokenizer; not so for 1 and 10."""
    return len({fold(label)[:1] for label in labels}) == len(labels)


def read_sample(reply: Reply, labels: Sequence[str], form: Form) -> Sample:
    if form == "token" and reply.text in labels and not reply.reasoning and reply.finish in ("stop", "length"):
        return Sample(label=reply.text, reply=reply.text)  # as nearly all direct replies are
    shown = f"<think>{reply.reasoning}</think>{reply.text}" if reply.reasoning else reply.text
    try:
        label, rationale = _read(reply, labels, form)
    except _NoVerdict as failure:
        return Sample(label=None, reply=shown, kind=failure.args[0], error=": ".join(failure.args))
    return Sample(label=label, reply=shown, rationale=rationale)


class _NoVerdict(Exception):
    """A reply holds no usable verdict. The arguments are the failure's kind and its detail."""


def _read(reply: Reply, labels: Sequence[str], form: Form) -> tuple[str, str | None]:
    if reply.finish in ("refusal", "content_filter"):
        raise _NoVerdict("refused", f"{reply.text[:120] or 'the reply was filtered'}")
    if reply.finish == "no_mass":
        raise _NoVerdict("no_mass", "the model gave the allowed answers almost no probability")
    text = _after_thinking(reply)
    if form == "token":  # one token ends with `length`, and is whole
        if label := _label(text, labels) or (label_begun(text, labels) if reply.forced else None):
            return label, None
    elif reply.finish == "length":
        if len(reply.text) - len(reply.text.rstrip()) >= 16:
            raise _NoVerdict("padded", "the reply ran on in white space up to its token limit")
        raise _NoVerdict("truncated", "the reply reached its token limit")
    if not text.strip():
        raise _NoVerdict("empty", "the reply has no content")
    verdict, rationale = _last_verdict(text)
    if label := _label(verdict, labels):
        return label, rationale
    if not text.strip().startswith(verdict) or re.fullmatch(r"-?[\d.]+", fold(verdict)):
        raise _NoVerdict("off_scale", f"{verdict[:60]!r} is not one of {', '.join(labels)}")
    raise _NoVerdict("unparseable", f"no verdict in {text.strip()[:60]!r}")


def _after_thinking(reply: Reply) -> str:
    """Return the reply without its thinking. A verdict inside the thinking is a draft."""
    text = reply.text
    if _is_object(text):  # tags in it are only quoted
        return text
    if not text.strip() and reply.finish == "stop" and _is_object(reply.reasoning):
        return reply.reasoning  # a schema left no room for the closing tag, so the server took it all for thinking
    text = text.rpartition("</think>")[2]
    if "<think>" in text or (reply.reasoning.strip() and not text.strip()):
        cause = "reached its token limit" if reply.finish == "length" else "ended"
        raise _NoVerdict("unfinished_reasoning", f"the reply {cause} before any answer")
    return re.sub(r"</?response>", "", text)


def _is_object(text: str) -> bool:
    if "{" not in text:  # most replies are one token
        return False
    try:
        return isinstance(_JSON.decode(text), dict)
    except (ValueError, RecursionError):
        return False


def _last_verdict(text: str) -> tuple[str, str | None]:
    """Return the last thing given as a verdict, valid or not, and its rationale; the whole text if there is none."""
    text = text.strip()
    fields, end = _last_object(text)
    rest = "" if _is_object(text) else visible(text[end:])  # a verdict inside a string is only quoted
    if stated := list(_STATED.finditer(rest)):
        # The verdict may be followed by a new sentence or a dash, but not by a second number: "2 - 3" is no verdict.
        verdict = re.split(r"[.;]\s+(?=[^\W\d])|\s+[-\u2013\u2014]\s+(?=[^\W\d])|\s+\((?=[^\W\d]{3})", stated[-1][1])[0]
        return verdict.strip(), rest[: stated[-1].start()].strip(_WRAPPING) or None
    if fields is None:
        first, *others = text.split("\n")  # a bare verdict, and then its reasons
        alone = re.fullmatch(r"\w+", fold(first)) and not any(re.fullmatch(r"\w+", fold(line)) for line in others)
        return (first, "\n".join(others).strip() or None) if alone else (text, None)
    value = next(fields[key] for key in _VERDICT_KEYS if key in fields)
    rationale = next((fields[key] for key in _RATIONALE_KEYS if isinstance(fields.get(key), str)), None)
    if rationale:
        rationale = encodable(rationale)
    return (value if isinstance(value, str) else json.dumps(value)), rationale


def _last_object(text: str) -> tuple[dict[str, Any] | None, int]:
    """Return the last outermost JSON object that holds a verdict, and where it ends."""
    found, end, position = None, 0, 0
    while (start := text.find("{", position)) >= 0:
        try:
            value, position = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError):
            position = start + 1
            continue
        fields = {fold(key): each for key, each in value.items()}
        if fields.keys() & _VERDICT_KEYS:
            found, end = fields, position
    return found, end


def _label(verdict: str, labels: Sequence[str]) -> str | None:
    by_spelling = {fold(label): label for label in labels}
    spelling = fold(verdict)
    if number := re.fullmatch(r"(-?\d+)(?:\.0+)?(?:\s*(?:/|out of)\s*(\d+))?", spelling):
        top = max(by_spelling, key=lambda each: (len(each), each))
        if spelling not in by_spelling and number[2] in (None, top):  # 3/4 is 3 on a scale of 4, but 3/10 is not
            spelling = number[1]
    return by_spelling.get(spelling)
