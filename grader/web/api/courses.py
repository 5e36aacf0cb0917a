"""Courses, and their lists and contests."""

from typing import Any

from grader.remote.schema import ApiContest, ApiCourse, ApiPage
from grader.web.access import ContestAccess, accesses_in
from grader.web.api.calls import ApiCall
from grader.web.course_access import CourseAccess, courses_of


def list_courses(call: ApiCall) -> ApiPage[ApiCourse]:
    """List your courses, the newest first."""
    return call.page_of(courses_of(call.account, call.now), _course)


def get_course(call: ApiCall, course: int) -> ApiCourse:
    """Give one of your courses."""
    return _course(call.course(course))


def list_contests(call: ApiCall) -> ApiPage[ApiContest]:
    """List the lists and contests of all your courses."""
    found = [each for own in courses_of(call.account, call.now) for each in accesses_in(own)]
    return call.page_of(found, _contest)


def list_course_contests(call: ApiCall, course: int) -> ApiPage[ApiContest]:
    """List a course's lists and contests, the newest first."""
    return call.page_of(accesses_in(call.course(course)), _contest)


def get_contest(call: ApiCall, contest: int) -> ApiContest:
    """Give a list or a contest."""
    return _contest(call.access(contest))


def _course(access: CourseAccess) -> ApiCourse:
    role: Any = access.role.name.lower()
    return ApiCourse(access.course.pk, access.course.name, access.course.term, role)


def _contest(access: ContestAccess) -> ApiContest:
    contest = access.contest
    return ApiContest(
        id=contest.pk,
        course_id=contest.course_id,
        course=str(contest.course),
        title=contest.title,
        kind=contest.kind,
        start=contest.start,
        end=access.end,
        late_end=access.late_end,
        phase=access.phase.value,
        may_submit=access.may_submit and bool(access.problems),
    )
