"""Start vLLM for a profile, wait until it is ready, and explain it when it fails."""

import http.client
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import psutil

from fairjudge.core.errors import InputError, JudgeError
from fairjudge.judge.profiles import Profile, licence_advice

# What vLLM and the libraries under it print.
_SYMPTOMS = {
    "licence": r"GatedRepoError|gated repo|Access to model \S+ is restricted",
    "context": r"max_model_len \(\d+\) is greater than the derived",
    "memory": r"out of memory|OutOfMemory|MemoryError|available KV cache memory|No available memory for the cache"
    r"|Free memory on device|can(no|')t allocate memory|can be stored in KV cache",
    "device": r"Failed to infer device type|libcuda\.so.*cannot open|no NVIDIA driver|No CUDA GPUs",
    "download": r"RepositoryNotFound|Invalid repository ID|not a valid model identifier|couldn't connect to",
    "crash": r"EngineDeadError",
}


def find_vllm(executable: str | None) -> str:
    beside_python = Path(sys.executable).with_name("vllm")  # in a virtual environment that is not activated
    for candidate in [executable] if executable else ["vllm", str(beside_python)]:
        if found := shutil.which(candidate):
            return found
    missing = f"{executable} is not a program that can be run" if executable else "there is no `vllm` on PATH"
    raise JudgeError(
        f"vLLM was not found: {missing}. Install it, best in an environment of its own (`pip install vllm`; it needs "
        "a GPU), and give its path with --vllm. The embedded judge needs no server: --judge granite-2b."
    )


def _flag(argument: str) -> str:
    return argument.partition("=")[0].partition(".")[0].replace("_", "-").replace("--no-", "--")


def option(arguments: Sequence[str], flag: str) -> str | None:
    """Return the value that vLLM will take for a flag: the last."""
    values = [
        argument.partition("=")[2] or following
        for argument, following in zip(arguments, [*arguments[1:], ""], strict=True)
        if _flag(argument) == flag
    ]
    return values[-1] if values else None


def vllm_arguments(profile: Profile, extra: Sequence[str]) -> list[str]:
    """Return what follows the executable. The user's options come last, and so win."""
    given = [*profile.vllm_args, *extra]
    ours = {
        "--host": "127.0.0.1",  # vLLM's own default is every interface, with no key
        "--port": 8000,
        "--max-model-len": profile.context,
        "--dtype": profile.dtype,
        "--revision": profile.revision,
        "--generation-config": "vllm",  # not the model's own top-k and penalties
        # Otherwise a reply in JSON may run on in white space.
        "--structured-outputs-config": '{"backend": "xgrammar", "disable_any_whitespace": true}',
    }
    kept = {flag: value for flag, value in ours.items() if value and flag not in map(_flag, given)}
    return ["serve", profile.model, *(str(word) for pair in kept.items() for word in pair), *given]


def serve(profile: Profile, executable: str | None, extra: Sequence[str], *, ready: Callable[[str], None]) -> None:
    """Run until vLLM ends or we are interrupted. `ready` gets the URL; vLLM's own output goes to stderr."""
    command = [find_vllm(executable), *vllm_arguments(profile, extra)]
    host, port = _address(command)
    key = option(command, "--api-key")
    print("Starting:", shlex.join(word.replace(key, "***") if key else word for word in command), file=sys.stderr)
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"VLLM_NO_USAGE_STATS": "1", "PYTHONUNBUFFERED": "1"},
        )
    except OSError as error:
        raise JudgeError(f"cannot run {command[0]}: {error.strerror}") from error
    symptoms: set[str] = set()
    reader = threading.Thread(target=_relay, args=(process, symptoms), daemon=True)
    reader.start()
    secure = option(command, "--ssl-certfile") is not None
    was_ready = False
    try:
        while process.poll() is None and not was_ready:  # no deadline: a download may take hours
            was_ready = _answers(host, port, secure)
            time.sleep(0.2)
        if was_ready:
            symptoms.clear()
            ready(f"http{'s' * secure}://{f'[{host}]' if ':' in host else host}:{port}/v1")
        status = process.wait()
    finally:
        _stop(process)
    reader.join(timeout=5)
    if status or not was_ready or "crash" in symptoms:  # after a crash of its engine, vLLM exits with 0
        when = "" if was_ready else " before it was ready"
        raise JudgeError(f"vLLM ended{when}, with status {status}. {_explain(profile, symptoms, status)}")


def _address(command: Sequence[str]) -> tuple[str, int]:
    """Return where to reach the server. The port must be free, or another server's answer would pass for ours."""
    host, port = option(command, "--host") or "127.0.0.1", option(command, "--port") or ""
    if not port.isdecimal() or not 0 < int(port) < 65536:
        raise InputError(f"--port must be a number from 1 to 65535, not {port!r}")
    try:
        socket.create_server((host, int(port)), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise JudgeError(
            f"cannot listen on {host}:{port} ({error.strerror}). Stop the server there, or end the command with "
            "`-- --port PORT`."
        ) from error
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), int(port)


def _answers(host: str, port: int, secure: bool) -> bool:
    if secure:  # its certificate need not name this address; vLLM listens only once the model is loaded
        with suppress(OSError), socket.create_connection((host, port), timeout=5):
            return True
        return False
    for path in ("/health", "/v1/models"):
        with suppress(OSError, http.client.HTTPException), closing(http.client.HTTPConnection(host, port, 5)) as link:
            link.request("GET", path)
            if link.getresponse().status == 200:
                return True
    return False


def _relay(process: subprocess.Popen[bytes], symptoms: set[str]) -> None:
    for raw in process.stdout or ():
        line = raw.decode(errors="replace")
        symptoms.update(name for name, pattern in _SYMPTOMS.items() if re.search(pattern, line, re.IGNORECASE))
        with suppress(OSError):  # keep draining even if nobody reads: a full pipe would stall the server
            print(line, end="", file=sys.stderr, flush=True)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Stop a process with its workers, which would otherwise keep the GPU."""
    if process.poll() is not None:
        return
    with suppress(psutil.NoSuchProcess):
        family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.terminate()
        for member in psutil.wait_procs(family, timeout=15)[1]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def _explain(profile: Profile, symptoms: set[str], status: int) -> str:
    size = f" The weights alone take about {2 * profile.parameters:.0f} GB." if profile.parameters else ""
    advice = {  # the most specific first
        "licence": licence_advice(profile.model),
        "context": "The context is longer than the model allows: lower --max-model-len, or the profile's `context`.",
        "memory": f"There is too little memory for {profile.model}.{size} After `--`, give a shorter --max-model-len, "
        "a higher --gpu-memory-utilization, --tensor-parallel-size with more GPUs, or --quantization; or choose a "
        "smaller judge.",
        "device": "It found no GPU that it can use. The embedded judge runs on a CPU: --judge granite-2b.",
        "download": f"It could not get {profile.model}: check the name and the network."
        + (f" {licence_advice(profile.model)}" if profile.gated else ""),
    }
    if found := next((name for name in advice if name in symptoms), None):
        return advice[found]
    if status in (-9, 137):
        return f"It was killed, which the system does when memory runs out. {advice['memory']}"
    return "Its own messages are above."
