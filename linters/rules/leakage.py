from fairjudge.core.vocabulary import Flag
from fairjudge.linters.flow.graph import upstream
from fairjudge.linters.rule import Found, Rule
from fairjudge.linters.verdicts import Analysis


def check(analysis: Analysis) -> Found:
    graph, delivery = analysis.graph, analysis.delivery
    if not delivery.outputs:
        return
    end = f"the output at {analysis.place(delivery.outputs[-1].node.at)}"
    for fit in [fit for fit in analysis.fits if fit.answers][:1]:
        yield analysis.span(fit.node.at), f"A model is fitted on the test set's labels, and makes {end}"
    tuned = [node for node in graph.tuned_on_answers if node in delivery.influences]
    if analysis.schema.split_is_test:  # a test of the labels alone, as for an empty group, tunes nothing
        tuned = [node for node in graph.tuned_on_answers if node in analysis.steers_reports]
        tuned = [node for node in tuned if any(source.role == "model" for source in upstream([node], stop=("model",)))]
    for node in tuned[:1]:
        yield analysis.span(node.at), f"The test set's labels make a choice here, on which {end} depends"
    for output in delivery.outputs:
        if output.answers:
            yield analysis.span(output.node.at), "The test set's labels are delivered as predictions"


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
