"""Tying an LMS's courses to ours, and its activities to lists."""

from django.db.models import QuerySet
from django.utils import timezone

from grader.model.messages import msg
from grader.web.access import lists_in
from grader.web.errors import HttpError
from grader.web.lti.launches import Launch
from grader.web.lti.outbox import take_back
from grader.web.lti.platforms import reaches
from grader.web.models import Contest, Course, Group, LtiContext, LtiLink, LtiPlatform, LtiScore
from grader.web.site import Site


def context_of(launch: Launch) -> LtiContext | None:
    tied = LtiContext.objects.filter(**_identity(launch)).select_related("course", "group").first()
    if tied and not reaches(launch.platform, tied.course):
        why = msg(
            "Whoever registered this LMS no longer teaches the course. An administrator can take "
            "the registration over, under LMS."
        )
        raise HttpError(403, why)
    return tied


def tie_context(launch: Launch, course: Course, group: Group | None) -> None:
    """Tie the launch's course, unless it already is, in the caller's transaction."""
    values = {"course": course, "group": group, "title": launch.claims.context.name}
    LtiContext.objects.get_or_create(values, **_identity(launch))


def _identity(launch: Launch) -> dict[str, object]:
    claims = launch.claims
    return {
        "platform": launch.platform,
        "deployment": claims.deployment,
        "lms_id": claims.context.id,
    }


def name_of_list(platform: LtiPlatform, contest: int) -> str:
    """Name a list for an activity. The number alone would be another list's on another server."""
    return f"{platform.slug}-{contest}"


def link_of(site: Site, launch: Launch, tied: LtiContext) -> LtiLink | None:
    """Find the launch's activity, and bring it up to date. One that was copied from an earlier term
    names a list of another course, and so has none until a teacher picks one."""
    item = launch.claims.link
    assert item
    found = LtiLink.objects.filter(context=tied, lms_id=item.id, is_tied=True)
    link = found.select_related("contest").first()
    lists = {name_of_list(launch.platform, each.pk): each for each in lists_in(tied.course)}
    contest = lists.get(launch.claims.chosen_list) or (link.contest if link else None)
    if not link and not contest:
        return None
    line_item = launch.claims.line_item or (link.line_item if link else "")
    if link and (link.title, link.contest, link.line_item) == (item.name, contest, line_item):
        return link
    return save_link(site, launch, tied, contest)


def save_link(site: Site, launch: Launch, tied: LtiContext, contest: Contest | None) -> LtiLink:
    item = launch.claims.link
    assert item
    with site.changes.writing():
        link, _ = LtiLink.objects.get_or_create(context=tied, lms_id=item.id)
        if launch.claims.line_item not in ("", link.line_item):
            _take_column(link, launch.claims.line_item)
        if link.contest != contest:
            take_back(LtiScore.objects.filter(link=link), timezone.now())
        link.title, link.contest, link.is_tied = item.name, contest, True
        link.save()
    site.lti.note_change(tied.course_id)
    return link


def _take_column(link: LtiLink, line_item: str) -> None:
    """Give an activity a column, and take it from any that it replaces in the LMS. Or else two
    lists would write to it in turn."""
    LtiScore.objects.filter(link=link).delete()  # They went to another column.
    if old := LtiLink.objects.filter(context=link.context_id, line_item=line_item).first():
        LtiScore.objects.filter(link=old).update(link=link)
        take_back(LtiScore.objects.filter(link=link), timezone.now())
        old.delete()
    link.line_item = line_item


def untie_links(links: QuerySet[LtiLink]) -> None:
    """Part activities from their lists. Their grades are taken back once they have others."""
    links.update(is_tied=False, contest=None)
