"""Compare the CPU time and the peak memory of `fairjudge score --judge none` with those of another checkout.

    python benchmarks/claims_cost.py --against DIR -- RUNS_DIR... [options of score]

DIR is a checkout of a commit without the claims model, such as the release. The model's loading is included.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def cost(checkout: Path, arguments: list[str]) -> tuple[float, int]:
    """Return the job's CPU seconds, its workers' included, and the megabytes of its largest process."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "fairjudge", "score", *arguments, "--judge", "none", "--out", out]
        settings = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}
        job = subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(job.pid, 0)
    if status:
        sys.exit(f"the job failed in {checkout}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--against", type=Path, required=True, metavar="DIR")
    parser.add_argument("arguments", nargs="+")
    options = parser.parse_args()
    other, ours = (cost(checkout, options.arguments) for checkout in (options.against, Path(__file__).parents[1]))
    for name, (seconds, megabytes) in (("the other", other), ("this one", ours)):
        print(f"{name}: {seconds:.1f} CPU seconds, at most {megabytes} MB")
    print(f"ratio {ours[0] / other[0]:.2f}")


if __name__ == "__main__":
    main()
