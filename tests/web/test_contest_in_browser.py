"""In Chromium: a mock Maratona, from its zip to the reveal and upsolving."""

import shutil

from playwright.sync_api import expect

from benchmarks.online import PASSWORD, passwords_in
from browsing import PATIENT, Pages, fill, press
from serving import TESTS, WRONG, minutes_from_now
from support import PYTHON_SUM, make_problem, write

TEAMS = """\
Equipe;Instituição;Integrantes;Login;Convidado
Ursos;UEx;Aluna Um, Aluno Dois;ursos;
Lobos;IEx;Aluno Três;lobos;
Veteranos;UEx;;veteranos;sim
"""


def test_a_contest_from_its_zip_to_the_reveal_and_upsolving(own_school, browser, tmp_path):
    school = own_school()
    pages, top = Pages(browser, school.server.port), tmp_path / "prova"
    for letter in "ACF":
        folder = make_problem(top / letter, TESTS)
        write(folder / "statement/problem.en.md", "Add them.\n")
        write(folder / "submissions/accepted/sum.py", PYTHON_SUM)
    write(top / "contest.yaml", "name: Mock Maratona\nduration: 5:00:00\n")
    write(top / "teams.csv", TEAMS)

    def signed_in(username, password):
        fill(page := pages.open("/"), User_name=username, Password=password)
        press(page, "Sign in")
        return page

    def submit(team, title, source, outcome):
        team.goto(contest)
        press(team, title, "link")
        team.get_by_label("Language").select_option("python")
        team.get_by_role("textbox", name="Your code").fill(source)
        press(team, "Submit")
        expect(team.locator(".outcome")).to_contain_text(outcome, **PATIENT)

    def set_times(**values):
        jury.goto(contest + "settings")
        for name, value in values.items():
            jury.locator(f"[name={name}]").fill(value)
        press(jury, "Save")

    def names(page):
        return page.locator(".ranking tbody th")

    jury = signed_in("teacher", PASSWORD)
    press(jury, "Import a contest", "link")
    fill(jury, Start=minutes_from_now(-60)[:16])
    jury.get_by_label("The file").set_input_files(shutil.make_archive(top, "zip", top))
    press(jury, "Import")
    jury.get_by_role("link", name="The teams' passwords").click(**PATIENT)
    jury.wait_for_url("**/slips/**")
    passwords = passwords_in(jury.content())
    jury.go_back()
    press(jury, "Open the contest", "link")
    contest = jury.url.removesuffix("jury/")
    for label in ("Anybody can see", "Upsolving"):
        jury.get_by_label(label).check()
    press(jury, "Save")
    ursos, lobos, veteranos = (signed_in(*pair) for pair in sorted(passwords.items(), key=lambda pair: TEAMS.index(pair[0])))  # fmt: skip

    ursos.goto(contest + "clarifications/")
    fill(ursos, Your_question_to_the_jury="Can N be 0?")
    press(ursos, "Ask")
    ursos.goto(contest)
    jury.get_by_role("link", name="1 question is waiting").click(**PATIENT)
    press(jury, "Answer it", "link")
    fill(jury, Your_answer="No.")
    press(jury, "Send the answer")
    expect(ursos.get_by_text("The jury has given 1 new answer.")).to_be_visible(**PATIENT)

    submit(veteranos, "C. Sum", PYTHON_SUM, "Accepted")
    submit(ursos, "C. Sum", PYTHON_SUM, "Accepted")
    submit(lobos, "A. Sum", WRONG, "Wrong answer")
    press(jury, "Submissions", "link")
    jury.locator("tr", has_text="Lobos").get_by_role("link").click()
    press(jury, "Void it, or set its verdict", "link")
    fill(jury, Why_it_is_void="Sent by mistake.")
    press(jury, "Void it")
    jury.goto(contest + "balloons")
    jury.locator("tr", has_text="Ursos").get_by_role("button", name="Mark as delivered").click()
    expect(jury.get_by_text("Delivered: 1")).to_be_visible()

    # The runs so far move to before the freeze, which now begins.
    school.sql("UPDATE web_submission SET received = datetime(received, '-30 minutes')")
    set_times(end=minutes_from_now(10)[:16], freeze_minutes="20")
    for title in ("A. Sum", "F. Sum"):
        submit(lobos, title, PYTHON_SUM, "Accepted")
    room = pages.open("/" + contest.split("/", 3)[3] + "public")
    expect(room.locator("thead .mark")).to_have_text(["A", "C", "F"])
    expect(names(room)).to_have_text(["Ursos UEx", "Veteranos guest UEx", "Lobos IEx"])
    expect(room.get_by_text("1 pending")).to_have_count(2)

    school.sql("UPDATE web_submission SET received = datetime(received, '-5 minutes')")
    set_times(end=minutes_from_now(-1)[:16])
    press(jury, "Jury", "link")
    press(jury, "Reveal the frozen time", "link")
    expect(names(jury).last).to_contain_text("Lobos")
    for _ in range(12):
        jury.keyboard.press("Space")
    expect(names(jury).first).to_contain_text("Lobos")
    press(jury, "Unfreeze it for everybody")
    submit(ursos, "F. Sum", PYTHON_SUM, "Accepted")
    room.reload()
    expect(names(room)).to_have_text(["Lobos IEx", "Ursos UEx", "Veteranos guest UEx"])
    ursos.goto(contest)
    expect(ursos.get_by_text("solved afterwards")).to_be_visible()

    assert "Ursos" not in school.teacher.get(school.course + "term").text
    sheet = school.teacher.post("/contests/1/grades", {"download": "csv"}).text
    assert sheet.count("\n") == 4, sheet
    assert pages.complaints == []
