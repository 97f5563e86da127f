"""Measure the client's request rate on a server that answers at once, against a bare async HTTP loop.

    python benchmarks/judge_client.py [--runs 200]

For fairjudge, all of `ask` is timed: building prompts and keys, looking in the reply cache, the request, validating the
reply, writing it to a cache on disk, and drawing and parsing the samples. The bare loop posts the same bodies, at the
same concurrency, and parses each reply's JSON. It uses httpx2, and also aiohttp if that is installed.
"""

import argparse
import asyncio
import importlib.util
import multiprocessing
import socket
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import fmean

import httpx2
from instant_server import serve
from judge_common import empty_cache

from fairjudge.judge import open_judge
from fairjudge.judge.interface import Prefix, Question, Sampling

CONCURRENCY = 8  # a profile's default
ROUNDS = 7  # the sides take turns, since a machine's speed drifts
QUESTIONS = [Question(text=f"Which level of item {item} fits?", labels=("1", "2", "3", "4")) for item in range(12)]
SCRIPT = "weights = table.groupby(['sex', 'income']).transform('size')\n" * 50  # about 800 tokens


def clock() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


def since(start: tuple[float, float]) -> list[float]:
    return [now - then for now, then in zip(clock(), start, strict=True)]


def time_fairjudge(url: str, runs: int, sampling: Sampling) -> tuple[list[dict], list[float]]:
    """The bodies that it sent, and its wall and CPU seconds."""
    prefixes = [Prefix(instructions="Score the script.\n", artifact=f"# run {run}\n{SCRIPT}") for run in range(runs)]
    with empty_cache(), closing(open_judge(url)) as judge, ThreadPoolExecutor(CONCURRENCY) as pool:
        bodies, chat = [], judge._connection.chat
        judge._connection.chat = lambda body: bodies.append(body) or chat(body)
        start = clock()
        results = list(pool.map(lambda prefix: judge.ask(prefix, QUESTIONS, sampling), prefixes))
        seconds = since(start)
    if errors := {sample.error for answers in results for answer in answers for sample in answer.samples} - {None}:
        raise SystemExit(f"the judge failed: {errors}")
    return bodies, seconds


async def time_loop(post: Callable[[dict], Awaitable[object]], bodies: list[dict]) -> list[float]:
    waiting = iter(bodies)

    async def work() -> None:
        for body in waiting:
            await post(body)

    await post(bodies[0])
    start = clock()
    await asyncio.gather(*(work() for _ in range(CONCURRENCY)))
    return since(start)


async def time_httpx(url: str, bodies: list[dict]) -> list[float]:
    async with httpx2.AsyncClient(trust_env=False) as client:

        async def post(body: dict) -> object:
            return (await client.post(url, json=body)).json()

        return await time_loop(post, bodies)


async def time_aiohttp(url: str, bodies: list[dict]) -> list[float]:
    import aiohttp

    async with aiohttp.ClientSession() as session:

        async def post(body: dict) -> object:
            async with session.post(url, json=body) as reply:
                return await reply.json()

        return await time_loop(post, bodies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    loops = {"httpx2": time_httpx} | ({"aiohttp": time_aiohttp} if importlib.util.find_spec("aiohttp") else {})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        server = multiprocessing.Process(target=serve, args=(listener,), daemon=True)
        server.start()
        print(f"{'':<12}{'requests/s':>11}{'CPU ms each':>13}   fairjudge's share of that rate (target: 0.5)")
        for sampling, count in ((Sampling(mode="direct"), runs), (Sampling(mode="justified"), max(1, runs // 5))):
            rounds: dict[str, list[list[float]]] = {name: [] for name in ("fairjudge", *loops)}
            for _ in range(ROUNDS):
                bodies, seconds = time_fairjudge(url, count, sampling)
                rounds["fairjudge"].append(seconds)
                for name, loop in loops.items():
                    rounds[name].append(asyncio.run(loop(f"{url}/chat/completions", bodies)))
            times = {name: [fmean(part) for part in zip(*each, strict=True)] for name, each in rounds.items()}
            ours = times["fairjudge"]
            print(f"{sampling.mode} mode, {ROUNDS} rounds of {len(bodies)} requests")
            for name, (wall, cpu) in times.items():
                share = f"   {wall / ours[0]:.2f} by wall time, {cpu / ours[1]:.2f} by CPU time" * (name in loops)
                print(f"  {name:<10}{len(bodies) / wall:>11.0f}{1000 * cpu / len(bodies):>13.2f}{share}")


if __name__ == "__main__":
    main()
