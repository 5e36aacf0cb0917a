"""A form that is sent twice, or from a page that is out of date, loses nothing."""

import html
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from benchmarks.online import PASSWORD, passwords_in
from serving import WRONG, form_in, judged, minutes_from_now


def test_every_form_that_makes_passwords_makes_them_once(school):
    [ana], teacher = school.students(1), school.teacher
    teacher.post("/accounts/new", {"name": "Sample Member", "new_group": "Twice"})
    roster = {"file": ("a.csv", b"name\nSample Twice\n")}
    whole_class = {"group": school.group_key("Twice"), "sure": "on"}
    tabs = [school.server.visitor() for _ in range(2)]
    for tab in tabs:
        tab.cookies = teacher.cookies
    for page, to, fields, files in (
        ("/accounts/roster", "/accounts/roster", {"preview": []}, roster),
        ("/accounts/new", "/accounts/new", {"name": "Sample Single"}, {}),
        ("/accounts/", "/accounts/passwords", whole_class, {}),
        (f"/accounts/{school.key_of(ana)}", "/accounts/passwords", {}, {}),
    ):
        form = form_in(teacher.get(page), "ticket") | fields
        with ThreadPoolExecutor() as clicks:
            sent = [clicks.submit(tab.post, to, form, files) for tab in tabs]
        replies = [*(each.result() for each in sent), teacher.post(to, form, files)]
        first, *later = map(school.passwords_from, replies)
        assert (len(first), later) == (1, [first, first])
        assert replies[0].location in teacher.get(page).text
        [(username, password)] = first.items()
        assert school.server.visitor().sign_in(username, password).status == 303
        for path in (school.workspace / "server").glob("judge.sqlite*"):
            assert password.encode() not in path.read_bytes()
    assert teacher.get("/accounts/").text.count("<td>sample.single") == 1

    deliberate = teacher.post(to, form_in(teacher.get(page), "ticket"))
    assert school.passwords_from(deliberate)[username] != password
    outdated = teacher.get(replies[0].location).text
    assert (passwords_in(outdated), "password was changed" in outdated) == ({}, True)


def test_slips_are_their_maker_s_alone_and_a_form_resent_later_voids_none(own_school):
    school = own_school()
    form = {"name": "Sample Monitor", "role": "instructor", "ticket": "a"}
    made, monitor = school.teacher.post("/accounts/new", form), school.server.visitor()
    monitor.sign_in(*school.passwords_from(made).popitem())
    assert passwords_in(monitor.get(made.location).text) == {}
    reset = {"account": 2, "ticket": "b"}
    slip = school.passwords_from(school.teacher.post("/accounts/passwords", reset)).popitem()
    school.server.stop()
    school.server.start()
    school.teacher.sign_in("teacher", PASSWORD)
    again = school.teacher.post("/accounts/passwords", reset)
    assert "still work" in school.teacher.get(again.location).text
    assert monitor.sign_in(*slip).status == 303


def test_one_person_gets_one_account_and_a_namesake_another(school):
    def roster(rows):
        files = {"file": ("a.csv", f"name,id\n{rows}".encode())}
        return [
            *school.passwords_from(school.teacher.post("/accounts/roster", {"group": "Ids"}, files))
        ]

    form = {"name": "Sample Namesake"}
    assert [school.teacher.post("/accounts/new", form).status for _ in range(2)] == [303, 400]
    assert school.teacher.post("/accounts/new", form | {"username": "namesake"}).status == 303
    assert roster("Sample Before,\nSample Numbered,n2\n") == ["sample.before", "n2"]
    assert roster("Sample Before,n1\nSample Numbered,\n") == []
    assert roster("Sample Before,n3\n") == ["n3"]


def test_a_stale_page_of_settings_is_refused_and_comes_back_merged(school):
    contest, teacher = school.contest(), school.teacher
    to = contest + "settings"
    stale = form_in(teacher.get(to), "version")
    newer = stale | {"title": "Theirs", "end": "2099-01-01T10:00", "explains": "on"}
    assert [teacher.post(to, newer).status for _ in range(2)] == [303, 303]
    mine = stale | {"title": "Mine", "penalty_minutes": 7}
    refused = teacher.post(to, mine)
    assert (refused.status, "Saved meanwhile: Theirs" in refused.text) == (409, True)
    assert teacher.post(to, mine).status == 409
    assert form_in(teacher.get(to), "version")["title"] == ["Theirs"]
    assert teacher.post(to, form_in(refused, "version")).status == 303
    saved = form_in(teacher.get(to), "version")
    assert [saved[name] for name in ("title", "penalty_minutes", "end", "explains")] == [
        ["Mine"], ["7"], ["2099-01-01T10:00"], ["on"],
    ]  # fmt: skip


def test_a_stale_page_of_an_account_neither_enables_it_nor_drops_its_class(school):
    [ana], teacher = school.students(1), school.teacher
    to = f"/accounts/{school.key_of(ana)}"
    stale = form_in(teacher.get(to), "version")
    teacher.post(school.course + "classes/", {"name": "Joined"})
    changes = {"is_active": [], "groups": school.group_key("Joined")}
    assert teacher.post(to, stale | changes).status == 303
    refused = teacher.post(to, stale | {"roster_id": "4711"})
    assert refused.status == 409
    assert teacher.post(to, form_in(refused, "version")).status == 303
    saved = form_in(teacher.get(to), "version")
    assert (saved["roster_id"], saved["groups"], "is_active" in saved) == (
        ["4711"], [school.group_key("Joined")], False,
    )  # fmt: skip


def test_extra_time_adds_up_once_shows_the_end_and_can_be_corrected(school):
    [ana], teacher, end = school.students(1), school.teacher, datetime(2099, 1, 10, 10)
    contest = school.contest(kind="obi", end=end.isoformat())
    to = contest + "extra-time"

    def has(minutes):
        own_end = f"Ends: {end + timedelta(minutes=minutes):%Y-%m-%d %H:%M}"
        page = teacher.get(contest + "manage").text
        return f"+{minutes} min" in page and own_end in page and own_end in ana.get(contest).text

    for minutes, total in ((30, 30), (15, 45), (15, 60)):
        form = form_in(teacher.get(contest + "manage"), "ticket")
        for _ in range(2):
            teacher.post(to, form | {"student": school.key_of(ana), "minutes": minutes})
        assert has(total)
    correction = form_in(teacher.get(contest + "manage"), "replaces")
    assert [teacher.post(to, correction | {"minutes": 20}).status for _ in range(2)] == [303, 303]
    for stale in (0, 50):
        refused = teacher.post(to, correction | {"minutes": stale})
        assert (refused.status, f"not set to {stale} min" in refused.text) == (409, True)
    assert teacher.post(to, {"student": school.key_of(ana), "minutes": 527_040}).status == 400
    assert has(20)


def test_the_freeze_holds_for_whoever_is_still_in_extra_time_and_for_a_new_date(school):
    (ana, bia), teacher = school.students(2), school.teacher
    contest = school.contest(
        kind="obi", end=minutes_from_now(-5), freeze_minutes=30, shows_scoreboard="on"
    )
    extra = {"student": school.key_of(bia), "minutes": 60}
    teacher.post(contest + "extra-time", extra)
    judged(bia, contest, WRONG)
    teacher.post(contest + "freeze", {"unfreeze": ""})

    def frozen():
        views = ((ana, ""), (bia, ""), (teacher, "?as-student"), (teacher, ""))
        return ["1 pending" in who.get(f"{contest}scoreboard{query}").text for who, query in views]

    assert frozen() == [False, True, True, False]
    teacher.post(contest + "extra-time", extra | {"minutes": 0})
    assert frozen() == [False] * 4
    assert "since been closed: 1." in teacher.get(contest + "grades").text
    school.change(contest, title="Renamed")
    assert "Freeze again" in teacher.get(contest + "manage").text
    school.change(contest, end=minutes_from_now(120))
    assert "Unfreeze" in teacher.get(contest + "manage").text


def test_manage_names_a_list_that_shows_an_exam_s_problem_early(school):
    school.contest(title="Open & early", problems=["partes"])
    later = school.contest(problems=["partes"], start=minutes_from_now(60))
    assert "Open & early" in html.unescape(school.teacher.get(later + "manage").text)
