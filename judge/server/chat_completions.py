"""The chat-completions format: requests out, and replies in."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError
from typing_extensions import TypedDict  # pydantic takes typing's only from Python 3.12

from fairjudge.core.cost import Cost
from fairjudge.core.text import encodable
from fairjudge.judge.interface import Message
from fairjudge.judge.messages import Form, reply_schema
from fairjudge.judge.profiles import Profile
from fairjudge.judge.replies import Failure, Reply, label_begun, one_token_suffices

_MAX_LOGPROBS = 20  # vLLM's cap
_UNMASKED_LOGPROBS = 100  # llama.cpp has no cap, and ranks the answers among all tokens
_MASKED = -9999  # vLLM's logprob for a token that a grammar forbids
_PENALTIES = ("frequency_penalty", "presence_penalty", "repetition_penalty", "repeat_penalty")
# A job can do without these, and best without the first. `max_tokens` then goes by its newer name.
_DISPENSABLE = (*_PENALTIES, "top_p", "top_k", "min_p", "max_tokens", "seed", "temperature")
_BEFORE_VERDICT = re.compile(r'"answer"\s*:\s*"?')


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """What a server takes. Nothing is sent that the preflight saw it refuse."""

    model: str  # as the server calls it
    vllm: bool = False
    llama_cpp: bool = False
    refused: frozenset[str] = frozenset()  # fields
    seeded: bool = True
    takes_schema: bool = True
    logprobs: bool = False

    def body(
        self,
        profile: Profile,
        messages: Sequence[Message],
        labels: Sequence[str],
        form: Form,
        *,
        temperature: float,
        seed: int,
        limit: int,
        n: int = 1,
    ) -> dict[str, Any]:
        # Every sampling value is stated: a server fills the gaps from the model's own defaults.
        body: dict[str, Any] = {
            "model": self.model,
            "messages": list(messages),
            "max_tokens": limit,
            "temperature": temperature,
            "top_p": 1.0,
            "frequency_penalty": 0.0,
            "presence_penalty": 0.0,
        }
        if self.seeded:
            body["seed"] = seed
        if self.vllm:
            body |= {"top_k": 0, "min_p": 0.0, "repetition_penalty": 1.0}
        if self.llama_cpp:
            body |= {"top_k": 0, "min_p": 0.0, "repeat_penalty": 1.0}
        if n > 1:
            body["n"] = n
        if self.logprobs and form != "justified" and one_token_suffices(labels):
            # In JSON they come for every token, so fewer are asked for.
            body |= {"logprobs": True, "top_logprobs": min(_MAX_LOGPROBS, len(labels) * (10 if form == "token" else 2))}
            if self.llama_cpp and form == "token":
                body["top_logprobs"] = _UNMASKED_LOGPROBS
        if profile.template_kwargs:
            body["chat_template_kwargs"] = profile.template_kwargs
        if form == "token" and self.vllm:
            body["structured_outputs"] = {"choice": list(labels)}
        if form != "token" and self.takes_schema:
            schema = {"name": "verdict", "strict": True, "schema": reply_schema(labels, form)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if "max_tokens" in self.refused:
            body["max_completion_tokens"] = limit
        return {key: value for key, value in body.items() if key not in self.refused}


def refused_field(failure: Failure, request: dict[str, Any]) -> str | None:
    """Return a field of the request that a refusal names, as `top_p` or as `topP`, if a job can do without it."""
    words = set(re.findall(r"[a-z]+", failure.detail.lower().replace("_", ""))) if failure.kind == "rejected" else set()
    named = [field for field in _DISPENSABLE if field.replace("_", "") in words]
    return next((field for field in (*named, *_PENALTIES * ("penalty" in words)) if field in request), None)


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None  # its name in vLLM 0.11
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Any = None  # read apart: a reply stands even if these cannot be used


class _Alternative(TypedDict):
    token: str
    logprob: float


_ALTERNATIVES = TypeAdapter(list[_Alternative])


def read_replies(
    response: dict[str, Any], request: dict[str, Any], labels: Sequence[str], cost: Cost | None = None
) -> list[Reply | Failure]:
    """Return a reply for each choice that came, in the order of their seeds."""
    choices = response["choices"]
    if all(isinstance(choice, dict) and isinstance(choice.get("index"), int) for choice in choices):
        choices = sorted(choices, key=lambda choice: choice["index"])
    choices = choices[: request.get("n", 1)]
    return [_reply(choice, request, labels, cost and cost.share(len(choices))) for choice in choices]


def _reply(raw: Any, request: dict[str, Any], labels: Sequence[str], cost: Cost | None) -> Reply | Failure:
    try:
        choice = _Choice.model_validate(raw)
    except ValidationError:
        return Failure("server_error", f"not a chat completion: {ascii(raw)[:120]}")
    if choice.finish_reason in ("abort", "error"):
        return Failure("server_error", f"the server ended the reply with {choice.finish_reason!r}")
    message = choice.message
    content = message.content or ""
    text = message.refusal or (content if isinstance(content, str) else "".join(part.text for part in content))
    if not (choice.finish_reason or text or message.reasoning or message.reasoning_content):
        return Failure("server_error", "the reply has neither content nor a reason for its end")
    first = request.get("max_tokens", request.get("max_completion_tokens")) == 1
    return Reply(
        text=encodable(text),
        reasoning=encodable(message.reasoning or message.reasoning_content or ""),
        finish="refusal" if message.refusal else choice.finish_reason or "stop",
        masses=_masses(choice.logprobs, labels, first=first) if "logprobs" in request else None,
        forced="structured_outputs" in request or "response_format" in request,
        cost=cost,
    )


def _masses(logprobs: Any, labels: Sequence[str], *, first: bool) -> dict[str, float] | None:
    """Return each label's probability at the verdict's own position: the same digit may be in the rationale."""
    try:
        tokens = [str(position["token"]) for position in logprobs["content"]]
        found = (0, "") if first else _verdict_position(tokens)
        if found is None:
            return None
        index, lead = found
        position = logprobs["content"][index]
        sampled, *alternatives = _ALTERNATIVES.validate_python([position, *position["top_logprobs"]])
    except (TypeError, LookupError, ValidationError):
        return None
    if not alternatives:  # the sampled token alone would pass for certainty
        return None
    if sampled["token"] not in [each["token"] for each in alternatives]:
        alternatives.append(sampled)
    masses = dict.fromkeys(labels, 0.0)
    # "3" and " 3" add up, and so do two tokens that print alike. NaN is not above the mask.
    for each in [each for each in alternatives if each["logprob"] > _MASKED and each["token"].startswith(lead)]:
        if label := label_begun(each["token"].removeprefix(lead), labels):
            masses[label] += math.exp(min(each["logprob"], 0.0))
    return masses


def _verdict_position(tokens: Sequence[str]) -> tuple[int, str] | None:
    """Return the token in which the last answer starts, and what that token holds before it."""
    keys = list(_BEFORE_VERDICT.finditer("".join(tokens)))
    if not keys:
        return None
    offset = keys[-1].end()
    for index, token in enumerate(tokens):
        if offset < len(token):
            return index, token[:offset].rstrip('" ')
        offset -= len(token)
    return None


def token_usage(response: dict[str, Any], *keys: str) -> int | None:
    """Return the count that lies under these keys of a completion's `usage`."""
    found = response.get("usage")
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, int) else None


def cost_of(response: dict[str, Any], seconds: float) -> Cost:
    prompt = token_usage(response, "prompt_tokens")
    reused = token_usage(response, "prompt_tokens_details", "cached_tokens") or 0
    return Cost(max(0, prompt - reused) if prompt else None, token_usage(response, "completion_tokens"), seconds)


def token_count(response: dict[str, Any]) -> int | None:
    """Return the count in a reply from /tokenize. vLLM states it, and llama.cpp only lists the tokens."""
    count, tokens = response.get("count"), response.get("tokens")
    return count if isinstance(count, int) else len(tokens) if isinstance(tokens, list) and tokens else None
