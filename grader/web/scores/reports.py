"""The files of `grader class`, for a contest."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from msgspec import structs

from grader.classroom.gradebook import Attempt, Gradebook
from grader.classroom.grades import column_of, grade_rows, max_total
from grader.classroom.handed_in import Student
from grader.classroom.intake.people import People, people_of
from grader.classroom.outputs import write_results
from grader.classroom.pages.writing import write_pages
from grader.classroom.policy import POLICY, read_policy
from grader.classroom.sheets.lms import read_lms_sheet
from grader.classroom.similarity.search import find_likenesses
from grader.classroom.starters import read_starters
from grader.farm.tasks import Prepared, unjudged
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Result, Verdict
from grader.problem.package import Problem
from grader.storage.files import anonymous_file
from grader.storage.yamlfile import parse_yaml
from grader.web.access import students_of
from grader.web.models import Contest, Details
from grader.web.scores.attempts import attempt_of, counting_in, rule_of, student_of
from grader.web.stored import result_in, text_in


def gradebook_of(
    contest: Contest, problems: Sequence[Prepared], lms_sheet: Path | None, progress: Progress
) -> Gradebook:
    submissions = list(counting_in(contest))
    accounts = {account.pk: account for account in students_of(contest)}
    students = [*map(student_of, accounts.values())]
    prepared = {each.problem.name: each for each in problems}
    rules = parse_yaml(contest.policy, Path(POLICY))
    policy = read_policy(rules, {n: each.suite.max_score for n, each in prepared.items()}, students)
    if not rules["attempts"]:
        policy = structs.replace(policy, attempts=rule_of(contest))
    if lms_sheet:
        students = _as_listed(students, lms_sheet, progress)
    attempts = []
    for order, each in enumerate(submissions):
        if account := accounts.get(each.account_id):
            if each.waiting:  # Its old result is in doubt.
                each.verdict, each.score, each.groups = "", 0, b""
            attempts.append(attempt_of(each, account.username, order))
    waiting = {str(each.pk) for each in submissions if each.waiting}

    def result_of(attempt: Attempt) -> Result:
        handin, problem = attempt.handin, prepared[attempt.handin.problem or ""]
        if attempt.key in waiting or not (
            result := result_in(Details.objects.get(pk=int(attempt.key)))
        ):
            why = msg("It has not been judged yet.")
            return unjudged(problem, handin.path, attempt.language, Verdict.JE, why)
        explanation = result.explanation if contest.explains else None
        return structs.replace(result, path=handin.path, explanation=explanation)

    columns = tuple(column_of(each, policy) for each in problems)
    return Gradebook(
        columns=columns,
        rows=grade_rows(students, attempts, (), columns, policy),
        max_total=max_total(columns, policy),
        leftovers=(),
        result_of=result_of,
        text_of=lambda attempt: text_in(Details.objects.only("source").get(pk=int(attempt.key))),
    )


def write_reports(
    book: Gradebook, problems: Sequence[Problem], out: Path, progress: Progress
) -> None:
    """All but the sheets."""
    write_results(book, out)
    likenesses = find_likenesses(book, read_starters((), problems), progress)
    write_pages(book, likenesses, out, progress)


def pack(folder: Path) -> IO[bytes]:
    file = anonymous_file(in_memory=False)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            archive.write(path, path.relative_to(folder))
    file.seek(0)
    return file


def _as_listed(students: list[Student], lms_sheet: Path, progress: Progress) -> list[Student]:
    """With the LMS's ids, by which its sheet is filled in."""
    people = People(students, progress)
    people.add_list(people_of(read_lms_sheet(lms_sheet)), ())
    return [people.students[each.key] for each in students]
