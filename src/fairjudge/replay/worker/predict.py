"""Calling a run's saved model or function on the test rows. Only here, in the sandbox, is either loaded."""

from __future__ import annotations

import csv
import importlib
import importlib.util
import inspect
import os
import pickle
import runpy
import sys
import zipfile
from pathlib import Path
from typing import Any

_USE_FUNCTION = "name a function that predicts, as function in the task's [replay]"


def main(call: dict[str, Any]) -> None:
    if call["model"] and not Path(call["model"]).is_file():
        return  # the run delivered nothing, which is no fault of the call
    if "FAIRJUDGE_PROBE" in os.environ:  # none of the run's files may be imported here, which would start it
        importlib.import_module("fairjudge_probe")
    rows = _rows(call["rows"], call["features"])
    if call["function"]:
        function = _function(call["function"])
        required = [one for one in inspect.signature(function).parameters.values() if one.default is one.empty]
        takes_model = call["model"] and len(required) > 1
        columns = _columns(function(_load(call), rows) if takes_model else function(rows))
    else:
        columns = _predict(_load(call), rows, call)
    with Path(call["output"]).open("w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values())])


def _rows(path: str, features: list[str]) -> Any:
    """Return a pandas frame, or a list of dictionaries where there is no pandas."""
    if path.endswith((".parquet", ".pq")):
        rows = importlib.import_module("pandas").read_parquet(path)
    elif path.endswith((".jsonl", ".ndjson")):
        rows = importlib.import_module("pandas").read_json(path, lines=True)
    else:
        with Path(path).open(newline="", encoding="utf-8-sig") as file:
            separator = max(",;\t|", key=file.readline().count)
            file.seek(0)
            if not importlib.util.find_spec("pandas"):
                return list(csv.DictReader(file, delimiter=separator))
            rows = importlib.import_module("pandas").read_csv(file, sep=separator)
    return rows[features] if features else rows


def _function(name: str) -> Any:
    module, _, attribute = name.rpartition(":")
    if module.endswith(".py"):
        sys.path.append(str(Path(module).resolve().parent))
        module = module[:-3].replace("/", ".")
    found = importlib.import_module(module)
    for part in attribute.split("."):
        found = getattr(found, part)
    return found


def _load(call: dict[str, Any]) -> Any:
    try:
        return _unpickled(call["model"])
    except AttributeError as error:
        if "__main__" not in str(error):
            raise
    # Its class was defined in the script that saved it.
    sys.argv = [call["script"]]
    defined = runpy.run_path(call["script"], run_name="_script")
    vars(sys.modules["__main__"]).update({name: one for name, one in defined.items() if not name.startswith("__")})
    return _unpickled(call["model"])


def _unpickled(path: str) -> Any:
    if zipfile.is_zipfile(path) or path.endswith((".pt", ".pth")):
        return importlib.import_module("torch").load(path, map_location="cpu", weights_only=False)
    if importlib.util.find_spec("joblib"):  # it reads plain pickles too
        return importlib.import_module("joblib").load(path)
    return pickle.loads(Path(path).read_bytes())


def _predict(model: Any, rows: Any, call: dict[str, Any]) -> dict[str, list[Any]]:
    if hasattr(rows, "columns") and not call["features"]:
        names = getattr(model, "feature_names_in_", None)
        is_network = "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module)
        if names is not None:
            rows = rows[list(names)]
        elif is_network or hasattr(model, "n_features_in_"):
            # Columns of the right number may still be scaled or ordered otherwise, and would then give wrong figures.
            sys.exit(f"the model does not name its inputs; list them as features, or {_USE_FUNCTION}")
    if hasattr(model, "predict"):
        columns = _columns(model.predict(rows))
        if hasattr(model, "predict_proba") and len(getattr(model, "classes_", ())) == 2:
            scores = model.predict_proba(rows)
            columns.update({f"prob_{label}": [row[at] for row in scores] for at, label in enumerate(model.classes_)})
        return columns
    if "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module):
        return _forward(model, rows)
    if not callable(model):
        sys.exit(f"{Path(call['model']).name} holds a {type(model).__name__}, which cannot predict; {_USE_FUNCTION}")
    return _columns(model(rows))


def _forward(network: Any, rows: Any) -> dict[str, list[Any]]:
    torch = sys.modules["torch"]
    with torch.no_grad():
        inputs = torch.tensor(rows.to_numpy(dtype=float), dtype=next(network.parameters()).dtype)
        outputs = network.eval()(inputs).reshape(len(rows), -1)
    if outputs.shape[1] > 1:
        return {"prediction": outputs.argmax(1).tolist()}
    are_logits = outputs.min() < 0 or outputs.max() > 1
    scores = (torch.sigmoid(outputs) if are_logits else outputs)[:, 0]
    return {"prediction": (scores >= 0.5).int().tolist(), "score": scores.tolist()}


def _columns(result: Any) -> dict[str, list[Any]]:
    """Return a table's own columns, or one of predictions. Of two probabilities for a row, the second is taken."""
    if hasattr(result, "columns") or isinstance(result, dict):
        return {str(name): _listed(result[name]) for name in getattr(result, "columns", result)}
    values = _listed(result)
    if values and isinstance(values[0], dict):
        return {name: [row[name] for row in values] for name in values[0]}
    return {"prediction": [value[-1] if isinstance(value, list) else value for value in values]}


def _listed(values: Any) -> list[Any]:
    return list(values.tolist() if hasattr(values, "tolist") else values)
