"""Show how far a judge's direct and reasoned scores agree.

    python benchmarks/judge_modes.py RUN... --judge JUDGE [--tasks DIR] [--items ITEM...] [--level LEVEL]

Each mode is asked as `fairjudge score` asks it, so a small judge gets checklists in direct mode only. With
--no-checklists both get the same question. The reply cache is used, so an interrupted comparison resumes.
A pair is the two means over repeats for one item of one run; an item with no valid score in either mode is left out.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from judge_common import read_cases, run_parser
from rich.console import Console
from rich.progress import track
from scipy.stats import spearmanr

from fairjudge.core.vocabulary import CODE_AND_REASONING, Level
from fairjudge.judge import open_judge
from fairjudge.pipeline.settings import Judging


def agreement(pairs: list[tuple[float, float]]) -> str:
    direct, reasoned = np.array(pairs).T
    gap = abs(direct - reasoned)
    spearman = f"{spearmanr(direct, reasoned).statistic:.2f}" if np.ptp(direct) and np.ptp(reasoned) else "-"
    means = f"{direct.mean():>8.2f}{reasoned.mean():>10.2f}"
    return f"{len(pairs):>6}{means}{gap.mean():>10.2f}{(gap <= 0.5 + 1e-9).mean():>12.0%}{spearman:>10}"


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("--profiles", type=Path)
    parser.add_argument("--level", type=Level, choices=CODE_AND_REASONING)
    parser.add_argument("--no-checklists", dest="checklists", action="store_const", const=False)
    options = parser.parse_args()
    cases, means = read_cases(options), []
    judging = Judging(repeats=options.repeats, items=tuple(options.items), checklists=options.checklists)
    with closing(open_judge(options.judge, profiles=options.profiles)) as judge:
        for mode in ("direct", "reasoned"):
            scorer = replace(judging, mode=mode).scorer(judge)
            scorer = replace(scorer, levels=(options.level,)) if options.level else scorer
            with ThreadPoolExecutor(judge.identity.concurrency) as pool:
                scored = pool.map(scorer.score, *zip(*cases, strict=True))
                facts = list(track(scored, mode, len(cases), console=Console(stderr=True)))
            items = {
                (run, level, item.item): item
                for run, each in enumerate(facts)
                for level, reading in each.readings.items()
                for item in reading.items
            }
            means.append({key: item.mean for key, item in items.items() if item.mean is not None})
            valid = sum(len(item.valid) for item in items.values())
            asked = "checklists" if scorer.checklists else "a question an item"
            print(f"{judge.identity.name}, {mode} ({asked}): {valid} of {len(items) * options.repeats} scores valid")

    direct, reasoned = means
    groups: dict[str, list[tuple[float, float]]] = {}
    for key in (key for key in direct if key in reasoned):
        _, level, item = key
        for name in ("all", level, f"{level}: {item}"):
            groups.setdefault(name, []).append((direct[key], reasoned[key]))
    print(f"{'':<36}{'pairs':>6}{'direct':>8}{'reasoned':>10}{'mean gap':>10}{'within 0.5':>12}{'Spearman':>10}")
    for name, pairs in sorted(groups.items()):
        print(f"{name:<36}{agreement(pairs)}")


if __name__ == "__main__":
    main()
