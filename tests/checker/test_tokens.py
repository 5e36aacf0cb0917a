import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker import Tokens, WrongAnswerError


def arriving(*pieces):
    """Asking for more than these would block in an interaction, and fails here."""
    waiting = list(pieces)
    return Tokens(lambda size: waiting.pop(0))


def tokens(data, step=1 << 16):
    return arriving(*(data[at : at + step] for at in range(0, len(data), step)), b"")


def complaint(read, *arguments):
    with pytest.raises(WrongAnswerError) as caught:
        read(*arguments)
    assert caught.value.team == ""
    return str(caught.value)


@pytest.mark.parametrize("step", [1, 3, 100])
def test_spacing_and_spelling_are_forgiven(step):
    text = tokens(" +007\t-0\r\n\n1e-3 .5 sim não\r\n\r\n  a  b \r\n1\f2\v3".encode(), step)
    assert (text.integer(7, 7), text.integer(), text.real(), text.real(0, 1)) == (7, 0, 0.001, 0.5)
    assert (text.choice(["SIM", "NAO"]), text.word(), text.line()) == ("SIM", "não", "a  b")
    assert (text.at_end(), text.integers(3), text.at_end()) == (False, [1, 2, 3], True)
    text.end()


@pytest.mark.parametrize("kind", ["integer", "real"])
@pytest.mark.parametrize(
    "word", ["1_0", "nan", "inf", "0x1", "٣", "²", "-", "--1", "1-", "1,5", "1\0", "\x1c1", "1e999"]
)
def test_what_only_python_takes_for_a_number_is_refused(kind, word):
    message = complaint(getattr(tokens(f"\n {word} ".encode()), kind), 0, 99, "K")
    assert message.startswith("line 2, column 2: expected a")
    assert message.endswith(f" for K, found {word!r}")


@pytest.mark.parametrize(
    ("data", "method", "arguments", "message"),
    [
        (b"11", "integer", (1, 10, "N"), "line 1, column 1: N must be in 1..10, found '11'"),
        (b"1.0", "integer", (), "expected an integer for the value, found '1.0'"),
        (b"1.5", "real", (0, 1), "must be in 0..1, found '1.5'"),
        (b"1e300", "real", (), "must be in -1e+30..1e+30"),
        (b"9" * 400, "integer", (), "must be in -1e+30..1e+30"),
        (b"0" * 10**6, "integer", (), "longer than 4000 bytes: '000000000000000000000000'..."),
        (b"1 2\n", "integers", (10**18,), "line 2, column 1: expected an integer for the value, found the end of the output"),
        (b"\xff\xfe", "word", (), "expected UTF-8 text"),
        (b"a \xc3", "line", (), "expected UTF-8 text"),
        (b" \n", "line", (), "expected a line for the value, found the end"),
        (b"\x1b[2J", "choice", ("?!",), r"expected '?' or '!' for the value, found '\x1b[2J'"),
        (b"\n\n  more", "end", (), "line 3, column 3: expected nothing more, found 'more'"),
    ],
    ids=lambda value: str(value)[:20],
)  # fmt: skip
def test_a_fault_is_placed_and_named(data, method, arguments, message):
    assert message in complaint(getattr(tokens(data), method), *arguments)


@pytest.mark.parametrize("method", ["integer", "real", "word", "line", "end"])
def test_a_huge_token_is_refused_before_its_end(method):
    text = arriving(*[b"7" * (1 << 16)] * 257)
    assert len(complaint(getattr(text, method))) < 200


def test_nothing_is_awaited_past_the_whitespace_after_a_token():
    assert arriving(b"1", b"2\n").integer() == 12
    assert arriving(b"1 2", b" 3 ").integers(3) == [1, 2, 3]
    assert arriving(b"\n", b"a b\n").line() == "a b"
    assert arriving().integers(0) == []


def test_an_exact_choice_comes_before_one_in_another_case():
    assert tokens(b"a").choice("Aa") == "a"


def test_the_rest_can_be_skipped():
    text = tokens(b"1 \xff junk", 2)
    text.skip_rest()
    assert text.at_end()


WORDS = st.sampled_from([b"1", b"-5", b"+30", b"007", b"99", b"1_0", b"-", b"", b"0" * 4001])
BLANKS = st.sampled_from([b" ", b"\n", b"\r\n", b" " * 30])


@settings(max_examples=150)
@given(st.lists(st.tuples(WORDS, BLANKS), max_size=8), st.integers(0, 6), st.integers(1, 9000))
def test_many_integers_read_as_one_at_a_time_however_they_arrive(words, count, step):
    def outcome(text, read):
        try:
            return read(text), text.at_end() or text.word()
        except WrongAnswerError as error:
            return str(error)

    data = b"".join(word + blank for word, blank in words)
    assert outcome(tokens(data, step), lambda text: text.integers(count, -9, 50)) == outcome(
        tokens(data), lambda text: [text.integer(-9, 50) for _ in range(count)]
    )
