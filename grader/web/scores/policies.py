"""A contest's class.yaml. It was right when it was saved, but a problem, an account or grader may
have changed since. A fault in one student's override then withholds only what it would change."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db.models import Q
from msgspec import structs

from grader.grading.doubts import Doubt
from grader.grading.policy import POLICY, Exceptions, Policy, read_policy
from grader.grading.students import Student, plain_name
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.storage.yamlfile import Node, parse_yaml
from grader.web.access import students_of
from grader.web.course_access import students_in
from grader.web.models import Account, Contest, ContestKind
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import lateness_of, rule_of, student_of

_MaxScores = Mapping[str, float]


def check_policy(contest: Contest, text: str, problems: Sequence[ProblemState]) -> None:
    """Raise an InputError unless all of `text` can be used as this contest's class.yaml."""
    students = [*map(student_of, students_of(contest))]
    read_policy(root := parse_yaml(text, Path(POLICY)), _max_scores(problems), students)
    if root["late"] and (contest.late_end or contest.kind == ContestKind.IMPORTED):
        raise root["late"].error(msg("this list already has a rule for late work. Remove 'late'."))


def has_late_rule(contest: Contest) -> bool:
    """Whether the saved class.yaml has a rule for late work."""
    return bool(parse_yaml(contest.policy, Path(POLICY))["late"])


def has_overrides(contest: Contest) -> bool:
    return bool(parse_yaml(contest.policy, Path(POLICY))["overrides"])


def saved_policy(
    contest: Contest, problems: Sequence[ProblemState], students: Sequence[Student]
) -> tuple[Policy, list[Doubt]]:
    """Give what can be used of the saved policy, and the grades that the rest leaves in doubt.
    Raise an InputError for a fault that may concern anybody."""
    root, max_scores = parse_yaml(contest.policy, Path(POLICY)), _max_scores(problems)
    try:
        policy, doubts = read_policy(root, max_scores, students), list[Doubt]()
    except InputError:
        policy, doubts = _read_in_parts(contest, root, max_scores, students)
    if not root["attempts"]:
        policy = structs.replace(policy, attempts=rule_of(contest))
    return structs.replace(policy, late=lateness_of(contest) or policy.late), doubts


def _max_scores(problems: Sequence[ProblemState]) -> _MaxScores:
    return {each.name: each.column.max_score for each in problems}


def _read_in_parts(
    contest: Contest, root: Node, max_scores: _MaxScores, students: Sequence[Student]
) -> tuple[Policy, list[Doubt]]:
    """Read each override alone. One that has a fault becomes a doubt about its student."""

    def read(overrides: Mapping[str, Node], among: Sequence[Student]) -> Policy:
        parts = root.entries() | {"overrides": root["overrides"].with_value(overrides)}
        return read_policy(root.with_value(parts), max_scores, among)

    policy, doubts = read({}, []), []
    exceptions: dict[str, Exceptions] = {}
    # Those who were disabled, or removed after they had submitted.
    had_part = Q(membership__course=contest.course) | Q(submissionrecord__contest=contest)
    present = students_in(contest.course).filter(is_active=True)
    former = Account.objects.filter(had_part).exclude(pk__in=present).distinct()
    disabled = [*map(student_of, former)]
    for name, node in root["overrides"].entries().items():
        if not (whose := _students_named(name, students)) and _students_named(name, disabled):
            continue  # They have left the course.
        usable = node
        try:
            for problem in (each for each in node.entries() if each in max_scores):
                try:
                    read({name: node.with_value({problem: node[problem]})}, whose or students)
                except InputError as error:
                    doubts += _doubts(whose, error, problem)
                    rest = {k: each for k, each in usable.entries().items() if k != problem}
                    usable = node.with_value(rest)
            found = read({name: usable}, whose or students).exceptions
            if found.keys() & exceptions.keys():
                raise node.error(msg("'{key}' appears twice. Keep one.", key=name))
        except InputError as error:
            if not whose:  # They may have been renamed.
                raise
            doubts += _doubts(whose, error)
            found = {each.key: Exceptions() for each in whose}
        # `accept` would lift the doubts, and has no other use here.
        exceptions |= {key: structs.replace(each, accepted=False) for key, each in found.items()}
    return structs.replace(policy, exceptions=exceptions), doubts


def _students_named(name: str, students: Sequence[Student]) -> list[Student]:
    by_id = [each for each in students if name in (each.id, each.key)]
    return by_id or [each for each in students if plain_name(each.name) == plain_name(name)]


def _doubts(students: Sequence[Student], error: InputError, *problems: str) -> list[Doubt]:
    return [Doubt(student=each.key, why=error.message, problems=problems) for each in students]
