import pytest

from grader.stress.shapes.near_copies import NearCopies

LIST = b"9\n31 4 15 92 65 35 89 79 32\n"
CASES = b"3\n4\n17 5 23 8\n1\n6\n5\n40 2 19 77 3\n"
LARGE = b"60000\n" + b" ".join(b"%d" % (n * n % 99991) for n in range(60000))


@pytest.mark.parametrize(
    ("test", "given"),
    [
        (b"5", b"5.0\n"),
        (b"1 2\n", b"\xef\xbb\xbf+1\r\n02 "),
        (b"6 1 2", b"1 2 6"),
        (LIST, LIST.replace(b"92", b"0")),
        (LIST, b"8\n31 4 15 65 35 89 79 32\n"),
        (LIST, b"9\n4 15 31 32 35 65 79 89 93\n"),
        (LIST, b"14\n1 1 1 31 4 15 92 65 35 89 79 1 1 1\n"),
        (CASES, b"1\n4\n17 5 23 8\n"),
        (b"paralelepipedo", b"Paralelepipeda"),
        (b"2\no rato roeu a roupa\nsim\n", b"1\no rato roeu a roupa\n"),
        (LARGE, LARGE.replace(b"60000\n0", b"60000\n7")),
        (LARGE, b"8\n9 16 25 36 49 64 81 100\n"),
    ],
    ids=range(12),
)
def test_a_near_copy_is_found(test, given):
    assert given in NearCopies([b"0\n", test])


@pytest.mark.parametrize(
    ("test", "given"),
    [
        (b"7", b"8"),
        (b"5", b"-5"),
        (b"5", b"50"),
        (b"10 5", b"10 6"),
        (b"1 2 3", b"1 2 2"),
        (b"1000000000", b"100000000"),
        (b"5\n3 1 4 5 2\n", b"5\n2 5 1 3 4\n"),
        (LIST, b"3\n31 4 15\n"),
        (CASES, b"1\n1\n6\n"),
        (b"40\n" + b"1 " * 40, b"9\n" + b"1 " * 9),
    ],
    ids=range(10),
)
def test_what_chance_would_give_is_no_copy(test, given):
    assert given not in NearCopies([test])


def test_a_line_that_every_test_has_is_no_secret():
    tests = [b"ABCDEFGHIJKLMNOPQ\n%d %d\n%d %d\n" % (n, n + 1, 2 * n, n * n) for n in (11, 25, 37)]
    assert b"ABCDEFGHIJKLMNOPQ\n1 5\n3 3\n" not in NearCopies(tests)
