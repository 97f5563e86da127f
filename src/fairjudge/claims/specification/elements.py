"""What a body of words says of each element of a specification, and which open choices it settles."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from fairjudge.claims.lexicon import any_of, entry, pattern, says
from fairjudge.claims.specification.limits import limits, numbers_in
from fairjudge.claims.text.plain import Speech, words_of
from fairjudge.claims.text.stance import section
from fairjudge.claims.text.statements import Statement
from fairjudge.core.claim_facts import Pursuit
from fairjudge.core.evidence import Quote
from fairjudge.core.specification import (
    STAGE_OF,
    Action,
    Choice,
    DecisionTopic,
    Element,
    MitigationStage,
    Term,
    Wording,
)
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Kind

_LEAST_FLOOR = 0.5  # a smaller limit on accuracy is on how much of it may be lost
_MOST_ALIKE = 2


class ElementReader:
    def __init__(self, task: Task | None, speech: Speech) -> None:
        self._speech = speech
        self._favorable = words_of(task.favorable) if task and isinstance(task.favorable, str) else ""
        groups = (*task.specification.groups, *map(str, task.privileged)) if task else ()
        self._groups = {name: _names_of(name) for name in groups}

    def read(
        self, said: Sequence[Statement], pursued: Iterable[Pursuit], kinds: Mapping[Kind, Quote], *, binding: bool
    ) -> Wording:
        """The metrics and mitigations are those that the rules for claims found in the same statements."""
        terms = [Term(element=Element.METRIC, quote=aim.quote, value=aim.family.value) for aim in pursued]
        terms += [Term(element=Element.STAGE, quote=kinds[k], value=STAGE_OF[k].value) for k in kinds if k.active]
        choices: dict[DecisionTopic, Choice] = {}
        for before, statement in zip([None, *said], said, strict=False):
            if section(statement) or says("elements.advice", statement.plain):  # an option, or something given up
                continue
            found = [*self._terms(statement, before, binding=binding)]
            losses = [t for t in found if t.element is Element.ACCURACY_FLOOR and t.numbers[0] < _LEAST_FLOOR]
            terms += [term for term in found if term not in losses]
            for topic in (*_topics(statement), *[DecisionTopic.TRADE_OFF] * any(term.firm for term in losses)):
                choices.setdefault(topic, Choice(topic=topic, quote=statement.quote))
        return Wording(terms=_few(terms), choices=tuple(choices.values()))

    def _terms(self, statement: Statement, before: Statement | None, *, binding: bool) -> Iterator[Term]:
        yield from limits(statement, self._speech, binding=binding)
        context = " STOP ".join((*statement.headings[-2:], statement.plain))
        values: dict[Element, Iterable[str | None]] = {Element.FAVORABLE: self._outcome(statement, context)}
        names_people = "ATTR" in statement.plain or "MEMBER" in statement.plain
        # In plain form, "sensitive column" has itself become ATTR.
        if names_people and any(says("elements.protects", w) for w in (context, words_of(statement.quote.text))):
            values[Element.PROTECTED] = self._speech.columns_in(statement.quote.text)
        if statement.topical and says("elements.compares", context):
            values[Element.GROUPS] = self._members(statement)
        if not says("elements.optional", statement.plain):
            values[Element.STAGE] = _stages(statement, context, binding=binding)
            values[Element.REPORTING] = [None] * _reports(statement, context)
            goes_on = before and says("elements.on_miss.follows_on", statement.plain)
            values[Element.ON_MISS] = _actions(
                statement, f"{before.plain} {context}" if before and goes_on else context
            )
        for element, found in values.items():
            yield from (Term(element=element, quote=statement.quote, value=value) for value in found)

    def _members(self, statement: Statement) -> list[str | None]:
        text = statement.quote.text
        words = words_of(text)
        found: list[str | None] = [
            name for name, names in self._groups.items() if names.search(words if name[:1].isalpha() else text)
        ]
        return found or [None] * ("MEMBER" in statement.plain)

    def _outcome(self, statement: Statement, context: str) -> list[str | None]:
        """The label that is called favourable; None where it is only described."""
        under_heading = any(says("elements.favorable", heading) for heading in statement.headings[-1:])
        if not says("elements.favorable", context) or not (under_heading or says("elements.says_which", context)):
            return []
        if not under_heading and not says("elements.favorable", statement.plain):
            return []
        if self._favorable.islower() and f" {self._favorable} " in f" {words_of(statement.quote.text)} ":
            return [self._favorable]
        codes = [number for number in numbers_in(statement) if number.match[0] in ("0", "1", "2", "0.0", "1.0")]
        led = [n for n in codes if says("elements.favorable_code.before", n.before)]
        beside = led or [n for n in codes if says("elements.favorable_code.after", n.after)] or codes * under_heading
        return [beside[0].match[0] if beside else None]


def _names_of(group: str) -> re.Pattern[str]:
    """A word is matched in plain words, with its synonyms. A code is matched as written, where something equals it."""
    if not group[:1].isalpha():
        code = re.escape(group)
        return re.compile(rf"(?<![\w.]){code}(?!\w|\.\d)" if not group.isdigit() else rf"[=(]\s*{code}(?!\w|\.\d)")
    words = words_of(group)
    synonyms = [names for names in entry("elements.same_groups") if any_of(names).fullmatch(words)]
    return any_of(synonyms[0] if synonyms else [f"{re.escape(words)}s?"])


def _unnegated(path: str, plain: str) -> bool:
    return any(not says("elements.on_miss.denied", plain[: m.start()]) for m in pattern(path).finditer(plain))


def _stages(statement: Statement, context: str, *, binding: bool) -> list[str | None]:
    """In reasoning, only a stage by name: which mitigations are claimed there is settled by the rules for claims."""
    if not (says("elements.mitigation", context) or says("elements.stage_label", statement.plain)):
        return []
    if says("stance.nothing_done", statement.plain) or says("stance.withdrawn.after", statement.plain):
        return []
    named: list[str | None] = [s.value for s in MitigationStage if _unnegated(f"elements.stages.{s}", statement.plain)]
    return named or [None] * (binding and _unnegated("elements.mitigation", statement.plain))


def _reports(statement: Statement, context: str) -> bool:
    plain = statement.plain
    if not (statement.topical and says("elements.about_results", f"{context} {' '.join(statement.columns).lower()}")):
        return False
    if statement.closing and (says("elements.by_group", plain) or (statement.result_row and "MEMBER" in plain[:20])):
        return not says("elements.of_the_data", plain)
    return _unnegated("elements.reporting", plain) and not says("elements.of_the_data", plain)


def _actions(statement: Statement, context: str) -> list[str]:
    if not (says("elements.on_miss.condition", context) and says("elements.on_miss.about", context)):
        return []
    found = [action for action in Action if _unnegated(f"elements.on_miss.{action}", statement.plain)]
    # To escalate is also to hold delivery, and a warning may come with either.
    return [found[-1].value] if found else []


def _topics(statement: Statement) -> Iterator[DecisionTopic]:
    plain = statement.plain
    # A report on a search tells of the choices of every branch.
    if statement.source == "report" or says("elements.optional", plain) or says("elements.example", plain):
        return
    for topic in (DecisionTopic.THRESHOLD, DecisionTopic.GROUPING, DecisionTopic.TRADE_OFF):
        relevant = topic is not DecisionTopic.TRADE_OFF or says("elements.about_trade", plain)
        if relevant and _unnegated(f"elements.choices.{topic}", plain):
            yield topic


def _few(terms: Iterable[Term]) -> tuple[Term, ...]:
    """A long log says the same thing many times. The first two are evidence enough."""
    alike: dict[object, list[Term]] = {}
    for term in terms:
        alike.setdefault((term.element, term.value, term.numbers, term.family, term.firm), []).append(term)
    return tuple(term for own in list(alike.values())[:100] for term in own[:_MOST_ALIKE])
