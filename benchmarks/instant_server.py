"""A stand-in for vLLM that answers at once, for the benchmarks of the client and of a whole job."""

import asyncio
import json
import os
import re
import socket
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

KEPT_REQUESTS = 2000


def response(document: object) -> bytes:
    data = json.dumps(document).encode()
    return b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(data), data)


def completion(*texts: str, **fields: object) -> bytes:
    choices = [{"message": {"content": text}, "finish_reason": "stop", **fields} for text in texts]
    return response({"choices": choices, "usage": {"prompt_tokens": 900, "completion_tokens": 1}})


def logprobs(*labels: str) -> dict:
    """Twenty tokens, of which a grammar has masked all but the labels."""
    top = [{"token": each, "logprob": -1.5 if each in labels else -9999.0} for each in (*labels, *"ABCDEFGHIJKLMOPQRS")]
    return {"content": [{**top[1], "top_logprobs": top[:20]}]}


def serve(listener: socket.socket, model: str = "instant", log: Path = Path(os.devnull)) -> None:
    """Answer for ever. `log` gets a line for each chat request, which for the first of them is its body."""
    card = {"id": model, "owned_by": "vllm", "permission": [{}], "max_model_len": 8192}
    responses = {  # by the first of these signs that is in the request
        b"GET /v1/models": response({"data": [card]}),
        b"POST /tokenize": response({"count": 30}),
        b"kestrel-41": completion('{"answer": "kestrel-41"}'),
        b'"n": 2': completion("2", "3", logprobs=logprobs(*"1234")),
        b"justification": completion('{"score": 2, "justification": "It reweighs the data, and measures nothing."}'),
        b'["Yes"': completion("No", logprobs=logprobs("Yes", "No")),
        b"": completion("2", logprobs=logprobs(*"1234")),
    }
    calls = count()

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := await reader.readuntil(b"\r\n\r\n"):
                length = re.search(rb"(?i)content-length: (\d+)", head)
                body = await reader.readexactly(int(length[1]) if length else 0)
                if b"/chat/completions" in head:
                    lines.write(body * (next(calls) < KEPT_REQUESTS) + b"\n")
                request = head + body[-1000:]
                writer.write(next(reply for sign, reply in responses.items() if sign in request))

    async def forever() -> None:
        await (await asyncio.start_server(answer, sock=listener)).serve_forever()

    with log.open("wb", buffering=0) as lines:
        asyncio.run(forever())
