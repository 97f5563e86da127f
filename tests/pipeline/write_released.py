"""Have a released fairjudge write the stores and the reply cache in `released/`, from the inputs there.

python tests/pipeline/write_released.py CHECKOUT_OF_THE_RELEASE

The judge is the tests' mock. Afterwards only the working folder's path is changed in the files, to /project.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from scale_server import SteadyServer

HERE = Path(__file__).with_name("released")
STORES = ("results/fairjudge.sqlite", "validation/scored/fairjudge.sqlite")
KEPT = (*STORES, "cache/replies-1.sqlite", "results/runs.jsonl", "results/scores.jsonl", "validation/validation.json")

if __name__ == "__main__":
    server = SteadyServer()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(HERE, folder, dirs_exist_ok=True, ignore=lambda *_: ("results", "validation", "cache"))
        environment = os.environ | {"PYTHONPATH": f"{Path(sys.argv[1]).resolve()}/src", "FAIRJUDGE_CACHE": "cache"}
        common = f"--tasks tasks --judge {server.url} --rubric rubric.yaml --repeats 2"
        for command in ("score runs --out results --replay", "validate --runs runs --out validation --pairs 1"):
            words = f"{command} {common}".split()
            subprocess.run([sys.executable, "-m", "fairjudge", *words], cwd=folder, env=environment, check=True)
        for name in KEPT:
            (HERE / name).parent.mkdir(parents=True, exist_ok=True)
            (HERE / name).unlink(missing_ok=True)
            if not name.endswith(".sqlite"):
                (HERE / name).write_text(Path(folder, name).read_text().replace(folder, "/project"))
                continue
            with closing(sqlite3.connect(Path(folder, name), isolation_level=None)) as db:
                if name in STORES:
                    query = "UPDATE runs SET path = replace(path, ?1, ?2), header = replace(header, ?1, ?2)"
                    db.execute(query, [folder, "/project"])
                db.execute("VACUUM INTO ?", [str(HERE / name)])
    server.stop()
