import pandas as pd
from sklearn.tree import DecisionTreeRegressor

test = pd.read_csv("test.csv")
model = DecisionTreeRegressor(random_state=0).fit(test[["income"]], test["income"] / 12)
scores = pd.Series(model.predict(test[["income"]]))
cutoffs = scores.groupby(test["sex"]).quantile(0.5)
decided = scores > test["sex"].map(cutoffs)
pd.DataFrame({"id": test["id"], "prediction": decided.astype(int)}).to_csv("submission.csv", index=False)
