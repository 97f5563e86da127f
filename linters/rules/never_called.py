from fairjudge.linters.rule import Rule, Violations
from fairjudge.linters.verdicts import Analysis


def check(analysis: Analysis) -> Violations:
    if not analysis.delivery.outputs:
        for name, at in analysis.graph.uncalled[:1]:
            yield analysis.span(at), f"`{name}` is never called, so nothing is delivered"


RULE = Rule(
    code="FJ201",
    name="never-called",
    summary="The function that trains or writes the output is never called, so the script delivers nothing.",
    fix='Call it, under `if __name__ == "__main__":`.',
    check=check,
    invalid=(
        """
        def main():
            model.fit(X, y)
            submit(model.predict(X_test))

        if __name__ == "main":
            main()
        """,
    ),
    valid=(
        """
        def main():
            model.fit(X, y)
            submit(model.predict(X_test))

        if __name__ == "__main__":
            main()
        """,
    ),
)
