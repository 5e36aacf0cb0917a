"""waitress, made to tell when each request arrived, and whether it came encrypted."""

import copy
import re
import resource
import socket
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIHandler
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from grader.web.address import ServerAddress
from grader.web.limits import CONNECTIONS, DISCARDED_BYTES, REQUEST_BYTES
from grader.web.multipart import FolderRequest
from grader.web.site import RECEIVED, SITE, TOO_LARGE, Site
from grader.web.tls import TlsChannel

_THREADS = 8
_IDLE_S = 30
_FILES_FOR_JUDGING = 512
_PROXY_HEADERS = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO", "HTTP_FORWARDED")
_SUBMITTING = re.compile(r"/contests/\d+/problems/[^/]+")
_KEPT_BYTES = REQUEST_BYTES // 4


class _StartBuffer(OverflowableBuffer):
    """Keeps the start of a request, where a form has what was typed, and drops the rest."""

    def append(self, s: bytes) -> None:
        super().append(s[: _KEPT_BYTES - len(self)])


class _Parser(HTTPRequestParser):
    """Notes when a request's last byte came, so that waiting for a thread makes nobody late, and
    starting early but finishing late gains nothing."""

    path: str
    headers: dict[str, str]
    is_too_large = False

    def parse_header(self, header_plus: bytes) -> None:
        """Let a submission that is too large arrive, since a browser shows no earlier reply."""
        super().parse_header(header_plus)
        is_form = self.headers.get("CONTENT_TYPE", "").startswith("multipart/form-data")
        if is_form and self.content_length >= REQUEST_BYTES and _SUBMITTING.fullmatch(self.path):
            self.is_too_large, self.adj = True, copy.copy(self.adj)
            self.adj.max_request_body_size = DISCARDED_BYTES
            start = _StartBuffer(self.adj.inbuf_overflow)
            self.body_rcv = FixedStreamReceiver(self.content_length, start)
            self.headers["CONTENT_LENGTH"] = str(_KEPT_BYTES)

    def received(self, data: bytes) -> int:
        self.last_byte = datetime.now(UTC)
        return super().received(data)


def _channel_class(address: ServerAddress, tls: ssl.SSLContext | None) -> type[HTTPChannel]:
    class Task(WSGITask):
        def get_environment(self) -> dict[str, Any]:
            assert isinstance(self.request, _Parser)
            environ = super().get_environment()
            if isinstance(self.channel, TlsChannel):
                encrypted = self.channel.is_encrypted
            else:
                encrypted = address.is_secure and _came_by_proxy(address, environ)
            return environ | {
                RECEIVED: self.request.last_byte,
                TOO_LARGE: self.request.is_too_large,
                "wsgi.url_scheme": "https" if encrypted else "http",
            }

    class TimedChannel(HTTPChannel):
        parser_class = _Parser
        task_class = Task

    if tls is None:
        return TimedChannel

    return type("EncryptingChannel", (TlsChannel, TimedChannel), {"context": tls})


def _came_by_proxy(address: ServerAddress, environ: WSGIEnvironment) -> bool:
    """Tell the proxy's requests from those of a browser that went around it. Whoever forges the
    header exposes only their own password."""
    return (
        address.is_local
        or environ["REMOTE_ADDR"] in ("127.0.0.1", "::1")
        or any(header in environ for header in _PROXY_HEADERS)
    )


def make_server(
    site: Site, listener: socket.socket, address: ServerAddress, tls: ssl.SSLContext | None
) -> BaseWSGIServer:
    django = WSGIHandler()
    django.request_class = FolderRequest

    def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        environ[SITE] = site
        return django(environ, start)

    behind_a_proxy: dict[str, Any] = {
        "trusted_proxy": address.host if address.is_local else "127.0.0.1",
        "trusted_proxy_headers": {"x-forwarded-for"},
    }
    server = create_server(
        application,
        sockets=[listener],
        threads=_THREADS,
        ident="grader",
        connection_limit=_room_for_connections(),
        channel_timeout=_IDLE_S,
        cleanup_interval=_IDLE_S // 3,
        max_request_body_size=REQUEST_BYTES,
        asyncore_use_poll=True,
        **(behind_a_proxy if address.is_behind_proxy else {}),
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = _channel_class(address, tls)
    return server


def _room_for_connections() -> int:
    """Raise the limit on open files, and return how many connections fit in it. Each may hold two
    more files, for a large request and a large reply."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 3 * CONNECTIONS + _FILES_FOR_JUDGING
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _FILES_FOR_JUDGING, files // 2) // 3
