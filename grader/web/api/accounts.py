"""The caller, and their tokens."""

from grader.remote.schema import ApiCaller, ApiPage, ApiSignIn, ApiTokenInfo
from grader.web.api.calls import ApiCall, account_of
from grader.web.models import ApiToken
from grader.web.services import tokens
from grader.web.services.accounts import authenticate


def get_caller(call: ApiCall) -> ApiCaller:
    """Tell whose token this is."""
    assert call.token
    return ApiCaller(account_of(call.account), call.token.pk)


def list_tokens(call: ApiCall) -> ApiPage[ApiTokenInfo]:
    """List your tokens."""
    return call.page_of_rows(tokens.tokens_of(call.account), _token)


def create_token(call: ApiCall, body: ApiSignIn) -> ApiTokenInfo:
    """Trade a password for a token. Wrong passwords are limited as on the sign-in page."""
    account = authenticate(call.site, body.username, body.password, call.address, status=401)
    with call.site.changes.writing(is_news=False):
        return _token(*tokens.issue(account, body.name, call.now))


def revoke_token(call: ApiCall, number: int) -> None:
    """Revoke one of your tokens."""
    tokens.revoke(call.site, call.account, number)


def _token(token: ApiToken, secret: str | None = None) -> ApiTokenInfo:
    return ApiTokenInfo(token.pk, token.name, token.made, token.used, secret)
