"""Adding a platform, and saving its values."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.limits import LTI_PLATFORMS
from grader.web.models import Account, LtiPlatform, LtiScore, Receipt
from grader.web.site import Site


def register(site: Site, access: CourseAccess, name: str, receipt: str) -> LtiPlatform | None:
    """Add a platform, unless that request was carried out already."""
    from grader.web.lti.tool_keys import new_platform

    platform = new_platform(access.account, name)
    with site.changes.writing():
        if not Receipt.add_if_new(receipt, access.now):
            return None
        if LtiPlatform.objects.filter(owner=access.account).count() >= LTI_PLATFORMS:
            why = msg(
                "You have registered {count}, which is the limit. Delete one.", count=LTI_PLATFORMS
            )
            raise HttpError(409, why)
        platform.save()
    return platform


def save(
    site: Site, platform: LtiPlatform, editor: Account, values: Mapping[str, Any], now: datetime
) -> None:
    """Save it, in the transaction of its form's check. The editor answers for it from now on, and
    the grades that failed are tried again."""
    for name in values.keys() - {"version"}:
        setattr(platform, name, values[name])
    platform.owner = editor
    platform.save()
    LtiScore.objects.filter(link__context__platform=platform, failures__gt=0).update(due=now)
    for course in platform.lticontext_set.values_list("course", flat=True):
        site.lti.note_change(course)
