"""The pages for making the first account, signing in and out, and changing a password."""

from django.contrib import auth
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme

from grader.model.messages import msg
from grader.web.errors import HttpError, not_found
from grader.web.forms.accounts import PasswordForm, SetupForm, SignInForm
from grader.web.forms.base import bound
from grader.web.lti.sessions import sign_in_wholly
from grader.web.models import Account
from grader.web.request_context import RequestContext, go_to
from grader.web.services.accounts import authenticate, create_first_instructor, set_password


def setup(context: RequestContext, token: str) -> HttpResponse:
    instructors = Account.objects.filter(is_instructor=True)
    if not constant_time_compare(token, context.site.setup_token) or instructors.exists():
        raise not_found()
    if not (form := bound(SetupForm, context.request)).is_valid():
        return context.page("setup.html", form.status, form=form)
    auth.login(context.request, create_first_instructor(context.site, form.cleaned_data))
    return go_to("home")


def sign_in(context: RequestContext) -> HttpResponse:
    request = context.request
    if not (form := bound(SignInForm, request)).is_valid():
        return context.page("sign_in.html", form.status, form=form)
    try:
        given = form.cleaned_data["username"], form.cleaned_data["password"]
        account = authenticate(context.site, *given, context.address, status=form.status)
    except HttpError as error:
        form.refuse(error.message)
        return context.page("sign_in.html", error.status, form=form)
    sign_in_wholly(request, account)
    back = request.GET.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, None):
        return HttpResponseRedirect(back, status=303)
    return go_to("home")


def sign_out(context: RequestContext) -> HttpResponse:
    auth.logout(context.request)
    return go_to("sign_in")


def password(context: RequestContext) -> HttpResponse:
    account, throttle = context.account, context.site.throttle
    if (form := bound(PasswordForm, context.request)).is_valid():
        throttle.attempt(account.username, context.address)
        if account.check_password(form.cleaned_data["current"]):
            throttle.clear(account.username, context.address)
            set_password(context.site, account, form.cleaned_data["password"])
            context.request.user = account
            auth.update_session_auth_hash(context.request, account)
            return context.page("notice.html", notice=msg("Your password is changed."), typed="")
        form.refuse(msg("This is not your password."), "current")
    return context.page("password.html", form.status, form=form)
