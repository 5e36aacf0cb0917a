"""Storing drafts, and reading them back."""

import msgspec
from django.db.models import QuerySet

from grader.web.access import ContestAccess
from grader.web.drafts import DraftChange, DraftContent, changed
from grader.web.models import Draft
from grader.web.prepared import prepared
from grader.web.site import Site


def draft_of(access: ContestAccess, problem: str) -> DraftContent:
    for found in _drafts(access.account.pk, access.contest.pk, problem):
        return msgspec.msgpack.decode(found.content, type=DraftContent)
    return DraftContent()


@prepared
def _drafts(account: int, contest: int, problem: str) -> QuerySet[Draft]:
    return Draft.objects.filter(account=account, contest=contest, problem=problem)


def save_draft(
    site: Site, access: ContestAccess, problem: str, change: DraftChange
) -> tuple[DraftContent, bool]:
    """Return the draft as it is now, and whether the change became its current version."""
    with site.changes.writing(is_news=False):
        content, is_taken = changed(draft_of(access, problem), change, access.now.timestamp())
        Draft.objects.update_or_create(
            account=access.account,
            contest=access.contest,
            problem=problem,
            defaults={"saved": access.now, "content": msgspec.msgpack.encode(content)},
        )
    return content, is_taken
