"""What the pages offer and show for each kind of task, and what they keep back."""

import html
import io
import re
import zipfile

import pytest
from downloads import zipped

from serving import (
    SECRET_ANSWER,
    SECRET_INPUT,
    TESTS,
    Chosen,
    form_in,
    judged,
    settled,
    verdict_of,
    without_clock,
)
from support import make_exercise, make_problem, write

SOLUTION = "def grita(texto):\n    return texto.upper()\n"
TELLING = """import sys
def grita(texto):
    print(texto); print(texto, file=sys.stderr)
    if texto.endswith("!"): raise KeyError(texto)
    return texto
"""
KINDS = {
    "funcao": (
        "function: 'grita(texto: str) -> str'\nexamples: [{args: [ola]}]\n"
        "tests: [{args: [whispered]}, {args: [whispered!]}]"
    ),
    "trechos": (
        "examples: [{code: print(grita('ola'))}]\n"
        "tests: [{code: print(grita('whispered'))}, {code: print(grita('whispered!'))}]"
    ),
    "unidades": "unit_tests: test_grita.py\nvisible: [test_ola]",
}
UNIT_TESTS = """import unittest
from gritos import grita
class Grita(unittest.TestCase):
    def test_ola(self): self.assertEqual(grita("ola"), "OLA")
    def test_whispered(self): self.assertEqual(grita("whispered"), "WHISPERED")
    def test_whispered_aloud(self): self.assertEqual(grita("whispered!"), "WHISPERED!")
"""


def make_kind(workspace, name):
    folder = make_exercise(workspace / "problems" / name, KINDS[name], SOLUTION, "gritos.py")
    if "unit_tests" in KINDS[name]:
        write(folder / "test_grita.py", UNIT_TESTS)


def languages_in(reply):
    return re.findall(r'<option value="(\w+)"', reply.text)


def test_provided_files_are_offered_and_replace_the_student_s(school):
    settings = "include: [main.c, conta.h]\nlanguages: [c]\ntests: [{input: 1 2, output: '3'}]\n"
    settings += "support_files: dados.txt\n"
    folder = make_exercise(school.workspace / "problems/fornecidos", settings, None)
    write(folder / "dados.txt", "whispered")
    write(folder / "conta.h", "int mais(int, int);\n")
    main = '#include <stdio.h>\n#include "conta.h"\nint main() { printf("%d\\n", mais(1, 2)); }\n'
    write(folder / "main.c", main)
    [ana], contest = school.students(1), school.contest(problems=["fornecidos"])
    page = ana.get(to := contest + "problems/fornecidos")
    assert (languages_in(page), form_in(page, "ticket")["language"]) == (["c"], ["c"])
    assert re.findall(r'/files/([^"]+)', page.text) == ["main.c", "conta.h"]
    assert ana.get(to + "/files/main.c").text == main
    assert ana.get(to + "/files/grader.yaml").status == 404
    assert ana.get(to + "/files/dados.txt").status == 404 and "whispered" not in page.text
    own = {"main.c": "int main() {}", "conta.c": "int mais(int a, int b) { return a + b; }"}
    assert verdict_of(ana, ana.post(to, {}, Chosen(own)).location) == "AC"


def test_answers_are_sent_with_no_language(school):
    tests = TESTS | {"secret/dois": ("2 2\n", "4\n")}
    make_problem(school.workspace / "problems/saidas", tests, "type: [scoring, submit-answer]\n")
    [ana], contest = school.students(1), school.contest(problems=["saidas"])
    page = ana.get(to := contest + "problems/saidas")
    assert {"text", "language"}.isdisjoint(form_in(page, "ticket"))
    [inputs] = re.findall(r'href="([^"]+/files/[^"]+)', page.text)
    with zipfile.ZipFile(io.BytesIO(ana.get(inputs).body)) as archive:
        assert sorted(archive.namelist()) == ["dois.in", "trick.in"]
        assert archive.read("trick.in").decode() == f"{SECRET_INPUT}\n"
    one = ana.post(to, {}, Chosen({"dois.out": "4"})).location
    assert "50 / 100" in settled(ana, one)
    assert "<bdi>trick</bdi>" in ana.get(one).text
    assert SECRET_ANSWER not in without_clock(ana.get(one).text)
    both = zipped({"saídas/dois.out": "4", "saídas/trick.out": SECRET_ANSWER})
    assert "100 / 100" in settled(ana, ana.post(to, {}, Chosen({"a.zip": both})).location)
    for fields, files, why in (
        ({"text": "print(4)"}, {}, "There are no files"),
        ({}, Chosen({"a.py": "print(4)"}), "takes answers, not a program"),
    ):
        refused = ana.post(to, fields, files)
        assert (refused.status, why in refused.text) == (400, True)


@pytest.mark.parametrize("name", KINDS)
def test_a_student_sees_the_example_s_failure_and_nothing_of_a_secret_test(school, name):
    make_kind(school.workspace, name)
    [ana], contest = school.students(1), school.contest(problems=[name], explains="on")
    to, sent = f"{contest}problems/{name}", judged(ana, contest, TELLING, name)
    assert "OLA" in ana.get(sent).text
    assert "whispered" in school.teacher.get(sent).text.lower()
    for page in (to, sent):
        assert "whispered" not in ana.get(page).text.lower()
    for file in ("test_grita.py", "gritos.py", "grader.yaml"):
        assert ana.get(f"{to}/files/{file}").status == 404
    page = ana.get(to)
    assert languages_in(page) == (["c", "python"] if name == "funcao" else ["python"])
    if name == "funcao":
        form = form_in(page, "ticket")
        assert form["text"][0].startswith("def grita(texto")
        [in_c] = re.findall(r">Starter code in C<.*?<textarea.*?>(.*?)</", page.text, re.S)
        unedited = form | {"text": html.unescape(in_c)}  # No question: it is not the student's.
        assert verdict_of(ana, ana.post(to, unedited, Chosen({"a.py": SOLUTION})).location) == "AC"
