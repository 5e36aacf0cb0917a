"""Who is stuck on what."""

from django.db.models import Max
from django.http import HttpResponse

from grader.web.access import lists_in
from grader.web.course_access import CourseAccess
from grader.web.forms.filtering import CourseFilterForm
from grader.web.limits import STUCK_AFTER
from grader.web.request_context import RequestContext
from grader.web.scores.progress import progress_in
from grader.web.views.marking import list_rules

_AGAIN_S = 30


def show(context: RequestContext, access: CourseAccess) -> HttpResponse:
    """Show one list: by default, the one that had the last submission."""
    used = lists_in(access.course).annotate(last=Max("submissionrecord")).exclude(last=None)
    default = used.order_by("-last").first() or lists_in(access.course).last()
    query = context.request.GET.copy()
    query["list"] = query.get("list") or str(default.pk if default else "")
    filters = CourseFilterForm(query, course=access.course)
    problems = []
    if contest := filters.chosen("list"):
        problems = progress_in(list_rules(context, context.access(contest.pk)), filters.members())
    return context.course_page(
        access,
        "term/progress_part.html" if context.wants_part else "term/progress.html",
        filters=filters,
        shown_list=contest,
        problems=problems,
        stuck_after=STUCK_AFTER,
        live=f"{context.request.path}?{query.urlencode()}",
        again=_AGAIN_S,
    )
