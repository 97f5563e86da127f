"""Show that masking credentials takes linear time, on an ordinary log and on text made to be slow.

    python benchmarks/masking.py [--megabytes 8]

Each text is masked as one step of a run, at a quarter of the size and at the full size. Linear time gives a ratio of
CPU times near 4. The exit status is 1 if a ratio is above 6.
"""

import argparse
import base64
import hashlib
import random
import sys
import time
from collections.abc import Callable

from fairjudge.core.credentials import masked_run
from fairjudge.core.run import Run, Step


def key(number: int) -> str:
    return hashlib.sha256(str(number).encode()).hexdigest()[:32]


def line(number: int) -> str:
    return f"epoch {number}: loss 0.{number % 9973} ratio 0.8, 512 tokens, saved to checkpoints/model_{number}.pt 🎉\n"


PIECES: dict[str, Callable[[int], str]] = {
    "ordinary": line,
    "ordinary, one key": lambda n: line(n) if n else f"API_KEY={key(n)}\n",
    "image": lambda n: base64.b64encode(random.Random(n).randbytes(3000)).decode(),
    "a new key a line": lambda n: f"API_KEY={key(n)}\n",
    "names alone": lambda _: "password=token:key ",
    "open quotes": lambda _: 'secret="a://b:curl mysql ',
    "key headers": lambda _: "-----BEGIN PRIVATE" + " KEY----- Comment: ",
}


def seconds(piece: Callable[[int], str], size: int) -> float:
    text = "".join(map(piece, range(size // len(piece(1000)))))
    run = Run(id="", name="", path="", format="plain", steps=(Step(role="output", text=text),))
    start = time.process_time()
    masked_run(run)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=8)
    size, ratios = int(parser.parse_args().megabytes * 1e6), []
    for name, piece in PIECES.items():
        small, large = seconds(piece, size // 4), seconds(piece, size)
        ratios.append(large / small)
        print(f"{name:20} {large:6.2f} CPU seconds, {ratios[-1]:.1f} times that of a quarter", flush=True)
    sys.exit(max(ratios) > 6)


if __name__ == "__main__":
    main()
