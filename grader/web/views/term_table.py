"""The cells of the term's gradebook. A template is too slow for tens of thousands of them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from markupsafe import Markup, escape
from msgspec import Struct

from grader.grading.term import ListGrade
from grader.model.messages import Message, msg
from grader.web.models import Account, Course, Group
from grader.web.pages import url
from grader.web.scores.terms import CourseTerm


class TermTableRow(Struct, frozen=True):
    account: Account
    classes: str
    total: Markup
    cells: Markup


def rows_of(term: CourseTerm, course: Course) -> Iterator[TermTableRow]:
    classes = defaultdict[int, list[str]](list)
    for key, name in Group.objects.filter(course=course).values_list("members", "name"):
        classes[key].append(name)
    # Each address ends with the account's key.
    links = [url("student_grades", each.pk, 0)[:-1] for each in term.contests]
    total_link, lists = url("student_term", course.pk, 0)[:-1], term.book.rules.lists
    words = {name: str(escape(str(text))) for name, text in _words().items()}
    point = str(msg("{number}", number=0.5))[1]

    @cache
    def content(points: float | None, *signs: str) -> tuple[str, str]:
        shown = words["ungraded"] if points is None else f"{points:.2f}".rstrip("0").rstrip(".")
        shown = "" if "excused" in signs or (points is None and "open" in signs) else shown
        notes = "".join(f" <small>{words[each]}</small>" for each in signs)
        kinds = " ".join([*signs, *(["ungraded"] if shown and points is None else [])])
        return kinds, f"<b>{shown.replace('.', point)}</b>{notes}"

    def cell(link: str, key: int, grade: ListGrade | None, is_dropped: bool, is_due: bool) -> str:
        if not grade:
            return "<td>"
        kinds, text = content(grade.points, *_signs(grade, is_dropped, is_due))
        return f'<td class="{kinds}"><a href="{link}{key}">{text}</a>'

    for account, row in zip(term.accounts, term.book.rows, strict=True):
        dropped, key = row.dropped, account.pk
        cells = (
            cell(links[at], key, grade, at in dropped, lists[at].is_due)
            for at, grade in enumerate(row.grades)
        )
        total = ListGrade(row.total, is_changed=bool(row.override))
        yield TermTableRow(
            account,
            ", ".join(sorted(classes[key])),
            Markup(cell(total_link, key, total, False, True)),
            Markup("".join(cells)),
        )


def _words() -> dict[str, Message]:
    return {
        "ungraded": msg("ungraded"),
        "excused": msg("excused"),
        "changed": msg("changed"),
        "late": msg("late"),
        "missing": msg("missing"),
        "dropped": msg("dropped"),
        "open": msg("still open"),
    }


def _signs(grade: ListGrade, is_dropped: bool, is_due: bool) -> list[str]:
    signs = ["excused"] if grade.is_excused else []
    if grade.is_changed:
        signs.append("changed")
    elif grade.is_missing and is_due:
        signs.append("missing")
    if grade.is_late:
        signs.append("late")
    if is_dropped:
        signs.append("dropped")
    if grade.is_open:
        signs.append("open")
    return signs
