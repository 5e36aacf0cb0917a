"""Which courses a registered platform may reach, and which addresses are its own."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q, QuerySet

from grader.model.errors import InputError
from grader.model.hosts import is_loopback
from grader.web.address import read_origin
from grader.web.limits import LONGEST_URL
from grader.web.models import Account, Course, LtiPlatform, Role

_IN_A_HOST = frozenset("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]")


def platforms_for(course: Course | int) -> QuerySet[LtiPlatform]:
    """Select the platforms whose owner has power over the course anyway: one of its teachers, or
    an administrator."""
    teachers = Account.objects.filter(membership__course=course, membership__role=Role.TEACHER)
    trusted = Q(owner__in=teachers) | Q(owner__is_admin=True)
    return LtiPlatform.objects.filter(trusted, owner__is_active=True)


def reaches(platform: LtiPlatform, course: Course | int) -> bool:
    return platforms_for(course).filter(pk=platform.pk).exists()


def editable_by(account: Account) -> QuerySet[LtiPlatform]:
    found = LtiPlatform.objects.all()
    return found if account.is_admin else found.filter(owner=account)


def origin_of(url: str) -> str:
    """Return the origin of an address that a platform may have, or else "". It must be https,
    unless neither it nor this server can be reached from another machine."""
    # Parsers disagree on where the host ends in an address with a backslash or a space.
    if len(url) > LONGEST_URL or not url.isprintable() or {*url} & {"\\", " "}:
        return ""
    try:
        parts = urlsplit(url)
        origin = read_origin(f"{parts.scheme}://{parts.netloc}")
    except (InputError, ValueError):
        return ""
    host = parts.hostname or ""
    if "@" in parts.netloc or not {*origin.partition("://")[2]} <= _IN_A_HOST:
        return ""  # It goes into a header.
    is_a_trial = settings.LOOPBACK_ONLY and (host == "localhost" or is_loopback(host))
    return origin if parts.scheme == "https" or is_a_trial else ""


def origins_of(platform: LtiPlatform) -> list[str]:
    urls = platform.auth_url, platform.token_url, platform.keys_url, *platform.more_origins
    return sorted({*filter(None, map(origin_of, urls))})


def is_at(platform: LtiPlatform, url: str) -> bool:
    return origin_of(url) in origins_of(platform)
