"""Cross-validation, and searches that pick a setting by a score."""

from fairjudge.linters.flow import containers, control, events
from fairjudge.linters.flow.data import LABEL, LOSS, OUTSIDE, Data, blend, link
from fairjudge.linters.flow.lattice import depend
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    NONE,
    Api,
    Array,
    Const,
    Function,
    Instance,
    LibraryObject,
    Map,
    Partial,
    Seq,
    Value,
    constant,
    flat,
    unknown,
    within,
)
from fairjudge.linters.library import fit_arguments, networks, objects
from fairjudge.linters.library.call import Call, does, methods_of


@methods_of("scorer")
def _scorer(m: Machine, scorer: LibraryObject, c: Call) -> Value | None:
    if c.name != "__call__":
        return None
    own = ("score_func", "greater_is_better", "response_method", "needs_proba", "needs_threshold")
    extra = {key: value for key, value in scorer.slots.items() if isinstance(value, Value) and key not in own}
    how = "predict_proba" if scorer.slots.keys() & own[2:] else "predict"
    return m.call(scorer.slots["score_func"], [c.args[2], m.method(c.args[0], how, c.args[1])], extra | c.kwargs)


def _scored(
    m: Machine, scoring: Value | None, model: Value, features: Value, labels: Value, extra: dict[str, Value]
) -> Value:
    if isinstance(scoring, Map):
        return Map({name: _scored(m, one, model, features, labels, extra) for name, one in scoring.entries.items()})
    if scoring is None or isinstance(scoring, Const | Seq):
        metric = "roc_auc_score" if "auc" in str(constant(scoring)) else "accuracy_score"
        return m.call(Api(f"sklearn.metrics.{metric}"), [labels, m.method(model, "predict", features)])
    return m.call(scoring, [model, features, labels], extra if isinstance(scoring, LibraryObject) else {})


def _for_scorers(kwargs: dict[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in kwargs.items() if key == "sensitive_features"}


@does("cross_validate")
def _cross_validate(m: Machine, c: Call) -> Value:
    m.practise("cross_validation")
    model, features, labels = objects.copy(c.get(0) or NONE, fitted=False), c.get(1) or NONE, c.get(2) or NONE
    extra = containers.keywords(m, c.get(None, "params", "fit_params") or NONE)
    m.method(model, "fit", features, labels, **fit_arguments.routed(model, extra))
    if c.entry.gives == "predictions":
        return m.method(model, c.option("method", "predict"), features)
    scores = _scored(m, c.get(None, "scoring"), model, features, labels, _for_scorers(extra))
    if c.entry.gives == "scores":
        return scores
    named = {f"test_{name}": one for name, one in scores.entries.items()} if isinstance(scores, Map) else {}
    return Map(named | {"estimator": Seq((), model), ANY_VALUE: unknown() if named else scores})


@methods_of("search")
def _search(m: Machine, search: LibraryObject, c: Call) -> Value | None:
    if c.name != "fit":
        return None
    m.practise("search")
    m.practise("cross_validation")
    model, at = objects.copy(search.slots["estimator"], fitted=False), m.at
    grid = next((search.slots.get(name, NONE) for name in (search.entry.params[1:] if search.entry else ())), NONE)
    setting = m.element(m.call(Api("sklearn.model_selection.ParameterGrid"), [grid]))
    m.method(model, "set_params", **containers.keywords(m, setting if isinstance(setting, Map) else NONE))
    m.call(m.attribute(model, "fit", called=True), c.args, fit_arguments.routed(model, c.kwargs), c.spans)
    features, labels = c.get(0, "X") or NONE, c.get(1, "y") or NONE
    scores = _scored(m, search.slots.get("scoring"), model, features, labels, _for_scorers(c.kwargs))
    named = scores.entries if isinstance(scores, Map) else {"score": scores}
    table = Map({f"{kind}_test_{name}": one for name, one in named.items() for kind in ("mean", "std", "rank")})
    table.slots[ANY_VALUE] = Array(Data(OUTSIDE, m.node(role="varied")))
    refit = search.slots.get("refit")
    m.at = at
    if isinstance(refit, Function | Partial):
        picked = m.node(flat(m.call(refit, [table])).node, role="steers")
    else:
        picked = control.selection(m, flat(named.get(constant(refit)) or next(iter(named.values()))), at=search.at)
    best = depend(model, picked)
    results = {
        "fitted": Seq([best]),
        "best_estimator_": best,
        "best_params_": depend(setting, picked),
        "cv_results_": table,
    }
    for key, value in results.items():
        m.write(search, key, value)
    m.write(search, "node", link(search.node, picked))
    return search


@methods_of("study")
def _study(m: Machine, study: LibraryObject, c: Call) -> Value | None:
    if c.name != "optimize":
        return study if c.name != "__iter__" else None
    m.practise("search")
    trial, at = LibraryObject("trial", study.api, c.at, {"params": Map(), "user_attrs": Map()}), m.at
    result = m.call(c.get(0, "func") or NONE, [trial])
    m.at = at
    picked = control.selection(m, flat(result))
    trial.slots |= {"value": result, "values": result, "number": unknown()}
    best = depend(trial, picked)
    results = {"best_params": depend(trial.slots["params"], picked), "best_trial": best, "best_value": result}
    for key, value in (results | {"best_trials": Seq((), best), "trials": Seq((), trial)}).items():
        m.write(study, key, value)
    return NONE


@methods_of("trial")
def _trial(m: Machine, trial: LibraryObject, c: Call) -> Value:
    if c.name == "set_user_attr":
        containers.store(m, trial.slots["user_attrs"], c.args[0], c.args[1])
    if not c.name.startswith("suggest_"):
        return unknown()
    varied = m.node(role="varied")
    value = depend(m.element(c.args[1]), varied) if "categorical" in c.name else Array(Data(OUTSIDE, varied))
    containers.store(m, trial.slots["params"], c.get(0, "name") or NONE, value)
    return value


@does("minimize")
def _minimize(m: Machine, c: Call) -> Value:
    guess, at = unknown(), m.at
    extra = c.get(2 if len(c.entry.params) > 2 else None, "args")
    arguments = [guess, *(m.items(extra).all if isinstance(extra, Seq) else [extra] if extra else [])]
    value = m.call(c.get(0) or NONE, arguments)
    result = flat(value.items.all[0] if isinstance(value, Seq) and value.items.all else value)
    limits = [item for item in within(c.get(None, "constraints") or NONE) if isinstance(item, Function | Partial)]
    others = [flat(m.call(limit, [guess])) for limit in limits]
    others += [item.data.flat for item in within(c.get(None, "constraints") or NONE) if isinstance(item, Array)]
    m.at = at
    if result.tags & LOSS:
        terms = filter(None, [events.also_fitted_to(m, part) for part in others])
        node = m.node(networks.objective(m, result), *terms, role="summary")
        best = Array(Data(OUTSIDE | LOSS | LABEL, node))
    else:
        best = Array(Data(OUTSIDE, control.selection(m, blend((result, *others)))))
    return (
        best if c.name.endswith("brentq") else Instance(None, {"x": best, "fun": Array(result), "success": unknown()})
    )
