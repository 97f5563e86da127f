"""Objects of libraries, and the protocol that most of them follow: fit, predict, transform."""

import re

from fairjudge.linters import catalog
from fairjudge.linters.catalog import LEARNING
from fairjudge.linters.flow import events, origins, roles
from fairjudge.linters.flow.data import (
    ANSWER,
    FEATURE,
    GROUP,
    HOLDS,
    LABEL,
    OUTSIDE,
    P1,
    PRED,
    RANDOM,
    ROW,
    SHIFTED,
    SIMULATED,
    SOFT,
    TEST,
    Data,
    link,
)
from fairjudge.linters.flow.graph import LITERAL, ModelFit, Node, Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Const,
    Function,
    Instance,
    LibraryMethod,
    LibraryObject,
    Map,
    Partial,
    Seq,
    Value,
    children,
    constant,
    data_of,
    flat,
    unknown,
    within,
)
from fairjudge.linters.library import fit_arguments, networks
from fairjudge.linters.library.call import Call
from fairjudge.linters.library.objects import copy, inner_models

PREDICTS = {"predict", "predict_proba", "decision_function", "predict_log_proba", "predict_on_batch", "_pmf_predict"}


def train(
    m: Machine, features: Data, labels: Data, weights: Data, weights_at: Pos | None, *more: Node, name: str = ""
) -> Node:
    """Record that a model learns from rows, and return the fit's node. Every library's way of fitting ends here."""
    x, y = origins.settled(features).flat, labels.flat
    rows = events.trained_on(m, x, x.node) or x.node
    node = m.node(rows, y.node, events.weights_applied(m, weights, weights_at) or weights.node, *more, role="model")
    if y.origin and (y.tags & (SIMULATED | RANDOM) or not y.tags & GROUP):
        m.graph.label_columns.add(y.origin.removeprefix(SHIFTED))
    if y.tags & LABEL or not (not y.tags or y.tags & GROUP or x.tags & (GROUP | FEATURE) == GROUP):
        sees = None if x.tags & PRED and not x.tags & (HOLDS | GROUP) else roles.sees_group(x)
        m.graph.fits.append(
            ModelFit(node, m.dead, sees, answers=bool(y.tags & ANSWER), name=name.rpartition(".")[2], labels=labels)
        )
        m.handle("an input of the model", features)
    return node


def custom_objective(m: Machine, settings: dict[str, Value], *arguments: Value) -> list[Node]:
    """Follow an objective that is a function of the run's, and return what it adds to the fit."""
    nodes, at = [], m.at
    for name in LEARNING["fit"]["objectives"]:
        functions = [f for f in within(settings.get(name, NONE))[:9] if isinstance(f, Function | Partial | Instance)]
        if functions:
            returned = m.call(functions[0], arguments)
            result = flat(m.index(returned, Const(0)) if isinstance(returned, Seq) else returned)  # not the Hessian
            m.at = at
            nodes.append(networks.objective(m, result))
    return nodes


def early_stopping(m: Machine, settings: dict[str, Value]) -> list[Node]:
    """Return the choice of the last round by a score on the test set's labels, if that is what these settings
    ask for.
    """
    given = [item for value in settings.values() for item in (value.items.all if isinstance(value, Seq) else [value])]
    names = [
        *(name for name, value in settings.items() if constant(value, True)),
        *(getattr(v, "api", "") for v in given),
    ]
    if m.dead or not any(re.search(LEARNING["fit"]["early_stopping"], name) for name in names):
        return []
    watched = [item for name in LEARNING["fit"]["watched"] for item in within(settings.get(name, NONE))]
    labels = [
        item.data for item in watched if isinstance(item, Array) and item.data.tags & (ANSWER | FEATURE) == ANSWER
    ]
    m.graph.tuned_on_answers += (stops := [m.node(data.node, role="steers", note=Note.TUNED) for data in labels[:1]])
    return stops


def scores_of(features: Data) -> Value:
    return Array(Data(ROW | PRED | SOFT | OUTSIDE, LITERAL, P1))


def _fit_members(m: Machine, model: LibraryObject, inner: list[Value], c: Call) -> None:
    """Fit copies of the estimators that a model wraps, unless they are frozen."""
    learner = catalog.learner(model.api)
    frozen = model.api.endswith("FrozenEstimator") or constant(model.slots.get("cv")) == "prefit"
    members = inner if frozen else [copy(item, fitted=False) for item in inner]
    keywords = fit_arguments.by_name(learner.fit[2:], Call(c.args[2:], c.kwargs, c.at))
    for member in [] if frozen else members:
        m.call(m.attribute(member, "fit", called=True), c.args[:2], fit_arguments.routed(member, keywords), c.spans)
    m.write(model, "fitted", Seq(members))
    if learner.weighs_itself:
        weights, m.at = fit_arguments.weights_among(keywords, learner), c.at
        weighted = events.weights_applied(m, flat(weights), c.span(weights))
        made = model.slots.get("made", LITERAL)
        m.write(model, "node", m.node(made, weighted, role="model") if weighted else made)


def fit(m: Machine, model: LibraryObject, c: Call) -> Value:
    inner = [
        item for value in children(model) if value is not model.slots.get("fitted") for item in inner_models(value)
    ]
    if inner and re.match(r"(sklearn|imblearn|mlxtend)\.", model.api):
        _fit_members(m, model, inner, c)
        return model
    learner = catalog.learner(model.api)
    features, labels, weights, at, others = fit_arguments.read(m, model, c)
    y = data_of(labels)
    settings = {key: value for key, value in model.slots.items() if isinstance(value, Value)}
    more = custom_objective(m, settings, labels or NONE, scores_of(flat(features)))
    heads = [flat(head) for head in children(labels)] if isinstance(labels, Seq | Map) else []
    more += filter(None, (events.also_fitted_to(m, head) for head in heads if len(heads) > 1))
    more += early_stopping(m, settings | others)
    more += fit_arguments.further_sources(m, model.api, others)
    keeps_learning = c.name != "fit" or learner.keeps_learning or constant(settings.get(learner.keeps_learning_if))
    before = model.node if keeps_learning else model.slots.get("made", LITERAL)
    used = fit_arguments.used_columns(m, model.api, features, settings)
    node = train(m, used, y, flat(weights), at, before, *more, name=model.api)
    x = flat(features)
    explains = x.tags & (GROUP | FEATURE | PRED) == GROUP and y.flat.tags & FEATURE
    guesses = y.flat.tags & (GROUP | LABEL) == GROUP
    m.write(model, "target", Const(GROUP | FEATURE if explains else GROUP if guesses else PRED))
    m.write(model, "node", node)
    outputs = [item.data for item in within(settings.get("outputs", NONE)) if isinstance(item, Array)]
    for part in {part for output in outputs for part in output.models}:  # the networks of which a Keras model is made
        m.write(part, "node", m.node(part.node, node, role="model"))
    m.write(model, "fitted", Seq())
    m.write(model, "calibrates", x if x.tags & PRED else None)
    return model


def predict(m: Machine, model: LibraryObject, c: Call) -> Value:
    features = flat(fit_arguments.unbundle(c.get(0, "X", "x", "data", "exog")).features)
    members = m.items(model.slots.get("fitted") or Seq()).all
    if members:
        result = flat(join_all(m.call(m.attribute(one, c.name, called=True), c.args, c.kwargs) for one in members))
        return predicted(m, model, result.after(model.node))
    target = constant(model.slots.get("target"), PRED)
    node = m.node(model.node, features.node, role="model")
    if target != PRED:  # a model of the group, or of features given the group, as used to repair or to weight
        return Array(Data(ROW | OUTSIDE | target, node, rows=features.rows))
    soft = (
        SOFT
        if c.name != "predict"
        or c.kwargs.keys() & {"raw_score", "output_margin"}
        or "soft" in model.slots
        or catalog.learner(model.api).predicts_scores
        else 0
    )
    return predicted(m, model, Data(ROW | PRED | OUTSIDE | soft | features.tags & TEST, node, P1, features.rows))


def predicted(m: Machine, model: LibraryObject, result: Data) -> Value:
    if "calibrates" in model.slots:
        result = events.recalibrated(m, model.slots["calibrates"], result) or result
    if "doubt" in model.slots:
        result = result.but(node=m.node(result.node, role="doubt", note=model.slots["doubt"]))
    m.deliver("prediction", result.node)
    return Array(result)


def protocol(m: Machine, obj: LibraryObject, c: Call) -> Value:
    """Follow a method that the object's own role does not handle."""
    name = c.name
    if name in ("fit", "fit_regularized", "fit_generator", *LEARNING["methods"]):
        return fit(m, obj, c)
    if name in PREDICTS:
        return predict(m, obj, c)
    if name in ("transform", "fit_transform", "fit_predict"):
        if name != "transform":
            m.call(LibraryMethod(obj, "fit"), c.args, c.kwargs, c.spans)
        scored = flat(c.get(0, "X")).tags & PRED or name == "fit_predict"
        return predict(m, obj, c) if scored else Array(data_of(c.get(0, "X")).after(obj.node))
    if name in ("score", "evaluate"):
        return m.call(
            Api("sklearn.metrics.accuracy_score"), [c.get(1, "y") or unknown(), m.method(obj, "predict", *c.args[:1])]
        )
    if name in ("set_params", "compile"):
        for key, value in (dict(zip(("optimizer", "loss"), c.args, strict=False)) | c.kwargs).items():
            m.write(obj, key, value)
        steering = m.node(*(flat(value).node for value in c.values), role="steers")
        m.write(obj, "made", link(obj.slots.get("made", LITERAL), steering))
        m.write(obj, "node", link(obj.node, steering))
        return obj
    if name == "set_fit_request":
        m.write(obj, fit_arguments.REQUEST, c.kwargs.get("sample_weight"))
        return obj
    if re.search("fit|train|update|boost", name) and obj.role == "object":  # a way of training that no row describes
        unknown_uses = fit_arguments.further_sources(m, obj.api, fit_arguments.by_name((), c), trains=False)
        m.write(obj, "node", link(obj.node, *unknown_uses))
    if name == "get_booster":
        return obj
    if name == "get_params":
        return Map()
    if name == "__call__" and "command" in obj.slots:
        return m.call(obj.slots["command"])
    return networks.module_method(m, obj, c)


def learned_attribute(m: Machine, obj: LibraryObject, name: str) -> Value | None:
    if name in ("coef_", "intercept_"):
        target = constant(obj.slots.get("target"), PRED)
        return Array(Data(OUTSIDE | (LABEL if target == PRED else target), obj.node))
    if name in ("oob_decision_function_", "oob_prediction_"):
        return Array(Data(ROW | PRED | SOFT | OUTSIDE, m.node(obj.node, role="model"), P1))
    if name == "boosters":  # of LightGBM's cross-validation
        return Seq((), obj)
    if name in ("booster_", "module", "model"):
        return obj
    if name.endswith("_") or name.startswith(("best_", "in_")):
        return Array(Data(OUTSIDE, m.node(obj.node, role="steers")))
    return None
