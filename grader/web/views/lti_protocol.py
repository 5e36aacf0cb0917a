"""The three addresses that an LMS is given: the login, the launch, and our keys."""

from collections.abc import Callable, Iterable
from functools import wraps
from urllib.parse import urlencode

from django.http import HttpResponse, JsonResponse

from grader.model.messages import msg
from grader.web.errors import HttpError, not_found
from grader.web.headers import content_policy
from grader.web.lti import launches
from grader.web.lti.extra import require_extra
from grader.web.lti.platforms import origins_of
from grader.web.models import LtiPlatform
from grader.web.pages import url
from grader.web.request_context import RequestContext, go_to

_HINTS = ("iss", "client_id", "login_hint", "lti_message_hint")


def tool_url(context: RequestContext, route: str, platform: LtiPlatform) -> str:
    return context.site_link().removesuffix("/") + url(route, platform.slug)


def _framed(
    context: RequestContext, status: int, forms_to: Iterable[str] = (), **values: object
) -> HttpResponse:
    """Render the one page that other sites may frame. It has nothing of any account."""
    response = context.page("lti/framed.html", status, **values)
    response["Content-Security-Policy"] = content_policy(forms_to=forms_to, framed_by="*")
    return response


def _for_a_platform(
    view: Callable[[RequestContext, LtiPlatform], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Find the platform, and show any refusal on a page that is seen inside the LMS too."""

    @wraps(view)
    def with_platform(context: RequestContext, key: str) -> HttpResponse:
        try:
            if not (platform := LtiPlatform.objects.filter(slug=key).exclude(issuer="").first()):
                why = msg("This LMS is not registered here. A teacher can register it, under LMS.")
                raise HttpError(403, why)
            require_extra()
            return view(context, platform)
        except HttpError as error:
            return _framed(context, error.status, refusal=error.message)

    return with_platform


@_for_a_platform
def login(context: RequestContext, platform: LtiPlatform) -> HttpResponse:
    request = context.request
    given = request.POST if request.method == "POST" else request.GET
    hints = {name: str(given[name]) for name in _HINTS if name in given}
    sender = hints.get("iss"), hints.get("client_id", platform.client_id)
    if sender != (platform.issuer, platform.client_id) or not hints.get("login_hint"):
        why = msg(
            "The launch is from another LMS, or for another tool. A teacher should check the "
            "issuer and the client id."
        )
        raise HttpError(403, why)
    if request.headers.get("Sec-Fetch-Dest") == "document" or "window" in request.GET:
        return launches.begin(platform, hints, tool_url(context, "lti_launch", platform))
    # A frame may get no cookies. It must leave before the LMS is asked, since Moodle answers once.
    again = f"{request.path}?{urlencode(hints | {'window': ''})}"
    return _framed(context, 200, origins_of(platform), refusal=None, link=again)


@_for_a_platform
def launch(context: RequestContext, platform: LtiPlatform) -> HttpResponse:
    from grader.web.lti.verifying import verify

    given = context.request.POST
    nonce = launches.nonce_in(platform, given.get("state", ""))
    if "error" in given:
        why = msg(
            "The LMS did not sign you in ({detail}). Open the activity there again.",
            detail=str(given["error"])[:100],
        )
        raise HttpError(403, why)
    claims = verify(context.site.lti, platform, given.get("id_token", ""), nonce)
    return go_to("lti_enter", launches.store(context.site, platform, nonce, claims, context.now))


def keys(context: RequestContext, key: str) -> HttpResponse:
    if not (platform := LtiPlatform.objects.filter(slug=key).first()):
        raise not_found()
    require_extra()
    from grader.web.lti.tool_keys import registration_of

    return JsonResponse({"keys": registration_of(platform).get_jwks()})
