"""Send one HTTP request to a server, and read its response. No redirect is followed, and nothing is tried again."""

import socket
import time
import weakref
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import httptools
import urllib3

_LOCAL = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
_KEPT_CONNECTIONS = 512  # the highest concurrency that a profile allows
_CONNECT_SECONDS = 10


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]  # found by their names in lower case
    data: bytes


def open_transport(url: str, headers: dict[str, str]) -> "Transport":
    """Return the transport to a server. It uses the environment's proxy unless the host is this machine.

    Raises urllib3's HTTPError if the URL or the proxy's cannot be used.
    """
    server = urllib3.util.parse_url(url)
    host = (server.host or "").strip("[]")
    proxies = {} if host in _LOCAL or proxy_bypass(host) else getproxies()
    proxy = proxies.get(server.scheme or "") or proxies.get("all")
    if server.scheme == "http" and not proxy:
        return DirectTransport((host, server.port or 80), {"Host": server.netloc or "", **headers})
    return PooledTransport(url, headers, proxy)


class Transport:
    """Safe for several threads."""

    def __init__(self) -> None:
        self._sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()

    def send(self, url: str, data: bytes | None, seconds: float) -> Response:
        """Send a GET, or with data a POST. Raises TimeoutError, or another OSError if the connection fails."""
        raise NotImplementedError

    def close(self) -> None:
        for each in list(self._sockets):  # closing alone wakes no waiting thread, and Ctrl-C would hang until it ends
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


class PooledTransport(Transport):
    """With TLS, or through a proxy."""

    def __init__(self, url: str, headers: dict[str, str], proxy: str | None) -> None:
        super().__init__()
        self._headers, self._pool = headers, _manager(proxy).connection_from_url(url)
        self._pool.ConnectionCls = _noting_sockets(self._pool.ConnectionCls, self._sockets)

    def send(self, url: str, data: bytes | None, seconds: float) -> Response:
        try:
            response = self._pool.urlopen(
                "GET" if data is None else "POST",
                url if url.lower().startswith("http:") else _target(url),  # a proxy needs a plain request's whole URL
                body=data,
                headers=self._headers,
                timeout=urllib3.Timeout(connect=min(seconds, _CONNECT_SECONDS), read=seconds),
                retries=False,
                redirect=False,  # prompts go to the host that the user named, and not on to another
                assert_same_host=False,
            )
        except urllib3.exceptions.HTTPError as error:
            refused = isinstance(error, urllib3.exceptions.NewConnectionError)  # which urllib3 counts as a timeout
            timed_out = isinstance(error, urllib3.exceptions.TimeoutError) and not refused
            raise (TimeoutError if timed_out else ConnectionError)(str(error.__cause__ or error)) from error
        return Response(response.status, response.headers, response.data)

    def close(self) -> None:
        super().close()
        self._pool.close()


class DirectTransport(Transport):
    """Plain HTTP, as servers on one's own machines speak it. It takes a fraction of urllib3's time for a request."""

    def __init__(self, address: tuple[str, int], headers: dict[str, str]) -> None:
        super().__init__()
        self._address = address
        headers = headers | {"Accept-Encoding": "identity", "User-Agent": "fairjudge"}
        self._headers = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self._idle: deque[socket.socket] = deque()
        self._closed = False

    def send(self, url: str, data: bytes | None, seconds: float) -> Response:
        method, length = ("GET", "") if data is None else ("POST", f"Content-Length: {len(data)}\r\n")
        request = f"{method} {_target(url)} HTTP/1.1\r\n{self._headers}{length}\r\n".encode() + (data or b"")
        with suppress(IndexError, _NoResponseError):  # none is idle, or the server has closed it meanwhile
            return self._exchange(self._idle.pop(), request, seconds)
        if self._closed:
            raise ConnectionError("the connection was closed")
        link = socket.create_connection(self._address, min(seconds, _CONNECT_SECONDS))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._sockets.add(link)
        return self._exchange(link, request, seconds)

    def _exchange(self, link: socket.socket, request: bytes, seconds: float) -> Response:
        reader = _ResponseReader()
        try:
            if link.gettimeout() != seconds:
                link.settimeout(seconds)
            with suppress(ConnectionError):  # a server may refuse a request before it has read all of it
                link.sendall(request)
            return reader.read(link, time.monotonic() + seconds)
        finally:
            if reader.keeps_alive:
                self._idle.append(link)
            else:
                link.close()

    def close(self) -> None:
        self._closed = True
        super().close()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


class _NoResponseError(ConnectionError):
    """The connection ended before the first header."""


class _ResponseReader:
    """httptools' parser calls the methods that start with `on_`."""

    def __init__(self) -> None:
        self.keeps_alive = self._complete = False
        self._headers: dict[str, str] = {}
        self._body: list[bytes] = []
        self._parser: Any = None

    def read(self, link: socket.socket, deadline: float) -> Response:
        self._parser = parser = httptools.HttpResponseParser(self)
        try:
            with suppress(ConnectionResetError):
                while not self._complete and (received := link.recv(65536)):
                    parser.feed_data(received)
                    if not self._complete and time.monotonic() > deadline:  # it trickles
                        raise TimeoutError
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            raise ConnectionError(f"the reply is not HTTP: {error}") from error
        finally:
            self._parser = None  # it refers to this reader in turn
        if not self._complete and not self._headers:
            raise _NoResponseError("the server closed the connection without a reply")
        if not self._complete and self._headers.keys() & {"content-length", "transfer-encoding"}:
            raise ConnectionError("the server closed the connection in the middle of its reply")
        return Response(parser.get_status_code(), self._headers, b"".join(self._body))

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers[name.decode("latin-1").lower()] = value.decode("latin-1")

    def on_body(self, part: bytes) -> None:
        self._body.append(part)

    def on_message_complete(self) -> None:
        if self._parser.get_status_code() >= 200:  # else the real response follows
            self._complete, self.keeps_alive = True, self._parser.should_keep_alive()


@lru_cache(maxsize=64)
def _target(url: str) -> str:
    return urllib3.util.parse_url(url).request_uri


def _manager(address: str | None) -> urllib3.PoolManager:
    if not address:
        return urllib3.PoolManager(maxsize=_KEPT_CONNECTIONS)
    proxy = urllib3.util.parse_url(address if "://" in address else f"http://{address}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth)) if proxy.auth else None
    return urllib3.ProxyManager(proxy._replace(auth=None).url, proxy_headers=login, maxsize=_KEPT_CONNECTIONS)


def _noting_sockets(base: Any, sockets: weakref.WeakSet[socket.socket]) -> Any:
    def connect(self: Any) -> None:
        base.connect(self)
        sockets.add(self.sock)

    return type(base.__name__, (base,), {"connect": connect})
