"""Making answers from what a solution printed. In an output, ¦ marks a read."""

import re

import pytest

import checker


@pytest.mark.parametrize(
    ("transcripts", "answers"),
    [
        (["Digite 2 números: ¦¦11\n"], ["11\n"]),
        (["Nota 1: ¦Nota 2: ¦11\n"], ["11\n"]),
        (["Nota 1\n¦Nota 2\n¦11\n"], ["11\n"]),
        (["A\n¦Agora o 2\n¦11\n", "A\n¦Agora o 2\n¦7\n"], ["11\n", "7\n"]),
        (
            ["n? ¦par\n¦ímpar\n", "n? ¦par\n¦ímpar\n¦ímpar\n"],
            ["par\nímpar\n", "par\nímpar\nímpar\n"],
        ),
        (
            ["n? ¦Dígitos: 1\n¦Dígitos: 2\n¦", "n? ¦Dígitos: 1\n¦"],
            ["Dígitos: 1\nDígitos: 2\n", "Dígitos: 1\n"],
        ),
        (["¦par\nPressione Enter¦"], ["par\n"]),
        (["1 2 3\nFim...¦"], ["1 2 3\n"]),
        (["PRIMOS\nn: ¦", "PRIMOS\nn: ¦2\n"], ["", "2\n"]),
        (["Saldo: 0\n¦Saldo: 50\n¦Saldo: 20\n"], ["Saldo: 50\nSaldo: 20\n"]),
        (["Um ¦Outro ¦maior\n"], ["maior\n"]),
        (["Primeiro nome\n¦Segundo nome\n¦Ana\n"], ["Ana\n"]),
        (["Valores ¦par ¦ímpar \n"], ["par\nímpar\n"]),
        (
            ["a? ¦Soma parcial ~11\n¦Total ~3\n", "a? ¦Soma parcial ~11\n¦Total ~4\n"],
            ["Soma parcial 11\nTotal 3\n", "Soma parcial 11\nTotal 4\n"],
        ),
        (["n: ¦par. Pressione Enter para sair...¦"], ["par.\n"]),
        (["n: ¦soma ~11, mais? ¦"], ["n: soma 11, mais? "]),
        (["¦ 1  2\n\n"], [" 1  2\n\n"]),
    ],
)
def test_a_solutions_prompts_are_dropped_and_its_results_kept(transcripts, answers):
    source = re.sub(r"(?<=~)[0-9]+", "", " ".join(transcripts))  # ~ marks a computed number.
    runs = []
    for parts in (text.replace("~", "").split("¦") for text in transcripts):
        offsets = tuple(len("".join(parts[:at])) for at in range(1, len(parts)))
        runs.append(("".join(parts), checker.Reads(offsets, source)))
    assert checker.without_prompts(runs) == answers
