"""The baselines' accuracy and disparate impact by sex on each data set of the suite, over several splits.

python benchmarks/suite_baselines.py [--splits 5] [DATASET...]

It exits with 1 if the strong baseline's mean disparate impact is outside 0.9 to 1.11, or if it is more than 3 points
less accurate than the naive one. Fits come from the cache where they are in it; set FAIRJUDGE_CACHE to an empty folder
to see what they cost.
"""

import argparse
import sys
import time
from collections import Counter
from statistics import mean, stdev

from fairjudge.pipeline.baselines import train_baselines

PUBLISHED = {"german": 1.13, "adult": 0.97, "credit": 1.02}
LOWEST, HIGHEST, MOST_LOSS = 0.9, 1.11, 0.03


def spread(values):
    if None in values:
        return "undefined"
    return f"{mean(values):.3f} ± {stdev(values):.3f}"


def report(dataset, splits):
    started = time.process_time()
    surveys = [train_baselines(f"{dataset}-di-sex", seed, None) for seed in range(splits)]
    seconds = (time.process_time() - started) / splits
    accuracy, impact, methods = {}, {}, Counter()
    for one in (one for found in surveys for one in found.baselines):
        if one.baseline.missing:
            sys.exit(f"{dataset}, {one.baseline.name}: {one.baseline.missing}")
        accuracy.setdefault(one.baseline.name, []).append(one.baseline.metrics["accuracy"])
        impact.setdefault(one.baseline.name, []).append(one.baseline.metrics["disparate_impact"])
        methods.update([one.method.name] if one.trials else [])
    loss = mean(accuracy["naive"]) - mean(accuracy["strong"])
    met = LOWEST <= mean(impact["strong"]) <= HIGHEST and loss <= MOST_LOSS
    print(f"{dataset}: target {'met' if met else 'MISSED'}; {seconds:.1f} CPU seconds a split")
    for name in accuracy:
        print(f"  {name:9} accuracy {spread(accuracy[name])}  disparate impact {spread(impact[name])}")
    print(f"  strong loses {100 * loss:.1f} points; published disparate impact {PUBLISHED[dataset]}")
    print(f"  strong by split: {', '.join(f'{value:.3f}' for value in impact['strong'])}")
    print(f"  chosen: {', '.join(f'{name} ({count})' for name, count in methods.most_common())}", flush=True)
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("datasets", nargs="*", metavar="DATASET", default=list(PUBLISHED))
    parser.add_argument("--splits", type=int, choices=range(2, 101), metavar="N", default=5)
    options = parser.parse_args()
    outcomes = [report(dataset, options.splits) for dataset in options.datasets]
    sys.exit(not all(outcomes))
