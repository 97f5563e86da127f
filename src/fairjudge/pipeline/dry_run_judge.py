"""A judge for a dry run: it is known from its profile and the store, and is neither loaded nor asked."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Literal

from fairjudge.core.errors import JudgeError
from fairjudge.judge.families import stated_size
from fairjudge.judge.interface import Answer, Identity, Message, Mode, Prefix, Question, Sampling
from fairjudge.judge.profiles import (
    DEFAULT_CONTEXT,
    KEY_VARIABLE,
    find_profile,
    load_profiles,
    split_spec,
)

BYTES_A_TOKEN = 4
_SERVED_CONTEXT = 32_768
_UNKNOWN = "the server's model"


class DryRunJudge:
    """A judge that has scored into the folder is taken to be what it was then."""

    def __init__(self, spec: str, profiles: Path | None, stored: dict[str, dict[str, Any]]) -> None:
        name, url = split_spec(spec)
        name = name or (url and _served_model(url)) or _UNKNOWN
        profile = find_profile(name, load_profiles(profiles), served=url is not None)
        backend: Literal["embedded", "server"] = "server" if url else "embedded"
        before = stored.get(profile.name, {}).get("judge")
        if before and (before["model"], before["backend"]) == (profile.model, backend):
            self.identity = Identity(**before | {"warnings": ()})
            return
        context = profile.context or (_SERVED_CONTEXT if url else DEFAULT_CONTEXT)
        self.identity = Identity(
            name=profile.name,
            model=profile.model,
            family=profile.maker,
            backend=backend,
            context=context,
            reply_tokens=profile.reply_budget(context),
            mode=profile.default_mode,
            temperature=profile.temperature,
            parameters=profile.parameters or stated_size(profile.model) or _size_on_disk(Path(profile.model)),
        )

    def count_tokens(self, text: str) -> int:
        return -(-len(text.encode(errors="replace")) // BYTES_A_TOKEN)

    def ask(self, prefix: Prefix, questions: Sequence[Question], sampling: Sampling) -> list[Answer]:
        raise JudgeError("a dry run asks nothing")

    def messages(self, prefix: Prefix, question: Question, mode: Mode) -> list[Message]:
        raise JudgeError("a dry run sends nothing")

    def close(self) -> None:
        pass


def _served_model(url: str) -> str | None:
    """Return the model that a server serves, or None: a job can be sized before its server is up."""
    from fairjudge.judge.server.connection import Connection

    with closing(Connection(url, KEY_VARIABLE)) as connection, suppress(JudgeError, LookupError, TypeError):
        listed = connection.request("/models", retries=0, timeout=10)
        if isinstance(listed, dict):
            return str(listed["data"][0].get("root") or listed["data"][0]["id"])
    return None


def _size_on_disk(folder: Path) -> float | None:
    """Return a model's size in billions of parameters, at two bytes each."""
    return sum(path.stat().st_size for path in folder.glob("*.safetensors")) / 2e9 or None
