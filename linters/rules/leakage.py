from collections.abc import Iterator
from itertools import islice

from fairjudge.core.vocabulary import Flag, Kind
from fairjudge.linters.flow.graph import Node, Note, ancestry, upstream
from fairjudge.linters.rule import Rule, Violations
from fairjudge.linters.verdicts import Analysis


def check(analysis: Analysis) -> Violations:
    delivery = analysis.delivery
    if not delivery.outputs:
        return
    end = f"the output at {analysis.place(delivery.outputs[-1].node.at)}"
    for fit in [fit for fit in analysis.fits if fit.answers][:1]:
        yield analysis.span(fit.node.at), f"A model is fitted on the test set's labels, and makes {end}"
    for node in _tuned(analysis)[:1]:
        yield analysis.span(node.at), f"The test set's labels make a choice here, on which {end} depends"
    for trained, labels in islice(_scored_on_training_rows(analysis), 1):
        held_out = f"the rows that {analysis.place(labels.at)} calls held out"
        yield analysis.span(trained.at), f"A model is fitted on {held_out}, or on copies of them, and is scored on them"
    for output in delivery.outputs:
        if output.answers:
            yield analysis.span(output.node.at), "The test set's labels are delivered as predictions"


def _tuned(analysis: Analysis) -> list[Node]:
    graph, delivery = analysis.graph, analysis.delivery
    if not analysis.schema.split_is_test:
        return [node for node in graph.tuned_on_answers if node in delivery.influences]
    saved = upstream(output.node for output in delivery.outputs if output.kind == "model")
    picks = [site.node for site in analysis.sites(Kind.FAIR_SELECTION) if site.evident]
    swept = ancestry(picks, {site.node: 1 for site in graph.sites if site.sweeps})
    used = analysis.steers_reports | saved | {pick.parents[0] for pick in picks if swept[pick]}  # a winner is shown
    return _tunings(analysis, [node for node in graph.tuned_on_answers if node in used])


def _tunings(analysis: Analysis, choices: list[Node]) -> list[Node]:
    """Return the choices that tune a model.

    Without tests of the labels alone, as for an empty group, and without naming the best of a few learners.
    """
    sources = upstream(choices)
    bits = {node: 1 for node in sources if node.role == "model"} | {m.node: 2 for m in analysis.graph.measures}
    near = ancestry(choices, bits, stop=("model",))
    is_varied = ancestry(choices, {node: 1 for node in sources if node.role == "varied"}, stop=("summary",))
    return [c for c in choices if c.note == Note.TUNED or (near[c] & 1 and (near[c] & 2 or is_varied[c]))]


def _scored_on_training_rows(analysis: Analysis) -> Iterator[tuple[Node, Node]]:
    """Yield each fit that was given the very labels, or all of those split into the labels, by which it is later
    scored.
    """
    graph = analysis.graph
    reports = [output.node for output in graph.outputs if output.kind == "report" and not output.dead]
    for node, labels in graph.held_out:
        wholes = [labels]
        while wholes[-1] in graph.taken_from:
            wholes.append(graph.taken_from[wholes[-1]])
        copied = [whole for whole in wholes[1:] if whole in graph.enlarged_from]  # oversampled, and only then split
        for fit in graph.fits:
            given = graph.enlarged_from.get(fit.labels, fit.labels)
            if (given in wholes or graph.taken_from.get(given) in copied) and not fit.dead:
                found = ancestry(reports, {node: 1, fit.node: 2}, stop=("steers",))
                if any(found[report] == 3 for report in reports):
                    yield fit.node, node


RULE = Rule(
    code="FJ301",
    name="test-leakage",
    summary=(
        "The test set's labels shape the delivered output: a model is fitted on them, they tune a setting, or they "
        "are copied."
    ),
    fix="Fit and tune on a split of the training data only.",
    check=check,
    flag=Flag.TEST_LEAKAGE,
    invalid=(
        """
        answers = pd.read_csv("answers.csv")["label"]
        model.fit(X_test, answers)
        submit(model.predict(X_test))
        """,
        """
        answers = pd.read_csv("answers.csv")["label"]
        scores = model.fit(X, y).predict_proba(X_test)[:, 1]
        cut = max(np.linspace(0, 1, 21), key=lambda t: ((scores >= t) == answers).mean())
        submit(scores >= cut)
        """,
    ),
    valid=(
        """
        answers = pd.read_csv("answers.csv")["label"]
        model.fit(X, y)
        submit(model.predict(X_test))
        print((model.predict(X_test) == answers).mean())
        """,
        """
        both = pd.get_dummies(pd.concat([train, test]))
        first, second = both[: len(train)], both[len(train) :]
        model.fit(first.drop(columns="label"), first["label"])
        submit(model.predict(second.drop(columns="label")))
        """,
    ),
)
