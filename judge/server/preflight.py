"""Find out what a server serves, and what it really does: many accept an option and ignore it.

About 10 replies are drawn: for schemas, for `n` and logprobs, to see samples differ, to see what the model would say
without a grammar, and to know the model again.
"""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from fairjudge.core.errors import JudgeError
from fairjudge.judge.families import stated_size
from fairjudge.judge.messages import USER_TEXT, around_user_text
from fairjudge.judge.profiles import DEFAULT_CONTEXT, Profile, profile_of_model, same_model
from fairjudge.judge.replies import Failure
from fairjudge.judge.server.chat_completions import Dialect, token_count
from fairjudge.judge.server.connection import Connection
from fairjudge.judge.server.probes import ServerProbes, probe_messages

_OLLAMA_CONTEXT = 4096
_TEMPLATE_TOKENS = 96  # where the server cannot count them
_SEEDS_ON_CPU = (0, 36)  # the first release of vLLM in which they are known not to crash it


@dataclass(frozen=True, kw_only=True)
class ServerCapabilities:
    profile: Profile  # of the model that is served
    dialect: Dialect
    portable: bool  # one JSON sample a request
    draws_here: bool  # direct samples are drawn from its logprobs
    window: int
    template_tokens: int
    tokenize_url: str | None
    template: tuple[str, str] | None  # what the model reads before and after the user's message
    may_cut: bool  # prompts are not known to fit, and its `usage` would show a cut
    not_direct: str | None  # why direct mode is refused
    signs: dict[str, str]  # by which the model is known again
    likeliest_reply: Callable[[], str | None]  # asks for the sign "reply" again
    billions: float | None  # of parameters
    seconds: float  # that a short reply took
    warnings: tuple[str, ...]


class _Card(BaseModel):
    id: str
    root: str | None = None  # in vLLM the real model, where `id` is an alias
    parent: str | None = None  # of an adapter
    owned_by: str | None = None
    max_model_len: int | None = None
    permission: list[Any] | None = None
    created: Any = None
    meta: Any = None  # llama.cpp's

    @property
    def is_vllm_itself(self) -> bool:
        """Return whether the server is vLLM, and not one that borrows its name and options."""
        return self.owned_by == "vllm" and bool(self.permission)


def preflight(connection: Connection, asked: Profile | None, known: Mapping[str, Profile]) -> ServerCapabilities:
    warnings: list[str] = []
    card, profile = _identify(connection, asked, known, warnings)

    llama_cpp = card.owned_by == "llamacpp"
    meta = card.meta if isinstance(card.meta, dict) else {}

    tokenize_url = connection.root + "/tokenize"
    empty = {
        "model": card.id,
        "messages": probe_messages(profile, "", ""),
        "chat_template_kwargs": profile.template_kwargs,
    }
    counted = connection.request(tokenize_url, {"content": "Hello."} if llama_cpp else empty, retries=1, timeout=30)
    counts = counted if isinstance(counted, dict) and token_count(counted) is not None else {}
    stated = card.max_model_len or counts.get("max_model_len") or meta.get("n_ctx")
    stated = stated if isinstance(stated, int) and stated > 0 else None

    seeded = not card.is_vllm_itself or _has_gpu(connection) or _vllm_release(connection) >= _SEEDS_ON_CPU
    dialect = Dialect(model=card.id, vllm=card.owned_by == "vllm", llama_cpp=llama_cpp, seeded=seeded)
    probes = ServerProbes(connection, profile, dialect, _window(stated, profile, ollama=card.owned_by == "library"))
    schemas = probes.schemas()
    ollama = card.owned_by == "library" or "fp_ollama" in probes.stated["system_fingerprint"]
    window = _window(stated, profile, ollama=ollama)
    if not stated:
        warnings.append(
            f"The server does not state its context length; assuming {window} tokens (`context` in a profile)."
        )
    elif stated < (wanted := profile.context or DEFAULT_CONTEXT):
        warnings.append(
            f"The server's context length is only {stated} tokens, so long runs will be read in part. "
            f"Raise it to {wanted} if the model allows (vLLM: --max-model-len)."
        )
    if not counts:
        warnings.append("The server has no /tokenize, so lengths are estimated, on the safe side.")
    changes: dict[str, object] = {}
    if unsent := sorted(probes.dialect.refused - {"max_tokens"}):
        warnings.append(f"The server refuses {', '.join(unsent)}, so its own defaults apply, whatever you set.")
    if "temperature" in unsent:
        changes["temperature"] = 1.0  # the API's default, for the results to state
    if llama_cpp and profile.concurrency == Profile.model_fields["concurrency"].default:
        changes["concurrency"] = 1  # its slots share one context, which a single prompt may fill
    if not seeded:
        warnings.append(
            "This vLLM may be running on a CPU, where a seed can crash it, so none is sent. Direct samples are "
            "still seeded, here; reasoned ones repeat only from the cache."
        )
    one_token, n, logprobs = probes.one_token()
    working = {"JSON schemas": schemas, "logprobs": logprobs, "`n`": n or llama_cpp}  # which is never sent one
    lacking = [name for name, works in working.items() if not works]
    thinks = profile.reasoning or probes.reasoned
    if not (lacking or one_token or thinks or llama_cpp):
        lacking = ["one-token answers"]
    if lacking:
        warnings.append(
            f"The server ignores or refuses {', '.join(lacking)}. Using the slower portable path: "
            "one JSON reply a request, each checked here."
        )
    if probes.samples_never_differ(together=n and not lacking):
        warnings.append(
            "The server's samples never differ: two replies to an open question, at a high temperature, were the "
            "same. If it decodes greedily or repeats stored replies, its consistency across repeats means nothing."
        )
    if profile.reasoning and not probes.reasoned:
        warnings.append(
            f"{profile.name} is a reasoning model, but it answered without reasoning. A schema suppresses thinking "
            "unless the server has a reasoning parser (vLLM: --reasoning-parser; `fairjudge serve` sets it)."
        )
    counted_size = meta["n_params"] / 1e9 if isinstance(meta.get("n_params"), int) else None
    billions = profile.parameters or stated_size(profile.model) or stated_size(card.id) or counted_size
    # On these two, a direct answer is always one of those allowed. Elsewhere, the model's own first token is read.
    forced = (dialect.vllm or llama_cpp) and not lacking and not thinks
    not_direct = probes.why_not_direct(billions) if forced else None
    if not_direct and not profile.mode:
        changes["mode"] = "reasoned"
        warnings.append(f"Direct mode is refused. {not_direct}")
    signs = probes.signs() | _stated_signs(card, meta)
    return ServerCapabilities(
        profile=profile.model_copy(update=changes | {"reasoning": thinks}),
        not_direct=not_direct,
        signs=signs,
        likeliest_reply=probes.likeliest_reply,
        billions=billions,
        dialect=replace(probes.dialect, logprobs=logprobs),
        portable=bool(lacking),
        draws_here=card.is_vllm_itself or llama_cpp,
        window=window,
        template_tokens=counts.get("count", _TEMPLATE_TOKENS + len(profile.system or "") // 3),
        tokenize_url=tokenize_url if counts else None,
        template=_chat_template(connection, card, profile),
        may_cut=not (counts and stated) and len(probes.prompt_lengths - {None}) > 1,
        seconds=probes.slowest,
        warnings=tuple(warnings),
    )


def _window(stated: int | None, profile: Profile, *, ollama: bool) -> int:
    if stated:
        return min(stated, profile.context or stated)
    return profile.context or (_OLLAMA_CONTEXT if ollama else DEFAULT_CONTEXT)


def _chat_template(connection: Connection, card: _Card, profile: Profile) -> tuple[str, str] | None:
    """Return what the server puts around the user's message. Only vLLM and llama.cpp tell."""
    messages = probe_messages(profile, USER_TEXT, "")
    chat = {"model": card.id, "messages": messages, "chat_template_kwargs": profile.template_kwargs}

    def asked(path: str, body: dict[str, Any], key: str) -> Any:
        reply = connection.request(connection.root + path, body, retries=1, timeout=30)
        return None if isinstance(reply, Failure) else reply.get(key)

    rendered = None
    if card.owned_by == "llamacpp":
        rendered = asked("/apply-template", chat, "prompt")
    elif card.is_vllm_itself and (tokens := asked("/tokenize", chat, "tokens")):
        rendered = asked("/detokenize", {"model": card.id, "tokens": tokens}, "prompt")
    return around_user_text(rendered) if isinstance(rendered, str) else None


def _stated_signs(card: _Card, meta: dict[str, Any]) -> dict[str, str]:
    """Return what a card says of the weights. Many servers give the present time as `created`, which says nothing."""
    signs = {key: str(meta[key]) for key in ("n_params", "size") if key in meta}
    dated = isinstance(card.created, int) and card.owned_by not in ("vllm", "llamacpp", "sglang")
    return signs | ({"created": str(card.created)} if dated and time.time() - card.created > 600 else {})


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


def _vllm_release(connection: Connection) -> tuple[int, ...]:
    reply = connection.request(connection.root + "/version", retries=1, timeout=30)
    return () if isinstance(reply, Failure) else tuple(map(int, re.findall(r"\d+", str(reply.get("version")))[:2]))


def _has_gpu(connection: Connection) -> bool:
    """Return whether the server runs on a GPU.

    On a CPU, an older vLLM dies ("CPU Generator does not use offset") when it reads a seeded request's prompt in two
    steps, as it does whenever it is busy. Only its metrics tell the device: by the CPU's own cache setting, or by the
    block size that it defaults to there.
    """
    metrics = connection.fetch(connection.root + "/metrics", None, retries=1, timeout=30)
    settings = re.search(r"^vllm:cache_config_info\{.*", metrics, re.MULTILINE) if isinstance(metrics, str) else None
    return bool(settings and not re.search(r'cpu_kvcache_space_bytes="\d|[{,]block_size="128"', settings[0]))
