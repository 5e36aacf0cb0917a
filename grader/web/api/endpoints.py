"""Every address of the API."""

from itertools import groupby
from typing import Any

from django.urls import URLPattern, path, re_path

from grader.remote.schema import PREFIX
from grader.web.api import accounts, courses, problems, scores, submissions
from grader.web.api.calls import ApiCall, Endpoint
from grader.web.api.dispatch import view_of
from grader.web.api.openapi import description_of

_COURSE, _CONTEST = "courses/<key:course>", "contests/<key:contest>"
_PROBLEM, _SUBMISSION = _CONTEST + "/problems/<name>", "submissions/<key:number>"


def describe_api(call: ApiCall) -> dict[str, Any]:
    """Give this description."""
    return description_of(ENDPOINTS)


# fmt: off
ENDPOINTS: tuple[Endpoint, ...] = (
    Endpoint("GET", "openapi.json", describe_api, is_open=True),
    Endpoint("GET", "me", accounts.get_caller),
    Endpoint("GET", "tokens", accounts.list_tokens),
    Endpoint("POST", "tokens", accounts.create_token, 201, is_open=True),
    Endpoint("DELETE", "tokens/<key:number>", accounts.revoke_token, 204),

    Endpoint("GET", "courses", courses.list_courses),
    Endpoint("GET", _COURSE, courses.get_course),
    Endpoint("GET", _COURSE + "/contests", courses.list_course_contests),
    Endpoint("GET", _COURSE + "/grades", scores.list_term_grades),
    Endpoint("GET", "contests", courses.list_contests),
    Endpoint("GET", _CONTEST, courses.get_contest),
    Endpoint("GET", _CONTEST + "/scoreboard", scores.get_scoreboard),
    Endpoint("GET", _CONTEST + "/grades", scores.list_grades),

    Endpoint("GET", _CONTEST + "/problems", problems.list_problems),
    Endpoint("GET", _PROBLEM, problems.get_problem),
    Endpoint("GET", _PROBLEM + "/materials", problems.get_materials),

    Endpoint("GET", _CONTEST + "/submissions", submissions.list_submissions),
    Endpoint("POST", _CONTEST + "/submissions", submissions.submit, 201, is_idempotent=True),
    Endpoint("GET", _SUBMISSION, submissions.get_submission),
    Endpoint("GET", _SUBMISSION + "/files", submissions.get_files),
)
# fmt: on


def api_patterns() -> list[URLPattern]:
    """List Django's patterns. The last answers in JSON for an address that does not exist."""
    patterns = [
        path(PREFIX[1:] + pattern, view_of({each.method: each for each in same}))
        for pattern, same in groupby(ENDPOINTS, lambda each: each.pattern)
    ]
    return [*patterns, re_path(r"^api/", view_of({}))]
