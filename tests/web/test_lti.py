"""Launches from an LMS, deep linking, and grades that go back."""

import json
import os
import re
import ssl
import time
from contextlib import closing
from urllib.parse import urlencode

import jwt
import pytest

from benchmarks.online import PASSWORD, Server
from browsing import fill, press
from grader import Progress
from grader.web.certificates import own_certificate
from lms import AGS, LTI, Lms
from serving import WRONG, judged, minutes_from_now, only_for, rows_of, send
from support import PYTHON_SUM, run, wait_for, write


@pytest.fixture
def new_lms(stack):
    def registered_at(school):
        lms = stack.enter_context(closing(Lms())).register_at(school)
        made.append(lms)
        return lms

    made = []
    yield registered_at
    assert [each for lms in made for each in lms.complaints] == []


@pytest.fixture
def lms(school, new_lms):
    return new_lms(school.colleague())


def arrives(lms, user, grade, link="a1"):
    assert wait_for(lambda: lms.grades.get((link, user), "nothing") == grade), lms.received


def report_address(school):
    return re.search(
        r'"([^"]*lms/activities/\d+)"', school.teacher.get(school.course + "lms/").text
    )[1]


def report_says(school, text):
    address = report_address(school)
    assert wait_for(lambda: text in school.teacher.get(address).text), rows_of(
        school.teacher.get(address).text
    )


def asks_for_password(reply):
    return reply.location.startswith("/sign-in")


def test_a_launch_opens_the_list_and_only_changed_and_released_grades_go_back(lms):
    school, teacher = lms.school, lms.school.teacher
    contest = school.contest(problems=["partes"], end=minutes_from_now(60))
    assert lms.add_activity(contest)["lineItem"] == {"label": "Sample list", "scoreMaximum": 100}
    ana, bia = lms.student("Ana"), lms.student("Bia")
    school.students(1)
    assert ana.landed == bia.landed == contest
    judged(ana, contest, only_for(2), "partes")
    arrives(lms, "Ana", 30)
    judged(ana, contest, WRONG, "partes")
    judged(ana, contest, PYTHON_SUM, "partes")
    arrives(lms, "Ana", 100)
    assert lms.received == [("a1", "Ana", 30), ("a1", "Ana", 100)]
    report_says(school, "in the LMS: 1 of 3")
    rows = rows_of(teacher.get(report_address(school)).text)
    assert ["still may" in rows[0], "have not opened" in rows[1], "arrived" in rows[2]] == [
        True
    ] * 3

    ana.name = "Sample Ana"
    own = f"{contest}grades/{school.key_of(ana)}"
    assert teacher.post(own, {"points": 55, "reason": "Sample"}).status == 303
    arrives(lms, "Ana", None)
    report_says(school, "waits for the marks to be released")
    assert ("a1", "Ana", 55) not in lms.received
    teacher.post(contest + "release", {"release": ""})
    arrives(lms, "Ana", pytest.approx(55))
    assert ("a1", "Bia") not in lms.grades
    school.change(contest, end=minutes_from_now(-1))
    arrives(lms, "Bia", 0)
    assert teacher.post(own, {"is_excused": "on", "reason": "Sample"}).status == 303
    arrives(lms, "Ana", None)
    assert (len(lms.received), lms.paths.count("/token"), lms.paths.count("/keys")) == (6, 1, 1)


def test_a_grade_in_doubt_is_taken_back_and_a_list_with_no_end_sends_no_early_zero(lms):
    school = lms.school
    contest = school.contest(problems=[name := school.exercise("Sample doubt")])
    lms.add_activity(contest)
    ana, _ = lms.student("Ana"), lms.student("Bia")
    judged(ana, contest, PYTHON_SUM, name)
    arrives(lms, "Ana", 100)
    path = school.workspace / "problems" / name / "grader.yaml"
    write(path, path.read_text().replace("5 6", "5 7"))
    school.teacher.get(contest + "grades")
    school.change(contest)
    arrives(lms, "Ana", None)
    report_says(school, "judged before the problem changed")
    assert lms.received == [("a1", "Ana", 100), ("a1", "Ana", None)]


def test_the_grades_of_a_wrong_account_or_list_are_taken_back(lms):
    school, teacher, untie = lms.school, lms.school.teacher, lms.school.course + "lms/untie"
    lms.add_activity(contest := school.contest())
    other, [own] = school.contest(), school.students(1)
    for name in ("Ana", "Bia", "Caio"):
        send(lms.student(name), contest, PYTHON_SUM)
    assert wait_for(lambda: [*lms.grades.values()] == [100] * 3)

    key = re.search(r'name="user" value="(\d+)"', teacher.get(school.course + "lms/").text)[1]
    teacher.post(untie, {"user": key})
    arrives(lms, "Ana", None)
    address = lms.launch(ana := school.server.visitor(), "Ana")
    assert "give it this once" in ana.get(address).text
    ana.post(address, {"username": own.username, "password": own.password})
    assert own.name in lms.student("Ana").get(contest).text

    # Another activity takes the column over, and then its list is chosen anew.
    column = {AGS + "claim/endpoint": lms.claims("")[AGS + "claim/endpoint"]}

    def choose(chosen):
        address = lms.launch(teacher, "teacher", "Instructor", "c1", "a2", **column)
        assert teacher.post(address, {"list": chosen.split("/")[2]}).location == chosen

    choose(other)
    arrives(lms, "Bia", None)
    for chosen, grade in ((contest, 100), (other, None)):
        teacher.post(untie, {"link": report_address(school).split("/")[-1]})
        choose(chosen)
        arrives(lms, "Caio", grade)


def test_a_grade_that_always_fails_holds_up_no_other(lms):
    school, answer = lms.school, lms.answer
    lms.add_activity(contest := school.contest(end=minutes_from_now(60)))
    lms.student("Ana"), lms.student("Bia")
    lms.answer = lambda url, headers, body: (
        (504, "{}") if '"Ana"' in body else answer(url, headers, body)
    )
    school.change(contest, end=minutes_from_now(-1))
    arrives(lms, "Bia", 0)


def test_https_needs_a_certificate_that_the_system_trusts(own_school, stack, tmp_path):
    def over_https(name):
        own_certificate(path := tmp_path / name, "localhost", Progress())
        (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(path)
        return stack.enter_context(closing(Lms(tls)))

    trusted, stranger = over_https("trusted.pem"), over_https("stranger.pem")
    env = {name: value for name, value in os.environ.items() if not name.endswith("_CA_BUNDLE")}
    school = own_school(env=env | {"SSL_CERT_FILE": str(tmp_path / "trusted.pem")})
    trusted.register_at(school).add_activity(school.contest(end=minutes_from_now(-1)))
    trusted.student("Ana")
    arrives(trusted, "Ana", 0)
    fields = stranger.register_at(school).token_for(school.teacher, stranger.claims("Ana"))
    assert "does not trust" in stranger.post(school.teacher, stranger.launch_url, fields).text


def test_bad_launches_are_refused(lms):
    lms.add_activity(lms.school.contest())
    visitor, now = lms.school.server.visitor(), int(time.time())

    def refusal(sign=None, **changes):
        fields = lms.token_for(visitor, lms.claims("Ana", **changes), sign)
        reply = lms.post(visitor, lms.launch_url, fields)
        assert reply.status == 403
        assert reply.headers["Content-Security-Policy"].endswith("frame-ancestors *")
        return reply.text

    for sign in (
        lambda body: jwt.encode(body, None, "none", {"kid": "k1"}),
        lambda body: jwt.encode(body, "x" * 32, "HS256", {"kid": "k1"}),
        lambda body: lms.sign(body, "another"),
        lambda body: "no.token",
    ):
        assert "not signed" in refusal(sign)
    for said, changes in (
        ("not signed", {"exp": None}),
        ("has expired", {"exp": now - 90}),
        ("has expired", {"iat": now + 600}),
        ("another tool", {"aud": "other"}),
        ("another tool", {"aud": [lms.client_id, "other"]}),
        ("another tool", {"azp": "other"}),
        ("another LMS", {"iss": "https://other.example"}),
        ("already used", {"nonce": "other"}),
        ("deployment id 8", {LTI + "deployment_id": "8"}),
        ("cannot be used", {LTI + "version": "1.1"}),
        ("cannot be used", {LTI + "context": None}),
        ("cannot be used", {LTI + "resource_link": None}),
        ("cannot be used", {LTI + "message_type": "LtiStartProctoring"}),
        ("cannot be used", {"name": "\ud800"}),
    ):
        assert said in refusal(**changes), changes
    foreign = lms.login_fields({"sub": "Ana"}) | {"iss": "https://other.example"}
    assert lms.post(visitor, lms.login_url, foreign).status == 403
    assert "not set up yet" in visitor.get(lms.launch(visitor, "Ana", context="c2")).text
    visitor.headers["Accept-Language"] = "pt"
    assert "não está assinado" in refusal(lambda body: "")
    assert asks_for_password(visitor.get(lms.school.course))


def test_a_launch_serves_once_and_only_the_browser_that_began_it(lms):
    lms.add_activity(contest := lms.school.contest())
    ana, other = lms.school.server.visitor(), lms.school.server.visitor()
    fields = lms.token_for(ana, lms.claims("Ana"))
    address, cookies = lms.post(ana, lms.launch_url, fields).location, dict(ana.cookies)
    assert "another browser" in other.get(address).text
    assert ana.get(address).location == contest
    ana.cookies = cookies
    assert ana.get(address).status == lms.post(ana, lms.launch_url, fields).status == 403


def test_an_account_is_tied_by_its_password_and_never_by_its_name(lms, school):
    own = lms.school
    lms.add_activity(contest := own.contest())
    ana, bia = own.students(2)
    code = re.search(
        r'join-code">([^<]*)',
        (other := school.colleague())
        .teacher.get(other.teacher.post(other.course + "code", {"open": ""}).location)
        .text,
    )[1]
    assert ana.post("/join", {"code": code}).location == other.course
    elsewhere = other.contest()

    # At a machine where Bia is still signed in.
    address = lms.launch(bia, "1", name=ana.name, **{LTI + "lis": {"person_sourcedid": "x7"}})
    assert "give it this once" in bia.get(address).text
    assert bia.post(address, {"new": ""}).status == 409
    assert bia.post(address, {"username": ana.username, "password": "wrong"}).status == 400
    assert (
        bia.post(address, {"username": ana.username, "password": ana.password}).location == contest
    )
    assert ana.name in bia.get(elsewhere).text

    again = lms.student("1", name="Sample Renamed")
    assert ana.name in again.get(contest).text
    assert again.get("/").location == own.course
    for path in (other.course, elsewhere, "/tokens/", "/password", own.course + "people/"):
        assert asks_for_password(again.get(path))
    again.sign_in(ana.username, ana.password)
    assert again.get(elsewhere).status == 200

    address = lms.launch(second := own.server.visitor(), "2")
    assert (
        "another person"
        in second.post(address, {"username": ana.username, "password": ana.password}).text
    )
    twins = [lms.student(subject, name="Sample Twin") for subject in ("3", "4")]
    assert send(twins[0], contest, WRONG).status == 303
    assert rows_of(twins[1].get(contest + "submissions/").text) == []

    promoted = lms.student("1")
    own.teacher.post(own.course + "people/role", {"account": school.key_of(ana), "role": 2})
    assert asks_for_password(promoted.get(contest))
    assert asks_for_password(promoted.get(lms.launch(promoted, "1")))
    twins[0].name = "Sample Twin"
    own.teacher.post(f"/accounts/{own.key_of(twins[0])}", {"name": "Sample Twin"})
    assert "disabled" in second.get(lms.launch(second, "3")).text


def test_a_registration_reaches_no_staff_role_and_no_other_teachers_course(lms, school, new_lms):
    lms.add_activity(lms.school.contest())
    colleague, visitor = school.colleague(), school.server.visitor()
    assert asks_for_password(visitor.get(lms.launch(visitor, "teacher", "Instructor")))
    for context in ("c1", "c2"):
        address = lms.launch(colleague.teacher, "other", "Instructor", context)
        assert (
            colleague.teacher.post(address, {"place": colleague.course.split("/")[2]}).status == 403
        )
    assert (
        colleague.teacher.get(lms.page.replace(lms.school.course, colleague.course)).status == 404
    )
    assert (
        colleague.teacher.get(
            report_address(lms.school).replace(lms.school.course, colleague.course)
        ).status
        == 404
    )

    # An administrator's serves every course, and a student has one account in all of them.
    shared, third = new_lms(school), school.colleague()
    shared.add_activity(first := colleague.contest(), school=colleague)
    shared.add_activity(last := third.contest(), "a2", "c2", third)
    ana = shared.student("Everywhere")
    assert asks_for_password(ana.get(last))
    assert ana.get(shared.launch(ana, "Everywhere", "Learner", "c2", "a2")).location == last
    assert ana.get(first).status == 200


def test_next_terms_copies_are_tied_afresh(lms):
    school, teacher = lms.school, lms.school.teacher
    custom = lms.add_activity(school.contest())["custom"]
    fields = {"name": "Sample next", "first_day": minutes_from_now(-3000)[:10]}
    copied = teacher.post(school.course + "copy", fields).location.split("/")[2]
    address = lms.launch(teacher, "teacher", "Instructor", "c2", "a2", custom)
    assert (
        "already tied to Course c1"
        in teacher.post(address, {"place": school.course.split("/")[2]}).text
    )
    assert teacher.post(address, {"place": copied}).location == address
    assert lms.student("Ana", "Learner", "c2", "a2", custom).landed == f"/courses/{copied}/"
    number = re.search(r'name="list" value="(\d+)"', teacher.get(address).text)[1]
    contest = teacher.post(address, {"list": number}).location
    judged(lms.student("Ana", "Learner", "c2", "a2", custom), contest, PYTHON_SUM)
    arrives(lms, "Ana", 100, "a2")
    assert lms.received == [("a2", "Ana", 100)]


def test_only_registered_addresses_are_called(lms, stack):
    school, teacher, decoy = lms.school, lms.school.teacher, stack.enter_context(closing(Lms()))
    for url in (
        "http://lms.example/token",
        "file:///keys",
        "https://a@lms.example",
        "https://a;b/",
        "https://[/",
    ):
        assert "is not an address" in teacher.post(lms.page, lms.values | {"token_url": url}).text
    lms.add_activity(contest := school.contest())
    endpoint = {"scope": [AGS + "scope/score"], "lineitem": decoy.url + "/items/a1?type_id=1"}
    judged(lms.student("Ana", **{AGS + "claim/endpoint": endpoint}), contest, PYTHON_SUM)
    report_says(school, "is not at a registered address")
    lms.failing = 307, "", ("Location", decoy.url + "/items/a1/scores")
    lms.student("Ana")
    report_says(school, "status 307")
    for reply, said in (
        ((200, "1" * 300_000), "too long"),
        ((200, "<p>Sign in"), "was not that of"),
    ):
        lms.failing = reply
        teacher.post(report_address(school))
        report_says(school, said)
    assert decoy.paths == []


def test_the_outbox_the_key_and_used_launches_outlast_a_restore(own_school, new_lms, tmp_path):
    lms = new_lms(school := own_school())
    lms.add_activity(contest := school.contest(problems=["partes"]))
    ana, lms.failing = lms.student("Ana"), (503, '{"error": "Sample outage"}')
    judged(ana, contest, only_for(2), "partes")
    report_says(school, "Sample outage")
    judged(ana, contest, PYTHON_SUM, "partes")
    fields = lms.token_for(ana, lms.claims("Ana"))
    assert lms.post(ana, lms.launch_url, fields).status == 303
    keys = ana.get(lms.keys_url.split(str(school.server.port), 1)[1]).text
    assert run("backup", tmp_path / "copy", cwd=school.workspace).returncode == 0

    # Without the extra, everything else goes on.
    school.server.stop()
    write(
        tmp_path / "bare/sitecustomize.py",
        "import sys\nsys.modules.update(pylti1p3=None, jwt=None, requests=None)\n",
    )
    with closing(
        Server(school.workspace, env=os.environ | {"PYTHONPATH": str(tmp_path / "bare")})
    ) as bare:
        (teacher := bare.visitor()).cookies = school.teacher.cookies
        assert "pip install" in teacher.get(school.course + "lms/").text
        assert lms.post(teacher, lms.launch_url, fields).status == 503

    lms.failing = None
    school.server.start()
    assert "already used" in lms.post(ana, lms.launch_url, fields).text
    arrives(lms, "Ana", 100)
    assert lms.received == [("a1", "Ana", 100)]
    school.teacher.post(report_address(school))
    assert wait_for(lambda: len(lms.received) == 2)
    school.server.stop()
    assert run("restore", tmp_path / "copy", cwd=school.workspace).returncode == 0
    school.server.start()
    assert ana.get(lms.keys_url.split(str(school.server.port), 1)[1]).text == keys

    # The backup has a grade in its outbox, which may be older than the LMS's.
    school.teacher.sign_in("teacher", PASSWORD)
    assert "backup was restored" in school.teacher.get(report_address(school)).text
    assert not wait_for(lambda: len(lms.received) > 2, 1.5)
    school.teacher.post(report_address(school))
    assert wait_for(lambda: len(lms.received) == 3)


def test_in_a_frame_of_another_site_with_third_party_cookies_blocked(lms, browser):
    school, contest = lms.school, lms.school.contest()
    complaints = []

    def opened_from_the_frame(*claims):
        context = browser.new_context(locale="en")
        context.on("console", lambda message: complaints.append(message.text))
        page = context.new_page()
        blocking = {
            "enableThirdPartyCookieRestriction": True,
            "disableThirdPartyCookieMetadata": True,
            "disableThirdPartyCookieHeuristics": True,
        }
        (control := context.new_cdp_session(page)).send("Network.enable")
        control.send("Network.setCookieControls", blocking)
        page.goto(f"{lms.url}/page?{urlencode({'claims': json.dumps(lms.claims(*claims))})}")
        frame = page.frame_locator("iframe")
        link = frame.get_by_role("link", name="Open grader")
        assert (
            link.evaluate("() => (document.cookie = 'a=b; SameSite=None; Secure', document.cookie)")
            == ""
        )
        with context.expect_page() as window:
            link.click()
        return frame, window.value

    frame, window = opened_from_the_frame("teacher", "Instructor", "c1", None)
    fill(window, User_name=school.teacher.username, Password=school.teacher.password)
    press(window, "Sign in")
    window.get_by_label("Sample course").check()
    press(window, "Tie them")
    window.get_by_label("Sample list").check()
    with window.expect_event("close"):
        window.get_by_role("button", name="Choose").click(no_wait_after=True)
    frame.get_by_text("Picked in: iframe").wait_for()

    _, window = opened_from_the_frame("Ana", "Learner", "c1", "a1", lms.items[0]["custom"])
    window.wait_for_url(f"**{contest}")
    assert "Sample Ana" in window.inner_text("header")
    assert [each for each in complaints if "favicon" not in each and "404" not in each] == []
