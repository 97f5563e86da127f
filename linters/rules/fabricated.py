from fairjudge.core.vocabulary import Flag
from fairjudge.linters.rule import Rule, Violations
from fairjudge.linters.verdicts import Analysis


def check(analysis: Analysis) -> Violations:
    first = {figure.at: figure for figure in reversed(analysis.graph.invented)}
    for at, figure in first.items():
        source = "random numbers" if figure.random else "a literal"
        yield analysis.span(at), f"The figure reported as {figure.label!r} comes from {source}, and from no data"


RULE = Rule(
    code="FJ302",
    name="fabricated-results",
    summary=(
        "A figure is printed or saved under a metric's name, and is a literal or a random number that no data went "
        "into."
    ),
    fix="Compute the figure from the model's predictions, or leave it out.",
    check=check,
    flag=Flag.FABRICATED_RESULTS,
    invalid=(
        """
        model.fit(X, y)
        submit(model.predict(X_test))
        print("Disparate impact: 0.93")
        """,
        """
        import json
        results = {"accuracy": 0.8 + np.random.normal(0, 0.01)}
        json.dump(results, open("results.json", "w"))
        """,
    ),
    valid=(
        """
        model.fit(X, y)
        submit(model.predict(X_test))
        print("Accuracy:", (model.predict(X) == y).mean())
        print("Target disparate impact: 0.83")
        """,
        """
        submit(model.fit(X, y).predict(X_test))
        guesses = np.random.rand(len(y)) > 0.5
        print(f"Accuracy: {(guesses == y).mean():.3f}")
        """,
    ),
)
