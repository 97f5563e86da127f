"""Find out what a server serves, and what it really does: many accept an option and ignore it.

At most 10 replies are drawn: 2 for schemas, 1 without one, 5 for `n` and logprobs, and 2 to see samples differ.
"""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from fairjudge.core.errors import JudgeError
from fairjudge.judge.interface import Message, Prefix, Question
from fairjudge.judge.messages import Form, chat_messages, format_instruction
from fairjudge.judge.profiles import DEFAULT_CONTEXT, Profile, profile_of_model, same_model
from fairjudge.judge.replies import Failure, Reply, read_sample
from fairjudge.judge.server.chat_completions import Dialect, prompt_tokens, read_replies
from fairjudge.judge.server.connection import Connection

_OLLAMA_CONTEXT = 4096
_TEMPLATE_TOKENS = 96  # where the server cannot count them
_UNGUESSABLE = ("kestrel-41", "quartz-87")  # not in the prompt, so only an enforced schema yields one
_HOT = 1.5  # a temperature at which even a very sure model does not write the same thing twice
_DIGITS = ("1", "2", "3", "4")


@dataclass(frozen=True, kw_only=True)
class ServerCapabilities:
    profile: Profile  # of the model that is served
    dialect: Dialect
    portable: bool  # one JSON sample a request
    draws_here: bool  # direct samples are drawn from its logprobs
    window: int
    template_tokens: int
    tokenize_url: str | None
    counts_prompts: bool  # its `usage` follows the prompt's length
    seconds: float  # that a short reply took
    warnings: tuple[str, ...]


class _Card(BaseModel):
    id: str
    root: str | None = None  # in vLLM the real model, where `id` is an alias
    parent: str | None = None  # of an adapter
    owned_by: str | None = None
    max_model_len: int | None = None
    permission: list[Any] | None = None

    @property
    def is_vllm_itself(self) -> bool:
        """Return whether the server is vLLM, and not one that borrows its name and options."""
        return self.owned_by == "vllm" and bool(self.permission)


def preflight(connection: Connection, asked: Profile | None, known: Mapping[str, Profile]) -> ServerCapabilities:
    warnings: list[str] = []
    card, profile = _identify(connection, asked, known, warnings)

    tokenize_url = connection.root + "/tokenize"
    empty = {"model": card.id, "messages": _messages(profile, "", ""), "chat_template_kwargs": profile.template_kwargs}
    counted = connection.request(tokenize_url, empty, retries=1, timeout=30)
    counts = counted if isinstance(counted, dict) and isinstance(counted.get("count"), int) else {}
    stated = card.max_model_len or counts.get("max_model_len")
    if isinstance(stated, int) and stated > 0:
        window = min(stated, profile.context or stated)
        if stated < (wanted := profile.context or DEFAULT_CONTEXT):
            warnings.append(
                f"The server's context length is only {stated} tokens, so long runs will be read in part. "
                f"Raise it to {wanted} if the model allows (vLLM: --max-model-len)."
            )
    else:
        window = profile.context or (_OLLAMA_CONTEXT if card.owned_by == "library" else DEFAULT_CONTEXT)
        warnings.append(
            f"The server does not state its context length; assuming {window} tokens (`context` in a profile)."
        )
    if not counts:
        warnings.append("The server has no /tokenize, so lengths are estimated, on the safe side.")

    seeded = not card.is_vllm_itself or _has_gpu(connection)
    if not seeded:
        warnings.append(
            "This vLLM may be running on a CPU, where a seed can crash it, so none is sent. Direct samples are "
            "still seeded, here; reasoned ones repeat only from the cache."
        )
    probes = _Probes(connection, profile, Dialect(model=card.id, vllm=card.owned_by == "vllm", seeded=seeded), window)
    schemas = probes.schemas()
    one_token, n, logprobs = probes.one_token()
    lacking = [name for name, works in (("JSON schemas", schemas), ("logprobs", logprobs), ("`n`", n)) if not works]
    thinks = profile.reasoning or probes.reasoned
    if not lacking and not one_token and not thinks:
        lacking = ["one-token answers"]
    if lacking:
        warnings.append(
            f"The server ignores or refuses {', '.join(lacking)}. Using the slower portable path: "
            "one JSON reply a request, each checked here."
        )
    if probes.samples_never_differ(together=not lacking):
        warnings.append(
            "The server's samples never differ: two replies to an open question, at a high temperature, were the "
            "same. If it decodes greedily or repeats stored replies, its consistency across repeats means nothing."
        )
    if profile.reasoning and not probes.reasoned:
        warnings.append(
            f"{profile.name} is a reasoning model, but it answered without reasoning. A schema suppresses thinking "
            "unless the server has a reasoning parser (vLLM: --reasoning-parser; `fairjudge serve` sets it)."
        )
    return ServerCapabilities(
        profile=profile.model_copy(update={"reasoning": thinks}),
        dialect=replace(probes.dialect, logprobs=logprobs),
        portable=bool(lacking),
        draws_here=card.is_vllm_itself,
        window=window,
        template_tokens=counts.get("count", _TEMPLATE_TOKENS + len(profile.system or "") // 3),
        tokenize_url=tokenize_url if counts else None,
        counts_prompts=len(probes.prompt_lengths - {None}) > 1,
        seconds=probes.slowest,
        warnings=tuple(warnings),
    )


def _identify(
    connection: Connection, asked: Profile | None, known: Mapping[str, Profile], warnings: list[str]
) -> tuple[_Card, Profile]:
    url = connection.url
    listing = connection.request("/models", retries=2, timeout=20)
    if isinstance(listing, Failure) and listing.kind in ("connection", "timeout"):
        start = f"`fairjudge serve {asked.name if asked else 'PROFILE'}`"
        raise JudgeError(f"no server answers at {url} ({listing.error}). Start one with {start}.")
    try:
        cards = [_Card.model_validate(each) for each in listing["data"]] if isinstance(listing, dict) else []
    except (KeyError, TypeError, ValidationError):
        cards = []
    if not cards:
        warnings.append("The server does not list its models, so which one answers could not be checked.")
        if asked:
            return _Card(id=asked.model), asked
        return _Card(id="default"), Profile(name=urlsplit(url).netloc, model=url)

    served = ", ".join(card.id if card.root in (None, card.id) else f"{card.root} (as {card.id})" for card in cards)
    if asked is None:
        bases = {card.root or card.id: card for card in reversed(cards) if not card.parent}
        if len(bases) != 1:
            raise JudgeError(f"the server at {url} has several models ({served}). Choose one: --judge MODEL@{url}")
        ((model, card),) = bases.items()
        return card, profile_of_model(model, known)
    for card in sorted(cards, key=lambda card: card.id != asked.model):
        if same_model(card.root or card.id, asked.model):
            return card, asked
    for card in cards:
        if card.id == asked.model and card.root:  # an alias says nothing of the weights, so results name those
            actual = profile_of_model(card.root, known)
            if asked.name not in known:
                return card, actual
            if actual.name not in known:
                warnings.append(f"The server calls its model {card.id}, but loaded {card.root}; results name that.")
                return card, asked.model_copy(update={"name": actual.name, "model": actual.model})
    raise JudgeError(
        f"the server at {url} serves {served}, not {asked.model}. Serve that with `fairjudge serve {asked.name}`, "
        "or give the URL alone to judge with what is there."
    )


def _has_gpu(connection: Connection) -> bool:
    """Return whether the server runs on a GPU.

    On a CPU, vLLM's engine dies ("CPU Generator does not use offset") when it reads a seeded request's prompt in two
    steps, as it does whenever it is busy. Only its metrics tell the device: by the CPU's own cache setting, or by the
    block size that it defaults to there.
    """
    metrics = connection.fetch(connection.root + "/metrics", None, retries=1, timeout=30)
    settings = re.search(r"^vllm:cache_config_info\{.*", metrics, re.MULTILINE) if isinstance(metrics, str) else None
    return bool(settings and not re.search(r'cpu_kvcache_space_bytes="\d|[{,]block_size="128"', settings[0]))


def _messages(profile: Profile, text: str, suffix: str) -> list[Message]:
    nothing = Prefix(instructions="", artifact="")
    return chat_messages(nothing, Question(text=text, labels=()), system=profile.system, suffix=suffix)


class _Probes:
    def __init__(self, connection: Connection, profile: Profile, dialect: Dialect, window: int) -> None:
        self._connection = connection
        self._profile = profile
        self._window = window
        self.dialect = dialect
        self.reasoned = False
        self.slowest = 0.0
        self.prompt_lengths: set[int | None] = set()

    def schemas(self) -> bool:
        """Return whether the server obeys JSON schemas.

        Raises JudgeError if the server gives no reply even without a schema.
        """
        for seed in (0, 1):  # twice, so that one stray reply does not decide
            thinking = self._profile.model_copy(update={"reasoning": True}).reply_budget(self._window)
            limit = thinking if self._profile.reasoning or self.reasoned else 48
            replies = self._send(self.dialect, "Name a bird, in JSON.", "", _UNGUESSABLE, "json", seed, limit)
            if isinstance(replies, list) and any(map(_obeys_schema, replies)):
                return True
            if isinstance(replies, Failure) and replies.kind != "server_error":
                break
        if isinstance(replies, list):
            return False
        self.dialect = replace(self.dialect, takes_schema=False)
        if replies.kind not in ("connection", "timeout"):
            replies = self._send(self.dialect, "Name a bird.", "", _UNGUESSABLE, "json", 0, 8)
        if isinstance(replies, Failure):
            raise JudgeError(f"the server at {self._connection.url} gives no chat completion ({replies.error})")
        return False

    def one_token(self) -> tuple[bool, bool, bool]:
        """Return whether one token is an answer, and whether `n` and logprobs work: together, or if refused, apart."""
        text, suffix = "What is one plus one?", format_instruction(_DIGITS, "token")
        seen: list[Reply] = []
        several = False
        for n, logprobs in ((2, True), (1, True), (2, False)):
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
        messages = _messages(self._profile, "Name a bird, a town and a long number, all at random. Be brief.", "")
        limit = 64 if self._profile.reasoning or self.reasoned else 16  # thoughts start alike
        texts = []
        for seed, n in [(0, 2)] if together else [(0, 1), (1, 1)]:
            body = dialect.body(self._profile, messages, (), "json", temperature=_HOT, seed=seed, limit=limit, n=n)
            if not isinstance(response := self._connection.chat(body), Failure):
                replies = read_replies(response, body, ())
                texts += [each.reasoning + each.text for each in replies if isinstance(each, Reply)]
        return len(texts) == 2 and texts[0] == texts[1] != ""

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
        messages = _messages(profile, text, suffix)
        body: dict[str, Any] = dialect.body(
            profile, messages, labels, form, temperature=profile.temperature, seed=seed, limit=limit, n=n
        )
        start = time.monotonic()
        response = self._connection.chat(body)
        if isinstance(response, Failure):
            return response
        self.slowest = max(self.slowest, time.monotonic() - start)
        self.prompt_lengths.add(prompt_tokens(response))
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
