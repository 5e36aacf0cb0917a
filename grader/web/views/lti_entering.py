"""Where a verified launch leads: a student into a list, and a teacher to what is to be chosen."""

from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseRedirect

from grader.grading.finishing import max_total
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.access import accesses_in
from grader.web.course_access import CourseAccess, course_access_to, courses_of, taught_by
from grader.web.errors import HttpError
from grader.web.forms.accounts import SignInForm
from grader.web.forms.base import bound
from grader.web.forms.lti import ContextForm, ListChoiceForm
from grader.web.headers import content_policy
from grader.web.lti import launches, links, sessions, students
from grader.web.lti.extra import require_extra
from grader.web.lti.launches import Launch
from grader.web.lti.platforms import is_at, origins_of, reaches
from grader.web.models import Account, Contest, LtiContext, LtiLink
from grader.web.pages import url
from grader.web.problems.states import states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.rules import rules_of
from grader.web.services.accounts import authenticate
from grader.web.services.grades import PAGE_WAIT_S
from grader.web.views.lti_protocol import tool_url

_NOT_TIED = msg("This course is not set up yet. Its teacher must open the activity first.")


def enter(context: RequestContext, token: str) -> HttpResponse:
    launch = launches.resume(context.request, token, context.now)
    claims, tied = launch.claims, links.context_of(launch)
    if not tied and not claims.teaches:
        raise HttpError(403, _NOT_TIED)
    if tied and claims.is_student and not claims.is_deep_linking:
        account = students.known_account(launch, tied)
        if not account or students.is_only_a_student(account, tied):
            return _as_student(context, launch, tied, account)
    # The LMS's word makes nobody staff: they act with the account whose password they gave here.
    if not context.signed_in:
        back = urlencode({"next": context.request.path})
        return HttpResponseRedirect(f"{url('sign_in')}?{back}", status=303)
    return _as_staff(context, launch, tied) if tied else _choose_course(context, launch)


def _as_student(
    context: RequestContext, launch: Launch, tied: LtiContext, account: Account | None
) -> HttpResponse:
    """Sign them in. If the course has accounts that may be theirs, they are asked first. A session
    that is already open proves nothing, since it may be the last student's at this machine."""
    request, status = context.request, 0
    gives_password = request.method == "POST" and "new" not in request.POST and not account
    form = SignInForm(request.POST) if gives_password else SignInForm()
    must_ask = not account and request.method != "POST" and students.untied_students(tied).exists()
    try:
        if form.is_valid():
            given = form.cleaned_data["username"], form.cleaned_data["password"]
            account = authenticate(context.site, *given, context.address, status=form.status)
            if not students.is_only_a_student(account, tied):
                raise HttpError(409, msg("That is not a student's account."))
        if account or not (must_ask or gives_password):
            account = students.admit(context.site, launch, tied, account)
            if gives_password:
                sessions.sign_in_wholly(request, account)
            sessions.sign_in_to_course(request, account, tied.course_id)
            access = course_access_to(tied.course_id, account, context.now)
            return _open(context, launch, access, links.link_of(context.site, launch, tied))
    except HttpError as error:
        if account and not gives_password:
            raise
        status, refusal = error.status, error.message
    return context.page(
        "lti/first_time.html",
        status or form.status,
        me=None,
        form=form,
        refusal=refusal if status else None,
        name=launch.claims.full_name,
        course=tied.course,
    )


def _open(
    context: RequestContext, launch: Launch, access: CourseAccess, link: LtiLink | None
) -> HttpResponse:
    """Go to the activity's list or, if they may not see one, to the course's page."""
    seen = [each.contest.pk for each in accesses_in(access)]
    if link and link.contest_id in seen:
        return launches.finish(context.site, launch, go_to("contest", link.contest_id))
    return launches.finish(context.site, launch, go_to("course", access.course.pk))


def _choose_course(context: RequestContext, launch: Launch) -> HttpResponse:
    with context.transaction():
        taught = taught_by(context.account).order_by("-pk")
        if not (courses := [each for each in taught if reaches(launch.platform, each)]):
            why = msg(
                "You teach no course here that may use this LMS. One of the course's teachers, or "
                "an administrator, must have registered it."
            )
            raise HttpError(403, why)
        if (form := bound(ContextForm, context.request, courses=courses)).is_valid():
            links.tie_context(launch, *form.place())
            return HttpResponseRedirect(context.request.path, status=303)
    return context.page("lti/choose_course.html", form.status, form=form, launch=launch)


def _as_staff(context: RequestContext, launch: Launch, tied: LtiContext) -> HttpResponse:
    own = courses_of(context.account, context.now)
    access = next((each for each in own if each.course == tied.course and each.is_staff), None)
    if not access or (launch.claims.is_deep_linking and not access.is_teacher):
        why = msg(
            "{account} does not teach this course here. Ask one of its teachers to add you, or "
            "sign out and open the activity again.",
            account=context.account,
        )
        raise HttpError(403, why)
    is_picking = launch.claims.is_deep_linking
    link = None if is_picking else links.link_of(context.site, launch, tied)
    if not is_picking and (link or not access.is_teacher or not launch.claims.teaches):
        return _open(context, launch, access, link)
    form = bound(ListChoiceForm, context.request, course=tied.course, may_be_none=not is_picking)
    if not form.is_valid():
        return context.course_page(
            access, "lti/choose_list.html", form.status, form=form, launch=launch
        )
    contest = form.lists.get(form.cleaned_data["list"])
    if is_picking and contest:
        return _answer(context, launch, contest)
    return _open(context, launch, access, links.save_link(context.site, launch, tied, contest))


def _answer(context: RequestContext, launch: Launch, contest: Contest) -> HttpResponse:
    """Give the browser the signed choice, to take to the LMS."""
    require_extra()
    from grader.web.lti.deep_links import answer_with

    assert launch.claims.deep_linking
    platform, back = launch.platform, launch.claims.deep_linking.deep_link_return_url
    if not is_at(platform, back):
        raise HttpError(403, msg("{url} is not at a registered address of the LMS.", url=back))
    try:
        rules = rules_of(contest, states_of(contest, context.site.registry, PAGE_WAIT_S), only=())
    except InputError as error:
        raise HttpError(409, error.message) from None
    most = max_total(rules.columns, rules.policy)
    token = answer_with(launch, contest, most, tool_url(context, "lti_launch", platform))
    response = context.page("lti/answer.html", back=back, token=token, contest=contest)
    response["Content-Security-Policy"] = content_policy(forms_to=origins_of(platform))
    return launches.finish(context.site, launch, response)
