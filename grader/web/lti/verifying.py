"""Checking the token of a launch.

pylti1p3's `MessageLaunch` is not used: it takes a token with no expiry, takes a nonce twice, and
needs cookies in a request from another site."""

import time
from typing import Any

import jwt
import msgspec
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator

from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.errors import HttpError
from grader.web.limits import LTI_CALL_S, LTI_CLOCK_S
from grader.web.lti.calling import PlatformError, PlatformSession
from grader.web.lti.claims import LaunchClaims
from grader.web.lti.launches import SPENT
from grader.web.lti.state import LtiState, PlatformKeys
from grader.web.models import LtiPlatform

_KEYS_KEPT_S = 3600
_BETWEEN_FETCHES_S = 10  # Anybody can post a token that names an unknown key.
_UNSIGNED = msg("The launch is not signed by the LMS that is registered here.")
_FOREIGN = msg(
    "The launch is from another LMS, or for another tool. A teacher should check the issuer and "
    "the client id."
)


class _KeySet(msgspec.Struct):
    keys: list[dict[str, Any]]


def verify(state: LtiState, platform: LtiPlatform, token: str, nonce: str) -> LaunchClaims:
    body = _decoded(state, platform, token)
    audience = body["aud"] if isinstance(body["aud"], list) else [body["aud"]]
    if body.get("azp", audience[0] if len(audience) == 1 else None) != platform.client_id:
        raise HttpError(403, _FOREIGN)
    if body.get("nonce") != nonce:
        raise HttpError(403, SPENT)
    try:
        claims = msgspec.convert(body, LaunchClaims)
        kind = DeepLinkMessageValidator() if claims.is_deep_linking else ResourceMessageValidator()
        if not kind.can_validate(body):
            raise LtiException(claims.kind)
        kind.validate(body)
        msgspec.json.encode(claims)  # JSON can spell texts that are not Unicode.
    except (msgspec.ValidationError, LtiException, AttributeError, UnicodeError) as error:
        why = msg("The LMS sent a launch that cannot be used: {detail}", detail=ascii(str(error)))
        raise HttpError(403, why) from None
    if claims.deployment not in platform.deployments:
        why = msg(
            "The deployment id {id} is not registered here. A teacher can add it, under LMS.",
            id=claims.deployment,
        )
        raise HttpError(403, why)
    return claims


def _decoded(state: LtiState, platform: LtiPlatform, token: str) -> dict[str, Any]:
    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") != "RS256":
            raise HttpError(403, _UNSIGNED)
        return jwt.decode(
            token,
            jwt.PyJWK(_key(state, platform, header.get("kid")), "RS256"),
            ["RS256"],
            {"require": ["exp", "iat"]},
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=LTI_CLOCK_S,
        )
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        why = msg(
            "The launch has expired. Open the activity in the LMS again. If that does not help, "
            "the clock of the LMS or of this server is wrong."
        )
        raise HttpError(403, why) from None
    except (jwt.InvalidAudienceError, jwt.InvalidIssuerError):
        raise HttpError(403, _FOREIGN) from None
    except (jwt.PyJWTError, ValueError, TypeError):
        raise HttpError(403, _UNSIGNED) from None


def _key(state: LtiState, platform: LtiPlatform, name: object) -> dict[str, Any]:
    """Find a key by its id. An unknown one may be new, so the keys are then fetched again."""
    known = state.keys.setdefault((platform.pk, platform.keys_url), PlatformKeys())

    def found() -> dict[str, Any] | None:
        keys = known.keys if time.monotonic() < known.good_until else []
        return next((k for k in keys if k.get("kid") == name and k.get("kty") == "RSA"), None)

    if not found() and known.lock.acquire(timeout=LTI_CALL_S):
        try:
            if not found() and time.monotonic() >= known.next_fetch:
                known.fault = _fetch(platform, known)
                known.next_fetch = time.monotonic() + _BETWEEN_FETCHES_S
        finally:
            known.lock.release()
    if key := found():
        return {"kty": "RSA", "n": key.get("n"), "e": key.get("e")}
    if known.fault:
        raise HttpError(502, msg("The LMS's keys could not be fetched. {why}", why=known.fault))
    raise HttpError(403, _UNSIGNED)


def _fetch(platform: LtiPlatform, known: PlatformKeys) -> Message:
    try:
        with PlatformSession(platform) as session:
            content = session.get(platform.keys_url).content
        known.keys = msgspec.json.decode(content, type=_KeySet).keys
    except PlatformError as error:
        return error.message
    except msgspec.DecodeError:
        return msg("{url} gives no set of keys.", url=platform.keys_url)
    known.good_until = time.monotonic() + _KEYS_KEPT_S
    return NO_MESSAGE
