"""In Chromium: a short term, from the first start to the final sheet."""

from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.online import PASSWORD, passwords_in
from browsing import PATIENT, Pages, fill, press
from serving import ForkedServer, minutes_from_now
from support import PYTHON_SUM, write

SUBTRACTS = "a, b = map(int, input().split())\nprint(a - b)\n"


def test_a_term_from_first_start_to_the_final_sheet(workspace, stack, browser):
    server = stack.enter_context(closing(ForkedServer(workspace)))
    pages = Pages(browser, server.port)
    teacher = pages.open(server.setup_path())
    fill(teacher, Name="Sample Teacher", User_name="teacher", New_password=PASSWORD, The_same_again=PASSWORD, Your_first_course="Algorithms")  # fmt: skip
    press(teacher, "Create")
    press(teacher, "Import a roster", "link")
    roster = "nome;ra;turma\nAluna Exemplo;11;A\nAluno Ausente;12;A\nAssinatura do professor;;\n"
    teacher.get_by_label("The class list").set_input_files(write("turma.csv", roster))
    press(teacher, "See what it will do")
    expect(teacher.get_by_text("New accounts: 2")).to_be_visible()
    press(teacher, "Import")
    password = passwords_in(teacher.content())["11"]
    press(teacher, "People", "link")
    press(teacher, "Make a code")
    code = teacher.locator(".join-code").inner_text()

    press(teacher, "Exercises", "link")
    teacher.locator("a[href*='exercises/new']").first.click()
    fill(teacher, Title="Addition")
    teacher.get_by_role("textbox", name="Statement").fill("Add $a$ and $b$.")
    teacher.locator("[name=language]").select_option("python")
    teacher.get_by_role("textbox", name="Solution").fill(PYTHON_SUM)
    teacher.locator("#tests-0-input").fill("5 6")
    press(teacher, "Save")
    teacher.wait_for_url("**/edit?saved", **PATIENT)
    press(teacher, "Lists", "link")
    press(teacher, "New practice list", "link")
    times = {"Start": -90, "End": -30, "Late_work_is_taken_until": 30}
    fill(teacher, Title="List 1", Late_penalty="10", **{k: minutes_from_now(v)[:16] for k, v in times.items()})  # fmt: skip
    teacher.get_by_label("addition-c1", exact=True).check()
    expect(teacher.get_by_label("a hint and the lines")).to_be_checked()
    teacher.get_by_label("a hint and the lines").uncheck()  # Finding them takes seconds.
    press(teacher, "Save")

    ana, bia = pages.open("/"), pages.open("/join")
    fill(ana, User_name="11", Password=password)
    press(ana, "Sign in")
    fill(bia, Code=code, Your_full_name="Aluna Nova", Your_student_id="13", New_password=PASSWORD, The_same_again=PASSWORD)  # fmt: skip
    press(bia, "Join")
    press(bia, "To the lists", "link")
    for student, source, outcome in ((ana, PYTHON_SUM, "100 / 100"), (bia, SUBTRACTS, "0 / 100")):
        student.get_by_role("link", name="List 1").click()
        press(student, "A. Addition", "link")
        student.get_by_label("Language").select_option("python")
        student.get_by_role("textbox", name="Your code").fill(source)
        press(student, "Submit")
        expect(student.locator(".outcome")).to_contain_text(outcome, **PATIENT)

    press(teacher, "Marking", "link")
    press(teacher, "Add a rubric", "link")
    fill(teacher, Criterion_1="Clarity", Percent="40")
    press(teacher, "Save")
    press(teacher, "Next unmarked", "link")
    teacher.keyboard.type("40")
    teacher.locator(".line").first.click(position={"x": 10, "y": 5})
    teacher.keyboard.type("Name these better.")
    teacher.get_by_label("Save these comments").check()
    teacher.keyboard.press("Control+Enter")
    expect(teacher.get_by_role("heading", level=1)).to_contain_text("Aluna Nova")
    teacher.wait_for_load_state()
    teacher.keyboard.type("20")
    press(teacher, "Name these better.")
    teacher.keyboard.press("Control+Enter")
    expect(teacher.get_by_text("2 of 2")).to_be_visible()
    press(teacher, "Release the marks")
    for student, points in ((ana, "90 / 100"), (bia, "18 / 100")):
        student.reload()
        press(student, "Your marks", "link")
        expect(student.locator(".total").first).to_contain_text(points)
        expect(student.locator(".remark")).to_have_text("Name these better.")

    press(teacher, "Manage", "link")
    press(teacher, "Settings", "link")
    fill(teacher, Late_work_is_taken_until=minutes_from_now(-1)[:16])
    press(teacher, "Save")
    press(teacher, "Algorithms", "link")
    press(teacher, "Gradebook", "link")
    expect(teacher.locator("tbody tr")).to_have_text(["Aluna Exemplo A990 late", "Aluna Nova A1.818 late", "Aluno Ausente A00 missing"])  # fmt: skip
    rows = ("Aluna Exemplo,11", "Aluna Nova,13", "Aluno Ausente,12")
    sheet = "".join(f"Participante {n},{row},,100\n" for n, row in enumerate(rows, 1))
    header = "Identificador,Nome completo,Número de identificação,Nota,Nota máxima\n"
    teacher.get_by_label("A Moodle worksheet").set_input_files(write("final.csv", header + sheet))
    with teacher.expect_download() as download:
        press(teacher, "Fill it in")
    filled = Path(download.value.path()).read_text().splitlines()[1:]
    assert [line.split('"')[1] for line in filled] == ["90,00", "18,00", "0,00"]
    assert pages.complaints == []
