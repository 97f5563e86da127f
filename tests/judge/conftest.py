import itertools
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from tiny_models import tiny_model

from fairjudge.judge import open_judge

FAIRJUDGE = [sys.executable, "-c", "from fairjudge.cli import main; main()"]
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


class FakeServer:
    """A server for injecting faults. `answer(body, index)` gives each choice after the preflight: a text, the fields
    of a choice, or (status, body) for the whole response."""

    def __init__(self, *, lacks=(), refuses=(), card=None, thinks=False):
        self.lacks, self.refuses, self.thinks = set(lacks), set(refuses), thinks
        self.cards = [{"id": "acme/judge", "max_model_len": 32768} | (card or {})]
        self.metrics = ""
        self.answer = None
        self.down = None
        self.key = None
        self.reads_at_most = 10**9
        self.requests, self.probes, self.paths, self.headers = [], [], [], []
        self.replies = 0
        self._serial = itertools.count()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                fake.paths.append(self.path)
                fake.headers.append(self.headers)
                status, document = fake.respond(self.path, json.loads(raw or "null"), self.headers)
                data = (document if isinstance(document, str) else json.dumps(document)).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.send_header("retry-after-ms", "1")
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *_):  # a client that timed out has hung up
                pass

        self._server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def respond(self, path, body, headers):
        if self.key and headers["Authorization"] != self.key:
            return 401, {"error": f"bad key {headers['Authorization']}"}
        if path == "/v1/models" and "models" not in self.lacks:
            return 200, {"data": self.cards}
        if path == "/tokenize" and "tokenize" not in self.lacks:
            return 200, {"count": len(body.get("prompt", "").split())}
        if path == "/metrics" and self.metrics:
            return 200, self.metrics
        if path != "/v1/chat/completions":
            return 404, {"detail": "Not Found"}
        return self.down or self._complete(body)

    def _complete(self, body):
        if self.refuses & body.keys():
            return 400, {"error": {"message": "unknown parameter"}}
        content = body["messages"][-1]["content"]
        probe = content.startswith(("Name a bird", "What is one plus one", "Hello."))
        (self.probes if probe else self.requests).append(body)
        choices = []
        for index in range(1 if "n" in self.lacks else body.get("n", 1)):
            given = self._plain(body) if probe or not self.answer else self.answer(body, index)
            if isinstance(given, tuple):
                return given
            fields = {"content": given} if isinstance(given, str) else dict(given)
            finish = fields.pop("finish", "length" if body["max_tokens"] == 1 else "stop")
            tokens = fields.pop("tokens", None)
            if probe and body["max_tokens"] == 1:
                tokens = [("2", [("2", -0.1)])]
            choice = {"index": index, "message": fields, "finish_reason": finish}
            if tokens and body.get("logprobs") and "logprobs" not in self.lacks:
                choice["logprobs"] = {"content": [self._position(*each) for each in tokens]}
            choices.append(choice)
        self.replies += len(choices)
        return 200, {"choices": choices, "usage": {"prompt_tokens": min(len(content) // 2, self.reads_at_most)}}

    def _plain(self, body):
        if body["max_tokens"] == 1:
            return "2"
        thought = {"reasoning": "Let me see."} if self.thinks else {}
        if "at random" in body["messages"][-1]["content"]:
            return "Wren" if "variety" in self.lacks else f"Wren {next(self._serial)}"
        if "response_format" in body and "schemas" not in self.lacks:
            keys = body["response_format"]["json_schema"]["schema"]["properties"]
            fields = {key: kind["enum"][1] if "enum" in kind else "Because." for key, kind in keys.items()}
            return {"content": json.dumps(fields), **thought}
        return {"content": "Answer: 2", **thought}

    @staticmethod
    def _position(token, top=()):
        alternatives = [{"token": each, "logprob": logprob} for each, logprob in top]
        return {"token": token, "logprob": dict(top).get(token, 0.0), "top_logprobs": alternatives}


@pytest.fixture
def fake():
    servers = []

    def start(**options):
        servers.append(FakeServer(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def opened(tmp_path):
    """Open a judge, which is closed after the test. Keyword arguments are the keys of a profile called `mine`."""
    judges = []

    def open_(spec, **keys):
        path = tmp_path / "profiles.toml"
        path.write_text("[profiles.mine]\n" + "".join(f"{key} = {json.dumps(each)}\n" for key, each in keys.items()))
        judges.append(open_judge(str(spec), profiles=path if keys else None))
        return judges[-1]

    yield open_
    for judge in judges:
        judge.close()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    return lambda name="llama": root / name if (root / name).exists() else tiny_model(root / name, name)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@pytest.fixture
def free_port():
    return _free_port()


@pytest.fixture(scope="session")
def fairjudge_command():
    return FAIRJUDGE


@dataclass
class RealServer:
    spec: str
    url: str
    log: Path

    def requests(self, path):
        time.sleep(0.5)  # its access log comes through a pipe
        return self.log.read_text(errors="replace").count(f"POST {path} ")


@pytest.fixture(scope="module")
def llama_cpp(tmp_path_factory):
    """The URL of SmolLM2 on a real llama.cpp, which has its default of four slots."""
    executable = os.environ.get("FAIRJUDGE_TEST_LLAMA_CPP")
    if not executable:
        pytest.skip("needs a real llama.cpp: set FAIRJUDGE_TEST_LLAMA_CPP to the script of .ci/install-llama-cpp")
    log, port = tmp_path_factory.mktemp("llama") / "log", _free_port()
    command = [executable, "--port", str(port), "--ctx-size", "2048", "--threads", "1", "--no-warmup"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while not _is_healthy(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")[-4000:]
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_healthy(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as link:
        link.request("GET", "/health")
        return link.getresponse().status == 200
    return False


@pytest.fixture(scope="module")
def vllm(tmp_path_factory):
    """SmolLM2 on a real vLLM, started by `fairjudge serve`."""
    executable = os.environ.get("FAIRJUDGE_TEST_VLLM")
    if not executable:
        pytest.skip("needs a real vLLM: set FAIRJUDGE_TEST_VLLM to its command")
    log = tmp_path_factory.mktemp("vllm") / "log"
    command = [*FAIRJUDGE, "serve", SMOLLM, "--vllm", executable, "--", "--port", str(_free_port())]
    with log.open("w") as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as server:
        deadline = threading.Timer(600, server.terminate)
        deadline.start()
        try:
            spec = server.stdout.readline().strip()
            deadline.cancel()
            assert spec, log.read_text(errors="replace")[-4000:]
            yield RealServer(spec, spec.partition("@")[2], log)
        finally:
            deadline.cancel()
            server.terminate()
