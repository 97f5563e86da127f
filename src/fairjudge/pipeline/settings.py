"""What a scoring job is asked to do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from fairjudge.claims import Readers
from fairjudge.claims.reader.base_model import ReaderUnavailableError, find_base_model
from fairjudge.core.errors import InputError
from fairjudge.core.judge_options import JudgeOptions
from fairjudge.core.messages import did_you_mean
from fairjudge.core.vocabulary import Layout, Level

if TYPE_CHECKING:  # a job with no judge imports none of these
    from fairjudge.judge.interface import Identity, Judge, Sampling
    from fairjudge.judge.scoring import Scorer
    from fairjudge.prompts.rubric_prompt import RubricPrompter
    from fairjudge.rubrics import Rubric

NO_JUDGE = "none"
SMALL_JUDGE = 10  # billions of parameters; below this a judge gets checklists, the slice and the linter's evidence

_PRESET, _PRESET_TEMPERATURE = "fairnessbench", 0.2
_MOST_IN_FLIGHT = 512  # the connections that a judge keeps


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """Which runs, and what is known of them beyond their logs."""

    paths: tuple[Path, ...]
    layout: Layout = Layout.AUTO
    exclude: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    meta: Path | None = None
    task: Path | None = None
    tasks: Path | None = None
    protected: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.task and self.tasks:
            raise InputError("give --task or --tasks, not both")


@dataclass(frozen=True, kw_only=True)
class Judging(JudgeOptions):
    """The options for judging, checked, and what follows from them for a judge."""

    def __post_init__(self) -> None:
        if NO_JUDGE in self.judges and len(set(self.judges)) > 1:
            raise InputError("--judge none means no rubric judge, and cannot be part of a panel")
        if self.claims not in ("auto", "rules", "judge"):
            raise InputError(f"--claims is auto, rules or judge, not {self.claims!r}")
        if self.claims == "judge" and not self.panel:
            raise InputError("--claims judge needs a judge, and --judge is none")
        if self.questions and NO_JUDGE in self.judges:
            raise InputError("--ask needs a judge, and --judge is none")
        if self.claims == "rules" and self.claims_model:
            raise InputError("--claims rules loads no model: leave out --claims-model")
        if self.repeats < 1:
            raise InputError("--repeats must be 1 or more")
        if self.mode not in (None, "direct", "reasoned"):
            raise InputError(f"--mode is direct or reasoned, not {self.mode!r}")
        if self.temperature is not None and not 0 < self.temperature <= 2:
            raise InputError("--temperature must be above 0, or repeats could not differ, and at most 2")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InputError("--max-tokens must be 1 or more")
        if self.concurrency is not None and not 1 <= self.concurrency <= _MOST_IN_FLIGHT:
            raise InputError(f"--concurrency must be from 1 to {_MOST_IN_FLIGHT}")
        if self.preset not in (None, _PRESET):
            raise InputError(f"the only --preset is {_PRESET}, not {self.preset!r}")
        if self.preset and (self.mode or self.template or self.assisted or self.sliced or self.checklists):
            raise InputError(
                "--preset sets the protocol: leave out --mode, --template, --assisted, --sliced and --checklists"
            )

    @cached_property
    def prompter(self) -> RubricPrompter:
        from fairjudge.prompts.renderer import BUNDLED
        from fairjudge.prompts.rubric_prompt import RubricPrompter
        from fairjudge.rubrics import load_rubric

        template = BUNDLED / f"{self.preset}.jinja" if self.preset else self.template
        prompter = RubricPrompter(load_rubric(self.rubrics, self.questions), template)
        known = [item.id for item in prompter.rubric.items]
        if unknown := [item for item in self.items if item not in known]:
            raise InputError(f"the rubric has no item {unknown[0]!r}{did_you_mean(unknown[0], known)}")
        if self.assisted and not prompter.shows_evidence:
            raise InputError(f"{template}: --assisted needs a template that shows {{{{ evidence }}}}")
        if self.checklists and not prompter.has_checklists:
            raise InputError("--checklists needs a rubric that has some, and a template that shows {{ check }}")
        return prompter

    def rubric(self) -> Rubric:
        """Return the rubric.

        Raises InputError if the rubric or the template is faulty, so a job calls it before any work.
        """
        return self.prompter.rubric

    @property
    def panel(self) -> list[str]:
        return [spec for spec in dict.fromkeys(self.judges) if spec != NO_JUDGE]

    def open_readers(self, warn: Callable[[str], None], *, download: bool = True) -> Readers:
        """Return the readers for a job. A missing model is a warning, unless the user named its folder."""
        if self.claims == "rules":
            return Readers()
        try:
            return Readers(model=find_base_model(self.claims_model, download=download))
        except ReaderUnavailableError as error:
            if self.claims_model:
                raise InputError(f"--claims-model: {error}") from error
            warn(f"{error}. Until then, the flags that rest on claims are undetermined.")
            return Readers(missing=str(error))

    def sampling(self, judge: Identity) -> Sampling:
        from fairjudge.judge.interface import Sampling

        return Sampling(
            mode="justified" if self.preset else self.mode or judge.mode,
            repeats=self.repeats,
            temperature=self.temperature or (_PRESET_TEMPERATURE if self.preset else judge.temperature),
            seed=self.seed,
        )

    def _asks_as_bundled(self) -> bool:
        """Return whether the questions on code are ours. A user's may be about what a slice leaves out."""
        from fairjudge.rubrics import load_rubric

        bundled = not self.rubrics or self.rubric().for_level(Level.CODE) == load_rubric().for_level(Level.CODE)
        return bundled and not self.template

    def scorer(self, judge: Judge) -> Scorer:
        from fairjudge.judge.scoring import Scorer

        prompter, sampling, size = self.prompter, self.sampling(judge.identity), judge.identity.parameters
        small = size is not None and size < SMALL_JUDGE and not self.preset
        # A rationale for each of a dozen checks would cost more than it is worth.
        checklists = small and prompter.has_checklists and sampling.mode == "direct"
        return Scorer(
            judge=judge,
            prompter=prompter,
            sampling=sampling,
            max_tokens=self.max_tokens,
            assisted=small and prompter.shows_evidence if self.assisted is None else self.assisted,
            sliced=small and self._asks_as_bundled() if self.sliced is None else self.sliced,
            checklists=checklists if self.checklists is None else self.checklists,
            items=self.items,
        )
