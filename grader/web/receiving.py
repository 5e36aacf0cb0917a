"""Receiving a request: when it came, and how large it may be."""

import copy
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlencode

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver

from grader.web.limits import DISCARDED_BYTES, REQUEST_BYTES, UPLOAD_BYTES

_KEPT_BYTES = REQUEST_BYTES // 4
_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
_PERMIT = "upload"


def with_large_upload(address: str) -> str:
    """Return a form's address, with a permit for UPLOAD_BYTES. Give it only to a teacher: a body is
    stored before anybody knows who sent it."""
    return f"{address}?{urlencode({_PERMIT: TimestampSigner(salt=_PERMIT).sign('')})}"


def most_bytes(query: str) -> int:
    """Return the limit for a request with this query."""
    try:
        permit = parse_qs(query).get(_PERMIT, [""])[0]
        TimestampSigner(salt=_PERMIT).unsign(permit, max_age=settings.SESSION_COOKIE_AGE)
    except BadSignature:
        return REQUEST_BYTES
    return UPLOAD_BYTES


class _StartBuffer(OverflowableBuffer):
    """Keeps the start of a request, where a form has what was typed, and drops the rest."""

    def append(self, s: bytes) -> None:
        super().append(s[: _KEPT_BYTES - len(self)])


class RequestParser(HTTPRequestParser):
    """Notes when a request's last byte came, so that waiting for a thread makes nobody late, and
    starting early but finishing late gains nothing."""

    query: str
    headers: dict[str, str]
    is_too_large = False
    held_s = 0.0  # For how long it waited for news, if it is a poll.

    def parse_header(self, header_plus: bytes) -> None:
        """Let a form that is too large arrive, since a browser shows no earlier reply."""
        super().parse_header(header_plus)
        is_form = self.headers.get("CONTENT_TYPE", "").startswith(_FORMS)
        if not is_form or self.content_length < REQUEST_BYTES:
            return
        self.adj = copy.copy(self.adj)
        self.adj.max_request_body_size = DISCARDED_BYTES
        if self.content_length >= most_bytes(self.query):
            self.is_too_large = True
            start = _StartBuffer(self.adj.inbuf_overflow)
            self.body_rcv = FixedStreamReceiver(self.content_length, start)
            self.headers["CONTENT_LENGTH"] = str(_KEPT_BYTES)

    def received(self, data: bytes) -> int:
        self.last_byte = datetime.now(UTC)
        return super().received(data)
