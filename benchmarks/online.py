"""A real `grader serve`, and a visitor to it. The tests use them too."""

import html
import http.client
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from email.message import Message
from http.cookies import SimpleCookie
from pathlib import Path

PASSWORD = "a sample password"
_WAIT_S = 120
Fields = Mapping[str, str | int | Sequence[str]]


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()

    @property
    def location(self) -> str:
        if self.status != http.HTTPStatus.SEE_OTHER:
            raise RuntimeError(f"status {self.status}: {self.text}")
        return str(self.headers["Location"])

    @property
    def held_s(self) -> float:
        """For how long the server held the request, waiting for news."""
        return float(self.headers.get("Server-Timing", "0").removeprefix("held;dur=")) / 1000


class Visitor:
    """Keeps cookies and its connection, as a browser does. It follows no redirect."""

    def __init__(self, connection: http.client.HTTPConnection) -> None:
        self.connection = connection
        self.cookies: dict[str, str] = {}
        self.headers: dict[str, str] = {}

    def another_tab(self) -> "Visitor":
        """The same visitor, on a connection that the caller closes."""
        own = self.connection
        tab = Visitor(http.client.HTTPConnection(own.host, own.port, own.timeout))
        tab.cookies, tab.headers = dict(self.cookies), dict(self.headers)
        return tab

    def get(self, path: str, *, part: bool = False, hold: str = "") -> Reply:
        headers = {"X-Part": "1" * part, "X-Hold": hold}
        return self.send("GET", path, None, {k: v for k, v in headers.items() if v})

    def post(
        self,
        path: str,
        fields: Fields | None = None,
        files: Mapping[str, tuple[str, bytes]] | None = None,
    ) -> Reply:
        if "grader_csrf" not in self.cookies:
            self.get("/sign-in")
        fields = {"csrfmiddlewaretoken": self.cookies["grader_csrf"], **(fields or {})}
        return self.send("POST", path, *multipart(fields, files or {}))

    def sign_in(self, username: str, password: str) -> Reply:
        return self.post("/sign-in", {"username": username, "password": password})

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        cookies = "; ".join(map("=".join, self.cookies.items()))
        headers = self.headers | headers | {"Cookie": cookies}
        was_open = self.connection.sock is not None
        try:
            self.connection.request(method, path, body, headers)
            answer = self.connection.getresponse()
            reply = Reply(answer.status, answer.headers, answer.read())
        except (OSError, http.client.HTTPException):
            self.connection.close()
            if was_open:  # The server may have closed an idle connection.
                return self.send(method, path, body, headers)
            raise
        for line in reply.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: each.value for name, each in SimpleCookie(line).items()}
        return reply


def multipart(
    fields: Fields, files: Mapping[str, tuple[str, bytes]]
) -> tuple[bytes, dict[str, str]]:
    parts = [
        (f'name="{name}"', str(each).encode())
        for name, value in fields.items()
        for each in ([value] if isinstance(value, str | int) else value)
    ]
    parts += [(f'name="{key}"; filename="{name}"', data) for key, (name, data) in files.items()]
    mark = os.urandom(12).hex()
    body = b"".join(
        f"--{mark}\r\nContent-Disposition: form-data; {about}\r\n\r\n".encode() + data + b"\r\n"
        for about, data in parts
    )
    return body + f"--{mark}--\r\n".encode(), {
        "Content-Type": f"multipart/form-data; boundary={mark}"
    }


def passwords_in(page: str) -> dict[str, str]:
    """By user name, from a page of slips."""
    found = re.findall(r'class="username">([^<]*)<.*?class="password">([^<]*)<', page)
    return {html.unescape(name): password for name, password in found}


class Server:
    """It keeps its port over restarts."""

    def __init__(
        self, workspace: Path, *options: str, env: Mapping[str, str] | None = None
    ) -> None:
        self.workspace, self.port, self._options = workspace, 0, options
        self._env = dict(env or os.environ) | {"LANGUAGE": "en"}
        self._log = workspace.with_name(f"{workspace.name}.log")
        self._visitors: list[Visitor] = []
        self.start()

    def start(self) -> None:
        self._log.write_text("")
        self.process = self._launch(["serve", f"--port={self.port}", *self._options])
        deadline = time.monotonic() + _WAIT_S
        while not re.search(r"at:\n.*/\n", self.said()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(signal.SIGKILL)
                raise RuntimeError(self.said())
            time.sleep(0.02)
        self.port = int(re.findall(r"http://127.0.0.1:(\d+)/\n", self.said())[0])

    def _launch(self, arguments: list[str]) -> subprocess.Popen[bytes]:
        with self._log.open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "grader", *arguments],
                cwd=self.workspace,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(_WAIT_S)

    def close(self) -> None:
        for visitor in self._visitors:
            visitor.connection.close()
        self.stop()

    def said(self) -> str:
        return self._log.read_text()

    def visitor(self) -> Visitor:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, _WAIT_S)
        self._visitors.append(visitor := Visitor(connection))
        return visitor

    def setup_path(self) -> str:
        return str(re.findall(r"/setup/\S+", self.said())[0])

    def first_instructor(self) -> Visitor:
        fields = {
            "name": "Sample Teacher",
            "username": "teacher",
            "password": PASSWORD,
            "again": PASSWORD,
        }
        visitor = self.visitor()
        assert visitor.post(self.setup_path(), fields).location == "/"
        return visitor
