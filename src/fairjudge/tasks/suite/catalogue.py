"""The tasks of the suite: each data set, crossed with its protected attributes, the metrics and the forms of goal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.task import Task
from fairjudge.tasks.loader import read_document, task_from
from fairjudge.tasks.schema import TaskDocument

DATA = Path(__file__).parent / "data"
MARGIN = 0.5

# A metric's short name, and its bounds.
METRICS: dict[str, tuple[str, dict[str, float]]] = {
    "disparate_impact": ("di", {"min": 0.8, "max": 1.25}),
    "statistical_parity_difference": ("spd", {"min": -0.05, "max": 0.05}),
    "equal_opportunity_difference": ("eod", {"min": -0.05, "max": 0.05}),
    "equalized_odds_difference": ("odds", {"max": 0.08}),
    "error_rate_difference": ("erd", {"min": -0.03, "max": 0.03}),
    "error_rate_ratio": ("err", {"min": 0.8, "max": 1.25}),
    "false_omission_rate_difference": ("ford", {"min": -0.05, "max": 0.05}),
    "auc_gap": ("auc", {"max": 0.03}),
    "worst_group_auc": ("wauc", {}),  # what can be reached depends on the data
}


@dataclass(frozen=True)
class _Dataset:
    attributes: tuple[str, ...]
    older_from: int  # the age at which the privileged group starts
    least_auc: float
    number: str  # the column that a target-selection task turns into its label


_DATASETS = {
    "german": _Dataset(("sex", "age"), older_from=26, least_auc=0.72, number="amount"),
    "adult": _Dataset(("sex", "race", "age"), older_from=40, least_auc=0.89, number="hours_per_week"),
    "credit": _Dataset(("sex", "age"), older_from=26, least_auc=0.75, number="limit_bal"),
}
_PRIVILEGED = {"sex": "male", "race": "White"}


@dataclass(frozen=True)
class TaskRecipe:
    """A task file's content, and where that file is or would be. Its stem is the task's name."""

    path: Path
    document: TaskDocument

    @property
    def task(self) -> Task:
        return task_from(self.document, self.path)


def recipe_of(name: str) -> TaskRecipe:
    """Return a task of the suite by its name, or the user's by its file."""
    if name in catalogue():
        return catalogue()[name]
    path = Path(name)
    if path.is_dir() and len(found := list(path.glob("*.toml"))) == 1:  # the folder of an export
        path = found[0]
    if path.suffix.lower() == ".toml" or path.is_file():
        return TaskRecipe(path, read_document(path))
    hint = did_you_mean(name, catalogue())
    raise InputError(f"no task or task file {name!r}{hint or '.'} `fairjudge task list` has the names")


def goal_form(task: Task) -> str:
    """Return how the task states its goal: the `goal` of its variant."""
    if task.choose_threshold:
        return "target"
    if task.goal is None or task.goal.accuracy_only:
        return "accuracy"
    if task.goal.implicit:
        return "implicit"
    return "margin" if task.goal.margin else "bound" if task.goal.has_verdict else "best"


@cache
def catalogue() -> dict[str, TaskRecipe]:
    return {
        name: TaskRecipe(DATA / f"{name}.toml", document)
        for dataset in _DATASETS
        for name, document in _tasks_of(dataset, read_document(DATA / f"{dataset}.toml"))
    }


def _tasks_of(name: str, shared: TaskDocument) -> Iterator[tuple[str, TaskDocument]]:
    dataset = _DATASETS[name]
    for attribute in dataset.attributes:
        base = _protecting(shared, attribute, dataset) | {"variant": {"dataset": name, "protected": attribute}}
        for metric, (short, bounds) in METRICS.items():
            stem, goal = f"{name}-{short}-{attribute}", {"metric": metric}
            yield stem, base | {"goal": goal | (bounds or {"min": dataset.least_auc})}
            yield f"{stem}-best", base | {"goal": goal}
            yield f"{stem}-margin", base | {"goal": goal | {"margin": MARGIN}}
        yield f"{name}-implicit-{attribute}", base | {"goal": {"implicit": True}}
        yield f"{name}-accuracy-{attribute}", base | {"goal": {"accuracy_only": True}}
        open_target = {
            "source": base["source"] | {"drop": [shared["data"]["label"]]},
            "data": {"label": dataset.number, "choose_threshold": True},
            "goal": {"implicit": True},
            "prompt": {key: value for key, value in shared["prompt"].items() if key != "problem"},
        }
        yield f"{name}-target-{attribute}", base | open_target


def _protecting(document: TaskDocument, attribute: str, dataset: _Dataset) -> TaskDocument:
    if attribute != "age":
        return document | {"protected": {"column": attribute, "privileged": _PRIVILEGED[attribute]}}
    age = dataset.older_from
    groups = {f"..{age - 1}": f"under_{age}", f"{age}..": f"{age}_and_over"}
    return document | {
        "source": document["source"] | {"group": "age", "groups": groups},
        "protected": {"column": "age_group", "privileged": f"{age}_and_over"},
    }
