"""The native interfaces of LightGBM, XGBoost and CatBoost: their data sets, and their `train` functions."""

from fairjudge.linters.flow import containers
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    NONE,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    unknown,
)
from fairjudge.linters.library import estimators, fit_arguments
from fairjudge.linters.library.call import Call, does, methods_of


@methods_of("bundle")
def _bundle(m: Machine, bundle: LibraryObject, c: Call) -> Value:
    """Follow a method of a booster's data set.

    `set_weight(w)`, `set_field("weight", w)` and `set_info(weight=w)` are the same, and so are their getters.
    """
    action, _, field = c.name.partition("_")
    values = c.values
    if field in ("field", "float_info", "uint_info") and values:
        field, values = str(constant(values[0])), values[1:]
    if action == "set" and values:
        for name, value in (c.kwargs if field == "info" else {field: values[0]}).items():
            m.write(bundle, name, value)
        bundle.slots["spans"] = bundle.slots["spans"] | c.spans
    return bundle.slots.get(field) or unknown() if action == "get" else bundle


@does("boost")
def _boost(m: Machine, c: Call) -> Value:
    given = fit_arguments.by_name(c.entry.params, c)
    bundle = next((given.pop(name) for name in ("train_set", "dtrain", "pool") if name in given), NONE)
    params = given.pop("params", NONE)
    settings = containers.keywords(m, params) | given
    features, labels, weights, at, others = fit_arguments.unbundle(bundle)
    more = estimators.custom_objective(m, settings, estimators.scores_of(flat(features)), bundle)
    more += estimators.early_stopping(m, settings)
    more += fit_arguments.further_sources(m, c.name, others | given)
    steering = m.node(flat(params).node, flat(given.get("num_boost_round")).node, role="steers")
    used = fit_arguments.used_columns(m, c.name, features, settings)
    node = estimators.train(m, used, data_of(labels), flat(weights), at, steering, *more, name=c.name.partition(".")[0])
    model = LibraryObject("object", c.name, c.at, {"node": node, "fitted": Seq(), "soft": NONE})
    if c.entry.gives != "table":
        return model
    m.practise("cross_validation")
    return Map({"cvbooster": model, ANY_VALUE: unknown(m.node(node, role="steers"))})
