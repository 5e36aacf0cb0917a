"""class.yaml: how results become grades."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum

import yaml
from msgspec import Struct

from grader.grading.gradebook import Override
from grader.grading.lateness import AMOUNT_OF_TIME, Lateness, duration_in
from grader.grading.reviews import Review
from grader.grading.students import Student, plain_name
from grader.model.errors import suggestion
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.model.results import UNBOUNDED
from grader.storage.yamlfile import Node

FORMAT = 1
POLICY = "class.yaml"
TOTAL = "total"
RESERVED = (TOTAL, "student", "id", "note", "late")  # as the name of a problem
_OTHER_EXCEPTIONS = ("note", "late", "adjust", "deadline", "extra_time", "days_late", "accept")
_MOST = 10**9
_MOMENT = lazy_pattern(
    r"(?P<moment>[12]\d{3}-\d\d-\d\d(?P<clock>[ T]\d\d:\d\d(?P<seconds>:\d\d)?"
    r"(?P<offset> ?(Z|[+-]\d\d:?\d\d))?)?)( (?P<zone>[A-Za-z][\w/+-]*))?",
    re.ASCII,
)
_LONGEST_EXTRA_TIME = timedelta(days=3650)


class AttemptRule(StrEnum):
    LAST = "last"
    BEST = "best"
    BEST_OF_EACH_SUBTASK = "best-of-each-subtask"


class Exceptions(Struct, frozen=True, kw_only=True):
    """One student's entry under `overrides`."""

    points: dict[str, Override] = {}  # By problem, and by TOTAL; so are `adjustments`.
    adjustments: dict[str, float] = {}
    deadline: datetime | None = None
    extra_time: timedelta | None = None
    days_late: int | None = None
    accepted: bool = False  # Grade what the download has, whatever the lists and the LMS say.
    excused: bool = False  # Lateness costs nothing.
    note: str = ""
    reviews: Mapping[str, Review] = {}  # By problem. They come from the server, not from the file.


class Policy(Struct, frozen=True, kw_only=True):
    """How scores become grades."""

    weights: dict[str, float] = {}
    scale: float | None = None
    attempts: AttemptRule = AttemptRule.LAST
    late: Lateness = Lateness()
    exceptions: dict[str, Exceptions] = {}  # By student's key.


def read_policy(root: Node, max_scores: Mapping[str, float], students: Sequence[Student]) -> Policy:
    root.require_format(FORMAT)
    root.refuse_unknown_keys(("format", "weights", "scale", "attempts", "late", "overrides"))
    root["weights"].refuse_unknown_keys(max_scores)
    weights = {name: _number(node, 0, _MOST) for name, node in root["weights"].entries().items()}
    if not any(weights.get(name, 1) for name in max_scores):
        raise root["weights"].error(msg("every weight is 0. Raise one."))
    if root["scale"] and UNBOUNDED in max_scores.values():
        raise root["scale"].error(
            msg("a problem's score is unbounded, so it has no scale. Remove 'scale'.")
        )
    scale = _number(root["scale"], 0.001, _MOST) if root["scale"] else None
    weighted = (
        most * weights.get(name, 1) for name, most in max_scores.items() if weights.get(name, 1)
    )
    maxima = {**max_scores, TOTAL: scale or round(sum(weighted), 6)}
    exceptions: dict[str, Exceptions] = {}
    for name, node in root["overrides"].entries().items():
        for student in _students(name, node, students):
            if student.key in exceptions:
                raise node.error(msg("'{key}' appears twice. Keep one.", key=student.name))
            exceptions[student.key] = _exceptions(node, maxima)
    return Policy(
        weights=weights,
        scale=scale,
        attempts=AttemptRule(root["attempts"].choice([*AttemptRule], default=AttemptRule.LAST)),
        late=_lateness(root["late"]),
        exceptions=exceptions,
    )


def blank_policy(problems: Sequence[str], usual: AttemptRule = AttemptRule.LAST) -> str:
    """Return the text of a new class.yaml, with every setting as a comment."""
    first = json.dumps(problems[0], ensure_ascii=False)
    weights = ", ".join(f"{json.dumps(name, ensure_ascii=False)}: 1" for name in problems)
    first_other, second_other = (each for each in AttemptRule if each is not usual)
    others = msg("or {first}, or {second}", first=first_other, second=second_other)
    lines = (
        f"# {msg('Remove the # from what you want, and make the grades again.')}",
        f"format: {FORMAT}",
        "",
        f"# scale: 10          # {msg('the highest total; without it, the total is the sum')}",
        f"# weights: {{{weights}}}",
        f"# attempts: {usual:8} # {others}",
        "# late:",
        "#   deadline: 2030-12-31 23:59",
        f"#   penalty: 20      # {msg('percent, once')}",
        f"#   per_day: 10      # {msg('percent, for each day begun')}",
        "# overrides:",
        f"#   {msg('Name or id')}:",
        f"#     {first}: 80",
        f"#     adjust: +0.5   # {msg('added to the total')}",
        "#     extra_time: 2 days",
        f"#     note: {msg('Shown to the student.')}",
    )
    return "\n".join(lines) + "\n"


def lasting_policy(root: Node, shift: timedelta) -> str:
    """Write a class.yaml again for another term: with no overrides, and its deadline moved."""
    kept: dict[str, object] = {key: root[key].text() for key in ("scale", "attempts") if root[key]}
    for key in (key for key in ("weights", "late") if root[key]):
        values = {name: each.text() for name, each in root[key].entries().items() if each}
        if key == "late" and (deadline := values.get("deadline")):
            values["deadline"] = f"{date.fromisoformat(deadline[:10]) + shift}{deadline[10:]}"
        kept[key] = values
    return yaml.safe_dump({"format": FORMAT} | kept, allow_unicode=True) if kept else ""


def _number(node: Node, low: float, high: float) -> float:
    """Read a number as teachers write it, such as 7,5 or 20%."""
    plain = str.maketrans(",\u2212", ".-")
    return node.rewritten(lambda text: text.translate(plain).rstrip("% ")).number(low, high)


def _lateness(node: Node) -> Lateness:
    node.refuse_unknown_keys(("deadline", "penalty", "per_day"))
    penalty, per_day = (
        _number(node[key], 0, 100) if node[key] else 0 for key in ("penalty", "per_day")
    )
    if node["deadline"] and not (node["penalty"] or node["per_day"]):
        raise node.error(msg("a deadline needs a 'penalty' or a 'per_day'. Add one."))
    return Lateness(
        deadline=_moment(node["deadline"]) if node["deadline"] else None,
        penalty=penalty,
        per_day=per_day,
    )


def _moment(node: Node) -> datetime:
    """Read a deadline. A day or a minute lasts to its end, and a zone is optional."""
    try:
        found = _MOMENT.fullmatch(node.text())
        if not found or (found["offset"] and found["zone"]):
            raise ValueError
        moment = datetime.fromisoformat(re.sub(" (?=[Z+-])", "", found["moment"]))
    except ValueError:
        raise node.error(msg("'deadline' must be like 2030-12-31 23:59.")) from None
    moment = moment if found["clock"] else moment.replace(hour=23, minute=59)
    moment = moment if found["seconds"] else moment.replace(second=59)
    zone = _zone(found["zone"], node) if found["zone"] else moment.tzinfo
    return moment.replace(microsecond=999_999, tzinfo=zone)


def _zone(name: str, node: Node) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        cause = msg(
            "there is no time zone '{name}'. Write one like America/Sao_Paulo, or -03:00.",
            name=name,
        )
        raise node.error(cause) from None


def _extra_time(node: Node) -> timedelta:
    text = node.text().lower()
    amount = duration_in(text)
    if amount is None or amount > _LONGEST_EXTRA_TIME or AMOUNT_OF_TIME.sub("", text).strip(" +"):
        raise node.error(msg("'extra_time' must be like 2 days, 3 h or 1 h 30 min."))
    return amount


def _students(name: str, node: Node, students: Sequence[Student]) -> list[Student]:
    """Find the one student of that id or name, or the members of the group."""
    by_id = [each for each in students if name in (each.id, each.key)]
    by_id = by_id or [each for each in students if name in (each.school_id, *each.aliases)]
    plain = plain_name(name)
    found = by_id or [each for each in students if plain_name(each.name) == plain]
    if not found:
        if members := [each for each in students if each.group and plain_name(each.group) == plain]:
            return members
        hint = suggestion(plain, (plain_name(each.name) for each in students))
        raise node.error(msg("there is no student '{name}'.{hint}", name=name, hint=hint))
    if len(found) > 1:
        ids = ", ".join(each.id if each.id and not by_id else each.key for each in found)
        raise node.error(
            msg("several students are '{name}'. Write one of: {ids}", name=name, ids=ids)
        )
    return found


def _exceptions(node: Node, maxima: Mapping[str, float]) -> Exceptions:
    """Read one student's overrides. `maxima` is by problem, and by TOTAL. A problem may have the
    name of one of the other keys, which then means the problem."""
    if node.is_text:
        cause = msg(
            "say what {found} is for {name}: 'total: 9' sets the grade, and 'adjust: +1' adds to "
            "it. Write one of them on the next line, indented.",
            found=node.text(),
            name=node.key,
        )
        raise node.error(cause)
    node.refuse_unknown_keys((*maxima, *_OTHER_EXCEPTIONS))
    given = {key: each for key, each in node.entries().items() if each and key not in maxima}
    note = given["note"].text() if "note" in given else ""
    points = {
        name: Override(_points(node[name], most), note)
        for name, most in maxima.items()
        if name in node.entries()
    }
    adjustments = _adjustments(given["adjust"], maxima) if "adjust" in given else {}
    for name in points.keys() & adjustments.keys():
        raise given["adjust"].error(msg("'{key}' is both set and adjusted. Keep one.", key=name))
    return Exceptions(
        points=points,
        adjustments=adjustments,
        deadline=_moment(given["deadline"]) if "deadline" in given else None,
        extra_time=_extra_time(given["extra_time"]) if "extra_time" in given else None,
        days_late=given["days_late"].integer(0, 3650) if "days_late" in given else None,
        accepted="accept" in given and _is_true(given["accept"]),
        excused="late" in given and not _is_true(given["late"]),
        note=note,
    )


def _is_true(node: Node) -> bool:
    return node.rewritten(str.lower).boolean()


def _points(node: Node, most: float) -> float:
    """Read a grade that the teacher sets. One with a sign was meant as a change to it."""
    text = node.text().strip()
    if text.startswith(("+", "-", "\u2212")):
        cause = msg(
            "'{key}: {found}' would replace the grade. To add to it or take from it, write "
            "'adjust: {{{key}: {found}}}'.",
            key=node.key,
            found=text,
        )
        raise node.error(cause)
    if (points := _amount(node, most, 0)) > most + 1e-9:
        cause = msg(
            "'{key}' must be from 0 to {most}, not {found}. To add to a grade, use 'adjust'.",
            key=node.key,
            most=float(most),
            found=text,
        )
        raise node.error(cause)
    return points


def _adjustments(node: Node, maxima: Mapping[str, float]) -> dict[str, float]:
    """Read `adjust`, by problem. A bare number is for the total."""
    parts = node.entries() if node.is_map else {TOTAL: node}
    if node.is_map:
        node.refuse_unknown_keys(maxima)
    amounts = {name: _amount(each, maxima[name], -_MOST) for name, each in parts.items()}
    for name in (name for name, amount in amounts.items() if abs(amount) > maxima[name] + 1e-9):
        cause = msg(
            "'{key}' is worth {most}, so it cannot be adjusted by more.",
            key=name,
            most=float(maxima[name]),
        )
        raise parts[name].error(cause)
    return amounts


def _amount(node: Node, most: float, low: float) -> float:
    """Read points, or a percentage of `most`."""
    number = _number(node, low, _MOST)
    return number * most / 100 if "%" in node.text() and most != UNBOUNDED else number
