"""A whole contest from one zip, as other systems lay it out."""

import io
import json
import re
import zipfile

from serving import form_in, minutes_from_now, settled

PROBLEM = {"problem.yaml": "name: Sum", "data/secret/1.in": "1 2\n", "data/secret/1.ans": "3\n"}


def zipped(files, *problems):
    inner = {f"{folder}/{path}": text for folder in problems for path, text in PROBLEM.items()}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, text in (files | inner).items():
            archive.writestr(path, text)
    return data.getvalue()


def imported(school, data):
    """The report, and the newest contest's problems with their letters."""
    address = school.course + "contests/import"
    fields = form_in(school.teacher.get(address), "start")
    fields |= {"start": minutes_from_now(5), "time_limit": 1}
    reply = school.teacher.post(address, fields, {"file": ("prova.zip", data)})
    report = settled(school.teacher, reply.location)
    rows = school.sql("SELECT problems, labels FROM web_contest ORDER BY id DESC LIMIT 1")
    problems, labels = map(json.loads, rows[0] if rows else ("[]", "{}"))
    return report, [(name.rpartition("-c")[0], labels.get(name, [""])[0]) for name in problems]


def test_the_list_of_problems_is_followed_and_a_missing_one_is_named(school):
    listed = (
        "- {id: last, label: F, ordinal: 3}\n- {id: área total, label: A, ordinal: 1}\n"
        "- {id: gone, label: C, ordinal: 2}\n"
    )
    data = zipped({"config/problems.yml": listed, "contest.yaml": "name: x"}, "F", "Área Total")
    report, problems = imported(school.colleague(), data)
    assert problems == [("area-total", "A"), ("f", "F")]
    assert "gone" in report
    assert "contest.yaml" not in report


def test_folders_come_in_natural_order_and_two_of_one_name_are_both_kept(school):
    data = zipped({"day1.zip": zipped({}, "q2", "q10"), "day2.zip": zipped({}, "q2", "q3")})
    _, problems = imported(school.colleague(), data)
    assert [name for name, _ in problems] == ["q2", "q10", "q2-2", "q3"]


def test_a_length_that_cannot_be_read_is_refused(school):
    report, _ = imported(school.colleague(), zipped({"contest.yaml": "duration: 3h"}, "A"))
    assert "Nothing was imported" in report
    assert "prova.zip/contest.yaml: duration is" in report


def test_undoing_teams_unmarks_guests_and_gives_the_contest_back_to_the_course(school):
    own = school.colleague()
    address = own.course + "contests/new"
    fields = {"title": "Teams", "kind": "practice", "start": minutes_from_now(5)}
    made = own.teacher.post(address, fields | {"problems": [own.exercise("Sum")]})
    contest = made.location.removesuffix("manage")

    def send(text):
        form = form_in(own.teacher.get(contest + "jury/teams"), "preview")
        preview = own.teacher.post(contest + "jury/teams", form, {"file": ("teams.csv", text)})
        own.teacher.post(contest + "jury/teams", form_in(preview, "rows"))

    def undo():
        page = own.teacher.get(own.course + "people/").text
        own.teacher.post(re.search(r'action="([^"]*undo)"', page)[1], {})

    def state():
        guests = "SELECT count(*) FROM web_participation WHERE is_guest AND contest_id=c.id"
        query = f"SELECT group_id IS NOT NULL, ({guests}) FROM web_contest c WHERE id=?"
        return school.sql(query, contest.split("/")[2])

    send(b"Team,Guest\nBears,\n")
    send(b"Team,Guest\nBears,yes\n")
    assert state() == [(1, 1)]
    undo()
    assert state() == [(1, 0)]
    undo()
    assert state() == [(0, 0)]
