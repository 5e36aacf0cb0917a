"""Similar sources, from a folder of students to the pair's page."""

from pathlib import Path

from support import make_exercise, run, write

GIVEN = "def ler(v, n):\n    for i in range(n):\n        v[i] = v[i - 1] * 2 + n % (i + 1) - v[0]\n    return v[n - 1] + v[0] * n\n"
COPIED = """\
primeiro, segundo = map(int, input().split())  # <b>leio os dois de uma vez</b>
while segundo > 0:
    primeiro, segundo = primeiro + 2, segundo - 1
print("Resultado final:", primeiro, "<i>fim</i>")
"""


def test_the_page_says_why_and_leaves_out_what_the_problem_gave():
    exercise = make_exercise(Path("soma"), "tests: [{input: 5 6}]\n")
    write("soma/enunciado.md", f"Imprima Resultado final: e a soma.\n\n```python\n{GIVEN}```\n")
    for name, text in {"ana": COPIED, "bia": COPIED, "caio": GIVEN, "davi": GIVEN}.items():
        write(f"turma/{name}/soma.py", text)
    assert run("class", "turma", "--problem", exercise, "--out", "notas").returncode == 0
    [page] = Path("notas/alike").glob("*.html")
    text = page.read_text()
    why = text[text.index("Why this pair is listed") : text.index("</table>")]
    for shown in (
        "primeiro",
        "&lt;b&gt;leio os dois",
        "the same wrong output",
        "even in its names and strings",
        "of the 4 students",
    ):
        assert shown in why
    assert "<bdi>&#34;&lt;i&gt;fim&lt;/i&gt;&#34;</bdi>" in why
    assert "<bdi>&#34;Resultado final:&#34;</bdi>" not in why
