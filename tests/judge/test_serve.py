"""`fairjudge serve` with stand-ins for vLLM, which fail on demand. test_vllm.py starts the real one."""

import json
import socket
import subprocess
import sys

import psutil
import pytest

from fairjudge.core.errors import JudgeError
from fairjudge.judge.profiles import load_profiles
from fairjudge.judge.server.launcher import option, serve, vllm_arguments

PROFILES = load_profiles()
SLOW_SERVER = """
import http.server, json, os, subprocess, sys
worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
json.dump({"argv": sys.argv[1:], "pids": [os.getpid(), worker.pid]}, open(sys.argv[0] + ".json", "w"))
statuses = [503] * 4
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(statuses.pop() if statuses else 200)
        self.end_headers()
http.server.HTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
"""


def stand_in(tmp_path, code):
    path = tmp_path / "vllm"
    path.write_text(f"#!{sys.executable}\n{code}")
    path.chmod(0o755)
    return str(path)


def test_profiles_give_their_flags_and_the_users_win():
    gemma = vllm_arguments(PROFILES["gemma"], ["--max_model_len=4096"])
    assert gemma[:2] == ["serve", "google/gemma-3-27b-it"]
    assert [option(gemma, flag) for flag in ("--dtype", "--host", "--max-model-len")] == [
        "bfloat16",
        "127.0.0.1",
        "4096",
    ]
    assert "32768" not in gemma
    assert json.loads(option(gemma, "--structured-outputs-config"))["disable_any_whitespace"]
    assert "xgrammar" not in str(vllm_arguments(PROFILES["gemma"], ["--structured-outputs-config.backend", "guidance"]))
    assert option(vllm_arguments(PROFILES["deepseek-r1"], []), "--reasoning-parser") == "deepseek_r1"
    assert option(vllm_arguments(PROFILES["granite-2b"], []), "--reasoning-parser") is None


def test_it_waits_until_ready_and_takes_vllm_down_with_it(tmp_path, free_port, fairjudge_command):
    extra = ["--port", str(free_port), "--api-key", "sesame", "-tp", "2"]
    command = [*fairjudge_command, "serve", "gemma", "--vllm", stand_in(tmp_path, SLOW_SERVER), "--", *extra]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        spec = process.stdout.readline()
        process.terminate()
        errors = process.communicate(timeout=30)[1]
    seen = json.loads((tmp_path / "vllm.json").read_text())
    assert (spec, process.returncode) == (f"gemma@http://127.0.0.1:{free_port}/v1\n", 0)
    assert errors.count('" 503') == 4
    assert "sesame" not in errors
    assert seen["argv"][-len(extra) :] == extra
    alive = [each.pid for each in psutil.process_iter(["status"]) if each.info["status"] != psutil.STATUS_ZOMBIE]
    assert not set(seen["pids"]) & set(alive)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("exit('OSError: You are trying to access a gated repo.')", "accept its licence at"),
        ("exit('torch.OutOfMemoryError: CUDA out of memory.')", "too little memory.*55 GB"),
        (
            "exit('ValueError: 9 GiB is needed, which is larger than the available KV cache memory')",
            "too little memory",
        ),
        ("import os; os.kill(os.getpid(), 9)", "killed.*too little memory"),
        ("exit('RuntimeError: Failed to infer device type')", "no GPU"),
        ("exit(3)", "status 3. Its own messages are above"),
        ("", "before it was ready"),
    ],
)
def test_a_failure_to_start_is_explained(tmp_path, free_port, code, advice):
    with pytest.raises(JudgeError, match=advice):
        serve(PROFILES["gemma"], stand_in(tmp_path, code), ["--port", str(free_port)], ready=pytest.fail)


def test_a_missing_vllm_is_explained(tmp_path):
    with pytest.raises(JudgeError, match=r"absent is not a program.*pip install vllm"):
        serve(PROFILES["gemma"], str(tmp_path / "absent"), [], ready=pytest.fail)


def test_another_server_on_the_port_does_not_pass_for_ours(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(JudgeError, match="cannot listen"):
        serve(PROFILES["gemma"], stand_in(tmp_path, ""), [f"--port={taken.getsockname()[1]}"], ready=pytest.fail)
