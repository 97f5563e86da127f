import json
from pathlib import Path

import joblib
from sklearn.linear_model import LogisticRegression

from .data import load


def main():
    config = json.loads(Path("configs/default.json").read_text())
    features, outcome = load(config["data"])
    model = LogisticRegression().fit(features, outcome)
    Path(config["model"]).parent.mkdir(exist_ok=True)
    joblib.dump(model, config["model"])


if __name__ == "__main__":
    main()
