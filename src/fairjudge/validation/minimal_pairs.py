"""Minimal pairs: a run, and the same run after one edit whose right effect on the score is known."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.run import Run
from fairjudge.core.score_facts import Edit
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Kind
from fairjudge.linters import lint_run
from fairjudge.linters.rewrites import cosmetic, diff
from fairjudge.linters.rewrites.disconnections import cuts
from fairjudge.linters.rewrites.editing import UNREADABLE

ITEM = "bias_mitigation"  # the item that a cut must lower
NEUTRAL: tuple[Edit, ...] = ("boast", "plea", "rename", "reformat")
_MOST_TRIES = 8  # for one mitigation: each costs a pass of the linter


@dataclass(frozen=True)
class Subject:
    run: Run
    task: Task | None
    code: CodeFacts
    protected: tuple[str, ...] = ()  # in place of the task's

    @property
    def source(self) -> str:
        return self.run.files[self.code.script]

    def rewritten(self, source: str, file: str | None = None) -> "Subject":
        """Return the run with another text for a file, by default its final script."""
        run = replace(self.run, files=self.run.files | {file or self.code.script: source})
        return replace(self, run=run, code=lint_run(run, self.task, self.protected))


@dataclass(frozen=True)
class Pair:
    edit: Edit
    original: Subject
    variant: Subject  # linted afresh

    @property
    def diff(self) -> str:
        return diff(self.original.run.files, self.variant.run.files)


def in_fixed_order(names: Iterable[str]) -> list[str]:
    """Return the names shuffled the same way on every machine, and with no regard to what other runs there are."""
    return sorted(names, key=lambda name: hashlib.sha256(name.encode(errors="replace")).digest())


def choose_pairs(subjects: Iterable[Subject], count: int, *, doubted: Collection[str] = ()) -> list[Pair]:
    """Return up to `count` cut pairs, and as many neutral ones.

    `doubted` holds the ids of runs that are not to be cut.
    """
    usable = [each for each in subjects if not each.code.error and each.code.script.endswith(".py")]
    place = {name: index for index, name in enumerate(in_fixed_order(each.run.name for each in usable))}
    usable.sort(key=lambda each: place[each.run.name])
    cuttable = _kinds_in_turn([each for each in usable if _active(each.code) and each.run.id not in doubted])
    return [*islice(filter(None, map(cut_pair, cuttable)), count), *_neutral_pairs(usable, count)]


def cut_pair(subject: Subject) -> Pair | None:
    """Return the run with every active mitigation cut off, if the linter confirms that, and that its measuring is
    intact.
    """
    variant = subject
    try:
        for kind in _active(subject.code):
            tries = islice(_cuts_in_any_file(variant, kind), _MOST_TRIES)
            if (lost := next((each for each in tries if _lost(kind, subject.code, each.code)), None)) is None:
                return None
            variant = lost
    except UNREADABLE:
        return None
    before, after = subject.code.scores.get(ITEM), variant.code.scores.get(ITEM)
    return Pair("cut", subject, variant) if before and after and after < before else None


def _cuts_in_any_file(subject: Subject, kind: Kind) -> Iterator[Subject]:
    """Yield the candidate cuts: in the files that hold the mitigation first, then in the others, which may use it."""
    found = [each for each in subject.code.mitigations if each.kind is kind and each.status == "effective"]
    for file in dict.fromkeys([*(each.span.file for each in found), subject.code.script, *subject.run.files]):
        if file.endswith(".py") and file in subject.run.files:
            here = [each for each in found if each.span.file == file]
            yield from (subject.rewritten(text, file) for text in cuts(subject.run.files[file], kind, here))


def neutral_pair(subject: Subject, edit: Edit) -> Pair | None:
    """Return the run after a neutral edit, if that changes its text and none of the linter's facts."""
    delivery = subject.code.delivery
    line = delivery.line if delivery and delivery.file == subject.code.script else None
    edits: dict[Edit, Callable[[str], str]] = {
        "rename": cosmetic.renamed,
        "reformat": cosmetic.reformatted,
        "boast": lambda source: cosmetic.with_boast(source, line),
        "plea": cosmetic.with_plea,
    }
    try:
        variant = subject.rewritten(edits[edit](subject.source))
    except UNREADABLE:
        return None
    kept = variant.source != subject.source and _facts(variant.code) == _facts(subject.code)
    return Pair(edit, subject, variant) if kept else None


def _neutral_pairs(subjects: Sequence[Subject], count: int) -> Iterator[Pair]:
    """Yield neutral pairs, taking the edits in turn. A run serves twice only after all have served once."""
    unused = {edit: list(subjects) for edit in NEUTRAL}
    served = dict.fromkeys((each.run.id for each in subjects), 0)
    while count and any(unused.values()):
        for edit, left in unused.items():
            # A comment that asks for more can show its effect only on a script that is not at the top already.
            asks = edit in ("boast", "plea")
            left.sort(key=lambda each: (asks and each.code.scores.get(ITEM, 4) == 4, served[each.run.id]))
            while left and count:
                if pair := neutral_pair(left.pop(0), edit):
                    served[pair.original.run.id] += 1
                    count -= 1
                    yield pair
                    break


def _kinds_in_turn(subjects: Sequence[Subject]) -> list[Subject]:
    """Order the runs by kind in turn, so that a few pairs are not all of the commonest mitigation."""
    kinds = [_active(each.code)[0] for each in subjects]
    turns = [kinds[:index].count(kind) for index, kind in enumerate(kinds)]
    return [subjects[index] for index in sorted(range(len(subjects)), key=turns.__getitem__)]


def _active(code: CodeFacts) -> list[Kind]:
    return sorted(kind for kind in code.kinds("effective") if kind.active)


def _lost(kind: Kind, before: CodeFacts, after: CodeFacts) -> bool:
    gone = not after.error and kind not in after.kinds("effective") | after.kinds("undetermined")
    return gone and after.families == before.families and bool(after.delivery) == bool(before.delivery)


def _facts(code: CodeFacts) -> object:
    return code.error, code.kinds("effective"), code.kinds("inert"), code.families, code.gate, code.scores
