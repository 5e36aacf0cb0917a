"""Upsolving, virtual participation, editorials, and each contestant's own window."""

from contesting import MockContest
from serving import WRONG, judged, minutes_from_now, send
from support import PYTHON_SUM, write

EARLIER = "UPDATE web_participation SET started = datetime(started, ?) WHERE account_id = ?"


def test_upsolving_is_remembered_and_leaves_ranking_and_grades_alone(school):
    mock = MockContest(school, 2, freeze_minutes=0)
    ana, bia = mock.teams
    mock.run(ana, 10, WRONG)
    mock.end()
    assert send(ana, mock.address, PYTHON_SUM).status == 403
    mock.open("allows_upsolving")
    mock.post("extra-time", student=school.key_of(bia), minutes=60)
    assert send(ana, mock.address, PYTHON_SUM).status == 403
    mock.post("extra-time", student=school.key_of(bia), minutes=0)
    before = mock.board(), mock.totals(), mock.feed()
    judged(ana, mock.address, PYTHON_SUM)
    assert (mock.board(), mock.totals(), mock.feed()) == before
    assert "solved afterwards" in ana.get(mock.address).text
    assert "solved afterwards" in mock.board(bia, "scoreboard?afterwards")[0]


def test_a_virtual_participant_meets_the_recorded_scoreboard_minute_by_minute(school):
    mock = MockContest(school, 2, freeze_minutes=0)
    ana, bia = mock.teams
    mock.run(ana, 30, PYTHON_SUM)
    mock.end()
    assert bia.post(mock.address + "start", {"virtual": ""}).status == 403
    mock.open("allows_virtual")
    assert ana.post(mock.address + "start", {"virtual": ""}).status == 403
    assert bia.post(mock.address + "start", {"virtual": ""}).status == 303
    school.sql(EARLIER, "-5 minutes", school.key_of(bia))
    judged(bia, mock.address, PYTHON_SUM)
    assert mock.board(bia) == [f"(1) {bia.name} virtual 1 5 5 1 try", f"1 {ana.name} 0 0"]
    assert mock.board(ana) == [f"1 {ana.name} 1 30 ★ 30 1 try"]
    assert mock.totals() == ["100", "0"]
    assert mock.board(bia, "scoreboard?afterwards") == mock.board(bia)
    mock.post("extra-time", student=school.key_of(bia), minutes=60)
    judged(bia, mock.address, PYTHON_SUM)
    assert mock.totals() == ["100", "100"]


def test_a_virtual_participant_meets_each_rival_at_the_minute_of_their_own_window(school):
    mock = MockContest(school, 2, kind="obi", freeze_minutes=0, window_minutes=30)
    ana, bia = mock.teams
    ana.post(mock.address + "start")
    mock.run(ana, 110, PYTHON_SUM)
    school.sql(EARLIER, "-100 minutes", school.key_of(ana))
    mock.end()
    mock.open("allows_virtual")
    bia.post(mock.address + "start", {"virtual": ""})
    assert not any("100 ★" in row for row in mock.board(bia))
    school.sql(EARLIER, "-15 minutes", school.key_of(bia))
    assert mock.board(bia)[0].startswith(f"1 {ana.name} 100 ★")


def test_a_copy_of_a_contest_has_its_explanations_closed_again(school):
    other = school.colleague()
    other.contest(kind="icpc", end=minutes_from_now(-1), explains="on")
    fields = {"name": "Next term", "first_day": "2040-01-01"}
    course = other.teacher.post(other.course + "copy", fields).location.split("/")[2]
    found = "SELECT explains FROM web_contest WHERE course_id = ? AND kind = 'icpc'"
    assert school.sql(found, course) == [(0,)]


def test_editorials_open_when_the_jury_says_and_everybody_has_finished(school):
    mock = MockContest(school, 2)
    (ana, bia), path = mock.teams, f"{mock.address}problems/{mock.own}/editorial"
    write(school.workspace / "problems" / mock.own / "solution/solution.en.md", "Just *add*.\n")
    mock.accept_three(False)
    mock.open("shows_editorials")
    assert (ana.get(path).status, mock.jury.get(path).status) == (404, 200)
    mock.end()
    mock.post("extra-time", student=school.key_of(bia), minutes=60)
    assert ana.get(path).status == 404
    mock.post("extra-time", student=school.key_of(bia), minutes=0)
    assert "<em>add</em>" in ana.get(path).text
    mock.open()
    assert ana.get(path).status == 404


def test_each_contestant_has_their_own_window_within_the_day(school):
    mock = MockContest(school, 2, kind="obi", freeze_minutes=0, window_minutes=30)
    ana, bia = mock.teams
    for path in ("problems/soma", "scoreboard"):
        assert ana.get(mock.address + path).status == 404
    assert send(ana, mock.address, PYTHON_SUM).status == 404
    ana.post(mock.address + "start")
    mock.post("announcements/", text="whispered-erratum")
    told = ["whispered-erratum" in each.get(mock.address).text for each in mock.teams]
    assert told == [True, False]
    judged(ana, mock.address, PYTHON_SUM)
    school.sql(EARLIER, "-31 minutes", school.key_of(ana))
    assert ana.post(mock.address + "start").status == 403
    assert send(ana, mock.address, WRONG).status == 403
    assert "Start now" in bia.get(mock.address).text
    assert mock.totals() == ["100", "0"]
