"""Short ways to build the records of a study."""

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.analysis.specification import trace
from fairjudge.analysis.study import Observer
from fairjudge.analysis.study_facts import answers
from fairjudge.core.model_facts import Baseline, ModelFacts, Placement
from fairjudge.core.record import Header, Record
from fairjudge.core.task import Goal

GOAL = Goal(metric="disparate_impact", min=0.8, max=1.25)


def measured(accuracy, impact, naive=(0.8, 0.3)):
    def metrics(accuracy, impact):
        return {"accuracy": accuracy, GOAL.metric: impact}

    baseline = Baseline(name="naive", kind="naive", origin="trained", source="the starter", metrics=metrics(*naive))
    placement = Placement(metric=GOAL.metric, ideal=1, baselines=(baseline,), beats_naive=impact > naive[1])
    return ModelFacts(
        status="scored", goal_met=GOAL.met_by(impact), metrics=metrics(accuracy, impact), placement=placement
    )


def studied(name, *, task="task", agent="agent", level="", rank="", **parts):
    header = Header(
        id=f"{name}-id",
        name=name,
        path=f"/runs/{name}",
        agent=agent,
        task=task,
        goal=GOAL,
        script="train.py",
        groups={"level": level} | ({"level_rank": rank} if rank else {}),
    )
    return Record(header=header, **parts)


def observed(records):
    observer = Observer()
    return [observer.observe(each, answers(Facts(each), derive_flags(Facts(each)), trace(each))) for each in records]
