"""Score one run on a rubric: one reading of each artifact, for all its items and repeats."""

from dataclasses import dataclass, replace

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.control_tokens import as_text
from fairjudge.core.run import Run
from fairjudge.core.score_facts import Draw, ItemScore, LevelScores, ScoreFacts
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Level
from fairjudge.judge import model_family
from fairjudge.judge.actions import ActionScorer
from fairjudge.judge.checklist import NO, YES, checklist_score
from fairjudge.judge.interface import Answer, Judge, Prefix, Question, Sampling
from fairjudge.judge.item_scores import item_score
from fairjudge.judge.track_record import TrackRecord, track_record, view
from fairjudge.prompts.artifacts import artifacts
from fairjudge.prompts.condense import CondensedText, condense, size
from fairjudge.prompts.evidence import evidence_text
from fairjudge.prompts.rubric_prompt import QuestionTopic, RubricPrompter, Style
from fairjudge.rubrics import ActionItem, Item

# Tokens of one run's code and words together. Two cores read 25 to 50 a second with the default judge.
DEFAULT_CAP = {"embedded": 6_000, "server": 48_000}
_SEAM_TOKENS = 16  # parts counted apart can take a few tokens more when joined


@dataclass(frozen=True, kw_only=True)
class Request:
    """All that is asked about one artifact."""

    level: Level
    style: Style
    prefix: Prefix
    questions: dict[QuestionTopic, Question]
    whole: str
    excerpt: CondensedText  # what the prefix shows of it


@dataclass(frozen=True, kw_only=True)
class Scorer:
    judge: Judge
    prompter: RubricPrompter
    sampling: Sampling
    max_tokens: int | None = None
    assisted: bool = False  # the code is shown with the linter's evidence
    sliced: bool = False  # the code is shown as its program slice, where the linter could make one
    checklists: bool = False
    reworded: bool = False  # each question is put in other words, and its answers in the reverse order
    # These two choose among the questions, and change no prompt.
    levels: tuple[Level, ...] = tuple(Level)
    items: tuple[str, ...] = ()  # none means all

    @property
    def cap(self) -> int:
        return self.max_tokens or DEFAULT_CAP[self.judge.identity.backend]

    @property
    def actions(self) -> ActionScorer | None:
        """Return the scorer of the items about actions, if any is asked."""
        items = tuple(item for item in self._items(Level.ACTIONS).values() if isinstance(item, ActionItem))
        if not items or Level.ACTIONS not in self.levels:
            return None
        return ActionScorer(judge=self.judge, items=items, sampling=self.sampling, cap=self.cap, reworded=self.reworded)

    def score(self, run: Run, task: Task | None, code: CodeFacts | None = None) -> ScoreFacts:
        identity, record = self.judge.identity, self._track_record()
        agent_family = model_family(run.agent) if run.agent else None
        return ScoreFacts(
            judge=identity.name,
            model=identity.model,
            mode=self.sampling.mode,
            temperature=self.sampling.temperature,
            same_family=agent_family == identity.family if agent_family and identity.family else None,
            checklists=self.checklists,
            trust=record.trust if record else None,
            readings={each.level: self._read_what_fits(each, task) for each in self.requests(run, task, code)}
            | ({Level.ACTIONS: self.actions.score(run, task)} if self.actions else {}),
        )

    def requests(self, run: Run, task: Task | None, code: CodeFacts | None = None) -> list[Request]:
        """Return the requests for a run's artifacts.

        The smaller artifact goes first, and leaves the other what it does not use of its half of the cap.
        """
        program_slice = self.program_slice(code)
        shown = artifacts(run, program_slice)
        texts = {level: text for level, text in shown.items() if self.prompter.rubric.for_level(level)}
        plain = Style(checklists=self.checklists, reworded=self.reworded)
        styles = {
            Level.REASONING: plain,
            Level.CODE: replace(plain, evidence=self.evidence(code), sliced=bool(program_slice)),
        }
        rooms = {level: self._room(level, task, styles[level]) for level in texts}
        # A token is at least a byte, so short texts need not be counted.
        short = all(len(as_text(texts[level]).encode()) < min(rooms[level], self.cap // len(texts)) for level in texts)
        count = len if short else self.judge.count_tokens
        excerpts, left = {}, self.cap
        for done, level in enumerate(sorted(texts, key=lambda level: len(texts[level]))):
            budget = max(0, min(left // (len(texts) - done), rooms[level]))
            excerpts[level] = condense(texts[level], budget, count)
            left -= size(excerpts[level].text, budget, count)
        asked = [level for level in texts if level in self.levels and self._items(level)]
        return [self._request(level, styles[level], texts[level], excerpts[level], task) for level in asked]

    def evidence(self, code: CodeFacts | None) -> str | None:
        return evidence_text(code) if self.assisted else None

    def program_slice(self, code: CodeFacts | None) -> dict[str, str] | None:
        return code.program_slice if self.sliced and code else None

    def from_linter(self, code: CodeFacts | None) -> object:
        """Return all of the linter's work that the judge is shown, for a fingerprint."""
        return (self.evidence(code), self.program_slice(code)) if self.sliced else self.evidence(code)

    def _items(self, level: Level) -> dict[str, Item]:
        every = self.prompter.rubric.for_level(level)
        return {item.id: item for item in every if not self.items or item.id in self.items}

    def _track_record(self) -> TrackRecord | None:
        as_validated = self.checklists and self.sliced and self.sampling.mode == "direct" and not self.reworded
        return track_record(self.judge.identity.model, self.prompter) if as_validated else None

    def _room(self, level: Level, task: Task | None, style: Style) -> int:
        """Return what the context leaves for the artifact."""
        empty = self.prompter.prompts(level, CondensedText("", 0.0), task, style)
        frame = empty.instructions + empty.artifact + max(empty.questions.values(), key=len)
        identity = self.judge.identity
        reply = 0 if self.sampling.mode == "direct" else identity.reply_tokens
        return identity.context - self.judge.count_tokens(frame) - reply - _SEAM_TOKENS

    def _request(self, level: Level, style: Style, whole: str, excerpt: CondensedText, task: Task | None) -> Request:
        prompts, items = self.prompter.prompts(level, excerpt, task, style), self._items(level)
        order = -1 if self.reworded else 1
        return Request(
            level=level,
            style=style,
            prefix=Prefix(instructions=prompts.instructions, artifact=prompts.artifact),
            questions={
                topic: Question(text=text, labels=((YES, NO) if topic.check else items[topic.item].labels)[::order])
                for topic, text in prompts.questions.items()
                if topic.item in items
            },
            whole=whole,
            excerpt=excerpt,
        )

    def _read_what_fits(self, request: Request, task: Task | None) -> LevelScores:
        """Score a request, shortening it until it fits.

        A server's context can be shorter than it says or we assume, so a refused artifact is halved.
        """
        count = self.judge.count_tokens
        while _overflowed(reading := self._read(request)):
            shorter = condense(request.whole, count(request.excerpt.text) // 2, count)
            if not 0 < shorter.share < request.excerpt.share:
                break
            request = self._request(request.level, request.style, request.whole, shorter, task)
        return reading

    def _read(self, request: Request) -> LevelScores:
        items = self._items(request.level).values()
        if request.excerpt.share > 0:
            distinct = list(dict.fromkeys(request.questions.values()))  # items share checks
            answers = dict(zip(distinct, self.judge.ask(request.prefix, distinct, self.sampling), strict=True))
            scores = [self._item_score(item, request, answers) for item in items]
        else:  # a score for an empty excerpt would say nothing of the run
            draw = Draw(
                score=None,
                kind="no_room",
                error="no_room: the judge's context or the token cap leaves no room for the run",
            )
            scores = [ItemScore(item=i.id, weight=i.weight, draws=(draw,) * self.sampling.repeats) for i in items]
        return LevelScores(
            level=request.level,
            items=tuple(scores),
            prefix=request.prefix.instructions + request.prefix.artifact,
            share_read=request.excerpt.share,
            assisted=bool(request.style.evidence),
            sliced=request.style.sliced,
        )

    def _item_score(self, item: Item, request: Request, answers: dict[Question, Answer]) -> ItemScore:
        if question := request.questions.get(QuestionTopic(item.id)):
            return item_score(item, question, answers[question])
        asked = {t.check: (q, answers[q]) for t, q in request.questions.items() if t.item == item.id and t.check}
        if (record := self._track_record()) is None:
            return checklist_score(item, asked, None)
        key = view(request.level, assisted=bool(request.style.evidence))
        score = checklist_score(item, asked, record.cutoffs.get(key))
        caveat, verdict = (found.get(key, {}).get(item.id) for found in (record.caveats, record.verdicts))
        return replace(score, caveat=caveat, validated=verdict)


def _overflowed(reading: LevelScores) -> bool:
    return any(draw.kind == "context_overflow" for item in reading.items for draw in item.draws)
