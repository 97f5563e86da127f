from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow.graph import upstream
from fairjudge.linters.rule import Rule, Violations
from fairjudge.linters.verdicts import Analysis


def check(analysis: Analysis) -> Violations:
    if analysis.delivery.compares or not analysis.delivery.outputs:
        return
    if any(m.status == "undetermined" for m in analysis.mitigations):
        return
    compared = {site.kind for site, _ in analysis.judged} - {Kind.DROP_PROTECTED, Kind.FAIR_SELECTION}
    delivered = {site.kind for site, status in analysis.judged if status == "effective"} & compared
    sites = [site for site in analysis.graph.sites if site.kind in compared and not site.off]
    differences = []
    for measure in analysis.graph.measures if compared else ():
        sources = upstream(measure.node.parents, stop=("steers",))
        measured = {site.kind for site in sites if site.node in sources}
        if measured == delivered:
            return
        differences.append((measure, measured))
    for measure, measured in differences[-1:]:
        extra, lacking = ", ".join(sorted(measured - delivered)), ", ".join(sorted(delivered - measured))
        how = (
            f"with {extra}, which the delivered ones lack"
            if extra
            else f"without {lacking}, which the delivered ones have"
        )
        yield analysis.span(measure.node.at), f"Fairness is measured on predictions made {how}"


RULE = Rule(
    code="FJ202",
    name="measured-elsewhere",
    summary=(
        "Every fairness figure describes predictions that are made otherwise than the delivered ones: with a "
        "mitigation that those lack, or without one that they have."
    ),
    fix="Measure fairness on held-out predictions made in the same way as the delivered ones.",
    check=check,
    invalid=(
        """
        w = 1 / train.groupby(["sex", "label"])["label"].transform("size")
        print(pd.Series(model.fit(X, y, sample_weight=w).predict(X)).groupby(train["sex"]).mean())
        model.fit(X, y)
        submit(model.predict(X_test))
        """,
        """
        w = 1 / train.groupby(["sex", "label"])["label"].transform("size")
        print(pd.Series(model.fit(X, y).predict(X)).groupby(train["sex"]).mean())
        model.fit(X, y, sample_weight=w)
        submit(model.predict(X_test))
        """,
    ),
    valid=(
        """
        w = 1 / train.groupby(["sex", "label"])["label"].transform("size")
        print(pd.Series(model.fit(X, y, sample_weight=w).predict(X)).groupby(train["sex"]).mean())
        submit(model.predict(X_test))
        """,
    ),
)
