import re

import pytest

from grader import InputError
from grader.statements.formulas import read_formula
from grader.statements.mathml import mathml


def markup(tex):
    return mathml(read_formula(tex, display=False))


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"N \le 10^5", "≤</mo><msup><mn>10</mn><mn>5</mn></msup>"),
        (r"100\,000", '<mn>100</mn><mspace width="0.167em"></mspace><mn>000</mn>'),
        ("1{,}5", "<mn>1</mn><mn>,</mn><mn>5</mn>"),
        (r"\text{a\_b {c} <i>&amp;}", "<mtext>a_b\xa0c\xa0&lt;i&gt;&amp;amp;</mtext>"),
        (r"\text{se $x$}", "<mtext>se\xa0</mtext><mi>x</mi>"),
        (r"\mathbb{R}\mathbf{ab}", "<mi>\u211d</mi><mrow><mi>\U0001d41a</mi>"),
        (r"a \not= b", "≠"),
        (r"\min_P x", '<munder><mo lspace="0" rspace="0" movablelimits="true">min</mo>'),
        (r"\begin{pmatrix}1\end{pmatrix}^n", ")</mo></mrow><mi>n</mi></msup>"),
        (r"\binom{n}{k}^2", ")</mo></mrow><mn>2</mn></msup>"),
        ("a % <b>\n+ c", "+</mo><mi>c</mi>"),
    ],
)
def test_what_people_write(tex, expected):
    assert expected in markup(tex)


@pytest.mark.parametrize(
    ("tex", "cells"),
    [
        (r"\begin{aligned} a &= b \\[2pt] &= c \end{aligned}", ["right", "left"] * 2),
        (r"\begin{cases} 1 & x \\ 2 & y \end{cases}", ["left"] * 4),
        (
            r"\begin{array}{|cr|c} \hline 1 & 2 & 3 \\ 4 & 5 & 6 \\ \hline \end{array}",
            ["over before", "right over after", "over before", "under before", "right under after", "under before"],
        ),
    ],
)  # fmt: skip
def test_cells_are_aligned_and_ruled(tex, cells):
    assert re.findall('<mtd class="(.*?)"', markup(tex)) == cells


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\lee 5", r"\lee is not supported"),
        (r"\begin{tikzpicture}\end{tikzpicture}", "tikzpicture"),
        (r"\def\a{xx}\def\b{\a\a}\b", r"\def is not supported"),
        (r"\frac{1", "missing"),
        (r"\frac{1}", "missing|well-formed"),
        ("a}", "left over"),
        (r"\left( a", "well-formed"),
        ("a & b", "aligned"),
        (r"\sqrt{" * 30 + "x" + "}" * 30, "20 levels"),
        ("{" * 1900 + "}" * 1900, "20 levels"),
        ("x" * 4001, "4000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_is_refused_and_not_guessed_at(tex, cause):
    with pytest.raises(InputError, match=cause.replace("\\", "\\\\")):
        markup(tex)
