"""How often the corrected rate's 95% interval holds the truth, and how wide it is beside that of the sample alone.

    python benchmarks/corrected_rates.py [--repeats 2000] [--all]

Each repeat draws a study, flags it with errors, and reviews a random sample of its runs. The truth is the share of
that study's runs on which the flag holds. The sample alone gets Wilson's interval. For a like comparison it is also
given with the finite population correction, which the corrected rate has.
"""

import argparse
import itertools
import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from fairjudge.analysis.corrections.rates import Stratum, corrected_rate
from fairjudge.analysis.study_summaries import wilson

RATES = (0.01, 0.02, 0.05, 0.1, 0.3, 0.5, 0.8)
SIZES = ((56, 10), (56, 30), (200, 20), (200, 50), (1000, 10), (1000, 30), (1000, 100), (2000, 300))  # runs, reviewed

# For a true rate, the chance that a run with the fault is flagged, and the chance that one without it is.
ERRORS: dict[str, Callable[[float], tuple[float, float]]] = {
    "precision and recall of 90%": lambda rate: (0.9, 0.1 * rate / (1 - rate)),
    "90% of all verdicts right": lambda _: (0.9, 0.1),
    "never wrong": lambda _: (1.0, 0.0),
    "half are missed": lambda _: (0.5, 0.02),
    "no better than chance": lambda _: (0.3, 0.3),
}


class Simulated(NamedTuple):
    coverage: float
    width: float
    alone: float  # the mean width of Wilson's interval for the sample
    alone_finite: float


def simulate(rate: float, runs: int, reviewed: int, errors: str, repeats: int) -> Simulated:
    (found, alarm), rng = ERRORS[errors](rate), np.random.default_rng(0)
    chances = [rate * found, (1 - rate) * alarm, rate * (1 - found), (1 - rate) * (1 - alarm)]
    worth = reviewed * (runs - 1) / (runs - reviewed)
    estimate, results = cache(corrected_rate), []
    for study in rng.multinomial(runs, chances, size=repeats).tolist():  # hits, false alarms, misses, and the rest
        seen = rng.multivariate_hypergeometric(study, reviewed).tolist()
        _, low, high = estimate(*(Stratum(sum(study[n : n + 2]), sum(seen[n : n + 2]), seen[n]) for n in (0, 2)))
        truth, true = (study[0] + study[2]) / runs, seen[0] + seen[2]
        widths = (math.dist(*zip(wilson(true * size / reviewed, size))) for size in (reviewed, worth))
        results.append((low <= truth <= high, high - low, *widths))
    return Simulated(*np.mean(results, axis=0).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2000)
    parser.add_argument("--all", action="store_true", help="print every setting")
    arguments = parser.parse_args()
    print(f"{len(RATES) * len(SIZES)} settings a row, {arguments.repeats} repeats each")
    print("| flags | coverage: least, mean | width against the sample alone: mean, most | with its correction |")
    for errors in ERRORS:
        settings = itertools.product(RATES, SIZES)
        found = {(rate, *size): simulate(rate, *size, errors, arguments.repeats) for rate, size in settings}
        coverage, width, alone, finite = np.array(list(found.values())).T
        ratios = " | ".join(f"{ratio.mean():.2f}, {ratio.max():.2f}" for ratio in (width / alone, width / finite))
        print(f"| {errors} | {coverage.min():.1%}, {coverage.mean():.1%} | {ratios} |")
        for (rate, runs, reviewed), each in found.items() if arguments.all else ():
            figures = f"{each.coverage:.1%} covered, {each.width:.3f} wide, {each.alone:.3f} alone"
            print(f"  rate {rate:.0%}, {reviewed} of {runs} reviewed: {figures}")


if __name__ == "__main__":
    main()
