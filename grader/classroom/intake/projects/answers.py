"""Gathers a student's output files into one submission, for each problem that takes answers."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import structs

from grader.classroom.handed_in import SubmittedFile
from grader.classroom.intake import kinds
from grader.classroom.intake.classifying import NO_OWNER, Item
from grader.classroom.intake.kinds import MayScore
from grader.classroom.intake.matching import NameMatcher
from grader.classroom.intake.projects.units import (
    PlacedFile,
    bare_name,
    from_common_folder,
    is_readable,
    own_path,
    uploaded_path,
    versions,
)
from grader.judging.public_inputs import test_names
from grader.model.language import ANSWERS
from grader.model.messages import msg
from grader.problem.answer_names import is_named_as_an_answer, match_answers
from grader.problem.cases import SECRET
from grader.problem.package import Problem

_NOT_NEEDED = msg("This problem takes answers, so a program is not judged.")
_STRAY = msg("It is named like an answer, but not for any test. Rename it, or ignore it.")
_WHICH_PROBLEM = msg("It may be an answer to more than one problem. Say which.")


class AnswerGrouper:
    def __init__(self, problems: Sequence[Problem], matcher: NameMatcher) -> None:
        self._tests = {each.name: test_names(each) for each in problems if each.task.takes_answers}
        self._matcher = matcher

    def grouped(self, items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
        """Return the items that are settled here, and the rest."""
        if not self._tests:
            return [], [*items]
        done, files = list[Item](), {name: list[PlacedFile]() for name in self._tests}
        for item in filter(_may_be_an_answer, items):
            problems = self._problems_of(item)
            if len(problems) > 1:
                unsure = item.skipped(_WHICH_PROBLEM, MayScore.YES)
                done.append(structs.replace(unsure, problems=(*problems,)))
            elif problems:
                files[problems[0]].append(
                    PlacedFile(item, _path(item, problems[0], self._tests[problems[0]]))
                )
        for name, own in files.items():
            done += _submissions(name, own, self._tests[name])
        answered = {each.source.problem for each in done if each.source}
        done += [
            each.skipped(_NOT_NEEDED, MayScore.NO)
            for each in items
            if each.source and each.source.problem in answered
        ]
        taken = {part.one.found.parts for each in done for part in (each, *each.parts)}
        return done, [each for each in items if each.one.found.parts not in taken]

    def _problems_of(self, item: Item) -> list[str]:
        """Tell by the mapping, the folder, the tests that the name fits, or the name itself."""
        matcher, hints = self._matcher, item.one.hints
        student = item.one.student.name if item.one.student else ""
        only = matcher.names[0] if len(matcher.names) == 1 else None
        if said := item.rule.problem or only or matcher.problem_of(hints[1:], student):
            return [said] if said in self._tests else []
        fitting = [
            name
            for name, tests in self._tests.items()
            if _fits(_path(item, name, tests), name, tests)
        ]
        if fitting or not is_named_as_an_answer(item.one.name):
            return fitting
        named = matcher.problem_of(hints[:1], student)
        return [name for name in self._tests if named in (name, None)]


def _may_be_an_answer(item: Item) -> bool:
    one = item.one
    is_aside = one.note or one.pasted or one.found.is_folder or item.rule.ignore
    return not (item.source or is_aside or item.why == kinds.DOCUMENT)


def _fits(path: PurePosixPath, problem: str, tests: Mapping[str, str]) -> bool:
    """Tell whether a file is named for a test. Where there is only one, most names would do."""
    match = match_answers([str(path)], {**tests, f"{SECRET}/\0": ""}, problem)
    return bool(match.by_test or match.doubt)


def _path(item: Item, problem: str, tests: Mapping[str, str]) -> PurePosixPath:
    """Take off what was added to a name, unless a test is called so: 1-2.out may be for 1-2."""
    path = own_path(item)
    names = (uploaded_path(item), path, path.parent / bare_name(item))
    return next((each for each in names if _fits(each, problem, tests)), path)


def _submissions(
    problem: str, files: Sequence[PlacedFile], tests: Mapping[str, str]
) -> Iterator[Item]:
    for current in versions(files):
        by_name = {str(each.path): each for each in current}
        match = match_answers(by_name, tests, problem)
        names = {name for found in match.by_test.values() for name in found}
        answers = [
            each
            for name, each in by_name.items()
            if name in names or (match.doubt and _fits(each.path, problem, tests))
        ]
        doubted = [*filter(None, (_in_doubt(each.item) for each in answers))]
        if any(test.startswith(SECRET) and test not in match.by_test for test in tests):
            doubted += [by_name[name].item.skipped(_STRAY, MayScore.YES) for name in match.strays]
        yield from (structs.replace(each, problems=(problem,)) for each in doubted)
        if answers := [each for each in answers if not _in_doubt(each.item)]:
            yield _submission(problem, answers)


def _in_doubt(item: Item) -> Item | None:
    if not is_readable(item) or item.why == kinds.UNREADABLE:
        return item.skipped(item.why, MayScore.YES)
    if item.one.doubt and not item.rule.student:
        return item.skipped(item.one.doubt, MayScore.YES)
    return None if item.owner else item.skipped(NO_OWNER, MayScore.YES)


def _submission(problem: str, answers: Sequence[PlacedFile]) -> Item:
    items, first = tuple(each.item for each in answers), answers[0].item
    source = SubmittedFile(
        student="",
        path=first.one.found.path,
        paths=frozenset(each.one.found.path for each in items),
        name=answers[0].path.name,
        file=first.one.found.file,
        # The folders may be those of the tests' groups.
        files=from_common_folder(
            {each.path: each.item.one.found.file for each in answers}, keeps_its_name=True
        ),
        problem=problem,
        language=ANSWERS.key,
        named=True,
        late=any(each.one.late for each in items),
        resubmission=sum(each.one.resubmission for each in items),
        later_attempts=first.one.later_attempts,
    )
    return structs.replace(first, source=source, parts=items)
