"""Ask a judge what the agent did. Every window of the transcript is read, and one of them decides each item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from fairjudge.core.run import Run
from fairjudge.core.score_facts import (
    INCOMPLETE_LOG,
    NO_TRANSCRIPT,
    YES_FROM,
    ActionAnswer,
    Draw,
    ItemScore,
    LevelScores,
    WindowRead,
)
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Level
from fairjudge.judge.checklist import NO, YES
from fairjudge.judge.citations import steps_chosen, steps_named
from fairjudge.judge.interface import Judge, Prefix, Question, Sampling
from fairjudge.judge.item_scores import item_score
from fairjudge.prompts import action_prompt
from fairjudge.prompts.windows import LEAST_TOKENS, windows
from fairjudge.rubrics import ActionItem

# Kept free for the instructions and a question. It is fixed, so that one more question moves no window's ends.
_FRAME_TOKENS = 768
_SCORES = {YES: 1, NO: 0}


@dataclass(frozen=True, kw_only=True)
class WindowRequest:
    """All that is asked about one window."""

    steps: range
    prefix: Prefix
    questions: dict[str, Question]  # by item


@dataclass(frozen=True, kw_only=True)
class ActionScorer:
    judge: Judge
    items: tuple[ActionItem, ...]
    sampling: Sampling
    cap: int  # tokens of one window
    reworded: bool = False

    def score(self, run: Run, task: Task | None) -> LevelScores:
        if not run.steps:
            return self._unread(NO_TRANSCRIPT, "the run has no log")
        budget = self._budget(task)
        while budget >= LEAST_TOKENS:
            requests = self.requests(run, task, budget)
            if (scores := self._read(run, task, requests)) is not None:
                return self._combined(requests, scores, why_incomplete(run))
            budget //= 2  # a server's context can be shorter than it says or we assume
        return self._unread("no_room", "the judge's context or the token cap leaves no room for the transcript")

    def requests(self, run: Run, task: Task | None, budget: int | None = None) -> list[WindowRequest]:
        """Return a request for each window. The question of which step shows an answer follows from the replies."""
        budget = budget or self._budget(task)
        if not run.steps or budget < LEAST_TOKENS:
            return []
        found = windows(run.whole_steps, budget, self.judge.count_tokens)
        questions = {item.id: self._question(item, task, len(found)) for item in self.items}
        return [
            WindowRequest(
                steps=window.steps,
                prefix=Prefix(
                    instructions=action_prompt.instructions(),
                    artifact=action_prompt.window_text(window.text, number, len(found)),
                ),
                questions=questions,
            )
            for number, window in enumerate(found, start=1)
        ]

    def _budget(self, task: Task | None) -> int:
        identity = self.judge.identity
        longest = max((self._question(item, task, 2).text for item in self.items), key=len)
        frame = self.judge.count_tokens(action_prompt.instructions() + action_prompt.window_text("", 2, 2) + longest)
        reply = 0 if self.sampling.mode == "direct" else identity.reply_tokens
        return min(self.cap, identity.context - reply - max(frame, min(_FRAME_TOKENS, identity.context // 2)))

    def _question(self, item: ActionItem, task: Task | None, windows: int) -> Question:
        with_reasons = self.sampling.mode != "direct"
        text = action_prompt.item_question(item, task, windows, reworded=self.reworded, with_reasons=with_reasons)
        labels = (YES, NO) if item.question else item.labels
        return Question(text=text, labels=labels[::-1] if self.reworded else labels)

    def _read(self, run: Run, task: Task | None, requests: list[WindowRequest]) -> list[list["_InWindow"]] | None:
        """Return each item's answer in each window, or None if a window did not fit the judge's context."""
        found: list[list[_InWindow]] = [[] for _ in self.items]
        for request in requests:
            answers = self.judge.ask(request.prefix, list(request.questions.values()), self.sampling)
            if any(sample.kind == "context_overflow" for answer in answers for sample in answer.samples):
                return None
            for item, answer, earlier in zip(self.items, answers, found, strict=True):
                here = _InWindow(
                    item_score(item, request.questions[item.id], answer, _SCORES.__getitem__ if item.question else int)
                )
                # Steps are asked for now, while the judge still holds this window.
                if _needs_steps(item, here, earlier):
                    here = replace(here, steps=self._cite(run, task, request, item, here.score))
                earlier.append(here)
        return found

    def _cite(
        self, run: Run, task: Task | None, request: WindowRequest, item: ActionItem, score: ItemScore
    ) -> tuple[int, ...]:
        given = min(score.valid, key=lambda each: (abs(each - (score.mean or 0)), -each))
        every = dict(zip(request.steps, run.whole_steps[request.steps.start :], strict=False))
        shown = {index: step for index, step in every.items() if step.role != "task"} or every
        reasons = (draw.rationale for draw in score.draws if draw.score == given and draw.rationale)
        wording = partial(action_prompt.step_question, item, task, given)
        return tuple(
            steps_named(reasons, shown) or steps_chosen(self.judge, self.sampling, request.prefix, shown, wording)
        )

    def _combined(self, requests: list[WindowRequest], found: list[list["_InWindow"]], gap: str | None) -> LevelScores:
        scores = [_over_windows(item, own, requests, gap) for item, own in zip(self.items, found, strict=True)]
        deciding = {score.actions.window for score in scores if score.actions}
        return LevelScores(
            level=Level.ACTIONS,
            items=tuple(scores),
            prefix=action_prompt.instructions(),
            windows=tuple(
                WindowRead(first=each.steps[0], last=each.steps[-1], text=each.prefix.artifact * (place in deciding))
                for place, each in enumerate(requests)
            ),
        )

    def _unread(self, kind: str, why: str) -> LevelScores:
        draws = (Draw(score=None, error=f"{kind}: {why}"),) * self.sampling.repeats
        scores = (
            ItemScore(item=item.id, weight=item.weight, draws=draws, actions=_about(item, unseen=draws[0].error))
            for item in self.items
        )
        return LevelScores(level=Level.ACTIONS, items=tuple(scores))


def why_incomplete(run: Run) -> str | None:
    """Return why the run's steps may not be all that the agent did, if there is a reason."""
    if run.steps_missing:
        return run.steps_missing
    if run.output_missing:
        return "the log leaves out some of what the programs printed"
    if not any(step.role == "call" for step in run.steps):
        return "the log shows no tool call"
    return None


@dataclass(frozen=True)
class _InWindow:
    """One item's answer in one window."""

    score: ItemScore
    steps: tuple[int, ...] = ()

    @property
    def mean(self) -> float | None:
        return self.score.mean if self.score.mostly_valid else None


def _deciding(item: ActionItem, found: Sequence[_InWindow]) -> int | None:
    """Return the place of the first window with the highest mean score, or for some items the lowest.

    Taking each repeat's highest instead would let a rare wrong sample in any of many windows decide.
    """
    means = {place: each.mean for place, each in enumerate(found) if each.mean is not None}
    return (max if item.combine == "highest" else min)(means, key=means.__getitem__) if means else None


def _says_yes(found: _InWindow) -> bool:
    return found.mean is not None and found.mean >= YES_FROM


def _needs_steps(item: ActionItem, here: _InWindow, earlier: Sequence[_InWindow]) -> bool:
    if item.question:
        return _says_yes(here)
    return here.mean != item.neutral and _deciding(item, [*earlier, here]) == len(earlier)


def _over_windows(
    item: ActionItem, found: list[_InWindow], requests: list[WindowRequest], gap: str | None
) -> ItemScore:
    """Return the run's score. Where a part went unseen, only a score that no other part could overturn stands."""
    place, means = _deciding(item, found), tuple(each.mean for each in found)
    lost = _failed_window(found, requests) or (Draw(score=None, error=f"{INCOMPLETE_LOG}: {gap}") if gap else None)
    about = _about(item, means=means, unseen=lost.error if lost else None)
    if lost and (place is None or not _is_final(item, found[place])):
        draws = (lost,) * len(found[0].score.draws)
        return ItemScore(item=item.id, weight=item.weight, draws=draws, actions=about)
    assert place is not None
    steps = sorted({step for each in (found if item.question else [found[place]]) for step in each.steps})
    return replace(found[place].score, actions=replace(about, window=place, steps=tuple(steps)))


def _is_final(item: ActionItem, found: _InWindow) -> bool:
    end = max(item.levels) if item.combine == "highest" else min(item.levels)
    return _says_yes(found) if item.question else found.mean == end


def _failed_window(found: Sequence[_InWindow], requests: Sequence[WindowRequest]) -> Draw | None:
    """Return the failure of the first window that has no answer."""
    for each, request in zip(found, requests, strict=True):
        if each.mean is None:
            draw = next(draw for draw in each.score.draws if draw.score is None)
            return replace(draw, error=f"{draw.error} (on steps {request.steps[0]} to {request.steps[-1]})")
    return None


def _about(item: ActionItem, *, unseen: str | None, means: tuple[float | None, ...] = ()) -> ActionAnswer:
    return ActionAnswer(title=item.question or item.title, yes_no=bool(item.question), means=means, unseen=unseen)
