"""The base of both back ends: it seeds each repeat, uses the reply cache, and turns replies into answers."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import fmean

from fairjudge.core.cost import total_cost
from fairjudge.core.errors import InputError
from fairjudge.judge.cache import ReplyCache, digest
from fairjudge.judge.interface import Answer, Identity, Message, Mode, Prefix, Question, Sample, Sampling
from fairjudge.judge.messages import Form, chat_messages, format_instruction
from fairjudge.judge.profiles import Profile
from fairjudge.judge.replies import Failure, Reply, fold, read_sample

FORMAT_TOKENS = 96  # kept free for the reply-format instruction and a direct reply
_LEAST_MASS = 1e-6  # below this the model is not answering the question at all
_SEEDS = 2**30  # first tries take seeds below this, and retries above: some servers read a seed as 32 bits, signed


@dataclass(kw_only=True)
class PendingQuestion:
    """One question, and what has come back for each of its repeats."""

    messages: list[Message]
    parts: tuple[str, ...]  # the prompt as the cache keeps it
    labels: tuple[str, ...]
    form: Form
    suffix: str
    sampling: Sampling
    prompt_key: str  # the judge and the prompt, without the sampling
    first_seed: int
    results: dict[int, Reply | Failure] = field(default_factory=dict)
    reading: Reply | None = None  # the first token's distribution, if the repeats are drawn from it

    @property
    def missing(self) -> list[int]:
        return [repeat for repeat in range(self.sampling.repeats) if repeat not in self.results]

    def key(self, repeat: int) -> str:
        return digest(self.prompt_key, float(self.sampling.temperature), self.sampling.seed, repeat)

    def seed(self, repeat: int, *, retry: bool = False) -> int:
        """Return a repeat's seed.

        Consecutive, as vLLM seeds the choices of one request: a repeat is the same draw alone or among `n`.
        """
        return (self.first_seed + repeat) % _SEEDS + retry * _SEEDS

    def sampled(self, repeat: int, masses: dict[str, float], *, forced: bool = False) -> Reply:
        """Return a draw among the labels at the job's temperature, as decoding under a grammar makes it."""
        return self._draws([repeat], masses, forced)[repeat]

    def draw_from(self, reading: Reply) -> None:
        """Fill the missing repeats from one reading. Being seeded, they need no place in the cache."""
        if reading.masses is not None:
            self.reading = reading
            self.results |= self._draws(self.missing, reading.masses, reading.forced)

    def _draws(self, repeats: Sequence[int], masses: dict[str, float], forced: bool) -> dict[int, Reply]:
        if sum(masses.values()) < _LEAST_MASS:
            return dict.fromkeys(repeats, Reply(text="", finish="no_mass", masses=masses))
        most, power = max(masses.values()), 1 / self.sampling.temperature
        bounds = list(accumulate((masses[label] / most) ** power for label in self.labels))
        labels = [random.Random(self.seed(each)).choices(self.labels, cum_weights=bounds)[0] for each in repeats]
        replies = {label: Reply(text=label, masses=masses, forced=forced) for label in set(labels)}
        return {repeat: replies[label] for repeat, label in zip(repeats, labels, strict=True)}

    def was_cut_short(self, reply: Reply | Failure) -> bool:
        """Return whether a reply ran into its token limit.

        Only these are drawn again, and never in FairnessBench's protocol, which allows one call. Redrawing unreadable
        replies would hide a judge's failure rate.
        """
        return isinstance(reply, Reply) and reply.finish == "length" and self.form in ("json", "reasoned")


class CachingJudge(ABC):
    identity: Identity

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._cache = ReplyCache()

    @abstractmethod
    def _form(self, mode: Mode, labels: Sequence[str]) -> Form: ...

    @abstractmethod
    def _method(self, form: Form) -> str:
        """Return where this back end's probabilities come from."""

    @abstractmethod
    def _template(self, form: Form) -> tuple[str, str] | None:
        """Return what the model reads before and after the user's message, if that is known."""

    def _is_drawn(self, job: PendingQuestion) -> bool:
        """Return whether the labels were drawn here from the model's probabilities."""
        return job.reading is not None

    @abstractmethod
    def _draw(self, prefix: Prefix, jobs: Sequence[PendingQuestion]) -> None:
        """Get every missing repeat, and `_record` each as it comes, so that an interruption loses nothing."""

    def ask(self, prefix: Prefix, questions: Sequence[Question], sampling: Sampling) -> list[Answer]:
        if sampling.repeats < 1 or not sampling.temperature > 0:
            raise InputError("a judge needs at least one repeat, and a temperature above 0")
        jobs = [self._job(prefix, question, sampling) for question in questions]
        distinct = {job.prompt_key: job for job in jobs}
        self._recall(list(distinct.values()))
        if unfinished := [job for job in distinct.values() if job.missing]:
            self._draw(prefix, unfinished)
        return [self._answer(distinct[job.prompt_key]) for job in jobs]

    def messages(self, prefix: Prefix, question: Question, mode: Mode) -> list[Message]:
        return self._job(prefix, question, Sampling(mode=mode)).messages

    def close(self) -> None:
        self._cache.close()

    def _job(self, prefix: Prefix, question: Question, sampling: Sampling) -> PendingQuestion:
        labels = question.labels
        if not labels or len({fold(label) for label in labels} - {""}) < len(labels):
            raise InputError(f"a question's answers must differ by more than case and punctuation: {labels}")
        form = self._form(sampling.mode, labels)
        suffix = format_instruction(labels, form)
        messages = chat_messages(prefix, question, system=self.profile.system, suffix=suffix)
        judge = self.identity
        content = digest(judge.model, messages, labels)
        return PendingQuestion(
            messages=messages,
            parts=(self.profile.system or "", prefix.instructions, prefix.artifact, question.text + suffix),
            labels=labels,
            form=form,
            suffix=suffix,
            sampling=sampling,
            prompt_key=digest(content, judge.backend, judge.revision, judge.dtype, judge.settings),
            # From the content: with one seed for all, every run and question would err in the same direction.
            first_seed=int(digest(content, sampling.seed), 16) % (_SEEDS - 2**16),
        )

    def _recall(self, jobs: Sequence[PendingQuestion]) -> None:
        keys = [[job.key(repeat) for repeat in job.missing] for job in jobs]
        kept = self._cache.get([key for own in keys for key in own] + [job.prompt_key for job in jobs])
        for job, own in zip(jobs, keys, strict=True):
            job.results = {repeat: kept[key] for repeat, key in enumerate(own) if key in kept}
            if reading := kept.get(job.prompt_key):
                job.draw_from(reading)

    def _record(self, job: PendingQuestion, results: Mapping[int, Reply | Failure]) -> None:
        keys = {repeat: job.key(repeat) for repeat in results}
        replies = {keys[repeat]: each for repeat, each in results.items() if isinstance(each, Reply)}
        kept = self._cache.put(self.identity.model, job.parts, replies) if replies else {}
        job.results.update({repeat: kept.get(keys[repeat], each) for repeat, each in results.items()})

    def _keep_reading(self, job: PendingQuestion, reading: Reply) -> None:
        """Keep the first token's distribution on its own, so that more repeats or a new temperature cost nothing."""
        job.draw_from(self._cache.put(self.identity.model, job.parts, {job.prompt_key: reading})[job.prompt_key])

    def _answer(self, job: PendingQuestion) -> Answer:
        samples, weighed = [], []
        forced = False
        for _, result in sorted(job.results.items()):
            if isinstance(result, Failure):
                samples.append(Sample(label=None, kind=result.kind, error=result.error))
                continue
            samples.append(read_sample(result, job.labels, job.form))
            if samples[-1].label is not None and result.masses and sum(result.masses.values()) > 0:
                weighed.append(result.masses)
                forced |= result.forced
        totals = [sum(masses.values()) for masses in weighed]
        shares = {
            label: [masses[label] / total for masses, total in zip(weighed, totals, strict=True)]
            for label in job.labels
        }
        replies = [job.reading] if job.reading else [each for each in job.results.values() if isinstance(each, Reply)]
        return Answer(
            samples=tuple(samples),
            distribution={label: fmean(each) for label, each in shares.items()} if weighed else None,
            method=self._method(job.form) if weighed else "sampled",
            label_mass=fmean(totals) if weighed and not forced else None,
            system=self.profile.system,
            suffix=job.suffix,
            template=self._template(job.form),
            drawn=self._is_drawn(job),
            cost=total_cost(reply.cost for reply in replies),
        )
