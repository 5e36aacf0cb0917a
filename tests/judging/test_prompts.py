"""Real programs with prompts, under `words` and `numbers`. None is worded as a known request."""

from pathlib import Path

import pytest

import grader
from support import c_program, judge_text, make_exercise, write

TWO = 'tests: [{input: 5 6}, {input: "9\\n0"}]\n'
ANY_LAYOUT = "import sys\na, b = map(int, sys.stdin.read().split())\n"
EXERCISES = {
    "sum": ("compare: numbers\n" + TWO, ANY_LAYOUT + "print(a + b)"),
    "lines": ('compare: numbers\ntests: [{input: "5\\n6"}, {input: "9\\n0"}]\n', ANY_LAYOUT + "print(a + b)"),
    "max": ("compare: numbers\ntests: [{input: 3 9 5}, {input: 1 2 7}]\n", "print(max(map(int, input().split())))"),
    "doubles": ('compare: numbers\ntests: [{input: "3\\n4\\n0"}]\n', "while n := int(input()): print(2 * n)"),
    "sign": ("compare: words\ntests: [{input: 3}, {input: -4}]\n", 'print("positivo" if int(input()) > 0 else "negativo")'),
    "parities": ('compare: words\ntests: [{input: "3\\n4\\n0"}]\n', 'while n := int(input()): print("ímpar" if n % 2 else "par")'),
}  # fmt: skip
SIGN = 'w = "positivo" if int(input({})) > 0 else "negativo"\n'
ROWS = [
    ("lines", "python", 100, 'print("1 - soma\\n2 - fim")\nv = []\nfor i in 1, 2:\n print("Nota", i)\n v += [int(input())]\nprint(sum(v))'),
    ("lines", "python", 100, 'import sys, time\nprint("Um, de 0 a 99")\na = int(sys.stdin.readline())\ntime.sleep(.1)\nb = int(input(f"Até aqui {a + 20}; e agora? "))\nprint(a + b)\ninput("0 fecha")'),
    ("lines", "python", 100, 'import os\nos.system("cls")\nprint(int(input("n1")) + int(input("n2")))'),
    ("lines", "python", 0, 'a = int(input("Nota 1 "))\nb = int(input())\ninput(f"{a + b}? ")\nprint(a * b + 1)'),
    ("lines", "python", 0, 'input(" ".join(map(str, range(30))) + ": ")\ninput()'),
    ("lines", "python", 0, 'a = int(input("Nota 1 "))\nb = int(input("Nota 2 "))\nprint("Soma", a + b)\nprint("Ou", a + b + 20)\ninput()'),
    ("sum", "c", 100, c_program('int v[2], i; for (i = 0; i < 2; i++) { printf("Nota %d\\n", i + 1); scanf("%d", v + i); } printf("Soma %d", v[0] + v[1]); getchar(); getchar();')),
    ("sum", "c", 0, c_program('int a, b; puts("Nota 1"); scanf("%d", &a); puts("Nota 2"); scanf("%d", &b); printf("A soma de %d e %d e %d\\n", a, b, a * b);')),
    ("sum", "cpp", 100, '#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cin.tie(0); int a, b; std::cout << "Zahl 1\\n"; std::cin >> a; std::cout << "Jetzt Zahl 2 bitte\\n"; std::cin >> b; std::cout << a + b; }'),
    ("sum", "java", 100, 'public class A { public static void main(String[] x) { var in = new java.util.Scanner(System.in); int s = 0; for (int i = 1; i <= 2; i++) { System.out.println("Nota " + i); s += in.nextInt(); } System.out.println("Soma de 2 notas? " + s); } }'),
    ("lines", "javascript", 100, 'const r = require("readline").createInterface({input: process.stdin, output: process.stdout});\nr.question("Nota 1 ", a => r.question("Nota 2 ", b => { console.log(+a + +b); r.close(); }));'),
    ("sum", "javascript", 100, 'console.log("Soma de 2 valores");\nconst [a, b] = require("fs").readFileSync(0, "utf8").split(/\\s+/).map(Number);\nconsole.log(a + b);'),
    ("sum", "javascript", 0, 'const [a, b] = require("fs").readFileSync(0, "utf8").split(/\\s+/).map(Number);\nconsole.log("Talvez", a + b + 20);\nconsole.log(a + b);'),
    ("sum", "python", 100, ANY_LAYOUT + 'print(f"Exercício 3, soma de 2 números: {a + b}")'),
    ("sum", "python", 0, ANY_LAYOUT + 'print(f"Produto {a * b + 1} soma: {a + b}")'),
    ("lines", "pascal", 100, "var a, b: longint; begin writeln('Lista 3'); readln(a); writeln('Agora o 2'); readln(b); writeln(a + b) end."),
    ("max", "python", 100, 'v = [*map(int, input("3 valores ").split())]\nprint("O maior de", *v, "é", max(v))'),
    ("max", "python", 0, 'v = [*map(int, input().split())]\nprint("Menor:", min(v), "Maior:", max(v))'),
    ("doubles", "c", 100, c_program('int n, i = 1; for (;;) { printf("Valor %d ", i++); scanf("%d", &n); if (!n) break; printf("Dobro %d", 2 * n); }')),
    ("doubles", "python", 0, 'while n := int(input("Valor 1 ")): print("Dobro", n + 4)'),
    ("sign", "python", 100, 'print("Positivo ou negativo")\n' + SIGN.format('"Um valor não nulo"') + 'print(w)\ninput("Zum Beenden eine Taste")'),
    ("sign", "python", 0, 'input()\nprint("positivo")\nprint("negativo")\ninput()'),
    ("sign", "python", 0, 'input("É positivo? ")'),
    ("sign", "python", 0, SIGN.format("") + 'print("não é", w)'),
    ("parities", "python", 100, 'i = 1\nwhile print("Valor", i) or (n := int(input())):\n print(n, "é", "IMPAR" if n % 2 else "PAR")\n i += 1'),
    ("parities", "python", 0, 'while int(input("Valor ")): print("par\\nímpar")'),
]  # fmt: skip


@pytest.mark.parametrize(
    ("exercise", "language", "score", "source"),
    ROWS,
    ids=[f"{at}-{row[0]}-{row[1]}-{row[2]}" for at, row in enumerate(ROWS)],
)
def test_prompts_cost_nothing_and_hide_nothing(exercise, language, score, source):
    result = judge_text(make_exercise(Path(exercise), *EXERCISES[exercise]), language, source)
    assert result.score == score, [str(each.message) for each in result.tests]
    assert {each.verdict for each in result.tests} <= {"AC", "WA"}


def test_a_process_that_ends_as_it_is_watched_is_no_error(monkeypatch):
    def gone(_):
        raise FileNotFoundError

    monkeypatch.setattr("grader.sandbox.feeding._Watcher._waits", lambda *_: None)
    monkeypatch.setattr("psutil.Process.threads", gone)
    folder = make_exercise(
        Path("sum"), "compare: numbers\ntests: [{input: '', output: 3}]", "print(3)"
    )
    source = 'import time\ntime.sleep(.1 + 0 * time.time())\nprint("Soma", 3, end="")'
    assert judge_text(folder, "python", source).score == 100


def test_reads_are_found_in_every_tier(tier):
    folder = make_exercise(Path("lines"), *EXERCISES["lines"])
    assert judge_text(folder, "python", ROWS[0][3], isolation=tier).score == 100


@pytest.mark.parametrize(
    ("mode", "name", "solution", "right", "wrong"),
    [
        ("numbers", "s.py", 'print("Lista 3")\na = int(input("Nota 1 "))\nprint("Agora a nota 2")\nprint("Soma:", a + int(input()))', "print(a + b)", "print(2, a + b)"),
        ("numbers", "s.c", c_program('int a, b; printf("Nota 1: "); scanf("%d", &a); printf("Nota 2: "); scanf("%d", &b); printf("%d + %d = %d", a, b, a + b);'), "print(a + b)", "print(a * b)"),
        ("words", "s.py", 'a = int(input("Primeiro "))\nb = int(input("Segundo: "))\nprint("maior" if a > b else "menor")\ninput("Fim...")', 'print("MAIOR" if a > b else "Menor.")', 'print("menor maior")'),
    ],
    ids=["python", "c", "words"],
)  # fmt: skip
def test_the_solutions_own_prompts_are_not_demanded(mode, name, solution, right, wrong):
    settings = f'compare: {mode}\ntests: [{{input: "5\\n6"}}, {{input: "9\\n0"}}]\n'
    folder = make_exercise(Path("e"), settings, solution, name)
    scores = [judge_text(folder, "python", ANY_LAYOUT + each).score for each in (right, wrong)]
    assert scores == [100, 0]


@pytest.mark.parametrize(
    ("mode", "solution", "right", "wrong"),
    [
        ("words", 'print(n, "é", "ímpar" if n % 2 else "par")\nprint("Fim")', 'print("Par ou ímpar")\nprint("É ímpar" if n % 2 else "É par")', 'print("É ímpar\\nÉ par")'),
        ("numbers", 'print(f"{n / 3:.1f}")', 'print(f"Terço-{n / 3:.2f}")\nprint("Fim do exercício 3")', 'print(f"Terço {-n / 3:.2f}")'),
        ("numbers", 'print(f"Metade-{n / 2}")', "print(n / 2)", "print(-n / 2)"),
        ("words", 'print(f"Metade-{n / 2}")', 'print("Metade:", n / 2)', 'print("Metade:", -n / 2)'),
        ("words", 'print(*range(n, 0, -1))\nprint("Fogo!")', 'print(*range(n, 0, -1), "fogo")', "print(*range(n, 0, -1))"),
        ("numbers", "print(n // 5, n % 5)", 'for v in 5, 1:\n print(f"Notas de {v}: {n // v}")\n n %= v', 'for v in 1, 5:\n print(n // v, "notas de", v)'),
        ("numbers", 'print(n * n, "alto" if n > 7 else "baixo")', 'print("Deu", n * n)', 'print(n * n, "baixo" if n > 7 else "alto")'),
    ],
    ids=["farewell and echo", "rounding and fixed text", "hyphen", "hyphen in words", "last line", "units", "outcome"],
)  # fmt: skip
def test_the_other_tests_and_the_source_show_what_is_form(mode, solution, right, wrong):
    read, settings = "n = int(input())\n", f"compare: {mode}\ntests: [{{input: 7}}, {{input: 8}}]\n"
    folder = make_exercise(Path("e"), settings, read + solution)
    assert [judge_text(folder, "python", read + each).score for each in (right, wrong)] == [100, 0]


def test_an_example_judged_alone_learns_from_the_other_tests():
    settings = "compare: words\nexamples: [{input: 7}]\ntests: [{input: 8}]\n"
    solution = 'n = int(input())\nprint(n, "é ímpar" if n % 2 else "é par")'
    folder = make_exercise(Path("e"), settings, solution)
    result = grader.judge(folder, write(Path("a.py"), 'print("É ímpar")'), samples_only=True)
    assert [each.verdict for each in result.tests] == ["AC"]


def test_a_written_output_is_demanded_whole():
    tests = "[{input: 7, output: 7 é ímpar}, {input: 8, output: 8 é par}]"
    folder = make_exercise(Path("e"), f"compare: words\ntests: {tests}\n", None)
    source = 'print("É ímpar" if int(input()) % 2 else "É par")'
    assert judge_text(folder, "python", source).score == 0


def test_a_plain_folders_sample_judged_alone_learns_from_the_other_tests():
    write("e/grader.yaml", "compare: numbers\n")
    for name, given, answer in ("sample/1", "10 15", "Lucro: 5"), ("secret/1", "9 7", "Perda: 2"):
        write(f"e/{name}.in", given)
        write(f"e/{name}.out", answer)
    source = write(Path("a.py"), 'print("Perda: 5")')
    results = (grader.judge(Path("e"), source, samples_only=only) for only in (False, True))
    assert [result.tests[0].verdict for result in results] == ["WA", "WA"]
