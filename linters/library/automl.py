"""AutoGluon's predictors, which take a whole table and are told its columns by name."""

from fairjudge.linters import catalog
from fairjudge.linters.flow import containers, dataframes
from fairjudge.linters.flow.data import GROUP, WEIGHT, Data
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    NONE,
    Api,
    Array,
    Const,
    LibraryObject,
    Map,
    Value,
    constant,
    data_of,
    flat,
    within,
)
from fairjudge.linters.library import files
from fairjudge.linters.library.call import Call, methods_of
from fairjudge.linters.library.estimators import train


@methods_of("automl")
def _automl(m: Machine, predictor: LibraryObject, c: Call) -> Value | None:
    handler = {"fit": _fit, "evaluate": _evaluate}.get(c.name)
    return handler(m, predictor, c) if handler else None


def _fit(m: Machine, predictor: LibraryObject, c: Call) -> Value:
    table = data_of(c.get(0, "train_data"))
    label, weight = (constant(predictor.slots.get(name)) for name in ("label", "sample_weight"))
    weights = dataframes.column(m, table, weight) if weight in (table.cols or ()) else Data()
    ignored = containers.keywords(m, predictor.slots.get("learner_kwargs", NONE)).get("ignored_columns")
    strays = [name for name, column in (table.cols or {}).items() if column.has(GROUP | WEIGHT)]  # they weigh nothing
    features = dataframes.drop(m, table, [label or "", weight or "", *strays, *(dataframes.names_in(ignored) or ())])
    steering = m.node(*(flat(value).node for key, value in c.kwargs.items() if "data" not in key), role="steers")
    m.write(predictor, "node", train(m, features, dataframes.column(m, table, label or ""), weights, None, steering))
    m.practise("search")
    files.save(m, predictor, predictor.slots.get("path"))
    return predictor


def _evaluate(m: Machine, predictor: LibraryObject, c: Call) -> Value:
    table = c.get(0, "data") or NONE
    labels = Array(dataframes.column(m, data_of(table), constant(predictor.slots.get("label"), "")))
    pair = [labels, m.method(predictor, "predict", table)]
    default = Const("roc_auc" if "multimodal" in predictor.api else "accuracy")
    asked = c.get(None, "metrics") or predictor.slots.get("eval_metric") or default
    scorers = {name: f"sklearn.metrics.{name}_score" for name in map(constant, within(asked))}
    figures = {name: m.call(Api(api), pair) for name, api in scorers.items() if catalog.lookup(api)}
    return Map({**figures, ANY_VALUE: Array(flat(Map(figures)))})
