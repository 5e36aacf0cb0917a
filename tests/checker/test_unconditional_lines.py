import pytest

import checker

PYTHON = "n = int(input())\nif n % 2:\n    print('impar')\nelse:\n    print('par')\n"
NO_ELSE = "n = int(input())\nif n % 2 == 0:\n    print('par')\n"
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
        (PYTHON + "print('Hora do lanche')", "Hora do lanche", False),
        (PYTHON + "print('Pronto, sobra um')", "Pronto, sobra um", False),
        (PYTHON + "print('The program says uneven')", "The program says uneven", False),
        (PYTHON + "print('Fim. Tenha um bom dia')", "Fim. Tenha um bom dia", True),
        (PYTHON + "print('Aluna: Ana Lima')", "Aluna: Ana Lima", True),
        (PYTHON + "print('Aluno em recuperacao')", "Aluno em recuperacao", False),
        (PYTHON + "print('Entrada invalida')", "Entrada invalida", False),
        (NO_ELSE + "print('Indefinido')", "Indefinido", False),
        (NO_ELSE + "print('Bons estudos!')", "Bons estudos!", True),
        (PYTHON + "if n > 4: exit()\nelse: pass\nprint('Pequeno')", "Pequeno", False),
        (f"m = 'Pequeno'\n{PYTHON}if n < 5: print(m)", "Pequeno", False),
        (f"r = None\n{PYTHON}print(r)", "None", False),
        (C.replace("LAST", 'for (; n < 5; n++) puts("Pequeno");'), "Pequeno", False),
        (C.replace("LAST", 'cout << endl << "Pronto" << endl;'), "Pronto", True),
        ("input()\nprint('par')\nprint('inpar')", "inpar", False),
        ("input()\nprint('par')\nprint('Sobra resto')", "Sobra resto", False),
        (PYTHON + "print('odd')", "odd", False),
        (PYTHON + "print('Bons estudos!', end='')", "Bons estudos!", True),
        (PYTHON + "print('impar')", "impar", False),
        (PYTHON + "print('Ou nao')", "Ou nao", False),
        (C.replace("LAST", 'puts("Feito por; if {");'), "Feito por; if {", True),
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
    ("first", "right"),
    [
        ("Teste de numero impar", True),
        ("Verificando se o numero e impar", True),
        ("O numero e impar", False),
        ("O numero foi impar", False),
        ("Resultado do teste: impar", False),
    ],
)
def test_a_title_after_the_read_is_ignored_but_a_claim_is_not(first, right):
    source = PYTHON.replace("if n", f"print('{first}')\nif n", 1)
    assert is_right(f"{first}\npar\n", source) is right


def test_a_title_alone_is_no_answer():
    source = "n = int(input())\nprint('Teste de numero par')\nif n % 2: print('impar')"
    assert not is_right("Teste de numero par\n", source)


@pytest.mark.parametrize(
    ("output", "code", "right"),
    [
        ("Saldo: 5\nChegou em 0", "print('Chegou em 0')", False),
        ("Saldo: 0\nChegou em 0", "print('Chegou em 0')", True),
        ("Saldo: 5\nChegou em 0", "if a == b: print('Chegou em 0')", True),
    ],
)
def test_a_constant_remark_does_not_turn_the_result_into_an_echo(output, code, right):
    reads = checker.Reads((0,), f"a, b = read()\nprint('Saldo:', a)\n{code}")
    mismatch = checker.find_mismatch("numbers", checker.Expected("0", "5 5"), output, reads)
    assert (mismatch is None) is right


@pytest.mark.parametrize(
    ("output", "right"),
    [
        ("O modulo de 5", False),
        ("Computing the factorial of 5", False),
        ("Aqui esta o fatorial de 5", False),
        ("O vetor possui modulo de 5", True),
    ],
)
def test_a_function_s_argument_is_not_its_value(output, right):
    assert checker.matches("numbers", "5", output, "5") is right
