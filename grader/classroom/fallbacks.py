"""Which choice of a program's files counts, once they are judged."""

from collections.abc import Sequence

from msgspec import Struct, structs

from grader.classroom.handed_in import SubmittedFile
from grader.classroom.intake.kinds import UNUSED
from grader.grading.doubts import SkippedFile
from grader.model.results import Result, Verdict

_OF_ITS_FILES = ("path", "paths", "name", "file", "files", "language")


class Tried(Struct, frozen=True):
    source: SubmittedFile
    result: Result


def may_be_better(other: SubmittedFile, first: Tried) -> bool:
    return first.result.verdict is not Verdict.AC or _is_an_earlier_part(other, first.source)


def counting(
    tried: Sequence[Tried], sources: Sequence[SubmittedFile]
) -> list[SubmittedFile | SkippedFile]:
    """Return the best choice of the first one's files, and list the files that it leaves out.

    Another program that does better comes as an attempt of its own, for the policy to weigh.
    `sources` are all of the student's for this problem."""
    first = best = tried[0]
    for each in tried[1:]:
        if first.source.is_same_work(each.source) and _is_better(each, best):
            best = each
    others = (each for each in tried if not first.source.is_same_work(each.source))
    attempts = [_dated(best, first.source, sources)]
    attempts += [each.source for each in others if _is_better(each, best)]
    left_out = first.source.paths.difference(*(each.paths for each in attempts))
    unused = (
        SkippedFile(path=path, student=first.source.student, why=UNUSED, unsettled=False)
        for path in sorted(left_out)
    )
    return [*attempts, *unused]


def _dated(best: Tried, first: SubmittedFile, sources: Sequence[SubmittedFile]) -> SubmittedFile:
    """Let a part keep its earlier time, unless a former attempt could then count in its place."""
    part = best.source
    passes_another = any(_arrival(part) <= _arrival(each) < _arrival(first) for each in sources)
    if best.result.verdict is Verdict.AC or not passes_another:
        return part
    return structs.replace(first, **{name: getattr(part, name) for name in _OF_ITS_FILES})


def _is_better(other: Tried, best: Tried) -> bool:
    """Compare two choices. A JE may have earned anything. Of equals, the earlier is better, so
    that a late file that changes nothing makes nothing late."""
    new, old = other.result, best.result
    if (new.verdict, new.score) == (old.verdict, old.score):
        return new.score > 0 and _is_an_earlier_part(other.source, best.source)
    if Verdict.AC in (new.verdict, old.verdict):
        return old.verdict is not Verdict.AC and new.score >= old.score
    if Verdict.JE in (new.verdict, old.verdict):
        return old.verdict is not Verdict.JE
    compiles = other.source.path == best.source.path and old.verdict is Verdict.CE
    return new.score > old.score or compiles


def _is_an_earlier_part(part: SubmittedFile, whole: SubmittedFile) -> bool:
    return part.paths <= whole.paths and _arrival(part) < _arrival(whole)


def _arrival(source: SubmittedFile) -> tuple[bool, float, int]:
    time = source.time or source.not_after
    return source.late, time.timestamp() if time else 0, source.resubmission
