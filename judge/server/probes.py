"""The short requests with which the preflight tests a server and its model."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fairjudge.core.errors import JudgeError
from fairjudge.judge.cache import digest
from fairjudge.judge.interface import Message, Prefix, Question
from fairjudge.judge.messages import Form, chat_messages, format_instruction
from fairjudge.judge.profiles import Profile
from fairjudge.judge.replies import Failure, Reply, read_sample
from fairjudge.judge.server.chat_completions import Dialect, read_replies, refused_field, token_usage
from fairjudge.judge.server.connection import Connection
from fairjudge.judge.server.model_signs import STATED_SIGNS

_UNGUESSABLE = ("kestrel-41", "quartz-87")  # not in the prompt, so only an enforced schema yields one
_HOT = 1.5  # a temperature at which even a very sure model does not write the same thing twice
_DIGITS = ("1", "2", "3", "4")
_SUM = "What is one plus one?"
_LEAST_DIRECT = 0.1  # of the first token's probability, for the allowed answers together
_TINY, _LEAST_IF_TINY = 1, 0.01  # under a billion parameters, a model spreads it thinly whatever it is asked


def probe_messages(profile: Profile, text: str, suffix: str) -> list[Message]:
    nothing = Prefix(instructions="", artifact="")
    return chat_messages(nothing, Question(text=text, labels=()), system=profile.system, suffix=suffix)


class ServerProbes:
    def __init__(self, connection: Connection, profile: Profile, dialect: Dialect, window: int) -> None:
        self._connection = connection
        self._profile = profile
        self._window = window
        self.dialect = dialect
        self.reasoned = False
        self.slowest = 0.0
        self.prompt_lengths: set[int | None] = set()
        self.stated: dict[str, set[str]] = {field: set() for field in STATED_SIGNS}  # by the completions so far

    def schemas(self) -> bool:
        """Return whether the server obeys JSON schemas.

        Raises JudgeError if the server gives no reply even without a schema.
        """
        for seed in (0, 1):  # twice, so that one stray reply does not decide
            thinking = self._profile.model_copy(update={"reasoning": True}).reply_budget(self._window)
            limit = thinking if self._profile.reasoning or self.reasoned else 48
            replies = self._send_what_is_taken("Name a bird, in JSON.", seed, limit)
            if isinstance(replies, list) and any(map(_obeys_schema, replies)):
                return True
            if isinstance(replies, Failure) and replies.kind != "server_error":
                break
        if isinstance(replies, list):
            return False
        self.dialect = replace(self.dialect, takes_schema=False)
        if replies.kind not in ("connection", "timeout"):
            replies = self._send_what_is_taken("Name a bird.", 0, 8)
        if isinstance(replies, Failure):
            raise JudgeError(f"the server at {self._connection.url} gives no chat completion ({replies.error})")
        return False

    def one_token(self) -> tuple[bool, bool, bool]:
        """Return whether one token is an answer, and whether `n` and logprobs work: together, or if refused, apart."""
        text, suffix = _SUM, format_instruction(_DIGITS, "token")
        seen: list[Reply] = []
        several = False
        for n, logprobs in [(1, True)] if self.dialect.llama_cpp else [(2, True), (1, True), (2, False)]:
            replies = self._send(replace(self.dialect, logprobs=logprobs), text, suffix, _DIGITS, "token", 0, 1, n)
            if not isinstance(replies, Failure):
                seen += replies
                several |= len(replies) == 2
                if n == 2:
                    break
        answers = any(read_sample(reply, _DIGITS, "token").label for reply in seen)
        return answers, several, any(reply.masses is not None for reply in seen)

    def samples_never_differ(self, *, together: bool) -> bool:
        """Return whether two samples come back the same.

        Drawn as a job's repeats are: with `n`, or a request each. These replies say nothing of reasoning, since they
        have no schema to suppress it.
        """
        dialect = replace(self.dialect, takes_schema=False)
        messages = probe_messages(self._profile, "Name a bird, a town and a long number, all at random. Be brief.", "")
        limit = 64 if self._profile.reasoning or self.reasoned else 16  # thoughts start alike
        texts = []
        for seed, n in [(0, 2)] if together else [(0, 1), (1, 1)]:
            body = dialect.body(self._profile, messages, (), "json", temperature=_HOT, seed=seed, limit=limit, n=n)
            if not isinstance(response := self._connection.chat(body), Failure):
                replies = read_replies(response, body, ())
                texts += [each.reasoning + each.text for each in replies if isinstance(each, Reply)]
        return len(texts) == 2 and texts[0] == texts[1] != ""

    def why_not_direct(self, billions: float | None) -> str | None:
        """Ask once without a grammar, and return why the model's first token is no answer, if it is none.

        Under a grammar the answers' probabilities sum to 1, however unlikely the model found them all.
        """
        messages = probe_messages(self._profile, _SUM, format_instruction(_DIGITS, "token"))
        dialect = replace(self.dialect, logprobs=True)
        body = dialect.body(self._profile, messages, _DIGITS, "token", temperature=1.0, seed=0, limit=1)
        body.pop("structured_outputs", None)
        response = self._connection.chat(body)
        reply = response if isinstance(response, Failure) else read_replies(response, body, _DIGITS)[0]
        if isinstance(reply, Failure):
            raise JudgeError(f"the server at {self._connection.url} gives no chat completion ({reply.error})")
        mass = sum(reply.masses.values()) if reply.masses else bool(read_sample(reply, _DIGITS, "token").label)
        if mass >= (_LEAST_IF_TINY if billions and billions < _TINY else _LEAST_DIRECT):
            return None
        return (
            f"Asked for one digit, the model starts with {reply.text!r} and gives the digits {mass:.1%} of its "
            "probability, so a forced digit would not be its answer. It needs reasoned mode."
        )

    def signs(self) -> dict[str, str]:
        """Return the model's likeliest reply, and what completions say of their source, as far as these are steady."""
        reply = self.likeliest_reply()
        steady = {field: min(values) for field, values in self.stated.items() if len(values) == 1}
        return steady | ({"reply": reply} if reply else {})

    def likeliest_reply(self) -> str | None:
        """Return a digest of the reply to an open question at temperature 0, if it is the same twice."""
        dialect = replace(self.dialect, takes_schema=False)
        messages = probe_messages(self._profile, "Name a bird that nobody has seen, and describe it.", "")
        limit = 64 if self._profile.reasoning or self.reasoned else 16
        body = dialect.body(self._profile, messages, (), "json", temperature=0.0, seed=0, limit=limit)
        texts = []
        for _ in range(2):
            if not isinstance(response := self._connection.chat(body), Failure):
                self._note(response)
                texts += [r.reasoning + r.text for r in read_replies(response, body, ()) if isinstance(r, Reply)]
        return digest(texts[0]) if len(texts) == 2 and texts[0] == texts[1] else None

    def _note(self, response: dict[str, Any]) -> None:
        for field, values in self.stated.items():
            if value := response.get(field):
                values.add(str(value))

    def _send_what_is_taken(self, text: str, seed: int, limit: int) -> list[Reply] | Failure:
        """Ask, leaving out each field that the server refuses by name. If that brings a reply, they stay out."""
        dialect = self.dialect
        while isinstance(replies := self._send(dialect, text, "", _UNGUESSABLE, "json", seed, limit), Failure):
            sent = dialect.body(self._profile, [], _UNGUESSABLE, "json", temperature=1.0, seed=seed, limit=limit)
            if not (field := refused_field(replies, sent)):
                return replies
            dialect = replace(dialect, refused=dialect.refused | {field})
        self.dialect = dialect
        return replies

    def _send(
        self,
        dialect: Dialect,
        text: str,
        suffix: str,
        labels: Sequence[str],
        form: Form,
        seed: int,
        limit: int,
        n: int = 1,
    ) -> list[Reply] | Failure:
        profile = self._profile
        messages = probe_messages(profile, text, suffix)
        body: dict[str, Any] = dialect.body(
            profile, messages, labels, form, temperature=profile.temperature, seed=seed, limit=limit, n=n
        )
        start = time.monotonic()
        response = self._connection.chat(body)
        if isinstance(response, Failure):
            return response
        self.slowest = max(self.slowest, time.monotonic() - start)
        self.prompt_lengths.add(token_usage(response, "prompt_tokens"))
        self._note(response)
        results = read_replies(response, body, labels)
        replies = [each for each in results if isinstance(each, Reply)]
        self.reasoned |= any(_has_thought(reply) for reply in replies)
        return replies or next(each for each in results if isinstance(each, Failure))


def _obeys_schema(reply: Reply) -> bool:
    """Return whether a reply follows the schema.

    Also when it ran on in the white space that a schema allows, or chance would choose the path for a whole job.
    """
    written = "".join(reply.text.split())
    on_course = any(f'{{"answer":"{label}"}}'.startswith(written) for label in _UNGUESSABLE)
    padded = reply.finish == "length" and written and on_course
    return bool(padded or read_sample(reply, _UNGUESSABLE, "json").label)


def _has_thought(reply: Reply) -> bool:
    tagged = "<think>" in reply.text or "</think>" in reply.text
    thought = reply.reasoning or (reply.text.partition("</think>")[0].replace("<think>", "") if tagged else "")
    return bool(thought.strip()) and not thought.lstrip().startswith("{")  # that is the answer, in the wrong field
