"""Making, checking and revoking the API's tokens."""

import secrets
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from grader.model.messages import msg
from grader.storage.files import digest
from grader.web.errors import HttpError, not_found
from grader.web.limits import TOKENS
from grader.web.models import Account, ApiToken
from grader.web.site import Site

_USE_NOTED_EVERY = timedelta(minutes=10)  # Else each request would write to the disk.


def issue(account: Account, name: str, now: datetime) -> tuple[ApiToken, str]:
    """Make a token and its secret, in the caller's transaction. Past the limit, it replaces the
    one that has gone unused for longest."""
    kept = tokens_of(account).order_by(Coalesce("used", "made").desc())[: TOKENS - 1]
    ApiToken.objects.filter(account=account).exclude(pk__in=[e.pk for e in kept]).delete()
    secret = f"grader_{secrets.token_hex(24)}"
    token = ApiToken.objects.create(
        account=account,
        name=" ".join("".join(filter(str.isprintable, name)).split()),
        digest=digest(secret),
        password_digest=digest(account.password),
        made=now,
    )
    return token, secret


def tokens_of(account: Account) -> QuerySet[ApiToken]:
    """Select those that still work."""
    own = ApiToken.objects.filter(account=account, password_digest=digest(account.password))
    return own.order_by("pk")


def revoke(site: Site, account: Account, number: int) -> None:
    with site.changes.writing(is_news=False):
        if not tokens_of(account).filter(pk=number).delete()[0]:
            raise not_found()


def authenticate(site: Site, authorization: str, now: datetime) -> ApiToken:
    """Find the token in an Authorization header, and count the request. Raises HttpError."""
    scheme, _, secret = authorization.strip().partition(" ")
    found = ApiToken.objects.filter(digest=digest(secret.strip()), account__is_active=True)
    token = found.select_related("account").first() if scheme.lower() == "bearer" else None
    if not token or token.password_digest != digest(token.account.password):
        why = msg("The token is missing, wrong or revoked. Sign in again, with 'grader login'.")
        raise HttpError(401, why)
    site.api_rate.count(token.account_id)
    if not token.used or now - token.used > _USE_NOTED_EVERY:
        with site.changes.writing(is_news=False):
            ApiToken.objects.filter(pk=token.pk).update(used=now)
    return token
