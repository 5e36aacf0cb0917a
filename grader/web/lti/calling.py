"""The only way in which the server calls an LMS."""

import ssl
import time
from typing import Any

import requests
import urllib3

from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.web.limits import LTI_CALL_S, LTI_REPLY_BYTES
from grader.web.lti.platforms import is_at, origin_of
from grader.web.models import LtiPlatform

_QUOTED = 200  # characters of a refusal


class PlatformError(InputError):
    """A call failed. `status` is the LMS's, or 0 if it gave no usable reply."""

    def __init__(self, message: Message, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class PlatformSession(requests.Session):
    """Calls one platform's own origins, follows no redirect, and bounds each reply's time and size.
    Any reply but a success raises PlatformError."""

    def __init__(self, platform: LtiPlatform) -> None:
        super().__init__()
        self._platform = platform
        self.headers.update({"User-Agent": "grader", "Accept-Encoding": "identity"})
        self.auth = lambda request: request  # Or else passwords from ~/.netrc would be sent.
        # requests has a list of its own, without a school's authority that the system trusts.
        self.verify = ssl.get_default_verify_paths().cafile or True

    def get_redirect_target(self, resp: requests.Response) -> None:
        """See no redirect. Even when it follows none, requests would read the whole of one."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if not is_at(self._platform, url := request.url or ""):
            raise PlatformError(msg("{url} is not at a registered address of the LMS.", url=url))
        place, deadline = origin_of(url), time.monotonic() + LTI_CALL_S
        options |= {"allow_redirects": False, "stream": True, "timeout": LTI_CALL_S / 2}
        try:
            with super().send(request, **options) as reply:
                reply._content = _body_of(reply, place, deadline)
        except requests.exceptions.SSLError:
            why = msg("This server does not trust the certificate of {place}.", place=place)
            raise PlatformError(why) from None
        except (OSError, urllib3.exceptions.HTTPError):
            raise PlatformError(msg("{place} does not answer.", place=place)) from None
        if not 200 <= reply.status_code < 300:
            why = msg(
                "{place} refused, with status {status}: {detail}",
                place=place,
                status=reply.status_code,
                detail=_quote(reply),
            )
            raise PlatformError(why, reply.status_code)
        return reply


def _body_of(reply: requests.Response, place: str, deadline: float) -> bytes:
    body = bytearray()
    while part := reply.raw.read1(LTI_REPLY_BYTES):
        body += part
        if len(body) > LTI_REPLY_BYTES or time.monotonic() > deadline:
            raise PlatformError(msg("The reply of {place} is too long or too slow.", place=place))
    return bytes(body)


def _quote(reply: requests.Response) -> str:
    """Quote Canvas's reason, which is in JSON, or Moodle's, which is in the status line."""
    is_json = "json" in reply.headers.get("Content-Type", "")
    text = (is_json and reply.content.decode(errors="replace")) or reply.reason or "-"
    return "".join(filter(str.isprintable, text[:_QUOTED]))
