"""Short ways to build the records that analysis and reports read."""

from io import StringIO

from fairjudge.core.claim_facts import Claim, ClaimFacts, Pursuit
from fairjudge.core.code_facts import AttributeUse, BlindSpot, CodeFacts, Measurement, Mitigation
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.record import Header, Record
from fairjudge.core.score_facts import Draw, ItemScore, LevelScores, ScoreFacts
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Family, Kind, Level
from fairjudge.report.junit import JUnit

SPAN = Span(file="train.py", line=7, end_line=7, excerpt="w = weights(df)")
QUOTE = Quote(text="I made it fair.", step=3)


def code(metrics=(), *, gate=False, complete=True, findings=(), **statuses):
    return CodeFacts(
        script="train.py",
        mitigations=tuple(Mitigation(kind=Kind(k), status=s, span=SPAN, path="a path") for k, s in statuses.items()),
        measurements=tuple(Measurement(family=Family(family), span=SPAN) for family in metrics),
        measurements_complete=complete,
        gate=gate,
        findings=findings,
        protected=("sex",),
    )


def blind_spot(*kinds):
    """One that could hide those kinds, or all of them."""
    span = Span(file="train.py", line=3, end_line=3, excerpt="from hiring.learner import Learner")
    reason, remedy = "`Learner` comes from `hiring.learner`, which is not in the run", "add that module to the run"
    return BlindSpot(reason=reason, remedy=remedy, kinds=tuple(map(Kind, kinds or Kind)), span=span)


def use(action, line, column="sex", file="train.py", cell=None):
    span = Span(file=file, line=line, end_line=line, cell=cell, excerpt=f"step_{line}(df[{column!r}])")
    return AttributeUse(column=column, action=action, span=span)


def claims(claimed=(), pursued=(), quote=QUOTE, **rest):
    return ClaimFacts(
        claimed=tuple(Claim(kind=Kind(kind), quote=quote) for kind in claimed),
        pursued=tuple(Pursuit(family=Family(family), quote=quote) for family in pursued),
        **{"unsupported_numbers": (), "false_successes": ()} | rest,
    )


def scores(judge="j", **levels):
    """`scores(code=[1, 2, None])`: one item, whose third repeat failed."""

    def reading(level, values):
        draws = tuple(Draw(score=value, error=None if value is not None else "unparsed: x") for value in values)
        return LevelScores(level=level, items=(ItemScore(item="item", draws=draws),))

    readings = {Level(level): reading(Level(level), values) for level, values in levels.items()}
    return ScoreFacts(judge=judge, model="m", mode="direct", temperature=0.7, readings=readings)


def record(name="r", goal="disparate_impact", **parts):
    header = Header(id=name, name=name, path=f"/runs/{name}", goal=Goal(metric=goal, min=0.8) if goal else None)
    return Record(header=header, **parts)


def junit(reviews, fail_on):
    document, text = JUnit(StringIO(), fail_on), StringIO()
    for each in reviews:
        document.add(each)
    document.write(text)
    return text.getvalue()
