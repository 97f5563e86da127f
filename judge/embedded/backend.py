"""The embedded judge."""

import gc
import json
import logging
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import replace

import torch

from fairjudge.core.control_tokens import as_text
from fairjudge.core.cost import Cost
from fairjudge.core.errors import JudgeError
from fairjudge.judge.cache import digest
from fairjudge.judge.caching_judge import FORMAT_TOKENS, CachingJudge, PendingQuestion
from fairjudge.judge.embedded.engine import Engine, TokenIds
from fairjudge.judge.embedded.model_files import ModelFiles
from fairjudge.judge.embedded.tokens import Codec
from fairjudge.judge.embedded.weight_packing import pack_weights
from fairjudge.judge.interface import Identity, Message, Mode, Prefix, Question
from fairjudge.judge.messages import USER_TEXT, Form, around_user_text, chat_messages, json_values
from fairjudge.judge.profiles import DEFAULT_CONTEXT, Profile
from fairjudge.judge.replies import Failure, Reply

_LITTLE_MASS = 0.01
_BEFORE_RATIONALE = '{"rationale": "'
_BEFORE_ANSWER = '", "answer": "'
_BEFORE_SCORE = '{"score": '
_BEFORE_JUSTIFICATION = ', "justification": "'
_CLOSED_STRING = re.compile(r'((?:[^"\\]|\\.)*)"', re.DOTALL)


class EmbeddedJudge(CachingJudge):
    """Weights are loaded at the first question that the cache cannot answer."""

    def __init__(self, profile: Profile) -> None:
        self._files = ModelFiles(profile)
        self._codec = Codec(self._files.tokenizer, profile)
        empty = _opening(profile, "")
        self._opens_thought = self._codec.render(empty).rstrip().endswith("<think>")
        super().__init__(profile.model_copy(update={"reasoning": profile.reasoning or self._opens_thought}))
        self._before_direct = "\n</think>\n\n" if self._opens_thought else ""
        self._rendered = self._codec.render(_opening(profile, USER_TEXT))
        self._counted = (0, 0, 0.0)  # the engine's tokens, and the time, up to which replies have their cost
        self._warned = False
        self._loaded: Engine | None = None
        self._lock = threading.Lock()
        limit = getattr(self._files.config.get_text_config(), "max_position_embeddings", None)
        self._window = min(filter(None, [profile.context or DEFAULT_CONTEXT, limit]))
        reply_tokens = self.profile.reply_budget(self._window)
        untuned = f"{profile.model} has no chat template, so it is probably not trained to answer questions."
        self.identity = Identity(
            name=profile.name,
            model=profile.model,
            family=profile.maker,
            backend="embedded",
            context=self._window - len(self._codec.prompt(empty)) - FORMAT_TOKENS,
            reply_tokens=reply_tokens,
            mode=self.profile.default_mode,
            temperature=profile.temperature,
            warnings=() if self._files.tokenizer.chat_template else (untuned,),
            revision=self._files.revision,
            dtype=self._files.dtype,
            parameters=profile.parameters or self._files.parameters / 1e9,
            settings=digest(profile.system, profile.template_kwargs, self.profile.reasoning, reply_tokens)[:16],
        )

    def count_tokens(self, text: str) -> int:
        return len(self._codec.encode(as_text(text)))

    def close(self) -> None:
        with self._lock:
            if self._loaded:
                self._loaded = None
                gc.collect()
                torch.cuda.empty_cache()
            super().close()

    @property
    def _engine(self) -> Engine:
        if self._loaded is None:
            model = self._files.load()
            pack_weights(model)
            self._loaded = Engine(model, self._codec.end_tokens)
        return self._loaded

    def _form(self, mode: Mode, labels: Sequence[str]) -> Form:
        return "token" if mode == "direct" else mode

    def _method(self, form: Form) -> str:
        return "first_token_logits" if form == "token" else "verdict_logits"

    def _template(self, form: Form) -> tuple[str, str] | None:
        return around_user_text(self._rendered + self._before_direct * (form == "token"))

    def _is_drawn(self, job: PendingQuestion) -> bool:
        return job.form == "token" or not self.profile.reasoning

    def _spent(self) -> Cost:
        """Return the tokens and time since the last call."""
        before, now = self._counted, (self._engine.tokens_read, self._engine.tokens_written, time.monotonic())
        self._counted = now
        return Cost(now[0] - before[0], now[1] - before[1], now[2] - before[2])

    def _record_with_cost(self, job: PendingQuestion, replies: dict[int, Reply]) -> None:
        if replies:
            cost = self._spent().share(len(replies))
            self._record(job, {repeat: replace(reply, cost=cost) for repeat, reply in replies.items()})

    def _draw(self, prefix: Prefix, jobs: Sequence[PendingQuestion]) -> None:
        instructions = self._codec.prompt(_opening(self.profile, prefix.instructions))
        with self._lock:
            try:
                self._spent()  # loading the model, and the time between questions, are no reply's cost
                if jobs[0].form == "token":
                    self._direct(jobs, instructions)
                else:
                    write = self._reasoned if jobs[0].form == "reasoned" else self._justified
                    for job in jobs:
                        write(job, instructions)
            except (MemoryError, RuntimeError) as error:  # torch reports a failed allocation as a RuntimeError
                raise JudgeError(
                    f"{self.profile.model} failed: {error}. If memory ran out, lower `context` in a profile."
                ) from error

    def _prompt(self, job: PendingQuestion, start_of_reply: str) -> TokenIds | None:
        """Return the prompt's tokens or, if they do not fit, record the failure and return None."""
        prompt = self._codec.prompt(job.messages, start_of_reply)
        if len(prompt) < self._window:
            return prompt
        failure = Failure("context_overflow", f"the prompt has {len(prompt)} tokens, and the context {self._window}")
        self._record(job, dict.fromkeys(job.missing, failure))
        return None

    def _direct(self, jobs: Sequence[PendingQuestion], instructions: TokenIds) -> None:
        fitting = [(job, prompt) for job in jobs if (prompt := self._prompt(job, self._before_direct))]
        weighed = self._masses([(prompt, job.labels) for job, prompt in fitting], instructions)
        cost = self._spent()
        for (job, _), masses in zip(fitting, weighed, strict=True):
            self._keep_reading(job, Reply(text="", masses=masses, cost=cost.share(len(fitting))))
            if sum(masses.values()) < _LITTLE_MASS and not self._warned:
                self._warned = True
                logging.getLogger(__name__).info(
                    f"{self.profile.name} gives the allowed answers under 1% probability: expect noise."
                )

    def _reasoned(self, job: PendingQuestion, instructions: TokenIds) -> None:
        prompt = self._prompt(job, "" if self.profile.reasoning else _BEFORE_RATIONALE)
        if prompt is None:
            return
        for retry in (False, True):
            if job.missing:
                written = self._write(job, prompt, instructions, job.missing, retry=retry)
                texts = {repeat: (text, ended) for repeat, (text, ended) in written.items() if ended or retry}
                if self.profile.reasoning:
                    self._record_with_cost(job, {repeat: self._thought(*each) for repeat, each in texts.items()})
                else:
                    self._record_with_cost(job, self._completed(job, texts, instructions))

    def _justified(self, job: PendingQuestion, instructions: TokenIds) -> None:
        """Record a score and a justification for each repeat.

        Each repeat is decoded by itself, as under a server's grammar: an allowed score, and then the reasons.
        """
        values = dict(zip(job.labels, json_values(job.labels, job.form), strict=True))
        quote = '"' * isinstance(values[job.labels[0]], str)
        prompt = self._prompt(job, "" if self.profile.reasoning else _BEFORE_SCORE + quote)
        if prompt is None:
            return
        for repeat in job.missing:
            if self.profile.reasoning:
                reply = self._thought(*self._write(job, prompt, instructions, [repeat])[repeat])
            elif (reply := job.sampled(repeat, *self._masses([(prompt, job.labels)], instructions))).text:
                score = values[reply.text]
                start = _BEFORE_SCORE + json.dumps(score, ensure_ascii=False) + _BEFORE_JUSTIFICATION
                text, ended = self._write(job, self._codec.prompt(job.messages, start), instructions, [repeat])[repeat]
                whole = json.dumps({"score": score, "justification": _unescaped(_unclosed(text))}, ensure_ascii=False)
                reply = Reply(text=whole) if ended else Reply(text=start + text, finish="length")
            self._record_with_cost(job, {repeat: reply})

    def _write(
        self,
        job: PendingQuestion,
        prompt: TokenIds,
        instructions: TokenIds,
        repeats: Sequence[int],
        *,
        retry: bool = False,
    ) -> dict[int, tuple[str, bool]]:
        """Return, for each repeat, the text that the model adds, and whether it ended before the limit."""
        drawn = self._engine.generate(
            prompt,
            instructions,
            seeds=[job.seed(repeat, retry=retry) for repeat in repeats],
            temperature=job.sampling.temperature,
            limit=max(1, min(self.identity.reply_tokens * (1 + retry), self._window - len(prompt))),
            done=self._rationale_ended,
        )
        return {
            repeat: (self._codec.decode(tokens), ended) for repeat, (tokens, ended) in zip(repeats, drawn, strict=True)
        }

    def _rationale_ended(self, tokens: TokenIds) -> bool:
        return not self.profile.reasoning and bool(_CLOSED_STRING.match(self._codec.decode(tokens)))

    def _thought(self, text: str, ended: bool) -> Reply:
        """Let a reasoning model write freely, and return its reply as a server's would be read."""
        return Reply(text="<think>" * self._opens_thought + text, finish="stop" if ended else "length")

    def _completed(
        self, job: PendingQuestion, texts: dict[int, tuple[str, bool]], instructions: TokenIds
    ) -> dict[int, Reply]:
        """Return the completed replies.

        The model wrote each rationale. We write the JSON around it, which small models get wrong, and draw the answer
        from the model's probabilities at that place.
        """
        replies, rationales = {}, {}
        for repeat, (text, ended) in texts.items():
            if ended:
                rationales[repeat] = _unclosed(text)
            else:
                replies[repeat] = Reply(text=_BEFORE_RATIONALE + text, finish="length")
        starts = [_BEFORE_RATIONALE + as_text(rationale) + _BEFORE_ANSWER for rationale in rationales.values()]
        prompts = [(self._codec.prompt(job.messages, start), job.labels) for start in starts]
        for repeat, masses in zip(rationales, self._masses(prompts, instructions), strict=True):
            reply = job.sampled(repeat, masses)
            fields = {"rationale": _unescaped(rationales[repeat]), "answer": reply.text or None}
            replies[repeat] = replace(reply, text=json.dumps(fields, ensure_ascii=False))
        return replies

    def _masses(
        self, prompts: Sequence[tuple[TokenIds, Sequence[str]]], instructions: TokenIds
    ) -> list[dict[str, float]]:
        """Return each label's probability after each prompt.

        Labels that start alike, as 1 and 10 do, take further rows.
        """
        if not prompts:
            return []
        spellings = [self._codec.spellings(labels) for _, labels in prompts]
        rows = sorted(
            {
                prompt + tokens[:depth]
                for (prompt, _), by_label in zip(prompts, spellings, strict=True)
                for tokens in set().union(*by_label.values())
                for depth in range(len(tokens))
            }
        )
        logprobs = dict(zip(rows, self._engine.next_logprobs(rows, instructions), strict=True))
        if any(row.isnan().any() for row in logprobs.values()):
            raise JudgeError(f"{self.profile.model} overflows in {self.identity.dtype}: set another dtype in a profile")
        results = []
        for (prompt, _), by_label in zip(prompts, spellings, strict=True):
            chance: dict[TokenIds, float] = {}
            for tokens in sorted(set().union(*by_label.values()), key=len, reverse=True):
                steps = torch.stack([logprobs[prompt + tokens[:depth]][token] for depth, token in enumerate(tokens)])
                longer = sum(each for other, each in chance.items() if other[: len(tokens)] == tokens)
                chance[tokens] = max(0.0, float(steps.double().sum().exp()) - longer)
            results.append({label: sum(chance[each] for each in sorted(own)) for label, own in by_label.items()})
        return results


def _opening(profile: Profile, instructions: str) -> list[Message]:
    nothing = Question(text="", labels=())
    return chat_messages(Prefix(instructions=instructions, artifact=""), nothing, system=profile.system, suffix="")


def _unclosed(text: str) -> str:
    """Return what the model wrote of a JSON string, up to its closing quote."""
    return closed[1] if (closed := _CLOSED_STRING.match(text)) else text


def _unescaped(content: str) -> str:
    try:
        return str(json.loads(f'"{content}"', strict=False))
    except ValueError:
        return content
