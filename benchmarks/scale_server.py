"""The tests' fake judge, made to give each prompt its own fixed answers, and to be switched off and on."""

import runpy
import sys
import threading
import zlib
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))
FakeServer = runpy.run_path(str(TESTS / "judge/conftest.py"))["FakeServer"]


def prompt_of(body: dict) -> str:
    return body["messages"][-1]["content"]


def steady_answer(body: dict, index: int) -> dict:
    labels = ["Yes", "No"] if "Yes" in prompt_of(body)[-80:] else ["1", "2", "3", "4"]
    label = labels[zlib.crc32(f"{index}{prompt_of(body)}".encode()) % len(labels)]
    return {"content": label, "tokens": [(label, [(label, -0.1)])]}


class SteadyServer(FakeServer):
    def __init__(self) -> None:
        super().__init__()
        self.answer = steady_answer

    def start_again(self) -> None:
        """After `stop`, on the same port."""
        stopped = self._server
        self._server = type(stopped)(stopped.server_address, stopped.RequestHandlerClass)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
