import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader import InputError
from grader.exchange.polygon.latex import to_markdown


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        ("a --- ``b'' % gone\nc\n\n\n d", "a — “b” c\n\nd"),
        (r"{\bf a b} \t{x\_y} \t{-1} 2*3", r"**a b** <code>x\_y</code> `-1` 2\*3"),
        (r"$ n $ R$x$ \$5 $$a < b$$", "$n$ R\\(x\\) \\$5\n\n$$a < b$$"),
        (r"a\c{c}\~ao\\ b", "ação\\\nb"),
        (
            r"\begin{enumerate}\item a \begin{itemize}\item b\end{itemize}\item c\end{enumerate}",
            "1.  a\n\n    -   b\n1.  c",
        ),
        (
            r"\begin{tabular}{|c|p{2cm}|}\hline a & \bf{b} \\ \hline $|s|$ & 2 \\ \hline\end{tabular}",
            "| a | **b** |\n| --- | --- |\n| $\\|s\\|$ | 2 |",
        ),
        (r"\begin{center}\includegraphics[scale=2]{map}\end{center}", "![](MAP)"),
        ("\\begin{verbatim}\n a_b %\n\\end{verbatim}", "````\n a_b %\n````"),
    ],
)
def test_conversion(latex, markdown):
    assert to_markdown(latex, str.upper) == markdown


@pytest.mark.parametrize("latex", [r"\input{x}", "{a", "a}", "$a", "a & b", r"$\nosuch$", "{" * 99])
def test_what_would_be_shown_wrongly_is_refused(latex):
    with pytest.raises(InputError):
        to_markdown(latex, str)


PIECES = (
    r"{ } $ & a \\ \item \bf \t \' \begin{itemize} \end{itemize} \begin{tabular} \end{tabular} [ ]"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\\"])))
def test_no_inner_mark_is_left(pieces):
    with contextlib.suppress(InputError):
        assert to_markdown("".join(pieces), str).replace("\n", "").isprintable()
