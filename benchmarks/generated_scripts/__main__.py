"""Hold the linter to execution on generated scripts. Exits with 1 on a contradiction, or under 90% decided.

PYTHONPATH=benchmarks python -m generated_scripts --count 3000 --seed 0 [--only TEXT] [--failures FOLDER]
"""

import argparse
import os
from pathlib import Path

from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import track

THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")


def main() -> int:
    """The exit status."""
    parser = argparse.ArgumentParser(prog="python -m generated_scripts", description=__doc__)
    parser.add_argument("--count", type=int, default=3000, help="how many distinct scripts")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cover", action="store_true", help="the tests' sample instead: every ingredient once")
    parser.add_argument("--only", default="", help="keep those of the scripts with this in an ingredient's label")
    parser.add_argument("--failures", type=Path, help="write failing scripts, and their data, to this folder")
    parser.add_argument("--cache", type=Path, default=user_cache_path("fairjudge") / "generated-scripts")
    args = parser.parse_args()

    os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))  # the libraries read these as they are imported
    from generated_scripts import checking, executing, reporting, sampling

    recipes = sampling.covering_sample(args.seed) if args.cover else sampling.sample(args.count, args.seed)
    recipes = [recipe for recipe in recipes if any(args.only in each.label for each in recipe.ingredients)]
    if not recipes:
        parser.error("no script is left to check; see --count and --only")
    if message := sampling.left_out():
        print(message)
    results = [checking.check(recipe, args.cache) for recipe in track(recipes, console=Console(stderr=True))]
    versions = executing.versions("\n".join(recipe.script for recipe in recipes))
    print("libraries:", ", ".join(f"{name} {version}" for name, version in versions.items()))
    print(reporting.summary(results))
    if args.failures:
        print(f"\n{reporting.write_failures(results, args.failures)} scripts written to {args.failures}")
    return int(any(result.contradiction for result in results) or reporting.decided_share(results) < 0.9)


if __name__ == "__main__":
    raise SystemExit(main())
