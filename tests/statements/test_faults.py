import pytest

from support import write

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink">{}</svg>'
DOUBLING = "".join(
    f'<g id="a{n + 1}"><use href="#a{n}"/><use href="#a{n}"/></g>' for n in range(20)
)


@pytest.mark.parametrize(
    ("text", "level", "cause"),
    [
        ("![](gone.png)", "error", "no such file in statement/"),
        ("![](../../decoy.png)", "error", "outside the problem's folder"),
        ("![](link.png)", "error", "outside the problem's folder"),
        ("![](https://example.org/a.png)", "error", "external resource"),
        ("<img src=//example.org/a.png>", "error", "external resource"),
        ("![](../problem.yaml)", "error", "not a PNG, JPEG or SVG"),
        ("![](vast.png)", "error", "40 million pixels"),
        ("a <iframe src=a>", "error", "cannot have <iframe>"),
        (r"$\lee$", "error", r"\lee is not supported"),
        (r"\(\lee\)", "error", r"\lee is not supported"),
        (r"\[ \lee \]", "error", r"\lee is not supported"),
        ("{{nextsample}}" * 3, "error", "no sample is left"),
        ("{{nextsampel}}", "warning", "Did you mean 'nextsample'?"),
        ("$10^18$", "warning", "Write ^{18}"),
        ("[a](other.html)", "warning", "shown as text"),
    ],
)
def test_a_fault_is_reported_with_its_line(author, png, text, level, cause):
    author.put("statement/vast.png", png(side=7000))
    (author.folder / "statement/link.png").symlink_to(write("decoy.png", png()).resolve())
    [found] = author.faults(f"Fine $x$.\n\nStill fine,\n{text}\n")
    assert found.startswith(level)
    assert "problem.en.md:4: " in found
    assert cause in found


@pytest.mark.parametrize(
    ("svg", "cause"),
    [
        (SVG.format("<script>a</script>"), "has a script"),
        (SVG.format('<g onload="a"/>'), "has a script"),
        (SVG.format('<image l:href="../../decoy.png"/>'), "another file"),
        (SVG.format('<image href="data:image/svg+xml;base64,AAAA"/>'), "another file"),
        (SVG.format("<style>@import 'a.css';</style>"), "another file"),
        (SVG.format('<g fill="url( a.svg#b)"/>'), "another file"),
        (SVG.format(f'<g id="a0"/>{DOUBLING}'), "200000 shapes"),
        (SVG.format('<g id="a"><use href="#a"/></g>'), "64 levels"),
        ('<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>', "XML entities"),
        ("<svg><g></svg>", "damaged"),
    ],
    ids=range(10),
)
def test_an_svg_is_only_a_picture(author, svg, cause):
    author.put("statement/a.svg", svg)
    [found] = author.faults("![](a.svg)")
    assert cause in found


def test_an_editor_s_svg_is_accepted(author):
    inner = '<marker id="m"/><path style="marker-end:url(#m)"/><a l:href="https://example.org"/>'
    doctype = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE svg PUBLIC "a" "svg11.dtd">'
    author.put("statement/a.svg", doctype + SVG.format(inner))
    assert author.faults("![](a.svg)") == []


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"1.out": "a", "1.ans.statement": "b"}, "Keep one"),
        ({"1.interaction": "<1\nhello\n"}, "1.interaction:2: start each line"),
        ({"3.in": "1"}, "has no answer"),
        ({"1.in": "1" * 300_000}, "256 KiB"),
    ],
)
def test_a_bad_sample_is_reported_once(author, files, cause):
    for name, content in files.items():
        author.put(f"data/sample/{name}", content)
    [found] = author.faults("{{nextsample}}")
    assert cause in found


def test_every_markdown_text_is_read_whatever_befalls_another(author):
    author.put("statement/problem.de.md", "> " * 99)
    author.put("statement/problem.fr.tex", "$")
    author.put("solution/solution.pt-BR.md", "![](gone.png)")
    nested, missing = author.faults("Fine.")
    assert "problem.de.md" in nested
    assert "solution.pt-BR.md" in missing


def test_an_interactive_problem_is_warned_of_showing_the_interactor_s_input(author):
    author.set("type: interactive\n")
    author.put("output_validator/talk.py", "")
    author.put("data/sample/1.interaction", "<1\n")
    [found] = author.faults("Talk.")
    assert found.startswith("warning")
    assert "2.in" in found


def test_a_table_loses_no_cell(author):
    table = "a | b\n--|--\n1 | {}\n"
    [inside_the_formula] = author.faults(table.format(r"$|S| \lee 5$"))
    assert r"\lee is not supported" in inside_the_formula
    [too_long] = author.faults(table.format("2 | 3"))
    assert "line 3 has more cells" in too_long
