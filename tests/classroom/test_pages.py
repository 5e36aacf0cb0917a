import re
import zipfile
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.classroom.handed_in import SubmittedFile
from grader.classroom.pages.naming import page_names, zip_names
from grader.classroom.pages.overview import histogram_of
from grader.classroom.pages.writing import write_pages
from grader.grading.attempts import Attempt
from grader.grading.doubts import SkippedFile
from grader.grading.gradebook import Column, Gradebook, Override
from grader.grading.grades import grade_rows, max_total
from grader.grading.lateness import Lateness
from grader.grading.policy import Exceptions, Policy
from grader.grading.students import Student
from grader.model.messages import verbatim
from grader.model.results import UNBOUNDED, Verdict
from grader.problem.cases import TestCase
from grader.problem.groups import pass_fail_suite
from grader.similarity.passages import LineSpan
from grader.similarity.search import SimilarityMatch
from support import PYTHON_SUM, files_under, make_problem, need, write

HOSTILE = '<img src=x.png onerror="document.title=1">\u202e'
TESTS = {"sample/1": ("1 2\n", "3\n"), "secret/trick": ("70707 10101\n", "80808\n")}
SOURCES = {
    "right": f"# only-in-right </pre><script>document.title=1</script>\x1b\n{PYTHON_SUM}",
    "echo": "import sys\nprint(input(), file=sys.stderr)\nprint(3)  # only-in-echo\n",
    "wrong": "print('<b>4</b>')  # only-in-wrong\n",
}
STUDENTS = (
    Student(key="1", name="Ana Sá", id="1", folder="Ana Sá_1_assignsubmission_file"),
    Student(key="2", name="Bia"),
    Student(key="3", name=HOSTILE),
    Student(key="4", name="Davi"),
    Student(key="5", name="Eva"),
)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Ana is right but late, Bia fails the secret test, the third fails the sample but has an
    override, Davi meets a judge error, and Eva hands in nothing."""
    need("python")
    folder = tmp_path_factory.mktemp("class")
    problem = make_problem(folder / "sum", TESTS)
    files = {key: write(folder / f"{key}.py", text) for key, text in SOURCES.items()}
    results = dict(zip(files, grader.judge_many(problem, [*files.values()], jobs=1), strict=True))
    results["wrong"] = structs.replace(results["wrong"], assumptions=(verbatim("a-guess"),))
    files["fault"] = write(folder / "fault.py", "pass\n")
    results["fault"] = structs.replace(
        results["echo"], verdict=Verdict.JE, score=0, message=verbatim("disk-on-fire")
    )
    cases = [
        TestCase(
            name=name,
            input=f"{problem}/data/{name}.in",
            answer=f"{problem}/data/{name}.ans",
            args=(),
            comparison=None,
            input_validator_args=None,
        )
        for name in TESTS
    ]
    columns = (Column(name="sum", title="Sum", suite=pass_fail_suite(cases[:1], cases[1:])),)
    attempts = [
        Attempt(
            student=student.key,
            problem="sum",
            origin=SubmittedFile(
                student=student.key,
                path=f"{student.key}/sum.py",
                name="sum.py",
                file=files[key],
                problem="sum",
                late=key == "right",
            ),
            key=key,
            language="python",
            verdict=result.verdict,
            score=result.score,
            groups=result.groups,
            worker="",
        )
        for student, (key, result) in zip(STUDENTS, results.items(), strict=False)
    ]
    skipped = (
        SkippedFile(path="Ana and Bia/q.py", student="2", why=verbatim("Ana's?"), unsettled=True),
    )
    policy = Policy(
        late=Lateness(penalty=10),
        exceptions={"3": Exceptions(points={"sum": Override(9.5, "<i>Good idea</i>")})},
    )
    return Gradebook(
        columns=columns,
        rows=grade_rows(STUDENTS, attempts, skipped, columns, policy),
        max_total=max_total(columns, policy),
        skipped=skipped,
        result_of=lambda attempt: results[attempt.key],
        texts_of=lambda attempt: {attempt.origin.name: attempt.origin.file.read_text()},
    )


def written(book, *, alike=True):
    attempts = {a.key: a for row in book.rows for a in row.marks[0].attempts}
    pairs = [
        SimilarityMatch(
            first=attempts["right"],
            second=attempts["echo"],
            share=0.8,
            reasons=(),
            students=2,
            group=0,
            passages=((LineSpan("sum.py", 2, 2), LineSpan("sum.py", 2, 3)),),
        )
        for _ in range(alike)
    ]
    write_pages(book, pairs, Path("out"), grader.Progress())
    return {name: data.decode(errors="replace") for name, data in files_under(Path("out")).items()}


def text_in(page):
    return re.sub("<[^>]*>", "", page.partition("<main>")[2])


def test_feedback_has_the_students_own_work_and_no_secret_or_other_student(book):
    pages = written(book)
    private = ["70707", "80808", "trick", "disk-on-fire", "a-guess"]
    teacher = "".join(
        text_in(page) for name, page in pages.items() if not name.startswith("feedback")
    )
    assert [word for word in private if word not in teacher] == []
    owners = {
        "ana": ["Ana", "only-in-right"],
        "bia": ["Bia", "only-in-echo"],
        "img": ["onerror", "only-in-wrong"],
        "dav": ["Davi"],
        "eva": ["Eva"],
    }
    for start, own in owners.items():
        [page] = [page for name, page in pages.items() if name.startswith(f"feedback/{start}")]
        words = [*private, "alike", "Similar", *(word for each in owners.values() for word in each)]
        assert [word for word in words if word in page] == own
        assert not re.search('href="[^#]|<script|<link|<img', page)


def test_feedback_explains_the_grade(book):
    pages = {
        name[9:12]: text_in(page)
        for name, page in written(book).items()
        if name.startswith("feedback/")
    }
    assert "90% of the points are kept" in pages["ana"]
    assert "q.py" in pages["bia"]
    assert "&lt;i&gt;Good idea" in pages["img"]
    assert re.search(r"Input\s+1 2\s+Expected output\s+3\s+Its output\s+&lt;b&gt;4", pages["img"])
    assert "Not graded yet" in pages["dav"]
    assert "0 / 100" not in pages["dav"]


def test_the_zip_holds_each_feedback_page_where_the_lms_wants_it(book):
    pages = written(book)
    with zipfile.ZipFile("out/feedback.zip") as archive:
        zipped = {name: archive.read(name).decode() for name in archive.namelist()}
    assert zipped["Ana Sá_1_assignsubmission_file/feedback.html"] == pages["feedback/ana-sa-1.html"]
    assert zipped["bia.html"] == pages["feedback/bia.html"]
    assert len(zipped) == len(STUDENTS)


def test_any_students_get_safe_and_different_names():
    names = ["Ana", "ANÁ", "../..", "", "con", "\U00020000" * 300, "a\udce9\0b"]
    folders = ["same", "same", "../up", "/root", "C:x", "a\\b", "a\udce9"]
    students = [Student(key=str(n), name=name, folder=folders[n]) for n, name in enumerate(names)]
    pages = page_names(students)
    assert len(set(pages.values())) == len(names)
    assert all(
        re.fullmatch(r"[\w-]+\.html", page) and len(page.encode()) < 230 for page in pages.values()
    )
    assert "con.html" not in pages.values()
    assert zip_names(students, pages) == pages


def test_a_rerun_removes_only_its_own_old_files(book):
    before = written(book)
    teachers = [
        "notes.txt",
        "feedback/mine.html",
        "students/ana/sum.py",
        ".grades.csv.0123456789ab.partial",
    ]
    for name in [*teachers, "alike/.x.html.0123456789ab.partial"]:
        write(Path("out", name), "x")
    fewer = structs.replace(book, rows=tuple(row for row in book.rows if row.student.name != "Eva"))
    after = written(fewer, alike=False)
    assert after.keys() - before.keys() == set(teachers)
    [pair] = [name for name in before if name.startswith("alike/")]
    assert before.keys() - after.keys() == {"students/eva.html", "feedback/eva.html", pair}


def test_an_interrupted_run_leaves_the_old_files_whole(book):
    before = written(book)

    def interrupted(attempt):
        if attempt.key == "fault":
            raise KeyboardInterrupt
        return book.result_of(attempt)

    with pytest.raises(KeyboardInterrupt):
        written(structs.replace(book, result_of=interrupted))
    assert {n: d.decode(errors="replace") for n, d in files_under(Path("out")).items()} == before


def test_pages_are_in_the_readers_language(book, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pt_BR")
    index = written(book)["index.html"]
    assert [
        word
        for word in ('lang="pt-BR"', "Sem nota", "9,5", "80% de semelhança")
        if word not in index
    ] == []


def test_an_empty_class_has_an_index(book):
    write_pages(structs.replace(book, rows=()), [], Path("out"), grader.Progress())
    assert "Students: 0." in Path("out/index.html").read_text()


@pytest.mark.parametrize(
    ("points", "most", "bars"),
    [
        ([0, 0.7, 7, 10, 12], 10, "2000000102"),
        ([0.3], 1, "0001000000"),
        ([5, 50], UNBOUNDED, "0100000001"),
        ([0], 0, "1000000000"),
    ],
)
def test_every_score_falls_in_one_bar(points, most, bars):
    assert "".join(str(bar.students) for bar in histogram_of(points, most).bars) == bars


def test_in_a_browser(book, browser):
    written(book)
    out, requests, complaints = Path("out").resolve().as_uri(), [], []
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))

    def order():
        return [name[:3] for name in page.locator("#grades tbody tr:visible bdi").all_inner_texts()]

    def shown():
        assert page.locator("img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page.inner_text("main")

    page.goto(f"{out}/index.html")
    assert HOSTILE.replace("\u202e", "⟨U+202E⟩") in shown()
    assert re.search(
        "Ungraded.*Davi.*mapping.yaml.*Bia.*nothing.*Eva", page.inner_text("#attention"), re.S
    )
    assert re.search(r"sample/1\s+1 of 3\s+secret/trick\s+1 of 2", page.inner_text("#hardest"))
    page.get_by_role("button", name="Sum").click()
    assert order() == ["Ana", "<im", "Eva", "Bia", "Dav"]
    page.keyboard.press("Enter")
    assert order() == ["Eva", "<im", "Ana", "Bia", "Dav"]
    page.get_by_role("searchbox").fill("SA ana")
    assert order() == ["Ana"]
    page.locator("#grades tr:visible td a").click()
    assert "</pre><script>document.title=1</script>⟨U+001B⟩" in shown()
    page.get_by_role("link", name="80% alike").click()
    assert "Short solutions resemble each other" in shown()
    marked = page.locator(".source [class^=alike]").all_text_contents()
    assert marked == [PYTHON_SUM, *SOURCES["echo"].splitlines(keepends=True)[1:]]
    page.get_by_role("link", name="Bia").click()
    assert "80808" in shown()
    page.get_by_role("link", name="What this student sees").click()
    assert "80808" not in shown()

    assert len(requests) == 5
    assert all(url.startswith(f"{out}/") for url in requests)
    assert complaints == []
