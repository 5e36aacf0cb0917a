"""Which of a student's attempts at a problem count."""

import math
import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import combinations
from pathlib import PurePosixPath

from grader.grading.attempts import Attempt, Origin
from grader.grading.policy import AttemptRule
from grader.model.results import Verdict

# Files saved together are one attempt: copying a folder dates them in no useful order.
_TOGETHER = timedelta(minutes=2)
_BACKUP_WORDS = {"backup", "backups", "bkp", "bak", "old", "antigo", "antiga", "velho", "velha"}


def oldest_first(attempts: Sequence[Attempt]) -> list[Attempt]:
    def age(attempt: Attempt) -> tuple[int, float, int, str]:
        origin = attempt.origin
        time = origin.time or origin.not_after
        seconds = time.timestamp() if time else 0
        return -origin.later_attempts, seconds, origin.resubmission, origin.path

    return sorted(attempts, key=age)


def is_older(one: Origin, other: Origin) -> bool:
    """Whether `other` replaces `one`. Within one submission, a file that is not named for the
    problem may be a helper, so it does not replace one that is."""
    if one.later_attempts != other.later_attempts:
        return one.later_attempts > other.later_attempts
    gap = _gap(one, other)
    if gap and one.stamped and other.stamped:
        return gap > 0
    if (one.named and not other.named) or _is_part(one, other) or _is_part(other, one):
        return False
    if one.name == other.name and one.resubmission != other.resubmission:
        return one.resubmission < other.resubmission
    if one.late != other.late:
        return other.late
    # q1.py and q2.py may be two exercises, and not two versions of one.
    return (other.named or one.name == other.name) and gap > _TOGETHER.total_seconds()


def _is_part(one: Origin, other: Origin) -> bool:
    return one.path != other.path and one.path in other.paths


def _gap(one: Origin, other: Origin) -> float:
    """Return the seconds from `one` to `other`, or 0 if they are not known. Two dates that may only
    say when the download was packed tell nothing."""
    first, second = (each.time or each.not_after for each in (one, other))
    if first and second and (one.time or other.time):
        return second.timestamp() - first.timestamp()
    return 0


def latest(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Return the attempts that no other replaces, or all where the signs contradict each other."""
    found = [a for a in attempts if not any(is_older(a.origin, b.origin) for b in attempts)]
    return found or [*attempts]


def came_together(origins: Sequence[Origin]) -> bool:
    """Whether the files are one submission, because they share a folder or a time, or one uses
    the other."""

    def together(one: Origin, other: Origin) -> bool:
        if _is_part(one, other) or _is_part(other, one):
            return True
        if one.time and other.time:
            return abs(_gap(one, other)) <= _TOGETHER.total_seconds()
        return PurePosixPath(one.path).parent == PurePosixPath(other.path).parent

    return all(together(*pair) for pair in combinations(origins, 2))


def is_a_backup(origin: Origin, among: Sequence[Origin]) -> bool:
    """Whether its path calls it an old version, as backup/soma.py does beside soma.py."""

    def marks(one: Origin) -> set[str]:
        return _BACKUP_WORDS.intersection(re.findall(r"[^\W\d_]+", one.path.lower()))

    return any(marks(origin) - marks(each) for each in among)


def best(attempts: Sequence[Attempt], rule: AttemptRule) -> tuple[float, list[Attempt]]:
    """Return the most points that the attempts give after their penalties, and the attempts that
    give them. Of equals, it takes one that compiles, then the less late, since a rubric's points
    lose the same share, and then the later."""
    one = max(
        reversed(attempts),
        key=lambda a: (a.score * a.kept, a.verdict is not Verdict.CE, a.kept),
        default=None,
    )
    points, counted = (one.score * one.kept, [one]) if one else (0.0, [])
    if rule is AttemptRule.BEST_OF_EACH_SUBTASK:
        mixed = _best_of_each(attempts)
        if mixed[0] > points + 1e-6:
            return mixed
    return points, counted


def adds_up(attempt: Attempt) -> bool:
    """Whether its score is the sum of its subtasks'."""
    return math.isclose(sum(g.score for g in attempt.groups), attempt.score, abs_tol=1e-3)


def layout_of(attempt: Attempt) -> tuple[tuple[str, float], ...]:
    return tuple((group.name, group.max_score) for group in attempt.groups)


def _best_of_each(attempts: Sequence[Attempt]) -> tuple[float, list[Attempt]]:
    """Add up each subtask's best points. It gives none unless every score is a sum of subtasks."""
    if not all(map(adds_up, attempts)):
        return 0, []
    # A problem's groups may have changed between two results, which then cannot be mixed.
    layouts: dict[object, dict[str, tuple[float, Attempt]]] = {}
    for attempt in attempts:
        best = layouts.setdefault(layout_of(attempt), {})
        for group in attempt.groups:
            if (points := group.score * attempt.kept) > best.get(group.name, (0,))[0]:
                best[group.name] = points, attempt
    mixes = (
        (sum(points for points, _ in best.values()), [attempt for _, attempt in best.values()])
        for best in layouts.values()
    )
    return max(mixes, key=lambda mix: mix[0], default=(0, []))
