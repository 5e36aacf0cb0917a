"""The shipped list, on programs as beginners write them."""

from pathlib import Path

import pytest

import grader
from grader.workspace.folders import shipped_folder
from grader.workspace.lists import exercises_in
from support import files_under, judge_text, read_problem, run

LIST = shipped_folder() / "problems/lista1"
C = "#include <stdio.h>\n"
RIGHT = [
    ("media", "python", 'a, b, c = (float(input(f"Nota {n}: ")) for n in (1, 2, 3))\nprint("Média:", a * 0.2 + b * 0.3 + c * 0.5)'),
    ("media", "c", C + 'void main() { float a, b, c; printf("Digite as 3 notas:\\n"); scanf("%f %f %f", &a, &b, &c); printf("MEDIA = %.2f", (2*a + 3*b + 5*c) / 10); }'),
    ("duracao", "java", 'import java.util.Scanner; public class Tempo { public static void main(String[] x) { System.out.print("Segundos: "); int s = new Scanner(System.in).nextInt(); System.out.printf("%02d:%02d:%02d%n", s / 3600, s % 3600 / 60, s % 60); } }'),
    ("duracao", "python", 's = int(input("Tempo? "))\nprint(f"{s} segundos são {s // 3600}h {s % 3600 // 60}min {s % 60}s")'),
    ("estacionamento", "python", 'import math\nm = int(input("Minutos: "))\np = 0 if m <= 15 else min(30, 5 + 3 * math.ceil(m / 60))\nprint(f"Total: R$ {p},00")\ninput("Tecle ENTER")'),
    ("piano", "python", 'n = int(input("Tecla (1 a 1000): "))\nprint(f"A tecla {n} toca", "Si Dó Ré Mi Fá Sol Lá".split()[n % 7] + "!")'),
    ("divisores", "javascript", 'const n = +require("fs").readFileSync(0, "utf8"); for (let d = 1; d <= n; d++) if (n % d == 0) console.log(d);'),
    ("piramide", "python", 'n = int(input())\nfor i in range(n): print(("*" * (2 * i + 1)).center(2 * n - 1))'),
    ("fila", "c", C + 'int main() { int n, v[100]; printf("Quantas? "); scanf("%d", &n); for (int i = 0; i < n; i++) { printf("Altura %d: ", i + 1); scanf("%d", v + i); }\n'
        'for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) if (v[j] > v[i]) { int t = v[i]; v[i] = v[j]; v[j] = t; }\nprintf("Fila:"); for (int i = 0; i < n; i++) printf(" %d", v[i]); }'),
    ("fila", "python", 'v = [int(input("Altura: ")) for _ in range(int(input("N: ")))]\nprint([v.pop(v.index(min(v))) for _ in range(len(v))])  # sem sort()'),
    ("digitos", "c", C + 'int s(int n) { return n ? n % 10 + s(n / 10) : 0; }\nint main() { int n; scanf("%d", &n); printf("A soma dos digitos de %d e %d\\n", n, s(n)); }'),
    ("recordes", "c", "int recordes(int v[], int n, int r[]) { int k = 0; for (int i = 0; i < n; i++) if (!k || v[i] > r[k - 1]) r[k++] = v[i]; return k; }"),
    ("chuva", "python", 'v = [int(x) for x in open("chuva.txt")]\nprint("Total:", sum(v), "mm")\nprint("Seca:", max(map(len, "".join(" " if x else "s" for x in v).split(" "))), "dias")'),
]  # fmt: skip
# Each is the list's own solution with one typical mistake.
MISTAKES = [
    ("media", "(2 * first + 3 * second + 5 * third) / 10", "(first + second + third) / 3", 20),
    ("media", "/ 10", "// 10", 20),
    ("duracao", "// 60 % 60", "// 60", 40),
    ("duracao", "// 3600", "// 3600 % 24", 80),
    ("estacionamento", "<= 15", "< 15", 87.5),
    ("estacionamento", "(minutes - 1)", "minutes", 62.5),
    ("estacionamento", "min(8 + 3 * further_hours, 30)", "8 + 3 * further_hours", 75),
    ("piano", " - 1)", ")", 0),
    ("piano", "notes[(int(input()) - 1) % 7]", "*notes", 0),
    ("divisores", "number + 1", "number", 0),
    ("piramide", "height - line", "height - line + 1", 0),
    ("fila", "line[place] < height", "str(line[place]) < str(height)", 80),
    ("fila", "    line.insert", "    if height not in line: line.insert", 80),
    ("fila", "line.insert(place, height)", "line.append(height)", 0),
    ("digitos", "< 10", "<= 10", 80),
    ("recordes", "jump >", "jump >=", 80),
    ("chuva", "total, longest", "total, dry_days", 60),
    ("cartao", "<= 60", "< 60", 87.5),
    ("cartao", "self.pago_em is not None", "self.pago_em", 87.5),
    ("chuva", "else 0", "else dry_days", 40),
]
NAMES = [*exercises_in(LIST)]


@pytest.mark.parametrize(
    ("name", "language", "text"), RIGHT, ids=[f"{n}-{each}" for n, each, _ in RIGHT]
)
def test_a_right_program_gets_every_point(name, language, text):
    result = judge_text(f"lista1:{name}", language, text)
    assert (result.verdict, result.score) == ("AC", 100), result.message


@pytest.mark.parametrize(("name", "right", "wrong", "score"), MISTAKES)
def test_a_typical_mistake_loses_points(name, right, wrong, score):
    solution = (LIST / f"solutions/{name}.py").read_text()
    assert judge_text(f"lista1:{name}", "python", solution.replace(right, wrong)).score == score


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("fila", "print(*sorted(int(input()) for _ in range(int(input()))))"),
        ("digitos", "print(sum(map(int, input())))"),
    ],
)
def test_a_shortcut_breaks_the_rules(name, text):
    assert judge_text(f"lista1:{name}", "python", text).verdict == "RV"


@pytest.mark.parametrize("name", NAMES)
def test_each_has_both_statements_and_no_constant_earns_over_a_quarter(name):
    problem = read_problem(f"{LIST}:{name}")
    assert problem.titles.keys() == {"en", "pt-BR"}
    assert grader.judge(f"lista1:{name}", problem.exercise.solution).score == 100
    if not problem.task.has_answers:
        assert judge_text(f"lista1:{name}", "python", "print(0)").score == 0
        return
    answers = [path.read_text() for path in problem.folder.glob("data/secret/*.ans")]
    assert max(map(answers.count, answers)) <= len(answers) / 4


def test_a_stack_that_keeps_its_size_in_a_global_loses_points():
    solution = (LIST / "solutions/pilha/pilha.c").read_text()
    shared = "static int tamanho;\n" + solution.replace("p->tamanho ==", "tamanho >=")
    assert 0 < judge_text("lista1:pilha", "c", shared.replace("p->tamanho", "tamanho")).score < 100


def test_init_copies_it():
    assert run("init", "course").returncode == 0
    assert files_under(Path("course/problems/lista1")) == files_under(LIST)
