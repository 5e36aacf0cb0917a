"""Calling a server's API."""

import hashlib
import http.client
import ipaddress
import ssl
import time
from collections.abc import Iterator
from contextlib import closing
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg, reader_language, verbatim
from grader.remote.schema import PREFIX, ApiFault, ApiPage

_T = TypeVar("_T")
_TIMEOUT_S, _PAUSES_S, _MOST_BYTES = 40, (0.5, 2, 5), 256 * MIB


class RefusedError(InputError):
    """The server answered, and said no."""


class UnreachableError(InputError):
    """No answer came, so a request may or may not have been carried out."""


class UntrustedError(InputError):
    """Nobody vouches for the server's certificate, or it is not the one that was accepted."""

    def __init__(self, origin: str, fingerprint: str) -> None:
        why = msg(
            "{link} has a certificate that you have not accepted, so nothing was sent. Run 'grader "
            "login {link}', and check its fingerprint with your teacher.",
            link=origin,
        )
        super().__init__(why)
        self.fingerprint = fingerprint


def origin_of(given: str) -> str:
    """Reduce an address, or any link into the server, to its scheme, host and port."""
    try:
        parts = urlsplit(given.strip() if "://" in given else f"https://{given.strip()}")
        if parts.scheme in ("http", "https") and parts.hostname and not parts.username:
            host = parts.hostname.encode("idna").decode()
            host = f"[{host}]" if ":" in host else host
            if " " not in host and host.isprintable():
                return f"{parts.scheme}://{host}{f':{parts.port}' if parts.port else ''}"
    except ValueError:
        pass
    raise InputError(msg("'{link}' is not an address such as https://10.0.0.5:8000.", link=given))


def is_exposed(origin: str) -> bool:
    """Tell whether others on the network could read what is sent there."""
    parts = urlsplit(origin)
    try:
        is_local = ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        is_local = parts.hostname == "localhost"
    return parts.scheme == "http" and not is_local


class ApiClient(Struct, frozen=True):
    """It follows no redirection, so the token goes to `origin` alone."""

    origin: str
    token: str = ""
    fingerprint: str = ""  # If set, that certificate is trusted, and no other.

    def check(self) -> None:
        """Raise InputError unless a judge that is trusted answers."""
        self._decoded(self._send("GET", "openapi.json", None, {}), dict)

    def get(self, path: str, kind: type[_T]) -> _T:
        return self._decoded(self._with_retries("GET", path, None, {}), kind)

    def each(self, path: str, kind: type[_T]) -> Iterator[_T]:
        """Yield the items of all its pages."""
        rest: str | None = path
        while rest:
            page = self.get(rest.removeprefix(PREFIX), ApiPage[kind])  # type: ignore[valid-type]
            yield from page.items
            rest = page.next

    def post(self, path: str, body: Struct, kind: type[_T], key: str = "") -> _T:
        """Send it. Only with an idempotency `key` is it sent again if no answer comes."""
        send = self._with_retries if key else self._send
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        return self._decoded(send("POST", path, msgspec.json.encode(body), headers), kind)

    def delete(self, path: str) -> None:
        self._send("DELETE", path, None, {})

    def _with_retries(
        self, method: str, path: str, body: bytes | None, headers: dict[str, str]
    ) -> bytes:
        for pause in _PAUSES_S:
            try:
                return self._send(method, path, body, headers)
            except UnreachableError:
                time.sleep(pause)
        return self._send(method, path, body, headers)

    def _send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        headers = headers | {"Accept-Language": reader_language()}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        try:
            with closing(self._connect()) as connection:
                connection.request(method, PREFIX + path, body, headers)
                reply = connection.getresponse()
                data = reply.read(_MOST_BYTES)
                if reply.length:
                    raise http.client.IncompleteRead(b"")
        except (OSError, http.client.HTTPException) as error:
            raise self._unreachable(getattr(error, "strerror", None) or repr(error)) from None
        if reply.status >= 500:
            raise self._unreachable(f"HTTP {reply.status}")
        if reply.status >= 300:
            raise RefusedError(verbatim(self._decoded(data, ApiFault).error))
        return data

    def _connect(self) -> http.client.HTTPConnection:
        parts = urlsplit(self.origin)
        if parts.scheme == "http":
            return http.client.HTTPConnection(parts.netloc, timeout=_TIMEOUT_S)
        if not self.fingerprint:
            verified = http.client.HTTPSConnection(parts.netloc, timeout=_TIMEOUT_S)
            try:
                verified.connect()
                return verified
            except ssl.SSLCertVerificationError:
                verified.close()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        pinned = http.client.HTTPSConnection(parts.netloc, timeout=_TIMEOUT_S, context=context)
        pinned.connect()
        certificate = pinned.sock.getpeercert(binary_form=True) or b""
        if (found := hashlib.sha256(certificate).digest().hex(":").upper()) != self.fingerprint:
            pinned.close()
            raise UntrustedError(self.origin, found)
        return pinned

    def _unreachable(self, detail: str) -> UnreachableError:
        return UnreachableError(
            msg(
                "{link} does not answer ({detail}). Check the address and the network, and try "
                "again.",
                link=self.origin,
                detail=detail,
            )
        )

    def _decoded(self, data: bytes, kind: type[_T]) -> _T:
        try:
            return msgspec.json.decode(data, type=kind)
        except (ValueError, RecursionError):
            why = msg(
                "{link} does not answer as grader's API does. Use the address that your teacher "
                "gave, with its https:// or http://.",
                link=self.origin,
            )
            raise InputError(why) from None
