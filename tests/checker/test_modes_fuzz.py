"""What must hold of the comparisons on any text."""

from hypothesis import given, settings
from hypothesis import strategies as st

import checker

PIECES = [
    *("0", "1", "2", "11", "-3", "7,5", "7.50", "1.234,5", "1e-999", "9E999", "9" * 40, "٣", "²", "½"),
    *" \n\r\t:?.,;=-+<>()[]#%^ºx",
    *("\x1b[2J", "\u0301", "\u2212", "\u00a0", "\x85", "\x1c", "ß", "...", "_", "'"),
    *("Digite ", "Nota ", " de ", " e ", " ou ", "é ", "não ", "sim", "par", "ímpar", "das ", "Fim"),
    " notas de ",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
MODES = st.sampled_from(["tokens", "exact", "words", "numbers"])
NUMBERS = st.lists(st.integers(-20, 20), min_size=1, max_size=4)
LABELS = st.sampled_from(["", "Soma: ", "O valor é ", "r = ", "Será ", "ou "])


def holds_on_any_text(mode, answer, given, output, cuts):
    learnt = checker.survey([(answer, given), (output, given), (answer + given, None)])
    expected = checker.Expected(answer, given, **learnt)
    reads = checker.Reads(tuple(cut % (len(output) + 1) for cut in cuts), given)
    assert checker.find_mismatch(mode, expected, answer) is None
    for mismatch in (checker.find_mismatch(mode, expected, output, each) for each in (None, reads)):
        assert mismatch is None or 0 <= mismatch.line <= output.count("\n") + 1
    assert checker.needs_reads(mode, expected, output) in (True, False)
    [kept] = checker.without_prompts([(output, reads)])
    assert sum(map(str.isdigit, kept)) <= sum(map(str.isdigit, output))


@settings(max_examples=200)
@given(MODES, TEXTS, TEXTS, TEXTS, st.lists(st.integers(0, 99), max_size=4))
def test_any_text_gets_a_verdict_and_an_answer_passes(mode, answer, given, output, cuts):
    holds_on_any_text(mode, answer, given, output, cuts)


@settings(max_examples=100)
@given(NUMBERS, NUMBERS, LABELS, st.sampled_from([" ", ", ", "\n"]))
def test_a_line_of_results_is_right_for_one_answer_only(answer, printed, label, gap):
    output = gap.join(f"{label}{number}" for number in printed) + "\n"
    is_right = checker.matches("numbers", " ".join(map(str, answer)), output, "99 98")
    assert is_right == (answer == printed)
