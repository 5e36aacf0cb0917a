"""The middleware that sets each reply's language and security headers, and requires HTTPS."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import translation

from grader.app.serving.handout import LANGUAGES
from grader.model.messages import Message, msg, reading_in
from grader.web.headers import HEADERS, LANGUAGE_COOKIE, language_for
from grader.web.site import SITE
from grader.web.views.errors import standalone_page

_Handler = Callable[[HttpRequest], HttpResponseBase]
_YEAR_S = 365 * 24 * 60 * 60
_DJANGO_NAMES = {"en": "en", "pt": "pt-br"}
_WRONG_HOST = msg("The judge is not served under this name. Its instructor can give it with --url.")


def for_every_page(handle: _Handler) -> _Handler:
    def handle_in_language(request: HttpRequest) -> HttpResponseBase:
        language = _language_of(request)
        with reading_in(language), translation.override(_DJANGO_NAMES[language]):
            response = _refused(request) or handle(request)
        if request.GET.get("language") in LANGUAGES:
            response.set_cookie(LANGUAGE_COOKIE, language, _YEAR_S, httponly=True, samesite="Lax")
        for name, value in HEADERS.items():
            response.setdefault(name, value)
        return response

    return handle_in_language


def _refused(request: HttpRequest) -> HttpResponse | None:
    """Turn away a request for another host, or one in the clear. A style sheet still goes out, for
    the page that says so."""
    if request.method == "GET" and request.path.startswith("/assets/"):
        return None
    try:
        request.get_host()
    except DisallowedHost:
        return _refusal(request, 400, _WRONG_HOST)
    return _to_https(request) if settings.HTTPS_ONLY and not request.is_secure() else None


def _to_https(request: HttpRequest) -> HttpResponse:
    """Lead a browser to the encrypted site. A form is refused unread, and its sender is told so.
    The redirection is temporary, since the next server at this address may be plain."""
    origin = settings.HTTPS_ORIGIN or f"https://{request.get_host()}"
    if not settings.HTTPS_ORIGIN and request.get_port() == "80" and not origin.endswith(":80"):
        origin += ":80"
    if request.method in ("GET", "HEAD"):
        return HttpResponseRedirect(f"{origin}/{request.get_full_path().removeprefix('/')}")
    why = msg(
        "Nothing was accepted, since this connection is not encrypted. Open {link} and send it "
        "again.",
        link=f"{origin}/",
    )
    return _refusal(request, 403, why)


def _refusal(request: HttpRequest, status: int, why: Message) -> HttpResponse:
    return standalone_page(request.META[SITE], status, why)


def _language_of(request: HttpRequest) -> str:
    chosen = request.GET.get("language", ""), request.COOKIES.get(LANGUAGE_COOKIE, "")
    return language_for(request.headers.get("Accept-Language", ""), *chosen)
