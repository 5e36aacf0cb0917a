"""From a download, the teacher's lists and the policy to the grades. Nothing is run: a source's
score is the number that it prints."""

import csv
import io
from pathlib import Path

from downloads import read, zipped

from grader.grading.attempts import Attempt
from grader.grading.gradebook import Column, withheld_in
from grader.grading.grades import make_gradebook
from grader.grading.policy import read_policy
from grader.grading.sheets.writing import write_sheets
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.storage.yamlfile import parse_yaml
from support import write

PACKED = (2020, 12, 1, 12, 0, 0)
DEADLINE = "late: {deadline: 2020-09-14 23:59, per_day: 10}\n"
ANA = "Aluna Um_1_assignsubmission_file/soma.py"


def graded(files, *, roster=None, sheet=None, policy="", mapping="", dates=None, names=("soma",)):
    """`files` gives each one's score. Its date in the zip is in `dates`, or else PACKED."""
    sources = {name: f"print({score})\n" for name, score in files.items()}
    download = write("turma.zip", zipped(sources, dict.fromkeys(files, PACKED) | (dates or {})))
    intake = read(
        names=names, path=download, mapping=mapping or "{}", roster=roster, gradebook=sheet
    )
    own = sheet and Path("gradebook.csv")
    rules = read_policy(parse_yaml(policy, Path("class.yaml")), dict.fromkeys(names, 100), intake.students)  # fmt: skip
    attempts = [
        Attempt(student=each.student, problem=each.problem, origin=each, key="", language="python", verdict=Verdict.WA, score=int(each.file.read_text()[6:-2]), groups=(), worker="")
        for each in intake.sources
    ]  # fmt: skip
    columns = [Column(name=name, title=name) for name in names]
    book = make_gradebook(intake.students, attempts, columns, rules, result_of=None, texts_of=None, skipped=intake.skipped, doubts=intake.doubts)  # fmt: skip
    write_sheets(book, Path("out"), own, Progress())
    assert all(bool(m.withheld) == (m.points is None) for row in book.rows for m in row.marks)
    return book


def totals(book):
    return {row.student.name: row.total for row in book.rows}


def reasons(book):
    return " ".join(str(each.why) for each in withheld_in(book))


def column(name, heading):
    rows = csv.DictReader(io.StringIO(Path("out", name).read_text()))
    return [row[heading] for row in rows if "Points Possible" not in str(row)]


def table(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def worksheet(*rows, extra="Due date"):
    """Each row is an id, a name, a status, the time handed in, and the cell of `extra`."""
    head = ["Identifier", "Full name", "Status", "Last modified (submission)", extra]
    return table(
        [*head, "Grade", "Maximum grade", "Last modified (grade)"],
        *([f"Participant {r[0]}", *r[1:], *["-"] * (5 - len(r)), "", "100.00", "-"] for r in rows),
    )


def on(day, clock="9:00 PM", month="September"):
    return f"Monday, {day} {month} 2020, {clock}"


SENT = "Submitted for grading"
