"""Several files, a folder or a zip as one submission. Here, with no script."""

import html
import io
import zipfile

import pytest
from downloads import zipped

from serving import PROJECT, WRONG, Chosen, form_in, settled, verdict_of
from support import PYTHON_SUM, make_problem, write

TYPED = "print('my evening')"
FOLDER = {
    "src/main.py": "from contas.adição import mais\nprint(mais(*map(int, input().split())))\n",
    "src/contas/adição.py": "# <b>solução</b>\r\ndef mais(a, b): return a + b\r\n".encode("cp1252"),
    "foto.png": b"\x89PNG\0",
    ".git/HEAD": "ref",
}


@pytest.fixture(scope="module")
def contest(school):
    return school.contest()


@pytest.fixture
def ana(school):
    return school.students(1)[0]


def files_of(reply):
    with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_each_way_is_judged_shown_given_back_rejudged_and_reported(school):
    (ana, bia, caio), contest = school.students(3), school.contest()
    to, packed = contest + "problems/soma", zipped(FOLDER)
    loose = ana.post(to, {"language": "c"}, Chosen(PROJECT)).location
    folder = bia.post(to, {}, Chosen(FOLDER, "folder", "Meu Trabalho/")).location
    archive = caio.post(to, {}, Chosen({"trabalho.ZIP": packed})).location
    assert [verdict_of(school.teacher, each) for each in (loose, folder, archive)] == ["AC"] * 3
    for page in (bia.get(folder).text, school.teacher.get(archive).text):
        assert page.index(">main.py<") < page.index(">contas/adição.py<")
        assert "&lt;b&gt;solução" in page
    assert caio.get(archive + "/download").body == packed
    assert files_of(bia.get(folder + "/download")) == {
        path: data for _, (path, data) in Chosen(FOLDER).items()
    }
    assert "3 of 3" in settled(school.teacher, school.teacher.post(contest + "rejudges/").location)
    report = files_of(school.teacher.post(contest + "grades", {"download": "zip"}))
    assert report["grades.csv"].count(b",100,100") == 3
    assert sum("contas/adição.py".encode() in page for page in report.values()) >= 2


def test_a_copy_in_any_file_is_found(school):
    (ana, bia), contest = school.students(2), school.contest()
    copied = "".join(
        f"def f{n}(a, b):\n    while a {sign} b:\n        b = {step}\n    return [a, b][{n}]\n"
        for n, (sign, step) in enumerate(
            [("<", "b // 2 - a"), (">", "max(a, b + 1)"), ("!=", "{a: b}.get(b, a)")] * 4
        )
    )
    for student, name in ((ana, "util"), (bia, "outros")):
        files = {"main.py": f"import {name}\n{PYTHON_SUM}", f"{name}.py": copied}
        settled(student, student.post(contest + "problems/soma", {}, Chosen(files)).location)
    report = files_of(school.teacher.post(contest + "grades", {"download": "zip"}))
    assert any(b"util.py" in page and b"outros.py" in page for page in report.values())


def test_a_form_sent_twice_is_one_submission_unless_any_file_differs(contest, ana):
    other = PROJECT | {"dados.txt": "1"}
    first, resent, second, back = (
        int(
            ana.post(contest + "problems/soma", {"ticket": "t"}, Chosen(files)).location.split("/")[
                -1
            ]
        )
        for files in (PROJECT, dict(reversed(PROJECT.items())), other, PROJECT)
    )
    assert first == resent < second < back


def test_a_try_on_the_samples_is_handed_in_from_its_page(contest, ana):
    to = contest + "problems/soma"
    page = form_in(ana.get(ana.post(to, {"trial": ""}, Chosen(PROJECT)).location), "ticket")
    handed_in = ana.post(to, page).location
    assert "100 / 100" in settled(ana, handed_in)
    assert files_of(ana.get(handed_in + "/download")).keys() == PROJECT.keys()
    assert verdict_of(ana, ana.post(to, page | {"text": WRONG}).location) == "WA"


def test_what_is_refused_says_why_keeps_the_text_and_sends_nothing_unasked(contest, ana):
    to, both = contest + "problems/soma", Chosen(PROJECT)
    both.items().append(("folder", ("a/b.py", b"1")))
    twice = Chosen({"a.py": "1", "./a.py": "2"})
    for files, why in (
        (Chosen({"um.py": PYTHON_SUM, "dois.py": WRONG}), "upload holds several programs: dois.py"),
        (Chosen(PROJECT | {"conta.py": "#" * 140_000}), "128 KiB for a file of code"),
        (Chosen({f"m{n}.py": "" for n in range(201)}), "the limit is 200"),
        (Chosen({f".git/{n}": "" for n in range(2001)}, "folder"), "2000 files at a time"),
        (Chosen(PROJECT | {"video.mp4": bytes(9_000_000)}), "the limit is 8 MiB"),
        (
            Chosen({"a.zip": zipped({"main.py": bytes(2_000_000)})}),
            ">main.py is larger",
        ),
        (Chosen({"a.zip": b"PK\3\4"}), "a.zip: it is not a zip"),
        (Chosen({"a.rar": b"Rar!"}), "Send a zip"),
        (Chosen({"a.pdf": "x", "b.exe": "y"}), "holds no source"),
        (Chosen({"Main.java": "class Main {}", "A.java": "class A {}"}), "It takes: C, Python"),
        (twice, "Two of the files are called a.py"),
        (both, "both files and a folder"),
    ):
        refused = ana.post(to, {"text": TYPED, "use": "file"}, files)
        assert (refused.status, why in html.unescape(refused.text)) == (400, True), why
        assert not any(each in refused.text for each in ("/tmp", "problem.yaml", "--language"))
        page = form_in(refused, "ticket")
        assert page["text"] == [TYPED]
        assert ana.post(to, page).status == ana.post(to, page | {"use": "file"}).status == 400
    assert "No submissions" in ana.get(contest + "submissions/").text
    assert verdict_of(ana, ana.post(to, page | {"use": "file"}, Chosen(PROJECT)).location) == "AC"
    as_text = page | {"use": "text", "language": "python"}
    assert verdict_of(ana, ana.post(to, as_text).location) == "WA"


def test_files_that_came_too_late_are_kept_for_when_there_is_extra_time(school, ana):
    contest = school.contest(end="2020-01-02T00:00", start="2020-01-01T00:00")
    refused = ana.post(to := contest + "problems/soma", {}, Chosen({"a.zip": zipped(PROJECT)}))
    assert refused.status == 403
    school.change(contest, end=None)
    assert verdict_of(ana, ana.post(to, form_in(refused, "ticket")).location) == "AC"


def test_files_wait_while_their_problem_cannot_be_read(school, ana):
    settings = make_problem(school.workspace / "problems/quebrado") / "problem.yaml"
    sound = settings.read_text()
    write(settings, "limits: [")
    contest = school.contest(problems=["quebrado"])
    sent = ana.post(contest + "problems/quebrado", {}, Chosen({"a.zip": zipped(PROJECT)})).location
    assert ">conta.py<" in ana.get(sent).text
    write(settings, sound)
    assert (verdict_of(ana, sent), "· Python ·" in ana.get(sent).text) == ("AC", True)
