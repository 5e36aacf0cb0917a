"""waitress, made to tell when each request arrived, and whether it came encrypted."""

import resource
import socket
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIHandler
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ErrorTask, WSGITask

from grader.web.address import ServerAddress
from grader.web.held_polls import HeldPolls
from grader.web.limits import CONNECTIONS, REQUEST_BYTES
from grader.web.multipart import FolderRequest
from grader.web.receiving import RequestParser
from grader.web.site import RECEIVED, SITE, TOO_LARGE, Site
from grader.web.tls import TlsChannel
from grader.web.views.errors import refusal_page

_THREADS = 8
_IDLE_S = 30
_FILES_FOR_JUDGING = 512
_PROXY_HEADERS = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO", "HTTP_FORWARDED")


def _channel_class(
    site: Site, address: ServerAddress, tls: ssl.SSLContext | None
) -> type[HTTPChannel]:
    class Task(WSGITask):
        def execute(self) -> None:
            assert isinstance(self.request, RequestParser)
            if held_s := self.request.held_s:
                timing = "Server-Timing", f"held;dur={held_s * 1000:.1f}"
                self.response_headers = [*self.response_headers, timing]
            super().execute()

        def get_environment(self) -> dict[str, Any]:
            assert isinstance(self.request, RequestParser)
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

    class RefusingTask(ErrorTask):
        """Answers with a page of ours where waitress itself refuses a request."""

        def execute(self) -> None:
            request: Any = self.request
            error, headers = request.error, request.headers
            page = refusal_page(site, error.code, getattr(self.request, "path", ""), headers)
            self.status = f"{error.code} {error.reason}"
            self.response_headers = [*self.response_headers, *page.items()]
            self.set_close_on_finish()
            self.content_length = len(page.content)
            self.write(page.content)

    class TimedChannel(HTTPChannel):
        parser_class = RequestParser
        task_class = Task
        error_task_class = RefusingTask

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
    server.channel_class = _channel_class(site, address, tls)
    _hold_polls(server, site.polls)
    return server


def _hold_polls(server: Any, polls: HeldPolls) -> None:
    """Keep a poll from the threads until it has news. It then counts as having just arrived."""
    to_threads = server.add_task

    def add_task(channel: Any) -> None:
        request = channel.requests[0]

        def serve() -> None:
            now = datetime.now(UTC)
            request.held_s, request.last_byte = (now - request.last_byte).total_seconds(), now
            to_threads(channel)

        permit = request.headers.get("X_HOLD")
        if not permit or request.error or request.command != "GET" or not polls.hold(permit, serve):
            to_threads(channel)

    server.add_task = add_task


def _room_for_connections() -> int:
    """Raise the limit on open files, and return how many connections fit in it. Each may hold two
    more files, for a large request and a large reply."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 3 * CONNECTIONS + _FILES_FOR_JUDGING
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _FILES_FOR_JUDGING, files // 2) // 3
