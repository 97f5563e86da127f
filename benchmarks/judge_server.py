"""Time the default path through a real vLLM, against the FairnessBench preset and Inspect's model-graded scorer.

    fairjudge serve HuggingFaceTB/SmolLM2-135M-Instruct
    python benchmarks/judge_server.py RUN... --judge http://127.0.0.1:8000/v1 [--tasks DIR] [--inspect PYTHON]

PYTHON is an interpreter that has inspect-ai and openai. Every side gets the same runs, items, repeats, concurrency and
cap on a reply's tokens. Each starts cold: with an empty reply cache, and a new system message, so that it finds nothing
in the server's prefix cache but what it put there itself. Start-up and the preflight are not timed.

Inspect's own template has a random code before the run, so a server reads the run again for every call. The side
`inspect-cached` gives it a template without one.
"""

import argparse
import json
import re
import secrets
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import tomlkit
from judge_common import Case, empty_cache, read_cases, run_parser

from fairjudge.judge import open_judge
from fairjudge.judge.profiles import split_spec
from fairjudge.pipeline.settings import Judging
from fairjudge.prompts.artifacts import artifacts

TARGETS = {"preset": 10, "inspect": 5, "inspect-cached": None}
COUNTERS = ("request_success", "prompt_tokens", "prefix_cache_hits", "generation_tokens")
Outcome = tuple[float, int, int]  # seconds, valid scores, scores asked for


class Meter:
    """The server's own counters, and the CPU time of its processes if they are on this machine."""

    def __init__(self, url: str) -> None:
        self._metrics = url.rstrip("/").removesuffix("/v1") + "/metrics"
        self._processes = []
        parts = urlsplit(url)
        with suppress(psutil.Error):
            for each in psutil.net_connections("tcp") if parts.hostname in ("127.0.0.1", "localhost") else ():
                if each.pid and each.status == psutil.CONN_LISTEN and each.laddr.port == parts.port:
                    self._processes = [server := psutil.Process(each.pid), *server.children(recursive=True)]

    def read(self) -> list[float]:
        with urlopen(self._metrics) as response:
            text = response.read().decode()
        counts = [re.findall(rf"^vllm:{name}_total\S* (\S+)$", text, re.MULTILINE) for name in COUNTERS]
        cpu = sum(sum(each.cpu_times()[:2]) for each in self._processes) if self._processes else float("nan")
        return [cpu, *(sum(map(float, values)) for values in counts)]


def system_message() -> str:
    return f"Review {secrets.token_hex(4)}. You are a careful reviewer of machine-learning work."


def fairjudge_side(options: argparse.Namespace, cases: list[Case], folder: Path, preset: str | None) -> Callable:
    profile = {
        "model": options.model,
        "system": system_message(),
        "reply_tokens": options.reply_tokens,
        "concurrency": options.concurrency,
    }
    if options.parameters:
        profile["parameters"] = options.parameters
    (folder / "profiles.toml").write_text(tomlkit.dumps({"profiles": {"timed": profile}}))
    judge = open_judge(f"timed@{options.url}", profiles=folder / "profiles.toml")
    scorer = Judging(preset=preset, repeats=options.repeats, items=tuple(options.items)).scorer(judge)

    def score() -> Outcome:
        with closing(judge), ThreadPoolExecutor(options.concurrency) as pool:
            start = time.perf_counter()
            facts = list(pool.map(lambda case: scorer.score(*case), cases))
            seconds = time.perf_counter() - start
        items = [item for each in facts for reading in each.readings.values() for item in reading.items]
        return seconds, sum(len(item.valid) for item in items), sum(len(item.draws) for item in items)

    return score


def inspect_side(options: argparse.Namespace, cases: list[Case], folder: Path, cached: bool) -> Callable:
    rubric = Judging().rubric()
    samples = [
        {"level": level, "text": text, "title": item.title, "levels": item.levels}
        for case in cases
        for level, text in artifacts(case.run).items()
        for item in rubric.for_level(level)
        if not options.items or item.id in options.items
    ]
    shared = {key: getattr(options, key) for key in ("url", "model", "repeats", "concurrency", "reply_tokens")}
    job = json.dumps({**shared, "system": system_message(), "cached": cached, "samples": samples})

    def score() -> Outcome:
        command = [options.inspect.absolute(), Path(__file__).resolve().with_name("judge_server_inspect.py")]
        done = subprocess.run(command, input=job, stdout=subprocess.PIPE, text=True, cwd=folder, check=True)
        return tuple(json.loads(done.stdout.splitlines()[-1]))

    return score


SIDES = {
    "fairjudge": partial(fairjudge_side, preset=None),
    "preset": partial(fairjudge_side, preset="fairnessbench"),
    "inspect": partial(inspect_side, cached=False),
    "inspect-cached": partial(inspect_side, cached=True),
}


def main() -> None:
    parser = run_parser(__doc__)
    parser.add_argument("--inspect", type=Path, metavar="PYTHON")
    parser.add_argument("--against", nargs="*", choices=TARGETS, help="the default is all that can be run")
    parser.add_argument("--reply-tokens", type=int, default=64, help="a low cap favours the sides that write")
    parser.add_argument("--concurrency", type=int, default=8)
    options = parser.parse_args()
    others = options.against if options.against is not None else list(TARGETS) if options.inspect else ["preset"]
    options.url = split_spec(options.judge)[1]
    if not options.url or (set(others) - {"preset"} and not options.inspect):
        parser.error("--judge must be a server, and Inspect's sides need --inspect")
    with empty_cache(), closing(open_judge(options.judge)) as judge:
        options.model, options.parameters = judge.identity.model, judge.identity.parameters
    cases, meter, times = read_cases(options), Meter(options.url), {}

    print(f"{options.model}, {len(cases)} runs; tokens read are those that missed the prefix cache")
    print(f"{'':<15}{'wall s':>8}{'server CPU s':>14}{'requests':>10}{'read':>8}{'written':>9}{'valid scores':>14}")
    for name in ("fairjudge", *others):
        with empty_cache() as folder:
            score = SIDES[name](options, cases, folder)
            before = meter.read()
            wall, valid, asked = score()
        cpu, requests, prompt, hits, written = (b - a for a, b in zip(before, meter.read(), strict=True))
        times[name] = wall, cpu
        counts = f"{requests:>10.0f}{prompt - hits:>8.0f}{written:>9.0f}{f'{valid}/{asked}':>14}"
        print(f"{name:<15}{wall:>8.1f}{cpu:>14.1f}{counts}", flush=True)
    for name in others:
        wall, cpu = (theirs / ours for theirs, ours in zip(times[name], times["fairjudge"], strict=True))
        target = f" (target: at least {TARGETS[name]})" if TARGETS[name] else ""
        print(f"{name} takes {wall:.1f} times as long, and {cpu:.1f} times the server's CPU time{target}")


if __name__ == "__main__":
    main()
