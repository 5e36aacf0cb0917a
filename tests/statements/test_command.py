import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from grader import InputError
from grader.cli.statement import command
from support import PYTHON_SUM, need, run


def statement(*arguments):
    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False)


def test_the_reader_s_locale_chooses_the_statement():
    done = run("statement", "estojo", env={"LANGUAGE": "pt_BR"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "estojo.html\n", "")
    page = Path("estojo.html").read_text()
    assert "Limite de tempo: <strong>0,1&nbsp;s" in page
    assert page.index("Exemplo de saída 3") < page.index("Notas sobre os exemplos")


def test_a_booklet_in_pdf():
    statement("estojo", "penalidade", "--language", "pt", "--title", "Prova 1", "--out", "a/b.PDF")
    cover, first, second, *_ = (page.extract_text() for page in PdfReader("a/b.PDF").pages)
    assert "B Penalidade mínima 1 s 256 MiB 3" in " ".join(cover.split())
    assert first.startswith("Prova 1 Problema A: Estojo de Joias")
    assert second.startswith("Prova 1 Problema B: Penalidade mínima")


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize(
    ("flags", "name"), [((), "booklet.html"), (("--solution",), "booklet-solution.html")]
)
def test_the_shipped_texts_have_no_faults(language, flags, name):
    done = statement("estojo", "penalidade", "--language", language, *flags)
    assert (done.return_value, done.output) == (0, f"{name}\n")
    assert Path(name).read_text().count(f'lang="{language}"') == 3


def test_another_language_is_used_with_a_warning_and_keeps_its_words(author):
    author.put("statement/problem.pt-BR.md", "Some.")
    assert "so problem.pt-BR.md is used" in statement("sum").stderr
    assert "Exemplo de entrada 1" in Path("sum.html").read_text()


def test_a_fault_is_marked_in_the_page_and_in_the_status(author):
    author.put("statement/problem.en.md", r"$\lee$")
    done = statement("sum")
    assert (done.return_value, done.stdout) == (1, "sum.html\n")
    assert r"<mark>$\lee$</mark>" in Path("sum.html").read_text()


@pytest.mark.parametrize(
    ("file", "flags", "cause"),
    [
        ("problem.en.tex", (), "problem.en.tex is LaTeX"),
        ("problem.en.pdf", (), "problem.en.pdf is PDF"),
        ("notes.md", (), "problem.en.md does not exist"),
        ("problem.en.md", ("--solution",), "solution.en.md does not exist"),
        ("problem.en.md", ("--out", "a.docx"), ".html or .pdf"),
        ("problem.en.md", ("--language", "../x"), "not a language code"),
    ],
)
def test_refusals(author, file, flags, cause):
    author.put(f"statement/{file}", "a")
    with pytest.raises(InputError, match=cause):
        statement("sum", *flags)
    assert list(Path().iterdir()) == [author.folder]


def test_planned_samples_are_generated(author):
    need("python")
    shutil.rmtree(author.folder / "data")
    author.put("statement/problem.en.md", "Add.")
    author.put("submissions/accepted/reference.py", PYTHON_SUM)
    author.put("generators/plan.yaml", "groups: {sample: {tests: [{name: a, input: 700 77}]}}")
    statement("sum")
    assert "<samp>777\n</samp>" in Path("sum.html").read_text()
