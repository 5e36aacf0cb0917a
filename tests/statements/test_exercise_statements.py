"""`grader statement` on exercises and lists."""

from pathlib import Path

from support import PYTHON_SUM, make_exercise, run, write

PDF = b"%PDF-1.4 sample"
LIST = """\
title: Primeira lista
exercises:
  notas:
    statement: Leia o arquivo.
    solution: notas.py
    rules: {forbid: [sorted, loops], require: [open]}
    examples:
      - {args: [-v], files: {notas.txt: 7 <b>}, writes: [saida.txt]}
    tests:
      - {files: {notas.txt: whispered}, writes: [saida.txt]}
  papel:
    statement: papel.pdf
    tests: [{input: 1, output: 1}]
  muda:
    examples: [{input: 31, output: 41}]
    tests: [{input: 1, output: 1}]
"""


def test_an_example_of_files_alone_has_no_table():
    settings = "examples: [{files: {a.txt: dados}, writes: [b.txt]}]\ntests: [{input: 1}]"
    run("statement", make_exercise(Path("e"), settings, "open('b.txt', 'w')"), "--out", "e.html")
    page = Path("e.html").read_text()
    assert "dados" in page
    assert "Sample input" not in page


def test_a_list_gives_a_booklet():
    write("lista3.yaml", LIST)
    write("papel.pdf", PDF)
    write("notas.py", "open('saida.txt', 'w').write(open('notas.txt').read().upper())\n")
    done = run("statement", "lista3.yaml")
    assert (done.returncode, done.stdout.split()) == (0, ["lista3.html", "lista3-B.pdf"])
    assert "lista3.yaml, line 14: it has no statement" in done.stderr
    page = Path("lista3.html").read_text()
    shown = (
        "Primeira lista",
        "-v",
        "7 &lt;b&gt;",
        "7 &lt;B&gt;",
        "lista3-B.pdf",
        "41",
        "Não use: sorted, laços.",
    )
    assert [each for each in shown if each not in page] == []
    assert "whispered" not in page.lower() and "upper()" not in page
    assert Path("lista3-B.pdf").read_bytes() == PDF
    run("statement", "lista3.yaml", "--solution")
    assert "upper()" in Path("lista3-solution.html").read_text()


def test_a_lone_pdf_is_copied_but_never_over_itself():
    folder = make_exercise(Path("soma"), "tests: [input: 1 2]\n", PYTHON_SUM)
    (folder / "enunciado.md").unlink()
    write(folder / "soma.pdf", PDF)
    assert (run("statement", folder).stdout, Path("soma.pdf").read_bytes()) == ("soma.pdf\n", PDF)
    assert run("statement", ".", cwd=folder).returncode == 2
