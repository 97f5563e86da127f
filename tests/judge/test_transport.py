"""Plain HTTP, against a server that sends scripted bytes."""

import socket
import threading
import time
from contextlib import closing, suppress

import pytest

from fairjudge.judge.server.transport import open_transport

HEAD = b"HTTP/1.1 200 OK\r\n"
WHOLE = HEAD + b"Content-Length: 2\r\n\r\nhi"


@pytest.fixture
def scripted():
    """`send = scripted(*connections)`. A connection is a list of replies, and is closed after the last."""
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"

    def serve(connections):
        for replies in connections:
            with suppress(OSError), listener.accept()[0] as link:
                for reply in replies:
                    link.recv(65536)
                    for part in [reply] if isinstance(reply, bytes) else reply:
                        link.sendall(part)

    def start(*connections):
        threading.Thread(target=serve, args=(connections,), daemon=True).start()
        return lambda seconds=20: transport.send(url, b"{}", seconds)

    with listener, closing(open_transport(url, {})) as transport:
        yield start


@pytest.mark.parametrize(
    "reply",
    [
        WHOLE,
        [bytes([each]) for each in WHOLE],
        HEAD + b"Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\ni\r\n0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\nServer: old\r\n\r\nhi",
        b"HTTP/1.1 100 Continue\r\n\r\n" + WHOLE,
    ],
)
def test_each_way_to_end_a_body_is_read(scripted, reply):
    status, _, data = scripted([reply])()
    assert (status, data) == (200, b"hi")


def test_a_connection_is_used_again_and_replaced_once_the_server_has_closed_it(scripted):
    send = scripted([WHOLE, WHOLE], [b"HTTP/1.1 429 Later\r\nRetry-After: 3\r\nContent-Length: 0\r\n\r\n"])
    assert [send().data, send().data, send().headers["retry-after"]] == [b"hi", b"hi", "3"]


@pytest.mark.parametrize("reply", [b"", WHOLE[:-1], b"SSH-2.0\r\n"])
def test_no_reply_half_of_one_or_another_protocol_is_a_failed_connection(scripted, reply):
    with pytest.raises(ConnectionError):
        scripted([reply])()


def test_a_reply_that_trickles_for_ever_times_out(scripted):
    def spaces():
        yield HEAD + b"Transfer-Encoding: chunked\r\n\r\n"
        while True:
            time.sleep(0.01)
            yield b"1\r\n \r\n"

    with pytest.raises(TimeoutError):
        scripted([spaces()])(0.2)
