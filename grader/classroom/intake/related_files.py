"""Looks at a student's files together: which make one program, and which only lie beside it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from grader.classroom.intake.classifying import Item
from grader.classroom.intake.kinds import DOCUMENT, MayScore
from grader.classroom.intake.matching import NameMatcher
from grader.classroom.intake.projects.answers import AnswerGrouper
from grader.classroom.intake.projects.grouping import ProjectGrouper
from grader.classroom.intake.walking import EntryKind
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.storage.files import file_digest

MAX_SOURCES = 500  # in one attempt, besides those named for a problem


def review_together(
    items: Sequence[Item], problems: Sequence[Problem], matcher: NameMatcher
) -> list[Item]:
    """Decide for each file what depends on the student's other files, so that none is IF_ALONE."""
    answers, projects = AnswerGrouper(problems, matcher), ProjectGrouper(problems)
    attempts = defaultdict[object, list[Item]](list)
    for item in _without_ignored_attempts([*_without_handouts(items, problems)]):
        attempts[item.owner, item.one.later_attempts].append(item)
    done = []
    for files in attempts.values():
        answered, files = answers.grouped(files)
        files = [*answered, *projects.grouped(_without_excess_sources(files))]
        tried = {each.source.problem for each in files if each.source}
        tried |= {None for each in files if each.parts and not each.source}
        for item in files:
            if item.may_score is MayScore.IF_ALONE:
                own = matcher.sure_problem(item.one.hints[:1], "")
                has_work = not tried.isdisjoint((own, None)) if own else bool(tried)
                is_harmless = has_work or not item.owner or item.is_only_a_name
                item = structs.replace(item, may_score=MayScore.NO if is_harmless else MayScore.YES)
            done.append(item)
    return done


def _without_ignored_attempts(items: Sequence[Item]) -> Iterator[Item]:
    """Stop counting the attempts that the teacher ignores, so that they replace no earlier one."""
    ignored, kept = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
    for item in items:
        if item.rule.ignore:
            ignored[item.owner].add(item.one.later_attempts)
        elif not item.one.note:
            kept[item.owner].add(item.one.later_attempts)
    for item in items:
        later = item.one.later_attempts
        if gone := sum(each < later for each in ignored[item.owner] - kept[item.owner]):
            item = structs.replace(
                item,
                one=structs.replace(item.one, later_attempts=later - gone),
                source=item.source and structs.replace(item.source, later_attempts=later - gone),
            )
        yield item


def _without_excess_sources(files: list[Item]) -> list[Item]:
    """Skip the sources if there are too many: they are some library, and would delay the class."""
    if sum(bool(each.source and not each.source.named) for each in files) <= MAX_SOURCES:
        return files
    why = msg(
        "The student sent over {count} sources. Ignore the folders that are not their work.",
        count=MAX_SOURCES,
    )
    return [
        each.skipped(why, MayScore.YES) if each.source and not each.source.named else each
        for each in files
    ]


def _without_handouts(items: Sequence[Item], problems: Sequence[Problem]) -> Iterator[Item]:
    """Discount the teacher's documents: surely those that a problem has too, and likely those that
    several students sent."""
    documents = [
        item
        for item in items
        if item.why == DOCUMENT and item.one.found.kind is EntryKind.FILE and not item.one.pasted
    ]
    contents = {item.one.found.file: file_digest(item.one.found.file) for item in documents}
    endings = {Path(item.one.name).suffix.lower() for item in documents}
    teachers = {
        file_digest(file)
        for problem in (problems if documents else ())
        for file in problem.folder.rglob("*.*")
        if file.suffix.lower() in endings and os.path.isfile(file)
    }
    owners = defaultdict[str, set[str]](set)
    for item in documents:
        owners[contents[item.one.found.file]].add(item.owner)
    for item in items:
        content = contents.get(item.one.found.file) if item.why == DOCUMENT else None
        if content and content in teachers:
            yield item.skipped(msg("It is a copy of one of the problem's own files."), MayScore.NO)
        elif content and len(owners[content]) > 2:
            yield item.skipped(DOCUMENT, MayScore.IF_ALONE)
        else:
            yield item
