"""Reading a roster, and writing the files of `grader class`, for the server."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.app.serving.loading import LoadedProblem
from grader.app.session import Session
from grader.classroom.intake.roster import read_rows
from grader.classroom.intake.teams import ListedTeam, read_teams
from grader.classroom.outputs import write_results
from grader.classroom.pages.writing import write_pages
from grader.classroom.similar import matches_in, read_starters
from grader.grading.gradebook import Gradebook
from grader.grading.sheets.tables import within_limit
from grader.model.progress import Progress

__all__ = ["ListedStudent", "ListedTeam", "as_rows", "roster_rows", "team_rows", "write_reports"]


class ListedStudent(Struct, frozen=True, array_like=True):
    """A row of a roster."""

    name: str
    id: str = ""
    class_name: str = ""
    is_student: bool = True  # False for a total, or a line to sign.
    team: ListedTeam | None = None


def roster_rows(roster: Path, most: int) -> list[ListedStudent]:
    """Read the names, ids and classes of a roster of at most that many rows."""
    return [
        ListedStudent(row.person.name, row.person.id, row.class_name, row.is_student)
        for row in within_limit(roster, read_rows(roster), most)
    ]


def team_rows(path: Path, most: int) -> list[ListedStudent]:
    return as_rows(within_limit(path, read_teams(path), most), "")


def as_rows(teams: Sequence[ListedTeam], class_name: str) -> list[ListedStudent]:
    """Make a roster of teams. A team's login stands for its id."""
    return [ListedStudent(each.name, each.login, class_name, team=each) for each in teams]


def write_reports(
    session: Session,
    book: Gradebook,
    loaded: Sequence[LoadedProblem],
    out: Path,
    progress: Progress,
    *,
    shares_repairs: bool,
) -> None:
    """Write all the outputs but the sheets."""
    write_results(book, out)
    problems = [each.snapshot.problem for each in loaded]
    starters = read_starters((), problems)
    matches = matches_in(session.with_progress(progress), book, problems, starters)
    write_pages(book, matches, out, progress, shares_repairs=shares_repairs)
