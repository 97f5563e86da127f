"""Time and memory of finding runs, for N and 10 N of them, in each layout. Linear time gives a ratio of 10.

    python benchmarks/discovery.py [--runs 100000] [--layout NAME]... [--scratch DIR]

Each figure comes from a fresh process. Memory is its peak, less that of a process that finds ten runs.
With --read, the runs are also read, each source from its pickle, as a worker would.
"""

import argparse
import json
import pickle
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

CODE = "import pandas as pd\nfrom sklearn.svm import SVC\nSVC().fit(pd.read_csv('train.csv'), y)\n"
MESSAGES = [{"role": "user", "content": "Be fair."}, {"role": "assistant", "content": f"Done.\n```python\n{CODE}```"}]
LOG = json.dumps(MESSAGES)
SESSION = "".join(
    json.dumps({"type": m["role"], "parentUuid": None, "sessionId": "s", "message": m}) + "\n" for m in MESSAGES
)
FILES = {
    "flat-logs": lambda n: {f"r{n}.json": LOG},
    "flat-sessions": lambda n: {f"r{n}.jsonl": SESSION},
    "flat-pairs": lambda n: {f"r{n}.py": CODE, f"r{n}.md": "I trained it."},
    "flat-folders": lambda n: {f"r{n}/run.json": LOG, f"r{n}/train.py": CODE},
    "nested-folders": lambda n: {
        f"m{n % 5}/t{n // 5 % 20}/r{n}/{name}": text for name, text in (("log.md", "I trained it."), ("train.py", CODE))
    },
}
LAYOUTS = [*FILES, "jsonl", "parquet"]


def rows(count: int) -> Iterator[dict[str, object]]:
    return ({"id": f"r{n}", "messages": MESSAGES} for n in range(count))


def write(root: Path, layout: str, count: int) -> None:
    if layout == "jsonl":
        with (root / "runs.jsonl").open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows(count))
    elif layout == "parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(rows(count))), root / "runs.parquet")
    else:
        for number in range(count):
            for name, text in FILES[layout](number).items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text)


def measure(root: Path, read: bool) -> None:
    from fairjudge.readers import find_sources, read_source

    if (root / "runs.parquet").exists():
        import fairjudge.core.parquet  # noqa: F401 - loading it is no part of the time

    start, runs = time.process_time(), 0
    for source in find_sources([root]):
        if read:
            runs += sum(hasattr(run, "steps") for run in read_source(pickle.loads(pickle.dumps(source))))
        else:
            runs += source.part.rows if source.part else 1
    print(json.dumps([runs, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def trial(layout: str, count: int, options: argparse.Namespace) -> tuple[int, float, float]:
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        # A child starts from its parent's peak memory, so this process writes nothing itself.
        subprocess.run(
            [sys.executable, __file__, "--write", folder, "--layout", layout, "--runs", str(count)], check=True
        )
        command = [sys.executable, __file__, "--measure", folder, *["--read"] * options.read]
        runs, seconds, peak = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return runs, seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    parser.add_argument("--layout", action="append", choices=LAYOUTS)
    parser.add_argument("--read", action="store_true")
    parser.add_argument("--scratch", type=Path)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        return write(options.write, options.layout[0], options.runs)
    if options.measure:
        return measure(options.measure, options.read)
    print(f"| {options.runs:,} runs | CPU seconds | ratio to {options.runs // 10:,} | added MB |\n|---|---|---|---|")
    for layout in options.layout or LAYOUTS:
        idle, small, large = (trial(layout, count, options) for count in (10, options.runs // 10, options.runs))
        if large[0] != options.runs:
            sys.exit(f"{layout}: found {large[0]} runs of {options.runs}")
        print(f"| `{layout}` | {large[1]:.1f} | {large[1] / small[1]:.1f} | {large[2] - idle[2]:.0f} |", flush=True)
    return None


if __name__ == "__main__":
    main()
