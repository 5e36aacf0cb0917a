"""The editor's requests about its draft. The replies are JSON."""

import msgspec
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.utils.crypto import salted_hmac

from grader.model.limits import MIB
from grader.model.messages import msg
from grader.web.access import ContestAccess
from grader.web.drafts import DraftChange
from grader.web.errors import not_found
from grader.web.limits import DRAFT_BYTES
from grader.web.request_context import RequestContext
from grader.web.services.drafts import draft_of, save_draft


def read(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    """Give the draft, with a token for a page whose own is from an earlier session."""
    if name not in access.problems:
        raise not_found()
    token, slot = get_token(context.request), secret_for("slot", access, name)
    return as_json({"draft": draft_of(access, name), "token": token, "slot": slot})


def save(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    if name not in access.problems:
        raise not_found()
    try:
        change = msgspec.json.decode(context.request.POST.get("change", ""), type=DraftChange)
    except (ValueError, RecursionError):
        return as_json({"fault": str(msg("The editor's files could not be read."))}, 400)
    if len(msgspec.msgpack.encode(change.version)) > DRAFT_BYTES:
        why = msg(
            "The draft is not saved, since it is larger than {size} MiB. Remove a large file.",
            size=DRAFT_BYTES // MIB,
        )
        return as_json({"fault": str(why)}, 413)
    draft, is_taken = save_draft(context.site, access, name, change)
    return as_json({"draft": draft, "isTaken": is_taken})


def secret_for(purpose: str, access: ContestAccess, problem: str) -> str:
    """Return 32 bytes, in hex, that only this account's pages are given. A browser names and
    encrypts its copy of a draft with them, so the next student there cannot read it."""
    owner = f"{access.account.pk} {access.contest.pk} {problem}"
    return salted_hmac(f"draft {purpose}", owner, algorithm="sha256").hexdigest()


def as_json(value: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), "application/json", status)
