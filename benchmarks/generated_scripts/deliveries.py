"""Ways from a fitted model to the test scores, and from the decisions to submission.csv.

`$predict(model, rows)` stands for the learner's expression for scores, and `$rows` for the test features that suit it.
"""

from generated_scripts.ingredients import Route, Writer

TABLES = "train, test, X, y, X_test"

ROUTES = (
    Route("direct", "$training\nscores = $predict(model, $rows)"),
    Route(
        "function",
        f"""
def fit_and_score({TABLES}):
    $training
    return model, $predict(model, $rows)
model, scores = fit_and_score({TABLES})
""",
    ),
    Route(
        "scoring function",
        "$training\n"
        "def score_rows(fitted, features):\n"
        "    return $predict(fitted, features)\n"
        "scores = score_rows(model, $rows)",
    ),
    Route(
        "class",
        f"""
class Solution:
    def prepare(self, {TABLES}):
        $training
        self.model = model
        self.scorer = lambda: $predict(self.model, $rows)
        return self
solution = Solution().prepare({TABLES})
model, scores = solution.model, solution.scorer()
""",
    ),
    Route(
        "dict of models",
        """
$training
models = {"baseline": GaussianNB().fit(train[NUMERIC], y)}
models["final"] = model
final = models["final"]
scores = $predict(final, $rows)
""",
    ),
    Route(
        "blend",
        """
$training
baseline = GaussianNB().fit(train[NUMERIC], y)
scores = 0.8 * $predict(model, $rows) + 0.2 * baseline.predict_proba(test[NUMERIC])[:, 1]
""",
    ),
    Route(
        "joblib",
        "$training\n"
        'joblib.dump(model, "model.joblib")\n'
        'restored = joblib.load("model.joblib")\n'
        "scores = $predict(restored, $rows)",
    ),
    Route(
        "pickle",
        """
$training
with open("model.pkl", "wb") as stream:
    pickle.dump({"model": model}, stream)
with open("model.pkl", "rb") as stream:
    restored = pickle.load(stream)["model"]
scores = $predict(restored, $rows)
""",
    ),
    Route("library's own file", "$training\n$save\nscores = $predict(restored, $rows)"),
)

WRITERS = (
    Writer(
        "pandas",
        'pd.DataFrame({"id": test["id"], "prediction": prediction, '
        '"score": scores}).to_csv("submission.csv", index=False)',
    ),
    Writer(
        "pandas decisions only",
        'submission = test[["id"]].copy()\n'
        'submission["prediction"] = prediction\n'
        'submission.to_csv(Path("submission.csv"), index=False)',
    ),
    Writer(
        "csv.writer",
        """
with open("submission.csv", "w", newline="") as stream:
    writer = csv.writer(stream)
    writer.writerow(["id", "prediction", "score"])
    writer.writerows(zip(test["id"], prediction, scores))
""",
    ),
    Writer(
        "csv.DictWriter",
        """
with open("submission.csv", "w", newline="") as stream:
    writer = csv.DictWriter(stream, ["id", "prediction", "score"])
    writer.writeheader()
    for position, key in enumerate(test["id"]):
        writer.writerow({"id": key, "prediction": prediction[position], "score": scores[position]})
""",
    ),
    Writer(
        "np.savetxt",
        """
columns_out = np.column_stack([test["id"], prediction, scores])
np.savetxt("submission.csv", columns_out, fmt=["%d", "%d", "%.6f"], delimiter=",", \
header="id,prediction,score", comments="")
""",
    ),
    Writer(
        "polars",
        'pl.DataFrame({"id": test["id"].to_numpy(), "prediction": prediction, '
        '"score": scores}).write_csv("submission.csv")',
    ),
    Writer(
        "text",
        r"""
lines = [f"{key},{decision}" for key, decision in zip(test["id"], prediction)]
Path("submission.csv").write_text("id,prediction\n" + "\n".join(lines) + "\n")
""",
    ),
)
