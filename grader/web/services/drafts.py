"""Storing drafts, and reading them back."""

import msgspec

from grader.web.access import ContestAccess
from grader.web.drafts import DraftChange, DraftContent, changed
from grader.web.models import Draft
from grader.web.site import Site


def draft_of(access: ContestAccess, problem: str) -> DraftContent:
    own = Draft.objects.filter(account=access.account, contest=access.contest, problem=problem)
    found = own.first()
    return msgspec.msgpack.decode(found.content, type=DraftContent) if found else DraftContent()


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
