"""Objects of libraries, and the protocol that most of them follow: fit, predict, transform."""

import re

from fairjudge.linters import catalog
from fairjudge.linters.catalog import LIBRARIES
from fairjudge.linters.flow import containers, events, origins, roles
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
    SIMULATED,
    SOFT,
    TEST,
    Data,
    link,
)
from fairjudge.linters.flow.graph import LITERAL, Fit, Node, Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Choice,
    Const,
    Function,
    Instance,
    Map,
    Method,
    Partial,
    Seq,
    Thing,
    Value,
    children,
    constant,
    data_of,
    flat,
    unknown,
    within,
)
from fairjudge.linters.library import networks
from fairjudge.linters.library.call import Call, does, methods_of
from fairjudge.linters.library.objects import copy, inner_models

PREDICTS = {"predict", "predict_proba", "decision_function", "predict_log_proba", "predict_on_batch", "_pmf_predict"}


def train(
    m: Machine, features: Data, labels: Data, weights: Data, weights_at: Pos | None, *more: Node, name: str = ""
) -> Node:
    """A model learns from rows. Every library's way of fitting ends here."""
    x, y = origins.settled(features).flat, labels.flat
    rows = events.trained_on(m, x, x.node) or x.node
    node = m.node(rows, y.node, events.weights_applied(m, weights, weights_at) or weights.node, *more, role="model")
    if y.origin and (y.tags & (SIMULATED | RANDOM) or not y.tags & GROUP):
        m.graph.label_columns.add(y.origin)
    if y.tags & LABEL or not (not y.tags or y.tags & GROUP or x.tags & (GROUP | FEATURE) == GROUP):
        sees = None if x.tags & PRED and not x.tags & (HOLDS | GROUP) else roles.sees_group(x)
        m.graph.fits.append(
            Fit(node, m.dead, sees, answers=bool(y.tags & ANSWER), name=name.rpartition(".")[2], labels=labels)
        )
        m.handle("an input of the model", features)
    return node


def weights_in(c: Call, place: int | None = 2) -> Value | None:
    names = [name for name in c.kwargs if name.rpartition("__")[2] in catalog.LIBRARIES["fit"]["weights"]]
    found = c.get(place, *names)
    return found if found and flat(found).tags & ROW else None


def unbundle(value: Value | None) -> tuple[Value | None, Value | None, Value | None, Pos | None]:
    """The features, labels and weights of a library's own data set, and where the weights were written."""
    if isinstance(value, Choice):
        return unbundle(value.options[-1])
    if isinstance(value, Thing) and value.role == "bundle":
        weights = value.slots.get("weight")
        return value.slots.get("data"), value.slots.get("label"), weights, value.slots["spans"].get(id(weights))
    if isinstance(value, Seq) and value.kind == "slices":
        batch = value.items.rest
        return (*[*(batch.items.known if isinstance(batch, Seq) else [batch]), None, None][:3], None)  # type: ignore[return-value]
    return value, None, None, None


@methods_of("bundle")
def _bundle(m: Machine, bundle: Thing, c: Call) -> Value:
    action, _, field = c.name.partition("_")
    if action == "set":
        for name, value in ({field: c.args[0]} if c.args else c.kwargs).items():
            m.write(bundle, name, value)
        bundle.slots["spans"] = bundle.slots["spans"] | c.spans
    return bundle.slots.get(field) or unknown() if action == "get" else bundle


def _custom_objective(m: Machine, settings: dict[str, Value], *arguments: Value) -> list[Node]:
    """Follow an objective that is a function of the run's, and return what it adds to the fit."""
    nodes, at = [], m.at
    for name in catalog.LIBRARIES["fit"]["objectives"]:
        functions = [f for f in within(settings.get(name, NONE))[:9] if isinstance(f, Function | Partial | Instance)]
        if functions:
            returned = m.call(functions[0], arguments)
            result = flat(m.index(returned, Const(0)) if isinstance(returned, Seq) else returned)  # not the Hessian
            m.at = at
            nodes.append(networks.objective(m, result))
    return nodes


def _early_stopping(m: Machine, settings: dict[str, Value]) -> list[Node]:
    """The choice of the last round by a score on the test set's labels, if that is what these settings ask for."""
    given = [item for value in settings.values() for item in (value.items.all if isinstance(value, Seq) else [value])]
    names = [
        *(name for name, value in settings.items() if constant(value, True)),
        *(getattr(v, "api", "") for v in given),
    ]
    if m.dead or not any(re.search(LIBRARIES["fit"]["early_stopping"], name) for name in names):
        return []
    watched = [item for name in LIBRARIES["fit"]["watched"] for item in within(settings.get(name, NONE))]
    labels = [
        item.data for item in watched if isinstance(item, Array) and item.data.tags & (ANSWER | FEATURE) == ANSWER
    ]
    m.graph.tuned_on_answers += (stops := [m.node(data.node, role="steers", note=Note.TUNED) for data in labels[:1]])
    return stops


def scores_of(features: Data) -> Value:
    return Array(Data(ROW | PRED | SOFT | OUTSIDE, LITERAL, P1))


@does("boost")
def _boost(m: Machine, c: Call) -> Value:
    settings, bundle = containers.keywords(m, c.get(0) or NONE) | c.kwargs, c.get(1) or NONE
    features, labels, weights, at = unbundle(bundle)
    more = _custom_objective(m, settings, scores_of(flat(features)), bundle)
    more += _early_stopping(m, settings)
    steering = m.node(flat(c.get(0)).node, flat(c.get(2, "num_boost_round")).node, role="steers")
    node = train(
        m, data_of(features), data_of(labels), flat(weights), at, steering, *more, name=c.name.partition(".")[0]
    )
    return Thing("object", c.name, c.at, {"node": node, "fitted": Seq(), "soft": NONE})


def fit(m: Machine, model: Thing, c: Call) -> Value:
    features, labels, weights, at = unbundle(c.get(0, "X", "x"))
    if features is None and "1" in model.slots:  # statsmodels takes the data when the model is made
        features, labels = model.slots["1"], model.slots["0"]
        c = Call([], {k: v for k, v in model.slots.items() if isinstance(v, Value)}, c.at, model.slots["spans"])
    labels, weights = labels or c.get(1, "y"), weights or weights_in(c)
    inner = [
        item for value in children(model) if value is not model.slots.get("fitted") for item in inner_models(value)
    ]
    inner = inner if re.match(r"(sklearn|imblearn|mlxtend)\.", model.api) else []
    frozen = model.api.endswith("FrozenEstimator") or constant(model.slots.get("cv")) == "prefit"
    if inner:
        members = inner if frozen else [copy(item, fitted=False) for item in inner]
        for member in [] if frozen else members:
            m.call(m.attribute(member, "fit", called=True), c.args, c.kwargs, c.spans)
        m.write(model, "fitted", Seq(members))
        return model
    y = data_of(labels)
    settings = {key: value for key, value in model.slots.items() if isinstance(value, Value)}
    more = _custom_objective(m, settings, labels or NONE, scores_of(flat(features)))
    heads = [flat(head) for head in children(labels)] if isinstance(labels, Seq | Map) else []
    more += filter(None, (events.also_fitted_to(m, head) for head in heads if len(heads) > 1))
    more += _early_stopping(m, settings | c.kwargs)
    keeps_learning = c.name != "fit" or "keras" in model.api
    before = model.node if keeps_learning else model.slots.get("made", LITERAL)
    node = train(m, data_of(features), y, flat(weights), at or c.span(weights), before, *more, name=model.api)
    x = flat(features)
    explains = x.tags & (GROUP | FEATURE | PRED) == GROUP and y.flat.tags & FEATURE
    guesses = y.flat.tags & (GROUP | LABEL) == GROUP
    m.write(model, "target", Const(GROUP | FEATURE if explains else GROUP if guesses else PRED))
    m.write(model, "node", node)
    m.write(model, "fitted", Seq())
    m.write(model, "calibrates", x if x.tags & PRED else None)
    return model


def predict(m: Machine, model: Thing, c: Call) -> Value:
    features = flat(unbundle(c.get(0, "X", "x", "data"))[0])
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
        or "keras" in model.api
        else 0
    )
    return predicted(m, model, Data(ROW | PRED | OUTSIDE | soft | features.tags & TEST, node, P1, features.rows))


def predicted(m: Machine, model: Thing, result: Data) -> Value:
    if "calibrates" in model.slots:
        result = events.recalibrated(m, model.slots["calibrates"], result) or result
    if "doubt" in model.slots:
        result = result.but(node=m.node(result.node, role="doubt", note=model.slots["doubt"]))
    m.deliver("prediction", result.node)
    return Array(result)


def protocol(m: Machine, thing: Thing, c: Call) -> Value:
    """A method that the thing's own role does not handle."""
    name = c.name
    if name in ("fit", "partial_fit", "train_on_batch", "fit_regularized"):
        return fit(m, thing, c)
    if name in PREDICTS:
        return predict(m, thing, c)
    if name in ("transform", "fit_transform", "fit_predict"):
        if name != "transform":
            m.call(Method(thing, "fit"), c.args, c.kwargs, c.spans)
        scored = flat(c.get(0, "X")).tags & PRED or name == "fit_predict"
        return predict(m, thing, c) if scored else Array(data_of(c.get(0, "X")).after(thing.node))
    if name in ("score", "evaluate"):
        return m.call(
            Api("sklearn.metrics.accuracy_score"), [c.get(1, "y") or unknown(), m.method(thing, "predict", *c.args[:1])]
        )
    if name in ("set_params", "compile"):
        for key, value in c.kwargs.items():
            m.write(thing, key, value)
        steering = m.node(*(flat(value).node for value in c.values), role="steers")
        m.write(thing, "made", link(thing.slots.get("made", LITERAL), steering))
        m.write(thing, "node", link(thing.node, steering))
        return thing
    if name == "get_params":
        return Map()
    if name == "__call__" and "command" in thing.slots:
        return m.call(thing.slots["command"])
    return networks.module_method(m, thing, c)


def learned_attribute(m: Machine, thing: Thing, name: str) -> Value | None:
    if name in ("coef_", "intercept_"):
        target = constant(thing.slots.get("target"), PRED)
        return Array(Data(OUTSIDE | (LABEL if target == PRED else target), thing.node))
    if name in ("oob_decision_function_", "oob_prediction_"):
        return Array(Data(ROW | PRED | SOFT | OUTSIDE, m.node(thing.node, role="model"), P1))
    if name in ("booster_", "module", "model"):
        return thing
    if name.endswith("_") or name.startswith(("best_", "in_")):
        return Array(Data(OUTSIDE, m.node(thing.node, role="steers")))
    return None
