"""The page on which an account makes and revokes its tokens."""

from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.forms.accounts import TokenForm
from grader.web.forms.base import bound
from grader.web.request_context import RequestContext, go_to
from grader.web.services import tokens as service


def listing(context: RequestContext) -> HttpResponse:
    """List the tokens, or make one. That takes the password: a session may have been left open."""
    account, throttle, secret = context.account, context.site.throttle, ""
    if (form := bound(TokenForm, context.request)).is_valid():
        throttle.attempt(account.username, context.address)
        if account.check_password(form.cleaned_data["current"]):
            throttle.clear(account.username, context.address)
            with context.transaction():
                _, secret = service.issue(account, form.cleaned_data["name"], context.now)
            form = TokenForm()
        else:
            form.refuse(msg("This is not your password."), "current")
    return context.page(
        "tokens.html",
        form.status,
        form=form,
        secret=secret,
        tokens=service.tokens_of(account),
        link=context.site_link(),
    )


def revoke(context: RequestContext, number: int) -> HttpResponse:
    service.revoke(context.site, context.account, number)
    return go_to("tokens")
