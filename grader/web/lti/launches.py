"""A launch's three steps, and what binds them to one browser.

1. The login gives the browser a secret in a cookie, and the LMS a nonce, which is its digest.
2. The LMS has the browser post a signed token. That comes from another site, so with no cookies.
   The launch is stored, and the browser is sent on with a new ticket.
3. That request has the cookies. It needs both the ticket and the secret, so whoever began the login
   but did not receive the token gets nothing, and neither does a browser that is handed a token."""

import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from urllib.parse import urlencode

import msgspec
from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from msgspec import Struct

from grader.model.messages import msg
from grader.storage.files import digest
from grader.web.errors import HttpError
from grader.web.limits import LTI_LAUNCH_MINUTES, LTI_LOGIN_MINUTES
from grader.web.lti.claims import LaunchClaims
from grader.web.models import LtiLaunch, LtiPlatform
from grader.web.site import Site

_COOKIE_PATH = "/lti/"
_WHOLE_TIME = timedelta(minutes=LTI_LOGIN_MINUTES + LTI_LAUNCH_MINUTES)
SPENT = msg("This launch was already used, or has expired. Open the activity in the LMS again.")


class Launch(Struct, frozen=True):
    """A verified launch, back in the browser that began it."""

    record: LtiLaunch
    claims: LaunchClaims

    @property
    def platform(self) -> LtiPlatform:
        return self.record.platform


def begin(platform: LtiPlatform, hints: Mapping[str, str], launch_url: str) -> HttpResponse:
    """Send the browser to the platform for a token. Nothing is stored, since anybody may ask."""
    nonce = digest(secret := secrets.token_urlsafe(32))
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": _signer(platform).sign(nonce),
        "nonce": nonce,
    } | {name: hints[name] for name in ("login_hint", "lti_message_hint") if name in hints}
    joint = "&" if "?" in platform.auth_url else "?"
    response = HttpResponseRedirect(platform.auth_url + joint + urlencode(query), status=303)
    response.set_cookie(
        _cookie(nonce),
        secret,
        _WHOLE_TIME,
        path=_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def nonce_in(platform: LtiPlatform, state: str) -> str:
    try:
        return _signer(platform).unsign(state, timedelta(minutes=LTI_LOGIN_MINUTES))
    except signing.BadSignature:
        raise HttpError(403, SPENT) from None


def store(
    site: Site, platform: LtiPlatform, nonce: str, claims: LaunchClaims, now: datetime
) -> str:
    """Record a verified launch, unless it is a replay. Return its ticket."""
    ticket, text = secrets.token_urlsafe(32), msgspec.json.encode(claims).decode()
    with site.changes.writing(is_news=False):
        if LtiLaunch.objects.filter(nonce=nonce).exists():
            raise HttpError(403, SPENT)
        LtiLaunch.objects.filter(made__lt=now - _WHOLE_TIME).delete()
        LtiLaunch.objects.create(
            platform=platform, nonce=nonce, ticket=digest(ticket), claims=text, made=now
        )
    return ticket


def resume(request: HttpRequest, ticket: str, now: datetime) -> Launch:
    recent = LtiLaunch.objects.filter(made__gt=now - timedelta(minutes=LTI_LAUNCH_MINUTES))
    record = recent.filter(ticket=digest(ticket)).select_related("platform").first()
    if not record or not record.claims:
        raise HttpError(403, SPENT)
    if digest(request.COOKIES.get(_cookie(record.nonce), "")) != record.nonce:
        why = msg(
            "This launch began in another browser, or cookies are off. Open the activity in the "
            "LMS again, in a window of its own."
        )
        raise HttpError(403, why)
    return Launch(record, msgspec.json.decode(record.claims, type=LaunchClaims))


def finish(site: Site, launch: Launch, response: HttpResponse) -> HttpResponse:
    """Use the launch up, so that the next person at this browser cannot go back to it."""
    with site.changes.writing(is_news=False):
        LtiLaunch.objects.filter(pk=launch.record.pk).update(claims="")
    response.delete_cookie(_cookie(launch.record.nonce), _COOKIE_PATH, samesite="Lax")
    return response


def _signer(platform: LtiPlatform) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"lti {platform.slug}")


def _cookie(nonce: str) -> str:
    """Name one cookie for each login, since several tabs may launch at once."""
    return f"grader_lti_{nonce[:12]}"
