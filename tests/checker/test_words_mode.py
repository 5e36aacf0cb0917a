"""The comparison `words`. In an output, ¦ marks a read."""

import pytest
from transcripts import mismatch

YES_NO, PARITY = ("sim", "não"), ("par", "ímpar")
PRIMES = ("é primo", "não é primo")


@pytest.mark.parametrize(
    ("answer", "output", "rivals"),
    [
        ("ímpar", "n: ¦É IMPAR!", PARITY),
        ("ímpar", "i\u0301mpar", PARITY),
        ("par", "Par ou ímpar? ¦par", PARITY),
        ("par", "PAR OU ÍMPAR\nUm número não negativo\n¦O número 4 é par.", PARITY),
        ("par", "1 - par\n2 - ímpar\n¦par", PARITY),
        ("par", "numero¦par", PARITY),
        ("par", "Resultado (par/ímpar): par", PARITY),
        ("par", "¦==> par <==\nPressione Enter para sair¦", PARITY),
        ("par", "¦par\nObrigado por usar o programa\nZum Beenden eine Taste drücken¦", PARITY),
        ("par", "¦par\nOutro número (sim/não)? ¦", PARITY),
        ("par", "¦Par?", PARITY),
        ("ímpar", "Não é divisível por 2, logo é ímpar", PARITY),
        ("par", "A divisão sem resto mostra que é par", PARITY),
        ("par\nímpar", "Número 1\n¦4 é par\nNúmero 2\n¦3 é ímpar", PARITY),
        ("par\nímpar", "Quantos? ¦Agora o valor 1\n¦par\nAgora o valor 2\n¦ímpar\n", PARITY),
        ("par\nímpar", "n: ¦parn: ¦ímparn: ¦", PARITY),
        ("par\nímpar", "par ímpar", PARITY),
        ("par\nímpar", "¦par\nOutro (sim ou não)\n¦¦ímpar\nOutro (sim ou não)\n¦", PARITY),
        ("par", "par/ímpar\n¦par", PARITY),
        ("sim", "É primo ou não? Sim.", YES_NO),
        ("não", "É primo: NAO", YES_NO),
        ("não é primo", "Não, 4 não é primo", PRIMES),
        ("composto", "Não é primo, é composto", ("primo", "composto")),
        ("intervalo", "Está no intervalo", ()),
        ("B", "A nota é B", ("a", "b", "e")),
        ("média 7.5 aprovado", "Média: 7,50 - APROVADO", ()),
        ("Digite n: par", "par", PARITY),
        ("Digite um valor válido", "digite um valor valido!", ()),
        ("Nomes:\nAna", "NOMES:\n- ana", ()),
        ("=", "Resultado: =", ()),
        ("", "Digite um número: ¦", PARITY),
    ],
)
def test_words_forgives_form(answer, output, rivals):
    assert mismatch("words", "4", answer, output, rivals=rivals) is None


@pytest.mark.parametrize(
    ("answer", "output", "rivals"),
    [
        ("par", "", PARITY),
        ("par", "impar", PARITY),
        ("par", "não é par", PARITY),
        ("par", "¦O número 4 NAO eh um numero par", PARITY),
        ("par", "¦não\npar", PARITY),
        ("par", "¦Não é: par", PARITY),
        ("par", "¦ñ é par", PARITY),
        ("par", "¦É falso que seja par", PARITY),
        ("par", "¦não é, de fato, par", PARITY),
        ("par", "¦O número não é um\npar", PARITY),
        ("par", "¦im par", PARITY),
        ("par", "Um número par ¦", PARITY),
        ("par", "Vejamos se é par\n¦", PARITY),
        ("não", "¦Resposta: sim Resposta: não", YES_NO),
        ("even", "It isn't even", ()),
        ("par", "no es par", ()),
        ("par", "¦ímpar\npar", ()),
        ("par", "¦É ímpar. É par.", PARITY),
        ("par", "¦ímpar: par", PARITY),
        ("par", "¦ímpar? par", PARITY),
        ("par", "¦par\nímpar\n¦", PARITY),
        ("par", "¦par\nímpar¦", PARITY),
        ("par", "¦par\nou não\n¦", PARITY),
        ("par", "ímpar\n¦par", PARITY),
        ("par", "O número é par? ¦", PARITY),
        ("par", "Digite um número par\n¦", PARITY),
        ("par", "Número par: ¦", PARITY),
        ("par", "Será par? ¦ímpar", PARITY),
        ("não", "¦sim não", ()),
        ("não", "¦sim, não", YES_NO),
        ("sim", "¦não/sim", YES_NO),
        ("sim", "¦talvez ou sim", YES_NO),
        ("é primo", "4 não é primo", PRIMES),
        ("é primo", "¦Não é primo\nÉ primo", PRIMES),
        ("não é primo", "¦É primo\nNão é primo", PRIMES),
        ("não é primo", "não não é primo", PRIMES),
        ("4 é par", "¦4 é ímpar\n4 é par", ("4 é par", "3 é ímpar")),
        ("isósceles", "¦escaleno\nisósceles", ("escaleno", "isósceles")),
        ("Buzz", "Fizz Buzz", ("Fizz Buzz", "Buzz")),
        ("B", "¦A\nB", ("a", "b")),
        ("A", "A+", ()),
        ("a < b", "a > b", ()),
        ("saldo 5", "saldo -5", ()),
        ("5", "7.5", ()),
        ("2 3 5", "1 2 3 5", ()),
        ("par\nímpar", "¦par\npar\n¦ímpar", PARITY),
        ("par\nímpar", "n: ¦ímpar\nn: ¦ímpar", PARITY),
        ("par\nímpar", "n: ¦n: ¦ímpar", PARITY),
        ("par\nímpar", "n: ¦não é par\nn: ¦ímpar", PARITY),
        ("=", "< =", ()),
        ("", "¦par", PARITY),
    ],
)
def test_words_never_forgives_substance(answer, output, rivals):
    assert mismatch("words", "4", answer, output, rivals=rivals)


def test_words_picked_from_the_input_are_rivals():
    assert mismatch("words", "Ana Caio Bia", "Bia", "¦Ana\nCaio\nBia").kind == "several"
    assert not mismatch("words", "Ana Caio Bia", "Bia", "¦Entre Ana, Caio e Bia, vence Bia")


@pytest.mark.parametrize(
    ("given", "answer", "output", "is_right"),
    [
        ("4", "par", "É par\nFim do programa. Volte sempre!", True),
        ("4", "par", "É ímpar\nFim", False),
        ("4", "par", "par\nFim, mas é ímpar", False),
        ("4", "inicio", "inicio\nmeio", False),
        ("4 7", "par\nímpar", "¦Você digitou 4\npar\n¦Você digitou 7\nímpar", True),
        ("4", "par", "par\nímpar é o 4", False),
    ],
)
def test_asides_are_form_and_an_opposite_is_substance(given, answer, output, is_right):
    assert (mismatch("words", given, answer, output) is None) == is_right
