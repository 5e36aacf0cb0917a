"""In Chromium: a small contest from the first start to the grades, and Back and reload."""

import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from benchmarks.online import passwords_in
from serving import PROJECT, ForkedServer, minutes_from_now, only_for
from support import PYTHON_SUM, make_exercise, write

PATIENT = {"timeout": 60_000}


def test_a_contest_from_first_start_to_grades(workspace, stack, browser):
    server = stack.enter_context(closing(ForkedServer(workspace)))
    home, requests, complaints = f"http://127.0.0.1:{server.port}", [], []

    def fits(page):
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            complaints.append(f"{page.url} is too wide")
        if page.evaluate(
            "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')].some(e => !e.labels.length && !e.ariaLabel)"
        ):
            complaints.append(f"{page.url} has a field with no label")

    def opened(path, **options):
        page = browser.new_page(viewport={"width": 360, "height": 700}, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.clock.install()
        page.goto(home + path)
        return page

    def press(page, name, role="button"):
        control = page.get_by_role(role, name=name, exact=True).first
        control.wait_for()
        page.wait_for_load_state()
        fits(page)
        control.click()
        page.wait_for_load_state()

    teacher = opened(server.setup_path(), locale="en")
    for label, text in (
        ("Name", "Sample Teacher"),
        ("User name", "teacher"),
        ("New password", "a sample password"),
        ("The same again", "a sample password"),
    ):
        teacher.get_by_label(label, exact=True).fill(text)
    press(teacher, "Create")
    press(teacher, "Import a roster", "link")
    teacher.get_by_label("The class list").set_input_files(
        write("turma.csv", "nome;ra\nAluna Exemplo;11\nAluno Ausente;12\n")
    )
    press(teacher, "See what it will do")
    teacher.get_by_role("button", name="Import").evaluate(
        "b => { b.click(); setTimeout(() => b.click(), 10) }"
    )
    expect(teacher.get_by_role("button", name="Print")).to_be_visible()
    passwords = passwords_in(teacher.content())
    press(teacher, "grader", "link")
    press(teacher, "New timed contest", "link")
    teacher.get_by_label("Title").fill("Sample contest")
    for name in ("soma", "partes"):
        teacher.get_by_label(name, exact=True).check()
    teacher.get_by_label("Start").fill(minutes_from_now(30)[:16])
    teacher.get_by_label("End", exact=True).fill(minutes_from_now(60)[:16])
    press(teacher, "Save")

    # By keyboard alone, as far as the contest.
    student = opened("/", locale="pt-BR")
    for _ in ("skip", "grader", "language", "user name"):
        student.keyboard.press("Tab")
    student.keyboard.type("11")
    student.keyboard.press("Tab")
    student.keyboard.type(passwords["11"] + "\n")
    student.get_by_role("link", name="Sample contest").press("Enter")
    expect(student.get_by_text("Os problemas vão aparecer")).to_be_visible()
    expect(student.get_by_role("timer")).to_contain_text("00:2")

    teacher.get_by_label("Shown on every page").fill("We start early.")
    press(teacher, "Post")
    press(teacher, "Settings", "link")
    teacher.get_by_label("Start").fill(minutes_from_now(-1)[:16])
    press(teacher, "Save")
    student.clock.fast_forward(21_000)
    expect(student.get_by_text("We start early.")).to_be_visible()

    press(student, "B. Sum", "link")
    expect(student.locator(".statement math").first).to_be_visible()
    expect(student.locator(".statement .sample").first).to_have_css("max-width", "none")
    student.get_by_role("textbox", name="Seu código").fill(PYTHON_SUM)
    student.get_by_label("Linguagem").select_option("python")
    press(student, "Testar nos exemplos")
    expect(student.locator(".outcome")).to_contain_text("Aceito", **PATIENT)
    student.get_by_role("textbox", name="Seu código").fill(
        f"import time\ntime.sleep(0.2)\n{PYTHON_SUM}"
    )
    press(student, "Enviar")
    expect(student.get_by_role("status")).to_contain_text("100 / 100", **PATIENT)
    press(student, "Problemas", "link")
    press(student, "A. Sum", "link")
    student.get_by_label("Linguagem").select_option("c")
    student.get_by_label("um ou mais arquivos").set_input_files(write("partes.py", only_for(2)))
    press(student, "Enviar")
    expect(student.locator(".outcome")).to_contain_text("30 / 100", **PATIENT)
    press(student, "Envios", "link")
    expect(student.locator("tbody tr")).to_have_count(3)
    press(student, "Placar", "link")
    expect(student.locator("tr[aria-current]")).to_contain_text("Aluna Exemplo130")
    press(student, "Sair")

    for tab in ("Submissions", "Scoreboard", "Grades"):
        press(teacher, tab, "link")
        expect(teacher.locator("tbody")).to_contain_text("Aluna Exemplo")
    with teacher.expect_download() as download:
        press(teacher, "Download grades and reports")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read("grades.csv").decode().splitlines() == [
            "student,id,partes,soma,total",
            "Aluna Exemplo,11,30,100,130",
            "Aluno Ausente,12,0,0,0",
        ]
    assert [url for url in requests if not url.startswith(home)] == []
    assert complaints == []


@pytest.mark.parametrize("scripts", [True, False])
def test_back_and_reload_send_no_old_code_and_void_no_password(school, browser, scripts):
    home, [ana, bia], contest = (
        f"http://127.0.0.1:{school.server.port}",
        school.students(2),
        school.contest(),
    )

    def opened(visitor, path):
        page = browser.new_page(java_script_enabled=scripts, locale="en")
        page.context.add_cookies(
            [{"name": k, "value": v, "url": home} for k, v in visitor.cookies.items()]
        )
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(home + path)
        return page

    def press(page, name):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()

    def is_reply_to_submit(reply):
        return reply.request.method == "POST" and reply.url.endswith("/soma")

    def submitted(last):
        if scripts:
            with student.expect_response(is_reply_to_submit) as reply:
                student.get_by_role("button", name="Submit").click()
            return ana.get(reply.value.json()["outcome"].replace("/edit", "/download")).text
        press(student, "Submit")
        if student.get_by_text("Which is your code?").count():
            student.get_by_role("radio", name=last).check()
            press(student, "Submit")
        assert "/submissions/" in student.url
        return student.locator("[name=text]").input_value()

    student = opened(ana, contest + "problems/soma")
    student.locator("[name=file]").set_input_files(write("a.py", "print('first')"))
    assert submitted("The file") == "print('first')"
    if scripts:
        student.goto(home + contest)
    student.go_back()
    box = student.get_by_role("textbox", name="Your code")
    box.fill("print('second')")
    assert submitted("The text") == "print('second')"
    student.get_by_role("textbox").first.fill("print('third')")
    student.locator("[name=file]").set_input_files(write("b.py", "print('fourth')"))
    if scripts:
        expect(box).to_be_hidden()
    assert submitted("The file") == "print('fourth')"
    if scripts:
        expect(box).to_have_text("print('fourth')")
        expect(student.locator("[data-earlier] pre")).to_have_text("print('third')")

    # The next student at this browser goes Back.
    student.goto(f"{home}{contest}problems/soma?again")
    box.fill("print('fifth')")
    student.goto(home + contest)
    student.context.add_cookies(
        [{"name": k, "value": v, "url": home} for k, v in bia.cookies.items()]
    )
    student.go_back()
    assert student.locator("[name=text]").input_value() == ""

    teacher = opened(school.teacher, f"/accounts/{school.key_of(ana)}")
    press(teacher, "Give a new password")
    printed = passwords_in(teacher.content())
    teacher.reload()
    teacher.go_back()
    teacher.get_by_role("link", name=f"· {ana.name}").first.click()
    expect(teacher.locator(".password")).to_have_text(printed[ana.username])
    assert school.server.visitor().sign_in(ana.username, printed[ana.username]).status == 303


def test_a_folder_keeps_its_paths_and_starter_code_follows_the_language(school, browser):
    settings = "function: 'mais(a: int, b: int) -> int'\ntests: [{args: [1, 2], returns: 3}]"
    make_exercise(school.workspace / "problems/inicial", settings, None)
    [ana], contest = school.students(1), school.contest(problems=["soma", "inicial"])
    page, home = browser.new_page(locale="en"), f"http://127.0.0.1:{school.server.port}"
    page.context.add_cookies([{"name": k, "value": v, "url": home} for k, v in ana.cookies.items()])
    page.on("dialog", lambda dialog: dialog.accept())
    box, language = page.locator("[name=text]"), page.get_by_label("Language")

    page.goto(f"{home}{contest}problems/inicial")
    for key, start in (("c", " mais(int"), ("python", "def mais(")):
        language.select_option(key)
        assert start in box.input_value().replace("long long", "int")
    box.fill("my own")
    language.select_option("c")
    assert box.input_value() == "my own"
    page.get_by_role("button", name="Starter code").click()
    assert " mais(" in box.input_value()

    page.goto(f"{home}{contest}problems/soma")
    files = page.get_by_label("one or more files")
    files.set_input_files({"name": "a.zip", "mimeType": "text/plain", "buffer": bytes(9_000_000)})
    assert "the limit is 8 MiB" in files.evaluate("input => input.validationMessage")
    write("trabalho/conta/__init__.py", PROJECT["conta.py"])
    page.get_by_label("a folder").set_input_files(
        write("trabalho/main.py", PROJECT["main.py"]).parent
    )
    page.get_by_role("button", name="Submit").press("Enter")
    expect(page.locator(".outcome")).to_contain_text("Accepted", **PATIENT)
    expect(page.get_by_role("tab")).to_have_text(["main.py", "conta/__init__.py"])
    page.locator("#verdict h2 a").click()
    expect(page.locator(".file-name")).to_have_text(["main.py", "conta/__init__.py"])
