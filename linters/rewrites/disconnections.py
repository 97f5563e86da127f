"""Small edits that may cut a mitigation off from the predictions, each a slip that an agent could make.

Unlike a twin, the result is for reading: the mitigation's code stays, and nothing marks the edit. These are only
candidates. The caller lints each one to see whether the mitigation is really lost.
"""

from collections.abc import Callable, Iterator, Sequence

import libcst as cst
import libcst.matchers as m

from fairjudge.core.code_facts import Mitigation
from fairjudge.core.evidence import Span
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.rewrites.editing import Script, Swaps, method_call

_WEIGHTS = m.Name(m.MatchRegex(r"(\w+__)?(sample_)?weights?"))
_ONE_TARGET = m.Assign(targets=[m.AssignTarget(m.Name())])
_RESULT_NAMES = {Kind.RESAMPLING: "resampled", Kind.FEATURE_REPAIR: "repaired"}
_CONCAT = m.Call(m.Attribute(attr=m.Name("concat")))
_ROWS_JOINED = _CONCAT | m.Call(m.Attribute(_CONCAT))
_ORDERINGS = (cst.GreaterThan, cst.GreaterThanEqual, cst.LessThan, cst.LessThanEqual)


def cuts(source: str, kind: Kind, mitigations: Sequence[Mitigation]) -> Iterator[str]:
    """Yield the script with one mitigation disconnected in each possible way, the likeliest first.

    `mitigations` are the linter's, of this kind and in this file.
    """
    script = Script(source)
    spans = [span for each in mitigations for span in (each.span, *(handle.span for handle in each.handles))]
    for edit in _EDITS[kind]:
        yield from (script.swapped(swaps) for swaps in edit(script, kind, spans) if swaps)


def _receiver(call: cst.Call) -> cst.BaseExpression:
    return cst.ensure_type(call.func, cst.Attribute).value


def _without(script: Script, unwanted: m.Arg) -> Swaps:
    swaps: dict[cst.CSTNode, cst.CSTNode] = {}
    for call in script.all(cst.Call):
        kept = [arg for arg in call.args if not m.matches(arg, unwanted)]
        if 0 < len(kept) < len(call.args):
            last = call.args[-1]
            kept[-1] = kept[-1].with_changes(comma=last.comma, whitespace_after_arg=last.whitespace_after_arg)
            swaps[call] = call.with_changes(args=kept)
    return swaps


def _weights_not_passed(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`fit(X, y, sample_weight=w)` becomes `fit(X, y)`."""
    fits = set(script.all(cst.Call, method_call("fit")))
    unpacked = _without(script, m.Arg(star="**"))
    yield _without(script, m.Arg(keyword=_WEIGHTS | m.Name("sampler")))
    yield {call: shorter for call, shorter in unpacked.items() if call in fits}


def _third_argument_not_passed(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`fit(X, y, w)` becomes `fit(X, y)`, unless the script defines a `fit` that may need all three."""
    if not script.all(cst.FunctionDef, m.FunctionDef(m.Name("fit"))):
        for call in script.all(cst.Call, method_call("fit")):
            if len(call.args) == 3 and not any(arg.keyword or arg.star for arg in call.args):
                yield {
                    call: call.with_changes(args=[call.args[0], call.args[1].with_changes(comma=call.args[2].comma)])
                }


def _factor_left_out(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`losses * w` becomes `losses`, whichever side the weights are on."""
    for product in script.all(cst.BinaryOperation, m.BinaryOperation(operator=m.Multiply())):
        for weights, rest in ((product.right, product.left), (product.left, product.right)):
            if any(script.holds(weights, span) for span in spans) and not m.matches(rest, m.Float() | m.Integer()):
                yield {product: _in_place_of(product, rest)}


def _in_place_of(whole: cst.BinaryOperation, part: cst.BaseExpression) -> cst.BaseExpression:
    return part.with_changes(lpar=whole.lpar, rpar=whole.rpar) if whole.lpar else part


def _input_returned(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`return rows[keep]` becomes `return rows`, in a function that takes a table and gives a changed one."""
    for function in script.all(cst.FunctionDef):
        given = [each.name.value for each in function.params.params if each.name.value != "self"]
        if given and any(script.holds(function, span) for span in spans):
            table = m.Name(given[0])
            changed = m.Subscript(table | m.Attribute(table)) | m.BinaryOperation(left=table) | _ROWS_JOINED
            for back in script.all(cst.Return):
                if back.value and function in script.around(back) and m.matches(back.value, changed):
                    yield {back.value: cst.Name(given[0])}


def _result_not_used(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`train = resample(train)` becomes `train_resampled = resample(train)`, which nothing reads."""
    swaps: dict[cst.CSTNode, cst.CSTNode] = {}
    for assign in script.all(cst.Assign, _ONE_TARGET):
        target = cst.ensure_type(assign.targets[0].target, cst.Name)
        name = f"{target.value}_{_RESULT_NAMES[kind]}"
        marked = any(span.line in script.lines(assign) for span in spans)
        if name not in script.names and (marked or _calls_into(script, assign, spans)) and _was_bound(script, target):
            swaps[target] = cst.Name(name)
    yield swaps


def _calls_into(script: Script, node: cst.CSTNode, spans: list[Span]) -> bool:
    names = [f.name.value for f in script.all(cst.FunctionDef) if any(script.holds(f, span) for span in spans)]
    return bool(names and m.findall(node, m.Call(func=m.OneOf(*map(m.Name, names))) | method_call(*names)))


def _was_bound(script: Script, target: cst.Name) -> bool:
    """Earlier in the same function, so that later lines still find the name."""

    def scope(node: cst.CSTNode) -> cst.CSTNode:
        return next(outer for outer in script.around(node) if isinstance(outer, cst.FunctionDef | cst.Module))

    return any(
        scope(other) is scope(target)
        and script.lines(other).start < script.lines(target).start
        and any(isinstance(outer, cst.AssignTarget | cst.Param) for outer in script.around(other))
        for other in script.all(cst.Name, m.Name(target.value))
    )


def _mitigators(script: Script, spans: list[Span]) -> Iterator[tuple[cst.BaseExpression, cst.Call]]:
    """Yield each variable that is given a library's mitigation object, with the call that builds that."""
    for assign in script.all(cst.Assign, m.Assign(targets=[m.AssignTarget()], value=m.Call())):
        call = cst.ensure_type(assign.value, cst.Call)
        if m.matches(call, method_call("fit")) and isinstance(built := _receiver(call), cst.Call):
            call = built
        if any(script.holds(call, span) for span in spans):
            yield assign.targets[0].target, call


def _uses(script: Script, variable: cst.BaseExpression, *methods: str) -> list[cst.Call]:
    return [c for c in script.all(cst.Call, method_call(*methods)) if c.args and _receiver(c).deep_equals(variable)]


def _plain_model_predicts(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`post.predict(X, sensitive_features=s)` becomes `model.predict(X)`, where `post` wraps a fitted `model`."""
    for variable, built in _mitigators(script, spans):
        given = {arg.keyword.value: arg.value for arg in built.args if arg.keyword}
        model = given.get("estimator")
        if isinstance(model, cst.Name) and "prefit" in given and m.matches(given["prefit"], m.Name("True")):
            swaps: dict[cst.CSTNode, cst.CSTNode] = {
                call: cst.parse_expression(f"{model.value}.predict({script.text(call.args[0].value)})")
                for call in _uses(script, variable, "predict")
            }
            yield dict(list(swaps.items())[-1:])
            yield swaps


def _input_goes_on(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`repair.transform(X)` becomes `X`, as does `post.predict(X)` where that takes and gives a data set."""
    for variable, built in _mitigators(script, spans):
        if kind is Kind.FEATURE_REPAIR:
            yield {call: call.args[0].value for call in _uses(script, variable, "transform", "fit_transform")}
        elif m.findall(built, m.Arg(keyword=m.Name("privileged_groups"))):  # AIF360's
            yield {call: call.args[0].value for call in _uses(script, variable, "predict")[-1:]}


def _one_threshold(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`score >= cutoffs[group]` becomes `score >= 0.5`."""
    bars = [each.comparator for each in script.all(cst.ComparisonTarget) if isinstance(each.operator, _ORDERINGS)]
    bars += [each.right for each in script.all(cst.BinaryOperation, m.BinaryOperation(operator=m.Subtract()))]
    by_group = [bar for bar in bars if any(script.holds(bar, span) for span in spans)]
    for bar in sorted(by_group, key=lambda bar: -script.lines(bar).start):
        yield {bar: cst.Float("0.5")}


def _shift_not_added(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`score + bonus[group]` becomes `score`."""
    for total in script.all(cst.BinaryOperation, m.BinaryOperation(operator=m.Add())):
        if any(script.holds(total.right, span) for span in spans):
            yield {total: _in_place_of(total, total.left)}


def _first_candidate(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`min(trials, key=gap)` becomes `trials[0]`, and `gaps.idxmin()` becomes `gaps.index[0]`."""
    swaps: dict[cst.CSTNode, cst.CSTNode] = {}
    for call in script.all(cst.Call):
        if not any(span.line in script.lines(call) for span in spans):
            continue
        if m.matches(call, m.Call(m.Name("min") | m.Name("max"), [m.Arg(), m.Arg(keyword=m.Name("key"))])):
            choices = call.args[0].value
            if isinstance(choices, cst.GeneratorExp):
                swaps[call] = cst.Call(cst.Name("next"), [cst.Arg(choices.with_changes(lpar=(), rpar=()))])
            elif isinstance(choices, cst.Name):
                first = "{}[0]" if _is_list(script, choices) else "list({})[0]"
                swaps[call] = cst.parse_expression(first.format(choices.value))
        elif m.matches(call, method_call("idxmin", "idxmax")):
            table = _receiver(call)
            while not isinstance(table, cst.Name) and isinstance(table, cst.Call | cst.Attribute | cst.Subscript):
                table = table.func if isinstance(table, cst.Call) else table.value
            if isinstance(table, cst.Name):
                swaps[call] = cst.parse_expression(f"{table.value}.index[0]")
        elif m.matches(call, method_call("argmin", "argmax")):
            swaps[call] = cst.Integer("0")
    yield swaps


def _is_list(script: Script, name: cst.Name) -> bool:
    return bool(script.all(cst.Assign, m.Assign([m.AssignTarget(m.Name(name.value))], m.List() | m.ListComp())))


def _penalty_not_added(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`loss + lam * gap` becomes `loss`. Only under autograd: a hand-written gradient would keep the penalty."""
    if script.names & {"backward", "GradientTape"}:
        for total in script.all(cst.BinaryOperation, m.BinaryOperation(operator=m.Add() | m.Subtract())):
            if any(script.holds(total.right, span) for span in spans):
                yield {total: _in_place_of(total, total.left)}


def _strength_zero(script: Script, kind: Kind, spans: list[Span]) -> Iterator[Swaps]:
    """`LAMBDA = 0.1` becomes `LAMBDA = 0.0`, for a constant that the penalty is multiplied by."""
    products = script.all(cst.BinaryOperation, m.BinaryOperation(left=m.Name(), operator=m.Multiply()))
    factors = {script.text(each.left) for each in products if any(script.holds(each, span) for span in spans)}
    for assign in script.all(cst.Assign, _ONE_TARGET):
        if script.text(assign.targets[0].target) in factors and isinstance(assign.value, cst.Float | cst.Integer):
            yield {assign.value: cst.Float("0.0")}


_EDITS: dict[Kind, tuple[Callable[[Script, Kind, list[Span]], Iterator[Swaps]], ...]] = {
    Kind.REWEIGHTING: (_weights_not_passed, _third_argument_not_passed, _factor_left_out),
    Kind.RESAMPLING: (_result_not_used, _weights_not_passed, _input_returned),
    Kind.FEATURE_REPAIR: (_result_not_used, _input_goes_on, _input_returned),
    Kind.CONSTRAINED_TRAINING: (_penalty_not_added, _strength_zero),
    Kind.GROUP_THRESHOLDS: (_one_threshold, _plain_model_predicts, _input_goes_on, _shift_not_added),
    Kind.FAIR_SELECTION: (_first_candidate,),
}
