"""The addresses for LTI."""

from grader.web.routes.table import ANYBODY, COURSE, TEACHER, Route
from grader.web.views import lti_entering, lti_protocol, lti_settings

_PLATFORM = COURSE + "lms/platforms/<key:number>/"
# fmt: off
ROUTES = (
    Route(ANYBODY, "lti_enter", "lti/enter/<slug:token>", lti_entering.enter, lti_entering.enter),
    Route(ANYBODY, "lti_login", "lti/<slug:key>/login", lti_protocol.login, lti_protocol.login,
          is_cross_site=True),
    Route(ANYBODY, "lti_launch", "lti/<slug:key>/launch", post=lti_protocol.launch,
          is_cross_site=True),
    Route(ANYBODY, "lti_keys", "lti/<slug:key>/keys", lti_protocol.keys),

    Route(TEACHER, "lti", COURSE + "lms/", lti_settings.overview, lti_settings.overview),
    Route(TEACHER, "lti_untie", COURSE + "lms/untie", post=lti_settings.untie),
    Route(TEACHER, "lti_platform", _PLATFORM, lti_settings.platform, lti_settings.platform),
    Route(TEACHER, "lti_delete", _PLATFORM + "delete", post=lti_settings.delete_platform),
    Route(TEACHER, "lti_grades", COURSE + "lms/activities/<key:number>", lti_settings.grades,
          lti_settings.grades),
)
# fmt: on
