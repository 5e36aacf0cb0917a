import pytest

import checker

PYTHON = "n = int(input())\nif n % 2:\n    print('impar')\nelse:\n    print('par')\n"
C = 'int main() { scanf("%d", &n); if (n % 2) puts("impar"); else { puts("par"); } LAST }'
PASCAL = "begin\n  readln(n);\n  if odd(n) then writeln('impar') else writeln('par');\nLASTend."


def is_right(output, source):
    expected = checker.Expected("par\n", "4\n", rivals=("impar", "par"))
    return not checker.find_mismatch("words", expected, output, checker.Reads((0,), source))


@pytest.mark.parametrize(
    ("source", "last", "right"),
    [
        (PYTHON + "print('Bons estudos!')", "Bons estudos!", True),
        (PYTHON + "    print('Bons estudos!')", "Bons estudos!", False),
        (PYTHON + "if n < 5: print('Pequeno')", "Pequeno", False),
        (PYTHON + "print('Pequeno' if n < 5 else 'Grande')", "Pequeno", False),
        (PYTHON + "print('impar')", "impar", False),
        (PYTHON + "print('Ou nao')", "Ou nao", False),
        (C.replace("LAST", 'puts("Feito; if else {");'), "Feito; if else {", True),
        (C.replace("LAST", 'if (n < 5)\nputs("Pequeno");'), "Pequeno", False),
        (C.replace("LAST", 'if (n < 5) { n++; puts("Pequeno"); }'), "Pequeno", False),
        ('void f() { puts("Pequeno"); }' + C.replace("LAST", "if (n < 5) f();"), "Pequeno", False),
        (PASCAL.replace("LAST", "  writeln('Valeu');\n"), "Valeu", True),
        (PASCAL.replace("LAST", "  if n < 5 then\n  writeln('Pequeno');\n"), "Pequeno", False),
    ],
)
def test_a_closing_line_is_ignored_only_if_every_run_prints_it(source, last, right):
    assert is_right(f"par\n{last}\n", source) is right
    assert not is_right(f"impar\n{last}\n", source)


@pytest.mark.parametrize(
    ("first", "right"), [("Teste de numero impar", True), ("O numero e impar", False)]
)
def test_a_title_after_the_read_is_ignored_but_a_claim_is_not(first, right):
    source = PYTHON.replace("if n", f"print('{first}')\nif n", 1)
    assert is_right(f"{first}\npar\n", source) is right
