"""What a launch says, as far as we read it."""

from typing import Annotated, Any, Final

from msgspec import Meta, Struct, field

from grader.web.limits import LONGEST_LTI_ID, LONGEST_NAME

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
SCORE_SCOPE: Final = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
LIST_PARAMETER = "grader_list"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEACHING = {"Instructor", "ContentDeveloper", "Administrator"}

_Id = Annotated[str, Meta(max_length=LONGEST_LTI_ID, pattern=r"^[^\x00-\x1f\ud800-\udfff]+\Z")]


class LmsItem(Struct, frozen=True):
    """A course or an activity."""

    id: _Id
    title: str | None = None

    @property
    def name(self) -> str:
        return _as_name(self.title or "") or _as_name(self.id)


class GradeService(Struct, frozen=True):
    scope: list[str] = []
    lineitem: str | None = None


class DeepLinkSettings(Struct, frozen=True):
    deep_link_return_url: str
    data: Any = None


class LaunchClaims(Struct, frozen=True, kw_only=True):
    subject: _Id = field(name="sub")
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    deployment: _Id = field(name=LTI + "deployment_id")
    kind: str = field(name=LTI + "message_type")
    roles: list[str] = field(name=LTI + "roles")
    context: LmsItem = field(name=LTI + "context")
    link: LmsItem | None = field(name=LTI + "resource_link", default=None)
    # PHP writes an empty object as a list.
    custom: dict[str, Any] | list[Any] | None = field(name=LTI + "custom", default=None)
    lis: dict[str, Any] | list[Any] | None = field(name=LTI + "lis", default=None)
    grades: GradeService | None = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=None
    )
    deep_linking: DeepLinkSettings | None = field(
        name="https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings", default=None
    )

    @property
    def is_deep_linking(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def teaches(self) -> bool:
        """Whether they are on the staff of the LMS's course. It grants nothing here."""
        return bool(self._course_roles() & _TEACHING)

    @property
    def is_student(self) -> bool:
        return "Learner" in self._course_roles() and not self.teaches

    @property
    def full_name(self) -> str:
        parts = f"{self.given_name or ''} {self.family_name or ''}"
        return _as_name(self.name or "") or _as_name(parts) or _as_name(f"LMS {self.subject}")

    @property
    def roster_id(self) -> str:
        return _text_in(self.lis, "person_sourcedid")

    @property
    def chosen_list(self) -> str:
        """What deep linking stored in the activity."""
        return _text_in(self.custom, LIST_PARAMETER)

    @property
    def line_item(self) -> str:
        grades = self.grades or GradeService()
        url = grades.lineitem or ""
        return url if SCORE_SCOPE in grades.scope and url.isprintable() else ""

    def _course_roles(self) -> set[str]:
        """Return their roles' short names. Those in the school or the system stay long."""
        return {
            each.removeprefix(_MEMBERSHIP).lstrip("#/").partition("#")[0] for each in self.roles
        }


def _as_name(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))[:LONGEST_NAME].strip()


def _text_in(claim: object, key: str) -> str:
    """Read a value, unless it is a $variable that the LMS left as it was."""
    value = claim.get(key) if isinstance(claim, dict) else None
    return _as_name(value) if isinstance(value, str) and not value.startswith("$") else ""
