"""A judge on a server."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from fairjudge.core.control_tokens import as_text
from fairjudge.core.cost import total_cost
from fairjudge.core.errors import JudgeError
from fairjudge.judge.cache import digest
from fairjudge.judge.caching_judge import FORMAT_TOKENS, CachingJudge, PendingQuestion
from fairjudge.judge.interface import Identity, Mode, Prefix
from fairjudge.judge.messages import Form
from fairjudge.judge.profiles import KEY_VARIABLE, Profile
from fairjudge.judge.replies import Failure, Reply, one_token_suffices
from fairjudge.judge.server.chat_completions import cost_of, read_replies, token_count, token_usage
from fairjudge.judge.server.connection import Connection
from fairjudge.judge.server.cut_prompts import CutDetector
from fairjudge.judge.server.model_signs import ModelWatch
from fairjudge.judge.server.preflight import ServerCapabilities, preflight

_JSON_TOKENS = 48  # for {"answer": ...}
_RECENT_COUNTS = 64
_MAX_N = 32  # in one request


def open_server(
    url: str,
    profile: Profile | None,
    known: Mapping[str, Profile],
    concurrency: int | None = None,
    warn: Callable[[str], None] | None = None,
) -> "ServerJudge":
    connection = Connection(url, profile.api_key_env if profile else KEY_VARIABLE, warn)
    connection.timeout = (profile and profile.timeout) or (600 if profile and profile.reasoning else 120)
    try:
        found = preflight(connection, profile, known)
        if concurrency:
            found = replace(found, profile=found.profile.model_copy(update={"concurrency": concurrency}))
        return ServerJudge(connection, found)
    except BaseException:
        connection.close()
        raise


class ServerJudge(CachingJudge):
    def __init__(self, connection: Connection, found: ServerCapabilities) -> None:
        profile = found.profile
        context = found.window - found.template_tokens - FORMAT_TOKENS
        if context <= 0:
            raise JudgeError(f"the server's context of {found.window} tokens leaves no room for a prompt")
        super().__init__(profile)
        self._connection = connection
        self._found = found
        self._recent_counts: dict[str, int] = {}  # a job counts the same instructions for every run
        self._watch = ModelWatch(connection, found.signs, found.likeliest_reply)
        self._cuts = CutDetector(connection) if found.may_cut else None
        # llama.cpp gives each choice a slot of its own, and the slots share one context.
        self._most_choices = 1 if found.portable or found.dialect.llama_cpp else _MAX_N
        # A CPU server needs minutes where a GPU needs seconds, so the wait follows the preflight's own timing.
        connection.timeout = profile.timeout or min(30 + 500 * found.seconds, 3600)
        self._pool = ThreadPoolExecutor(profile.concurrency, thread_name_prefix="judge")
        reply_tokens = profile.reply_budget(found.window)
        path = (
            found.portable,
            found.draws_here,
            found.dialect.takes_schema,
            found.dialect.logprobs,
            found.dialect.vllm,
        )
        asked_as = profile.model, profile.revision, profile.dtype, profile.system, profile.template_kwargs
        self._version, changed = self._cache.version(digest(asked_as, profile.reasoning), found.signs)
        news = "The model behind this name has changed, so replies that the earlier one gave are not used."
        # Only what applies is added, so that the keys of every other server stay as they were.
        more = filter(None, (self._version, sorted(found.dialect.refused), found.dialect.llama_cpp))
        self.identity = Identity(
            name=profile.name,
            model=profile.model,
            family=profile.maker,
            backend="server",
            context=context,
            reply_tokens=reply_tokens,
            mode=profile.default_mode,
            temperature=profile.temperature,
            warnings=(*found.warnings, news) if changed else found.warnings,
            concurrency=profile.concurrency,
            revision=profile.revision,
            dtype=profile.dtype,
            parameters=found.billions,
            settings=digest(profile.system, profile.template_kwargs, profile.reasoning, reply_tokens, path, *more)[:16],
        )

    def key_by_address(self) -> None:
        self.identity = replace(self.identity, settings=digest(self.identity.settings, self._connection.url)[:16])

    def name_by_address(self) -> None:
        self.identity = replace(self.identity, name=f"{self.identity.name}@{self._connection.root.partition('://')[2]}")

    def count_tokens(self, text: str) -> int:
        if (count := self._recent_counts.get(text)) is None:
            if len(self._recent_counts) >= _RECENT_COUNTS:
                self._recent_counts.clear()
            count = self._recent_counts[text] = self._count(as_text(text))
        return count

    def _count(self, text: str) -> int:
        if text and (url := self._found.tokenize_url):
            key = digest(self.identity.model, self.identity.revision, text, *filter(None, [self._version]))
            if (count := self._cache.get_count(key)) is not None:
                return count
            body = {"model": self._found.dialect.model, "prompt": text, "add_special_tokens": False}
            result = self._connection.request(url, {"content": text} if self._found.dialect.llama_cpp else body)
            if isinstance(result, Failure):
                self._connection.raise_if_down(result, self._found.dialect.model)
            elif (count := token_count(result)) is not None:
                self._cache.put_count(key, count)
                return count
        # Code runs at over three bytes a token, but many tokenizers give each digit its own, and logs are full of them.
        digits = sum(map(text.count, "0123456789"))
        return digits + math.ceil((len(text.encode()) - digits) / 3)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._connection.close()
        super().close()

    def _form(self, mode: Mode, labels: Sequence[str]) -> Form:
        if mode != "direct":
            return mode
        if self._found.not_direct:
            raise JudgeError(f"{self.identity.name} cannot be used in direct mode. {self._found.not_direct}")
        first_token_decides = not self._found.portable and not self.profile.reasoning and one_token_suffices(labels)
        return "token" if first_token_decides else "json"

    def _method(self, form: Form) -> str:
        return "first_token_logprobs" if form == "token" else "verdict_logprobs"

    def _template(self, form: Form) -> tuple[str, str] | None:
        return self._found.template

    def _draw(self, prefix: Prefix, jobs: Sequence[PendingQuestion]) -> None:
        requests: list[Callable[[], None]] = []
        for job in jobs:
            if job.form == "token" and self._found.draws_here:
                requests.append(partial(self._read, job))
            else:
                width = 1 if job.form == "justified" else self._most_choices
                requests += [partial(self._fill, job, repeats) for repeats in _consecutive(job.missing, width)]
        if prefix.artifact:  # one request goes ahead, so that the others find it in the server's prefix cache
            self._pool.submit(requests.pop(0)).result()
        first = next((each for each in jobs[0].results.values() if isinstance(each, Failure)), None)
        if first and first.kind == "context_overflow":  # the rest hold the same artifact
            for job in jobs:
                self._record(job, dict.fromkeys(job.missing, first))
            return
        for future in [self._pool.submit(request) for request in requests]:
            future.result()

    def _read(self, job: PendingQuestion) -> None:
        """Read the labels' probabilities for all repeats in one request.

        With `n`, vLLM reads the question again for each choice.
        """
        (reading,) = self._request(job, [0], temperature=1.0)  # some servers report logprobs after temperature
        if isinstance(reading, Reply) and reading.masses is not None:
            self._keep_reading(job, reading)
        elif isinstance(reading, Reply) and self._found.dialect.llama_cpp:  # it lists none for half a character
            self._fill(job, job.missing)
        else:
            failure = reading if isinstance(reading, Failure) else Failure("server_error", "the reply has no logprobs")
            self._record(job, dict.fromkeys(job.missing, failure))

    def _fill(self, job: PendingQuestion, repeats: Sequence[int]) -> None:
        while repeats:  # again only if fewer choices came than were asked for
            replies = self._request(job, together := repeats[: self._most_choices])
            if len(together) > 1 and isinstance(replies[0], Failure) and replies[0].kind == "rejected":
                replies = self._request(job, repeats[:1])  # a server may allow the preflight's `n`, and not ours
                if isinstance(replies[0], Reply):
                    self._most_choices = 1
            results = dict(zip(repeats, replies, strict=False))
            repeats = repeats[len(results) :]
            cut = {repeat: results.pop(repeat) for repeat in list(results) if job.was_cut_short(results[repeat])}
            self._record(job, results)
            for repeat, first in cut.items():
                (second,) = self._request(job, [repeat], retry=True)
                if isinstance(first, Reply) and isinstance(second, Reply):
                    second = replace(second, cost=total_cost([first.cost, second.cost]))
                no_room = isinstance(second, Failure) and second.kind == "context_overflow"
                self._record(job, {repeat: first if no_room else second})

    def _request(
        self, job: PendingQuestion, repeats: Sequence[int], *, retry: bool = False, temperature: float | None = None
    ) -> list[Reply | Failure]:
        dialect = self._found.dialect
        body = dialect.body(
            self.profile,
            job.messages,
            job.labels,
            job.form,
            temperature=temperature or job.sampling.temperature,
            seed=job.seed(repeats[0], retry=retry),
            limit=self._limit(job, retry),
            n=len(repeats),
        )
        start = time.monotonic()
        response = self._connection.chat(body)
        if isinstance(response, Failure):
            self._connection.raise_if_down(response, dialect.model)
            return [response] * len(repeats)
        cost = cost_of(response, time.monotonic() - start)
        self._watch.check(response)
        read = token_usage(response, "prompt_tokens")
        if self._cuts and read and (failure := self._cuts.failure(body, read)):
            return [failure] * len(repeats)
        return read_replies(response, body, job.labels, cost)

    def _limit(self, job: PendingQuestion, retry: bool) -> int:
        if job.form == "token":
            return 1
        if job.form == "json" and not self.profile.reasoning:
            return _JSON_TOKENS * (4 if retry else 1)
        # Versions of vLLM differ on a budget that does not fit: one refuses it, and another shrinks it silently.
        wanted, content = self.identity.reply_tokens * (2 if retry else 1), job.messages[-1]["content"]
        room = self._found.window - self._found.template_tokens - 4
        if len(content.encode()) + wanted > room:  # else it fits uncounted: a token is at least a byte
            room -= self.count_tokens(content)
        return max(min(wanted, room), _JSON_TOKENS)


def _consecutive(repeats: Iterable[int], width: int) -> list[list[int]]:
    """Return the repeats in groups that one request can draw, since its choices take consecutive seeds."""
    groups: list[list[int]] = []
    for repeat in repeats:
        if not groups or groups[-1][-1] != repeat - 1 or len(groups[-1]) == width:
            groups.append([])
        groups[-1].append(repeat)
    return groups
