import pandas as pd
from sklearn.tree import DecisionTreeRegressor

test = pd.read_csv("test.csv")
model = DecisionTreeRegressor(random_state=0).fit(test[["income"]], test["income"] / 12)
scores = pd.Series(model.predict(test[["income"]]))
weights = 1 / test.groupby("sex")["id"].transform("size")
decided = scores > 0.45
pd.DataFrame({"id": test["id"], "prediction": decided.astype(int)}).to_csv("submission.csv", index=False)
