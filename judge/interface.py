"""What every judge offers. It knows nothing of rubrics: scores and claims are both closed questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from fairjudge.core.cost import Cost

Mode = Literal["direct", "reasoned", "justified"]
Message = dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Prefix:
    """The start that a set of questions shares. The user's message is `instructions + artifact + question`."""

    instructions: str  # the same for every run, so it is read once in a job
    artifact: str  # read once for all its questions


@dataclass(frozen=True, kw_only=True)
class Question:
    text: str
    labels: tuple[str, ...]  # the allowed answers, such as ("1", "2", "3", "4") or ("Yes", "No")


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """In `direct` mode the answer is the first token. In `reasoned` mode it is JSON: `rationale`, then `answer`.

    `justified` is FairnessBench's protocol: a call for each repeat, which replies `score`, then `justification`.
    """

    mode: Mode = "direct"
    repeats: int = 5
    temperature: float = 0.7
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Sample:
    """One draw: a label, or the reason that there is none."""

    label: str | None
    reply: str = ""
    rationale: str | None = None
    kind: str | None = None  # the failure's code, such as `timeout` or `off_scale`
    error: str | None = None  # the failure, for a person to read


@dataclass(frozen=True, kw_only=True)
class Answer:
    samples: tuple[Sample, ...]  # one for each repeat
    distribution: dict[str, float] | None = None  # over the labels, before temperature; sums to 1
    method: str = "sampled"  # how the samples and the distribution were obtained
    label_mass: float | None = None  # the labels' share of all probability; None where a grammar forced it to 1
    system: str | None = None  # with `suffix`, all that `ask` added: see `chat_messages`
    suffix: str = ""  # the reply-format instruction, after the question
    template: tuple[str, str] | None = None  # what the model read before and after the user's message, where known
    drawn: bool = False  # the samples' labels were drawn here from the model's probabilities; it did not write them
    cost: Cost | None = field(default=None, compare=False)  # of the replies, when they were first given


@dataclass(frozen=True, kw_only=True)
class Identity:
    name: str  # as results call the judge: the profile's name, else the model's
    model: str
    family: str | None  # for the self-preference warning
    backend: Literal["embedded", "server"]
    context: int  # tokens that the user's message may take, the chat template and a direct reply allowed for
    reply_tokens: int  # further tokens to leave free in any mode but direct
    mode: Mode  # the model's own defaults
    temperature: float
    warnings: tuple[str, ...] = ()  # from the preflight
    concurrency: int = 1  # calls of `ask` worth keeping in flight
    revision: str | None = None  # of the weights, where it is known
    dtype: str | None = None
    parameters: float | None = None  # in billions, where it is known
    settings: str = ""  # a digest of all else that shapes a reply; with the fields above, a fingerprint


class Judge(Protocol):
    @property
    def identity(self) -> Identity: ...

    def count_tokens(self, text: str) -> int: ...

    def ask(self, prefix: Prefix, questions: Sequence[Question], sampling: Sampling) -> list[Answer]:
        """Return one answer for each question.

        A failed reply is a sample with an error; a dead judge raises JudgeError.
        """
        ...

    def messages(self, prefix: Prefix, question: Question, mode: Mode) -> list[Message]:
        """Return what `ask` sends for this question."""
        ...

    def close(self) -> None:
        """Free the model's memory, or the connections."""
        ...
