"""Work that a Moodle group hands in."""

import pytest
from graded_downloads import ANA, DEADLINE, SENT, column, graded, on, totals, worksheet

from grader.model.errors import InputError

TEAMS = [(5, "Um", "A"), (6, "Dois", "A"), (7, "Três", "B"), (8, "Quatro", "B")]


def team_sheet(names, status=SENT):
    rows = ((n, name, status, on(15), names[team]) for n, name, team in TEAMS)
    return worksheet(*rows, extra="Group")


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (("Team A_7", "Team B_8"), ("Team A", "Team B")),
        (("Team A_70", "Team B_80"), ("Team A", "Team B")),
        (("Grupo 1.1_8", "Grupo 11_5"), ("Grupo 1.1", "Grupo 11")),
        (("AB time_6", "Os Dragões_5"), ("A/B_time", "Os 'Dragões'")),
    ],
)
def test_every_member_of_a_moodle_group_gets_its_grade(folders, names):
    files = {
        f"{f}_assignsubmission_file/soma.py": n for f, n in zip(folders, (100, 40), strict=True)
    }
    book = graded(files, sheet=team_sheet(dict(zip("AB", names, strict=True))), policy=DEADLINE)
    assert totals(book) == {"Um": 90, "Dois": 90, "Três": 36, "Quatro": 36}
    assert column("moodle.csv", "Grade") == ["90.00", "90.00", "36.00", "36.00"]


def test_a_renamed_group_is_nobody_s_until_the_teacher_says():
    files = {
        "Team A_9_assignsubmission_file/soma.py": 100,
        "Old_5_assignsubmission_file/soma.py": 40,
    }
    sheet = team_sheet({"A": "Team A", "B": "Team B"})
    graded(files, sheet=sheet)
    assert column("moodle.csv", "Grade") == ["100.00", "100.00", "", ""]
    policy = "overrides: {team a: {adjust: -10}, Quatro: {total: 50}}"
    graded(files, sheet=sheet, mapping="students: {Old: [Três, Quatro]}", policy=policy)
    assert column("moodle.csv", "Grade") == ["90.00", "90.00", "40.00", "50.00"]


def test_a_group_s_number_is_no_participant_s_in_a_sheet_without_groups():
    files = {ANA: 100, "Team B_2_assignsubmission_file/soma.py": 40}
    graded(files, sheet=worksheet((1, "Aluna Casada", SENT), (2, "Aluno Dois", SENT)))
    assert column("moodle.csv", "Grade") == ["100.00", ""]


def test_another_assignment_s_groups_are_refused():
    with pytest.raises(InputError, match="none of the download's students"):
        graded({"X_5_assignsubmission_file/soma.py": 1}, sheet=team_sheet({"A": "A", "B": "B"}))
