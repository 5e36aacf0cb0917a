"""What the other tests and the program's source show to be form. ¦ marks a read."""

import pytest
from transcripts import mismatch

import checker

# Each exercise's tests, as (answer, input). The first is the one that is judged.
FAHRENHEIT = [("97.9", "36.6"), ("32.0", "0")]
UNROUNDED = [("7.5", "15 2"), ("3.3333", "10 3")]
FLOOR = [("36", "36.6"), ("2", "2.1")]
SUM = [("11", "5 6"), ("3", "1 2")]
SIGNED_SUM = [("11\nFim do exercício 3", "5 6"), ("3\nFim do exercício 3", "1 2")]
NEGATIVE = [("-7.5", "-7 -8"), ("1.5", "1 2")]
PRIMES_BELOW = [("2 3", "4"), ("", "2")]
COUNTS = [("3\n1", "350"), ("0\n1", "50")]
NOTES = [("3 notas de 100\n1 notas de 50", "350"), ("0 notas de 100\n1 notas de 50", "50")]
USED_NOTES = [("1 notas de 100", "100"), ("1 notas de 50", "50")]
FACTORIAL = [("2", "2"), ("120", "5")]
BMI = [("IMC 22.5: normal", "65 1.7"), ("IMC 31.1: obeso", "90 1.7"), ("Peso inválido", "0 1")]
BALANCE = [("Lucro: 5", "10 15"), ("Prejuízo: 2", "9 7")]
GRADE = [("Ana 7.5 B", "Ana 7 8"), ("Rui 9.5 A", "Rui 9 10")]
DIVISORS = [("2 divisores: é primo", "7"), ("4 divisores: não é primo", "8")]
YES_NO = [("11 sim", "5 6"), ("3 não", "1 2")]
SCALES = [("212 Fahrenheit", "C 100"), ("10 Celsius", "F 50")]
DAYS = [("1 dia", "24"), ("2 dias", "48")]
DISCOUNT = [("Total: 50", "5 10"), ("Desconto: 20\nTotal: 180", "20 10")]

PRIME = [("7 é primo", "7"), ("8 não é primo", "8")]
COMPOSITE = [("O número 8 não é primo", "8"), ("O número 7 é primo", "7")]
PALINDROME = [("arara é palíndromo", "arara"), ("casa não é palíndromo", "casa")]
PARITIES = [("4 é par\n3 é ímpar", "2\n4 3"), ("6 é par", "1\n6")]
LARGEST = [("9 é ímpar", "9 4"), ("8 é par", "3 8")]
GREETING = [("Olá Ana", "Ana"), ("Olá Rui", "Rui")]
INITIAL = [("Silva, A.", "Ana Silva"), ("Reis, B.", "Bia Reis")]
FRAMED = [("Resultado:\npar\nFim", "4"), ("Resultado:\nímpar\nFim", "3")]
POSITIVE = [("positivo\npar", "4"), ("positivo\nímpar", "3")]
HONOURS = [("Aprovado\nCom louvor", "10"), ("Aprovado", "7")]
SIGNED = [("par\nFim", "4"), ("ímpar\nFim", "3")]
COUNTDOWN = [("2\n1\nFogo!", "2"), ("1\nFogo!", "1")]
ARRIVAL = [("2 1\nChegou em 0", "2"), ("1\nChegou em 0", "1")]
REMAINING = [("2 é par\n1 é ímpar", "2"), ("1 é ímpar", "1")]
BY_THE_HOUR = [("Bom dia, Ana", "Ana 9"), ("Boa noite, Rui", "Rui 21")]
BY_TITLE = [("Olá Ana, bem-vinda", "Ana"), ("Olá Rui, bem-vindo", "Rui")]
ROLL = [("Ana aprovada\nRui reprovado", "Ana\nRui"), ("Bia aprovada", "Bia")]
WORDS = [("ovo é curta\nbanana é longa", "ovo banana"), ("sol é curta", "sol")]
FIRST_IS_LARGEST = [("9 é ímpar", "9 4"), ("8 é par", "8 3")]
LAST_IS_LARGEST = [("9 é ímpar", "4 9"), ("8 é par", "3 8")]
LONGEST = [("banana", "sol banana"), ("abacaxi", "abacaxi uva")]
UNTIL_ZERO = [("4 é par\n3 é ímpar", "4 3 0"), ("6 é par", "6 0")]
PARITY = [("par", "4"), ("ímpar", "3")]
ORDER = [("antes do almoço", "9"), ("depois do almoço", "15")]


def is_right(mode, tests, output, source):
    answer, given = tests[0]
    return not mismatch(mode, given, answer, output, source, **checker.survey(tests))


@pytest.mark.parametrize(
    ("tests", "output", "source", "right"),
    [
        (FAHRENHEIT, "97.88", "", True),
        (FAHRENHEIT, "97.84", "", False),
        (FAHRENHEIT, "98", "", False),
        (UNROUNDED, "7.53", "", False),
        (FAHRENHEIT, "37 graus são 97.9 F", "", True),
        (FAHRENHEIT, "38 graus são 97.9 F", "", False),
        (FAHRENHEIT, "97.9 37", "", False),
        (FLOOR, "37 36", "", False),
        (SUM, "11\nFim do exercício 3", "", True),
        (SUM, "¦11\nFeito pelo grupo 3", '"Feito pelo grupo 3"', True),
        (SUM, "¦11\nFeito pelo grupo 3", '"Feito pelo grupo %d"', False),
        (SUM, "¦11\nou talvez seja 30", '"ou talvez seja 30"', False),
        (SUM, "¦11\nO produto é 30", '"O produto é 30"', False),
        (SUM, "¦Pode ser 10\nPode ser 11", '"Pode ser 10" "Pode ser 11"', False),
        (SIGNED_SUM, "11", "", True),
        (SIGNED_SUM, "12\nFim do exercício 3", "", False),
        (PRIMES_BELOW, "¦Achei o 1\nAchei o 2\nAchei o 3", '"Achei o 1" "Achei o %d"', False),
        (PRIMES_BELOW[::-1], "¦Achei o 3", '"Achei o 3"', False),
        (BMI, "¦22.5\nnormal\nobeso", "", False),
        (BMI, "¦Normal ou obeso\n22.5 normal", "", True),
        (ARRIVAL, "2 1", "", False),
        (SUM, "¦Soma-11\n", '"Soma-%d"', True),
        (SUM, "¦Soma-11\n", '"Soma%d"', False),
        (NEGATIVE, "¦Média-7.5\n", '"Média-%f"', False),
        (NEGATIVE, "¦Média--7.5\n", '"Média-%f"', True),
        (NEGATIVE, "¦Média-7.5\n", '"Média%f"', True),
        (COUNTS, "¦3 notas de 100\n1 nota(s) de R$ 50,00", "[100, 50]", True),
        (COUNTS, "¦Notas de 100: 3\nNotas de 50: 1", "{100,50}", True),
        (COUNTS, "¦3 notas de 100\n2 notas de 50", "[100, 50]", False),
        (COUNTS, "¦3 notas de 100\n1 notas de 50", "", False),
        (NOTES, "3 1", "", True),
        (NOTES, "Notas de 100: 3\nNotas de 50: 1", "", True),
        (NOTES, "¦Notas de 50: 3\nNotas de 100: 1", "[100, 50]", False),
        (USED_NOTES, "¦1 notas de 50", "[100, 50]", False),
        (USED_NOTES, "1", "", False),
        (FACTORIAL, "O fatorial de 2 é \n", "", False),
        (FACTORIAL, "Fatorial de 2\n", "", False),
        (FACTORIAL, "Fatorial de 2\n2\n", "", True),
        (FACTORIAL, "Total de 2\n", "", True),
        (FACTORIAL, "2! = None\n", "", False),
        (FACTORIAL, "O fatorial de 2 é:\n2\n", "", True),
        (FACTORIAL, "2 é o fatorial\n", "", True),
        (BMI, "22.5 obeso", "", False),
        (BMI, "Seu peso dá 22.5", "", True),
        (BALANCE, "O prejuízo foi de 5", "", False),
        (BALANCE, "Lucro ou prejuízo: 5", "", True),
        (BALANCE, "Cálculo de prejuízo\n¦5", "", True),
        (GRADE, "Ana: 7.5, conceito A", "", False),
        (GRADE, "A média é 7.5", "", True),
        (SUM[::-1], "Soma 2\nFim do exercício 3", "", False),
        (FAHRENHEIT, "36 graus são 97.9 F", "", True),
        (BALANCE, "Saldo de 5, sem prejuízo", "", True),
        (DIVISORS, "2 divisores: não é primo", "", False),
        (DIVISORS[::-1], "4 divisores: é primo", "", False),
        (DIVISORS[::-1], "Com 4 divisores: não é primo", "", True),
        (YES_NO, "11 não", "", False),
        (YES_NO[::-1], "3 sim", "", False),
        (YES_NO, "11\nDe novo? sim ou não", "", True),
        (SCALES, "100 Celsius = 212 F", "", True),
        (SCALES, "212 Celsius", "", False),
        (DAYS, "1 dias", "", True),
        (DISCOUNT, "Com desconto: 50", "", True),
    ],
)
def test_numbers(tests, output, source, right):
    assert is_right("numbers", tests, output, source) == right


@pytest.mark.parametrize(
    ("tests", "output", "source", "right"),
    [
        (PRIME, "É primo", "", True),
        (PRIME, "O número 7 é primo", "", True),
        (PRIME, "É primo. Fim", "", True),
        (PRIME, "Não é primo", "", False),
        (PRIME, "0 é primo", "", False),
        (PRIME, "¦Não é primo\nÉ primo", "", False),
        (COMPOSITE, "Não é primo", "", True),
        (COMPOSITE, "8 não é primo", "", True),
        (COMPOSITE, "É primo", "", False),
        (COMPOSITE, "¦É primo\nNão é primo", "", False),
        (PALINDROME, "É palíndromo", "", True),
        (PARITIES, "É par\nÉ ímpar", "", True),
        (PARITIES, "É ímpar\nÉ par", "", False),
        (PARITIES, "3 é par\n4 é ímpar", "", False),
        (LARGEST, "É ímpar", "", False),
        (GREETING, "Olá", "", False),
        (INITIAL, "A.", "", False),
        (FRAMED, "par", "", False),
        (FRAMED, "Resultado: par", "", True),
        (SIGNED, "par", "", True),
        (SIGNED, "Saída\npar\nFim do programa", "", True),
        (SIGNED, "ímpar\nFim", "", False),
        (SIGNED, "¦ímpar\npar", "", False),
        (SIGNED, "Fim", "", False),
        (COUNTDOWN, "2\n1", "", False),
        (COUNTDOWN, "Fogo!\n2\n1", "", False),
        (COUNTDOWN, "2 1 fogo", "", True),
        (REMAINING, "É par\n1 é ímpar", "", False),
        (BY_THE_HOUR, "Bom dia", "", False),
        (BY_TITLE, "Bem-vinda", "", False),
        (ROLL, "Rui aprovada\nAna reprovado", "", False),
        (WORDS, "banana é curta\novo é longa", "", False),
        (WORDS, "É curta\nÉ longa", "", True),
        (FIRST_IS_LARGEST, "4 é ímpar", "", False),
        (FIRST_IS_LARGEST, "É ímpar", "", False),
        (LAST_IS_LARGEST, "4 é ímpar", "", False),
        (UNTIL_ZERO, "É par\nÉ ímpar", "", True),
        (UNTIL_ZERO, "É par\n0 é ímpar", "", False),
        (PRIME[:1], "É primo", "", False),
        (PRIME[:1], "¦7 não é primo\n7 é primo", "", False),
        (COMPOSITE[:1], "¦É primo\nO número 8 não é primo", "", False),
        (PRIME[:1], "É primo ou não é primo? ¦7 é primo", "", True),
        (LONGEST, "¦Maior: sol\nMaior: banana", "", False),
        (LONGEST, "¦Menor: sol\nMaior: banana", "", True),
        (POSITIVE, "par", "", False),
        (POSITIVE, "¦negativo\npar", "", False),
        (HONOURS, "Com louvor", "", False),
        (PARITY, "¦Par ou ímpar\npar", '"Par ou ímpar"', True),
        (PARITY, "¦== Teste de ímpar ==\npar", '"== Teste de ímpar =="', True),
        (PARITY, "¦Par ou ímpar\nímpar", '"Par ou ímpar"', False),
        (PARITY, "¦É ímpar\nÉ par", '"É ímpar" "É par"', False),
        (PARITY, "¦* É ímpar\n* É par", '"* É ímpar" "* É par"', False),
        (ORDER, "antes do almoço\nFim do programa", "", True),
    ],
)
def test_words(tests, output, source, right):
    assert is_right("words", tests, output, source) == right


@pytest.mark.parametrize(
    ("mode", "tests", "output"),
    [("words", PRIME, "É primo"), ("words", SIGNED, "par"), ("numbers", NOTES, "3 1")],
)
def test_a_written_answer_is_demanded_whole(mode, tests, output):
    answer, given = tests[0]
    assert mismatch(mode, given, answer, output, **checker.survey([], written=tests))
    assert mismatch(mode, given, answer, output, **checker.survey(tests, written=tests[:1]))


@pytest.mark.parametrize(
    ("source", "right"),
    [
        *((each, True) for each in ('printf("%.1lf", m)', "print(round(m, 1))", "m.toFixed(1)")),
        *((each, True) for each in ("cout << setprecision(1) << m", "writeln(m:0:1)")),
        *((each, False) for each in ("print((a + b) / 2)", "print(round(m, 2))")),
    ],
)
def test_one_decimal_place_is_exact_unless_the_solution_rounds(source, right):
    learnt = checker.survey([("7.5", "7 8"), ("6.0", "6 6")], source=source)
    assert (not mismatch("numbers", "7 8", "7.5", "7.46", **learnt)) == right


def test_a_written_answer_may_be_rounded_although_the_solution_does_not():
    learnt = checker.survey([], written=FAHRENHEIT, source="print(c * 1.8 + 32)")
    assert not mismatch("numbers", "36.6", "97.9", "97.88", **learnt)


def test_a_bare_written_answer_leaves_the_solutions_echo_optional():
    learnt = checker.survey(PRIME, written=[("é primo", "5")])
    assert not mismatch("words", "7", "7 é primo", "É primo", **learnt)


def test_matches_learns_from_the_other_tests():
    assert checker.matches("words", "7 é primo", "É primo", "7", others=PRIME[1:])
    assert not checker.matches("words", "7 é primo", "É primo", "7")
