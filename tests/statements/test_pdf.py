import io
import re
import sys

import pytest
from pypdf import PdfReader

from grader import InputError
from grader.statements.pdf import pdf_bytes


def pages(*arguments):
    return PdfReader(io.BytesIO(pdf_bytes(*arguments))).pages


def test_long_and_wide_samples_lose_nothing(author):
    numbers = [str(n) for n in range(1000, 1400)]
    author.put("data/sample/1.in", " ".join(numbers[:300]) + "\n" + "@" * 500)
    author.put("data/sample/2.in", "\n".join(numbers[300:]))
    made = pages([author.sheet("")])
    text = "\n".join(page.extract_text() for page in made)
    assert len(made) > 1
    assert re.findall(r"1\d{3}", text) == numbers
    assert text.count("@") == 500
    assert max(map(len, text.split("\n"))) < 90  # as many as fit between the margins


def test_a_tall_table_goes_on_over_the_page(author):
    made = pages([author.sheet("|head|\n|-|\n" + f"|{'cell<br>' * 30}|\n" * 4)])
    counts = [page.extract_text().count("cell") for page in made]
    assert (sum(counts), max(counts) < 70) == (120, True)


def test_everything_is_typeset_and_no_text_is_code(author, png):
    code = '#panic("a")'
    author.put("statement/a.png", png())
    author.put("statement/a.svg", '<svg width="9" height="9"><circle r="4"/></svg>')
    author.put("problem.yaml", f"name: '{code}'")
    author.put("data/sample/2.interaction", f"<{code}\n---\n>]\n")
    deepest = "> " * 13 + "$" + r"\frac{1}{" * 19 + "x" + "}" * 19 + "$"
    sheet = author.sheet(
        rf"""`{code}` $\text{{{code}}}$ [^a] [^a] ![](a.png) ![](a.svg "Caption") @label ] \\

$$\sum_{{i=1}}^n \binom{{n}}{{i}} \hat x' \sqrt[3]{{y}} \begin{{cases}} 1 & a \\ 2 \end{{cases}}
\begin{{array}}{{|c|}} \hline 1 \\ \hline \end{{array}} \boxed{{\alpha}} \log \left( z \right.$$

<table><tr><th colspan=2 rowspan=9>A<td>B<tr><td>C</table><li>stray</ul>

3. {deepest[10:]}

[^a]: First[^b]
[^b]: {deepest}
"""
    )
    assert sheet.text.findings == ()
    cover, *rest = (page.extract_text() for page in pages([sheet], code))
    text = "".join(rest)
    assert cover.count(code) == 2
    assert text.count(code) == 4 + 2 * len(rest)  # with the running heads
    assert (text.count("First"), "∑" in text, "\\sum" in text) == (1, True, False)


def test_a_damaged_image_is_a_message(author, png):
    author.put("statement/a.png", png().replace(b"IDAT", b"IDAX"))
    with pytest.raises(InputError, match="Check its images"):
        pdf_bytes([author.sheet("![](a.png)")])


def test_without_the_extra_the_command_is_given_and_checks_still_work(author, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert author.faults("$x$") == []
    with pytest.raises(InputError, match="pip install 'typst"):
        pdf_bytes([author.sheet("")])
