"""Sending the outbox's grades. One thread does it, so no two are ever on their way at once."""

import time
from collections.abc import Collection
from datetime import timedelta

import msgspec
from django.db.models import F, Min, QuerySet
from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiException
from pylti1p3.grade import Grade
from pylti1p3.service_connector import ServiceConnector
from requests import RequestException

from grader.model.messages import Message, msg
from grader.web.lti.calling import PlatformError, PlatformSession
from grader.web.lti.claims import SCORE_SCOPE
from grader.web.lti.tool_keys import registration_of
from grader.web.models import LtiPlatform, LtiScore
from grader.web.site import Site

_TURN_S, _TURN_SCORES = 2, 500  # Then the grades are compared again.
_WAITS_S = (5, 30, 120, 600, 1800, *[3600] * 24, 24 * 3600)
_OUTAGES, _TOO_MANY = (0, 502, 503, 504), 429
_BEHIND = timedelta(milliseconds=1)
_TOKEN_MARGIN_S, _LONGEST_TOKEN_S = 60, 3600
# Or else Canvas counts each grade as a new submission, which may be late or one too many.
_NO_NEW_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}


class _NoTokenError(PlatformError):
    """No grade can go to the platform."""


class _Connector(ServiceConnector):
    """Keeps a platform's connection and its access token."""

    def __init__(self, platform: LtiPlatform) -> None:
        self.session = PlatformSession(platform)
        super().__init__(registration_of(platform), self.session)
        self._token, self._good_until = "", 0.0

    def require_token(self) -> None:
        try:
            self.get_access_token([SCORE_SCOPE])
        except PlatformError as error:
            raise _NoTokenError(
                msg("The LMS gave no access token. {why}", why=error.message)
            ) from None
        except (LtiException, RequestException, RecursionError, LookupError, TypeError, ValueError):
            why = msg("Check the access token URL.")
            raise _NoTokenError(msg("The LMS gave no access token. {why}", why=why)) from None

    def forget_token(self) -> None:
        self._good_until = 0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._token if time.monotonic() < self._good_until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        if not (str.isascii(access_token) and access_token.isprintable() and access_token):
            raise ValueError
        lasts = min(float(expires_in), _LONGEST_TOKEN_S) - _TOKEN_MARGIN_S
        self._token, self._good_until = access_token, time.monotonic() + max(lasts, _TURN_S)


def _wait_after(failures: int) -> timedelta:
    return timedelta(seconds=_WAITS_S[min(failures, len(_WAITS_S) - 1)])


class ScoreSender:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._connectors: dict[int, tuple[object, _Connector]] = {}

    def send_some(self, links: Collection[int]) -> bool:
        """Send these activities' grades for a short while. Return whether more may be due."""
        due = LtiScore.objects.filter(due__lte=timezone.now(), link__in=links)
        until, platforms = time.monotonic() + _TURN_S, LtiPlatform.objects.in_bulk()
        found = due.select_related("link__context", "user").order_by("due", "pk")
        for score in (scores := [*found[:_TURN_SCORES]]):
            if time.monotonic() > until or not (
                platform := platforms.get(score.link.context.platform_id)
            ):
                return True
            # If the teacher asks for it again meanwhile, it stays due.
            own = LtiScore.objects.filter(pk=score.pk, due=score.due)
            connector = self._connector(platform)
            try:
                self._send(connector, score, own)
            except PlatformError as error:
                if error.status == 401:
                    connector.forget_token()
                alike = due.none()
                if isinstance(error, _NoTokenError) or error.status == _TOO_MANY:
                    alike = due.filter(link__context__platform=platform)
                elif error.status in _OUTAGES:
                    alike = due.filter(link=score.link_id)
                if self._put_off(score, own, alike.exclude(pk=score.pk), error.message):
                    return True
        return len(scores) == _TURN_SCORES

    def _send(self, connector: _Connector, score: LtiScore, own: QuerySet[LtiScore]) -> None:
        connector.require_token()
        # An LMS keeps the grade with the latest timestamp, and Moodle compares whole seconds. It is
        # stored first, so that it grows even after a crash, or when the clock is set back.
        now = timezone.now()
        stamp = max(now, score.stamp + timedelta(seconds=1)) if score.stamp else now
        with self._site.changes.writing(is_news=False):
            if not own.update(stamp=stamp):
                return
        grade = Grade().set_user_id(score.user.subject).set_extra_claims(_NO_NEW_SUBMISSION)
        grade.set_timestamp(stamp.isoformat(timespec="milliseconds")).set_score_maximum(score.most)
        if score.points is None:
            grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
        else:
            grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
            grade.set_score_given(max(score.points, 0))
        service = AssignmentsGradesService(
            connector, {"scope": [SCORE_SCOPE], "lineitem": score.link.line_item}
        )
        try:
            service.put_grade(grade)
        except (RequestException, RecursionError, LtiException):  # Such as a proxy's sign-in page.
            raise PlatformError(
                msg("The reply was not that of an LMS's grade service."), 200
            ) from None
        with self._site.changes.writing(is_news=False):
            own.update(due=None, failures=0, fault="")

    def _put_off(
        self, score: LtiScore, own: QuerySet[LtiScore], alike: QuerySet[LtiScore], why: Message
    ) -> bool:
        """Put off a grade, and those that would fail alike. Return whether there were any. It goes
        behind them, so that it cannot hold them up for ever if the fault is its own."""
        now = timezone.now()
        failed = {"failures": F("failures") + 1, "fault": msgspec.json.encode(why).decode()}
        with self._site.changes.writing(is_news=False):
            fewest = alike.aggregate(fewest=Min("failures"))["fewest"] or 0
            own.update(due=now + _wait_after(max(score.failures, fewest)) + _BEHIND, **failed)
            return bool(alike.update(due=now + _wait_after(fewest), **failed))

    def _connector(self, platform: LtiPlatform) -> _Connector:
        values = (
            platform.issuer,
            platform.client_id,
            platform.auth_url,
            platform.token_url,
            platform.keys_url,
            platform.more_origins,
            platform.slug,
        )
        known, connector = self._connectors.get(platform.pk, (None, None))
        if connector and known == values:
            return connector
        if connector:
            connector.session.close()
        self._connectors[platform.pk] = values, (connector := _Connector(platform))
        return connector
