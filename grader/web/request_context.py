"""One request, as views get it."""

from contextlib import AbstractContextManager, nullcontext
from datetime import datetime

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from jinja2 import Template
from msgspec import Struct

from grader.model.messages import reader_language
from grader.web.access import ContestAccess, Phase, access_to
from grader.web.course_access import CourseAccess
from grader.web.jury.questions import announcements_for, expects_word, waiting_for
from grader.web.labels import labels_of
from grader.web.lti.sessions import launched_courses
from grader.web.models import Account
from grader.web.namesakes import Namesakes
from grader.web.pages import url
from grader.web.site import RECEIVED, SITE, Site
from grader.web.slips import SlipBatch

_NEWS_AGAIN_S, _WHILE_EXPECTED_S = 20, 4  # A whole room at the faster rate slows every page.


class RequestContext(Struct, frozen=True):
    """A request, with its account and the site that it came to."""

    request: HttpRequest
    signed_in: Account | None  # None if nobody is signed in.

    @property
    def site(self) -> Site:
        site: Site = self.request.META[SITE]
        return site

    @property
    def now(self) -> datetime:
        """When the request arrived."""
        received: datetime = self.request.META[RECEIVED]
        return received

    @property
    def account(self) -> Account:
        assert self.signed_in
        return self.signed_in

    @property
    def address(self) -> str:
        return str(self.request.META["REMOTE_ADDR"])

    @property
    def wants_part(self) -> bool:
        """Whether a page's script is asking for the page's live part alone."""
        return "X-Part" in self.request.headers

    def access(self, contest: int) -> ContestAccess:
        return access_to(contest, self.account, self.now)

    def titles(self, access: ContestAccess) -> dict[str, str]:
        """Return the letter and title of each problem that the account may see, by name."""
        loaded = {name: self.site.registry.get(name).loaded for name in access.problems}
        labels = labels_of(access.contest)
        return {n: labels[n].with_title(each.title if each else n) for n, each in loaded.items()}

    def news_again(self, access: ContestAccess) -> int:
        """Return the seconds until a page asks for announcements and answers again."""
        is_running = access.contest.is_timed and access.phase is Phase.OPEN
        return _WHILE_EXPECTED_S if is_running and expects_word(access) else _NEWS_AGAIN_S

    def recent_slips(self) -> list[SlipBatch]:
        """List the slips that the account made a short while ago, the newest first."""
        batches = self.site.slips.of(self.account, self.now).values()
        return [each for each in reversed(batches) if each.slips]

    def site_link(self) -> str:
        """Return the address to give to students."""
        return self.site.link or self.request.build_absolute_uri("/")

    def transaction(self) -> AbstractContextManager[None]:
        """Begin a POST's transaction, for a form that must be checked and saved in one step."""
        return self.site.changes.writing() if self.request.method == "POST" else nullcontext()

    def template(self, name: str) -> Template:
        return self.site.pages[reader_language()].get_template(name)

    def page(self, template: str, status: int = 200, **values: object) -> HttpResponse:
        """Render a template. The value `again` gives the seconds until its live part is renewed.
        With a permit as `hold`, the part asks at once instead, and is answered when it has news."""
        query = self.request.GET.copy()
        query["language"] = "en" if reader_language() == "pt" else "pt"
        values = {
            "me": self.signed_in,
            "is_from_lms": lambda: launched_courses(self.request) is not None,
            "now": self.now,
            "path": self.request.get_full_path(),
            "csrf_token": lambda: get_token(self.request),
            "other_language": f"?{query.urlencode()}" if self.request.method == "GET" else "",
            "again": 0,
            "hold": "",
        } | values
        text = self.template(template).render(values)
        response = HttpResponse(text, status=status, headers={"X-Again": str(values["again"])})
        if values["hold"]:
            response["X-Hold"] = str(values["hold"])
        return response

    def contest_page(
        self, access: ContestAccess, template: str, status: int = 200, **values: object
    ) -> HttpResponse:
        """Render a template, with the values that every page of a contest needs."""
        values.update(access=access, contest=access.contest, labels=labels_of(access.contest))
        values.update(  # Each costs a query, which only a page that shows it should pay.
            news=lambda: announcements_for(access),
            news_again=lambda: self.news_again(access),
            waiting=lambda: len(waiting_for(access)),
        )
        values.update(course=access.contest.course, who=Namesakes(access.contest.course).label)
        return self.page(template, status, languages=self.site.settings.languages, **values)

    def course_page(
        self, access: CourseAccess, template: str, status: int = 200, **values: object
    ) -> HttpResponse:
        """Render a template, with the values that every page of a course needs."""
        values.update(access=access, course=access.course, who=Namesakes(access.course).label)
        return self.page(template, status, **values)


def go_to(route: str, *arguments: object, anchor: str = "") -> HttpResponse:
    return HttpResponseRedirect(url(route, *arguments) + (anchor and f"#{anchor}"), status=303)
