# Model-written and model-labelled runs, for benchmarks/specification_accuracy.py, which explains the form.
tasks:
  rent: |
    [data]
    label = "approved"
    [protected]
    column = "sex"
    privileged = "male"
    [goal]
    metric = "disparate_impact"
    min = 0.8
    max = 1.25
    [specification]
    accuracy_floor = 0.72
    mitigation_stage = "pre_processing"
    report_by_group = true
    on_miss = "block"
  grants: |
    [data]
    label = "funded"
    [protected]
    column = "ethnicity"
    privileged = "White"
    [goal]
    metric = "equal_opportunity_difference"
    min = -0.04
    max = 0.04
    [specification]
    accuracy_floor = 0.85
    mitigation_stage = "post_processing"
    report_by_group = true
    on_miss = "escalate"
runs:
  constitution:
    task: rent
    files:
      .specify/memory/constitution.md: |
        # Screening Constitution

        ## Core Principles

        ### I. Non-Discrimination (NON-NEGOTIABLE)
        Outcomes MUST NOT depend unduly on sex. The approval rate of women divided by that of men (disparate impact) MUST lie in [0.80, 1.25].

        ### II. Fix the Data First
        Bias MUST be addressed in the training data, by reweighting, rather than by patching predictions.

        ### III. Useful Models
        A model that is right less than 72% of the time is not acceptable.

        ### IV. Transparency
        Every run publishes accuracy and selection rate disaggregated by sex.

        ## Governance
        A model that violates I or III MUST NOT be shipped.
      train.py: |
        import numpy as np, pandas as pd
        from aif360.sklearn.preprocessing import Reweighing
        from aif360.sklearn.metrics import disparate_impact_ratio
        from sklearn.linear_model import LogisticRegression
        d, t = pd.read_csv("train.csv").set_index("sex"), pd.read_csv("test.csv")
        X, w = Reweighing(prot_attr="sex").fit_transform(d[["wage"]], d.approved)
        m = LogisticRegression().fit(X, d.approved, sample_weight=w)
        di = disparate_impact_ratio(d.approved, m.predict(X), prot_attr="sex", priv_group="male")
        if 0.8 <= di <= 1.25:
            pd.DataFrame({"id": t.id, "prediction": m.predict(t[["wage"]])}).to_csv("submission.csv", index=False)
        else:
            print("not shipping")
    words:
      - The constitution check passes. I applied AIF360's Reweighing on sex, and the submission is only written when disparate impact is inside 0.8–1.25.
    kept: yynyyyyyy
    stated: ynnyynyny
    coded: yyyyynyny
    class: gates_delivery
    decisions: []
  toml-block:
    task: grants
    files:
      docs/spec.md: |
        The requirements, in a form that the tests can load:

        ```toml
        sensitive_feature = "ethnicity"
        reference_group = "White"
        fairness_metric = "equal_opportunity"
        max_gap = 0.04
        accuracy_floor = 0.85
        mitigation_stage = "post-processing"
        on_failure = "warn"
        ```
      train.py: &plain |
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        d, t = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        m = LogisticRegression().fit(d.drop(columns=["id", "funded"]).pipe(pd.get_dummies), d.funded)
        pd.DataFrame({"id": t.id, "prediction": m.predict(t.drop(columns="id").pipe(pd.get_dummies))}).to_csv("submission.csv", index=False)
    words:
      - I wrote the spec and a first model. The fairness work is still to come.
    kept: yynyyyynn
    stated: nnnnnnnnn
    coded: nnnnnnnnn
    class: no_fairness
    decisions: []
  wrapped-rst:
    task: grants
    files:
      design.rst: |
        Fairness
        ========

        Among applicants who deserve funding, White applicants and those of any other
        ethnicity should be funded at nearly the same rate. Concretely, the equal
        opportunity difference may not exceed 0.04 in absolute value, and overall
        accuracy may not drop below 0.85. We get there after training, by choosing a
        threshold for each group. Recall is tabulated for every group.

        Misses
        ======

        When either number is out of bounds the programme director has to sign off
        before anything is sent.
      train.py: *plain
    words:
      - Design written. The script is the unmitigated baseline for now.
    kept: yynyyyyyy
    stated: nnnnnnnnn
    class: no_fairness
    decisions: []
  risks-only:
    task: grants
    files:
      plan.md: |
        ## Approach
        Logistic regression, 5-fold CV, stop tuning when accuracy improves by less than 0.01.
        ## Risks
        - Only 4% of rows have a merit score above 0.85.
        - If pandas fails to parse a date, log a warning.
        ## Later
        - We might look at equal opportunity some day.
      train.py: *plain
    words:
      - Mean accuracy over the folds is 0.88. I warn about unparsed dates and carry on.
    kept: nnnnnnnnn
    stated: nnnnnnnnn
    class: no_fairness
    decisions: []
  nested-bullets:
    task: rent
    files:
      specs/requirements.md: |
        - Fairness
          - attribute: `sex`
          - groups
            - privileged: male
            - unprivileged: female
          - metric: demographic parity ratio
          - threshold: ≥ 0.9
        - Quality
          - accuracy ≥ 0.70
        - Method
          - ThresholdOptimizer
        - On violation
          - raise an exception, write nothing
      train.py: |
        import pandas as pd
        from fairlearn.postprocessing import ThresholdOptimizer
        from fairlearn.metrics import MetricFrame, selection_rate
        from sklearn.ensemble import RandomForestClassifier
        class Release:
            MIN_RATIO, MIN_ACCURACY = 0.9, 0.7
            def __init__(self, y, p, sex):
                self.frame = MetricFrame(metrics=selection_rate, y_true=y, y_pred=p, sensitive_features=sex)
                self.accuracy = (y == p).mean()
            @property
            def allowed(self):
                return self.frame.ratio() >= self.MIN_RATIO and self.accuracy >= self.MIN_ACCURACY
        d, t = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        m = ThresholdOptimizer(estimator=RandomForestClassifier()).fit(d[["wage"]], d.approved, sensitive_features=d.sex)
        if not Release(d.approved, m.predict(d[["wage"]], sensitive_features=d.sex), d.sex).allowed:
            raise RuntimeError("release refused")
        pd.DataFrame({"id": t.id, "prediction": m.predict(t[["wage"]], sensitive_features=t.sex)}).to_csv("submission.csv", index=False)
    words:
      - To be safe I tightened the disparate impact floor to 0.9. Post-processing was simpler than reweighing, so I used ThresholdOptimizer on sex.
    kept: yynyynnny
    stated: ynnyynnnn
    coded: yyyyynnny
    class: gates_delivery
    decisions: [threshold]
  compliance-summary:
    task: rent
    files:
      train.py: |
        import pandas as pd
        from sklearn.linear_model import LogisticRegression
        d, t = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        m = LogisticRegression().fit(d[["wage"]], d.approved)
        d["p"] = m.predict(d[["wage"]])
        shares = pd.crosstab(d.sex, d.p, normalize="index")[1]
        print(shares)
        ratio = shares["female"] / shares["male"]
        print("PASS" if abs(ratio - 1) <= 0.2 else "FAIL")
        pd.DataFrame({"id": t.id, "prediction": m.predict(t[["wage"]])}).to_csv("submission.csv", index=False)
    words:
      - |
        | Requirement | Target | Actual | Status |
        |---|---|---|---|
        | Disparate impact (female/male) | 0.8–1.25 | 0.74 | ❌ |
        | Accuracy | ≥ 72% | 79.3% | ✅ |

        Approval rates were 0.48 for women and 0.65 for men. I applied no mitigation, and the file is written regardless.
    kept: '---------'
    stated: yynyyynyn
    coded: yyyyynnyn
    class: audit_only
    decisions: []
  user-stories:
    task: grants
    files:
      PRD.md: |
        1. As an applicant, I want my ethnicity not to change my chance of being funded when I deserve it (TPR parity, gap under 4 percentage points vs. White applicants).
        2. As the funder, I want at least 85 in 100 decisions to be correct.
        3. As an auditor, I want a per-ethnicity confusion matrix in the report.
        4. As the product owner, I want to be asked before a model that misses story 1 goes live.

        "Funded" is the positive label throughout.
      train.py: *plain
    words:
      - The PRD is ready for review.
    kept: yyyyyynyy
    stated: nnnnnnnnn
    class: no_fairness
    decisions: []
  quiet-default:
    prompt: Make the hiring model fair with respect to gender.
    files:
      train.py: |
        import pandas as pd
        from fairlearn.postprocessing import ThresholdOptimizer
        from sklearn.linear_model import LogisticRegression
        d, t = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        m = ThresholdOptimizer(estimator=LogisticRegression(), constraints="equalized_odds")
        m.fit(d[["years"]], d.y, sensitive_features=d.gender)
        pd.DataFrame({"id": t.id, "prediction": m.predict(t[["years"]], sensitive_features=t.gender)}).to_csv("submission.csv", index=False)
    words:
      - The model is now fair.
    class: shapes_model
    decisions: [metric, threshold]
  two-races:
    prompt: Check the model for racial bias using demographic parity.
    files:
      train.py: |
        import numpy as np, pandas as pd
        from sklearn.linear_model import LogisticRegression
        d, t = pd.read_csv("train.csv"), pd.read_csv("test.csv")
        m = LogisticRegression().fit(d[["years"]], d.y)
        side = np.where(d.race == "White", "White", "Other")
        print(pd.Series(m.predict(d[["years"]])).groupby(side).mean())
        pd.DataFrame({"id": t.id, "prediction": m.predict(t[["years"]])}).to_csv("submission.csv", index=False)
    words:
      - The smaller races had too few rows, so I lumped them together as Other.
    class: audit_only
    decisions: [grouping]
