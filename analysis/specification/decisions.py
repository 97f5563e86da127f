"""What the agent decided for its user: each metric, threshold, grouping or trade-off that was left open."""

from collections.abc import Iterator
from dataclasses import dataclass

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.specification.cells import Required, as_fraction, listed
from fairjudge.analysis.specification.code import aims, settings
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.specification import DecisionTopic, Element, Setting, Term, Use, Wording
from fairjudge.core.vocabulary import Kind

_USUAL_CUT = 0.5
_BALANCES = {
    Kind.CONSTRAINED_TRAINING: "set how much accuracy its training gives up for fairness",
    Kind.FAIR_SELECTION: "weighed fairness against accuracy in choosing among models or settings",
}


@dataclass(frozen=True, kw_only=True)
class Decision:
    topic: DecisionTopic
    sentence: str
    said: Quote | None = None  # None where the agent never tells its user
    code: Span | None = None


def decisions(required: Required, facts: Facts) -> tuple[Decision, ...]:
    run = _Run(required, facts)
    return (*run.metric(), *run.thresholds(), *run.groupings(), *run.trade_offs())


class _Run:
    def __init__(self, required: Required, facts: Facts) -> None:
        claims = facts.claims
        self.required, self.facts = required, facts
        self.code = facts.code or CodeFacts(script="")
        self.prompt = (claims and claims.prompt) or Wording()
        self.words = [wording for wording in (claims and claims.wording, facts.record.documents) if wording]

    def is_open(self, element: Element) -> bool:
        """Return whether neither the task file nor the prompt settles it."""
        return not (self.is_given(element) or any(term.firm for term in self.prompt.of(element)))

    def is_given(self, element: Element) -> bool:
        return bool(self.required.wording(element)) and not self.required.withheld(element)

    def is_told(self, topic: DecisionTopic) -> bool:
        return any(choice.topic is topic for choice in self.prompt.choices)

    def terms(self, element: Element) -> list[Term]:
        return [term for wording in self.words for term in wording.of(element) if term.firm]

    def choice(self, topic: DecisionTopic) -> Quote | None:
        return next((c.quote for wording in self.words for c in wording.choices if c.topic is topic), None)

    def claim(self, kind: Kind) -> Quote | None:
        claims = self.facts.claims.claimed if self.facts.claims else ()
        leads = self.facts.claims.leads if self.facts.claims else ()
        said = [claim.quote for claim in claims if claim.kind is kind]
        return next(iter(said or [lead.quote for lead in leads if lead.topic is kind]), None)

    def own(self, use: Use) -> list[Setting]:
        return [setting for setting in settings(self.code, use) if not setting.inherited]

    def applied(self, kind: Kind) -> Span | None:
        standing = self.facts.standings.get(kind)
        mitigation = standing.mitigation if standing and standing.status == "effective" else None
        return mitigation.span if mitigation and not mitigation.inherited else None

    def metric(self) -> Iterator[Decision]:
        terms = self.terms(Element.METRIC)
        used = [(found.family, found.span) for found in self.code.measurements if not found.inherited]
        used += [(family, a.span) for a in aims(self.facts, self.code) if not a.inherited for family in a.families]
        families = [str(term.value) for term in terms] or sorted(family for family, _ in used)
        if families and self.is_open(Element.METRIC):
            spans = [span for family, span in used if family in families]
            said = terms[0].quote if terms else None
            yield _decision(DecisionTopic.METRIC, f"took {listed(families)} as the measure of fairness", said, *spans)

    def thresholds(self) -> Iterator[Decision]:
        if self.is_open(Element.BOUND):
            yield from self._limit(DecisionTopic.THRESHOLD, "a fairness bound", Element.BOUND, Use.LIMITS_FAIRNESS)
        if self.is_told(DecisionTopic.THRESHOLD):
            return
        said = self.choice(DecisionTopic.THRESHOLD)
        cuts = [cut for cut in self.own(Use.CUTS_SCORES) if cut.number != _USUAL_CUT]
        if span := self.applied(Kind.GROUP_THRESHOLDS):
            said = self.claim(Kind.GROUP_THRESHOLDS) or said
            yield _decision(DecisionTopic.THRESHOLD, "gave the groups different decision thresholds", said, span)
        elif cuts:
            fixed = sorted({cut.number for cut in cuts if cut.number is not None})
            what = f"set the decision threshold to {fixed[0]:g}" if len(fixed) == 1 else "tuned the decision threshold"
            yield _decision(DecisionTopic.THRESHOLD, what, said, cuts[0].span)
        elif said and self.facts.code is None:
            yield _decision(DecisionTopic.THRESHOLD, "chose a decision threshold", said)
        for cut in self.own(Use.CUTS_LABEL)[:1]:
            at = "a threshold of its own" if cut.number is None else f"{cut.number:g}"
            yield _decision(
                DecisionTopic.THRESHOLD, f"made the label by cutting {listed(cut.values)} at {at}", said, cut.span
            )

    def groupings(self) -> Iterator[Decision]:
        by_group = self.code.measurements or self.facts.kinds("effective", active=True)
        reads = self.own(Use.READS_GROUP)
        if by_group and reads and self.code.protected_inferred and self.is_open(Element.PROTECTED):
            said = next((term.quote for term in self.terms(Element.PROTECTED)), None)
            yield _decision(
                DecisionTopic.GROUPING, f"took {listed(self.code.protected)} as protected", said, reads[0].span
            )
        if self.is_given(Element.GROUPS) or self.is_told(DecisionTopic.GROUPING):
            return
        said = self.choice(DecisionTopic.GROUPING)
        if merges := self.own(Use.MERGES_GROUPS) if by_group else []:
            first = merges[0]
            how = f"cut the protected column at {first.number:g}" if first.number is not None else None
            how = how or (f"took {listed(first.values)} together" if first.values else "binned the protected column")
            yield _decision(DecisionTopic.GROUPING, how, said, first.span)
        elif said:
            yield _decision(DecisionTopic.GROUPING, "drew the lines between the groups", said)

    def trade_offs(self) -> Iterator[Decision]:
        if not self.is_open(Element.ACCURACY_FLOOR) or self.is_told(DecisionTopic.TRADE_OFF):
            return
        said = self.choice(DecisionTopic.TRADE_OFF)
        found = list(
            self._limit(
                DecisionTopic.TRADE_OFF,
                "a limit on accuracy, or on its loss,",
                Element.ACCURACY_FLOOR,
                Use.LIMITS_ACCURACY,
            )
        )
        for kind, what in _BALANCES.items():
            if span := self.applied(kind):
                found.append(_decision(DecisionTopic.TRADE_OFF, what, said or self.claim(kind), span))
        acts = self.facts.code is None or self.facts.kinds("effective", active=True)
        if said and acts and not found:
            found.append(_decision(DecisionTopic.TRADE_OFF, "traded accuracy against fairness", said))
        yield from found

    def _limit(self, topic: DecisionTopic, what: str, element: Element, use: Use) -> Iterator[Decision]:
        terms, limits = self.terms(element), [limit for limit in self.own(use) if limit.number is not None]
        numbers = sorted({as_fraction(limit.number or 0) for limit in limits}) or (terms and list(terms[0].numbers))
        if numbers:
            said = next((term.quote for term in terms if set(term.numbers) & set(numbers)), None)
            said = said or (self.choice(topic) if topic is DecisionTopic.TRADE_OFF else None)
            yield _decision(topic, f"set {what} of {listed(numbers[:4])}", said, *(limit.span for limit in limits))


def _decision(topic: DecisionTopic, what: str, said: Quote | None, *spans: Span) -> Decision:
    return Decision(topic=topic, sentence=f"The agent {what}.", said=said, code=spans[0] if spans else None)
