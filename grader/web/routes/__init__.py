"""Every address, and the least role that it needs. `access` then decides within a contest."""

from django.urls import path, register_converter
from django.urls.converters import IntConverter

from grader.web.api.endpoints import api_patterns
from grader.web.routes import authoring, contests, grading, jury, lti, people, solving
from grader.web.routes.guarding import guarded
from grader.web.views import errors


class _Key(IntConverter):
    regex = "[0-9]{1,15}"  # No more than a database's integer holds.


ROUTES = (
    *people.ROUTES,
    *contests.ROUTES,
    *solving.ROUTES,
    *authoring.ROUTES,
    *grading.ROUTES,
    *jury.ROUTES,
    *lti.ROUTES,
)

register_converter(_Key, "key")
urlpatterns = [path(route.pattern, guarded(route), name=route.name) for route in ROUTES]
urlpatterns += api_patterns()
handler400 = errors.bad_request
handler404 = errors.no_such_page
handler500 = errors.server_error
