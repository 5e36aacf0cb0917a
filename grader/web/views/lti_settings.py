"""A course's LMS tab: registering an LMS, what is tied to it, and how its grades are arriving."""

from django.db.models import Count, Prefetch, Q
from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.access import lists_in
from grader.web.course_access import CourseAccess, students_in
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import bound
from grader.web.forms.lti import NewPlatformForm, PlatformForm
from grader.web.lti import outbox, registering
from grader.web.lti.extra import require_extra, what_is_missing
from grader.web.lti.links import untie_links
from grader.web.lti.platforms import editable_by, platforms_for
from grader.web.lti.report import report_on
from grader.web.lti.students import untie_users
from grader.web.models import LtiContext, LtiLink, LtiPlatform, LtiUser
from grader.web.request_context import RequestContext, go_to
from grader.web.views.lti_protocol import tool_url


def overview(context: RequestContext, access: CourseAccess) -> HttpResponse:
    course = access.course
    if (form := bound(NewPlatformForm, context.request)).is_valid():
        require_extra()
        name = form.cleaned_data["name"]
        made = registering.register(context.site, access, name, form.receipt(name))
        return go_to("lti_platform", course.pk, made.pk) if made else go_to("lti", course.pk)
    links = LtiLink.objects.select_related("contest", "context__platform").annotate(
        arrived=Count("ltiscore", filter=Q(ltiscore__due=None, ltiscore__points__isnull=False)),
        failing=Count("ltiscore", filter=Q(ltiscore__failures__gt=0)),
    )
    contexts = LtiContext.objects.filter(course=course).select_related("platform", "group")
    users = LtiUser.objects.filter(course=course, account__isnull=False)
    editable = editable_by(context.account)
    return context.course_page(
        access,
        "lti/overview.html",
        form.status,
        form=form,
        missing=what_is_missing(),
        platforms=(platforms_for(course) | editable).select_related("owner").order_by("pk"),
        editable={*editable.values_list("pk", flat=True)},
        contexts=contexts.order_by("pk").prefetch_related(
            Prefetch("ltilink_set", links.filter(is_tied=True).order_by("pk"))
        ),
        why_closed=outbox.why_closed,
        unlinked=lists_in(course).exclude(ltilink__isnull=False),
        users=users.select_related("account").order_by("name", "pk"),
        absent=students_in(course).exclude(pk__in=users.values("account")).order_by("name"),
    )


def _own_platform(context: RequestContext, number: int) -> LtiPlatform:
    if not (found := editable_by(context.account).filter(pk=number).first()):
        raise not_found()
    return found


def platform(context: RequestContext, access: CourseAccess, number: int) -> HttpResponse:
    with context.transaction():
        found = _own_platform(context, number)
        if (form := bound(PlatformForm, context.request, platform=found)).is_valid():
            registering.save(context.site, found, context.account, form.cleaned_data, context.now)
            return go_to("lti", access.course.pk)
    urls = {name: tool_url(context, f"lti_{name}", found) for name in ("login", "launch", "keys")}
    return context.course_page(
        access, "lti/platform.html", form.status, form=form, platform=found, urls=urls
    )


def delete_platform(context: RequestContext, access: CourseAccess, number: int) -> HttpResponse:
    with context.transaction():
        found = _own_platform(context, number)
        if found.lticontext_set.exists():
            raise HttpError(409, msg("Courses are still tied to it. Untie them first."))
        found.delete()
    return go_to("lti", access.course.pk)


def untie(context: RequestContext, access: CourseAccess) -> HttpResponse:
    """Forget one of the LMS's courses, activities or students."""
    course = access.course

    def key(name: str) -> int:
        text = str(context.request.POST.get(name, ""))
        return int(text) if text.isdecimal() and len(text) < 16 else 0

    with context.transaction():
        LtiContext.objects.filter(course=course, pk=key("context")).delete()
        untie_links(LtiLink.objects.filter(context__course=course, pk=key("link")))
        untie_users(LtiUser.objects.filter(course=course, pk=key("user")), context.now)
    return go_to("lti", course.pk)


def grades(context: RequestContext, access: CourseAccess, number: int) -> HttpResponse:
    found = LtiLink.objects.filter(context__course=access.course, pk=number, is_tied=True)
    if not (link := found.first()):
        raise not_found()
    if context.request.method == "POST":
        outbox.send_again(context.site, link, context.now)
        return go_to("lti_grades", access.course.pk, link.pk)
    report = report_on(context.site, link, context.now)
    return context.course_page(
        access, "lti/grades.html", link=link, report=report, missing=what_is_missing()
    )
