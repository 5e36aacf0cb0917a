import io
import subprocess
import sys
from pathlib import Path

import pytest

import generators
from generators import Random, Reader, generate, validate


def row(rng: Random, n: int, high: int = 99) -> list[list[int]]:
    if n < 1:
        raise ValueError("n must be positive")
    return [[n], rng.integers(n, 0, high)]


def echo(rng: Random, *, share: "float", word: "str" = "é", flag: "bool" = False) -> str:
    return f"{share!r} {word} {flag!r}"


def picture(rng: Random, lines: tuple[str, ...] = ("#.", ".#")) -> tuple[str, ...]:
    return lines


def check(reader: Reader, high: int = 9) -> None:
    (value,) = reader.integer_line(1, 0, high, "N")
    reader.require(value % 2 == 0, "N must be even")


@pytest.mark.parametrize(
    ("words", "output"),
    [
        ("row n=3 high=0", "3\n0 0 0\n"),
        ("row n=1 seed=7", f"1\n{Random(7).integer(0, 99)}\n"),
        ("row n=1", f"1\n{Random(0).integer(0, 99)}\n"),
        ("echo share=1", "1.0 é False\n"),
        ("echo flag=true word=a=b share=0.5", "0.5 a=b True\n"),
        ("picture", "#.\n.#\n"),
    ],
)
def test_generate_prints_the_chosen_shape(
    words: str,
    output: str,
    monkeypatch: pytest.MonkeyPatch,
    capsysbinary: pytest.CaptureFixture[bytes],
) -> None:
    monkeypatch.setattr(sys, "argv", ["shapes.py", *words.split()])
    generate(row, echo, picture)
    assert capsysbinary.readouterr().out == output.encode()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "no shape given (choose from: row, echo, picture)"),
        ("rows", "unknown shape 'rows' (choose from: row, echo, picture)"),
        ("row", "row needs a value for n"),
        ("echo", "echo needs a value for share"),
        ("row 3", "expected key=value, got '3'"),
        ("row n=1 n=2", "n is given twice"),
        ("row n=1 m=2", "row has no option 'm' (it has: n, high)"),
        ("row n=1.5", "n must be an integer, got '1.5'"),
        ("row n=0", "n must be positive"),
        ("row n=1 seed=-1", "seed must be a non-negative integer, got '-1'"),
        ("echo share=x", "share must be a number, got 'x'"),
        ("echo share=1 flag=no", "flag must be true or false, got 'no'"),
        ("picture lines=x", "the parameter lines must be annotated as int, float, bool or str"),
    ],
)
def test_generate_refuses_bad_arguments_in_one_line(
    words: str, message: str, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(sys, "argv", ["folder/shapes.py", *words.split()])
    with pytest.raises(SystemExit) as raised:
        generate(row, echo, picture)
    assert raised.value.code == 2
    assert capsys.readouterr() == ("", f"shapes.py: {message}\n")


@pytest.mark.parametrize(
    ("words", "data", "status", "message"),
    [
        ("", b"8\n", 42, ""),
        ("high=4", b"8\n", 43, "line 1, column 1: N must be in 0..4, found '8'\n"),
        ("", b"7\n", 43, "N must be even (after reading line 1)\n"),
        ("", b"8\n8\n", 43, "line 2, column 1: expected the end of the file, found '8'\n"),
        ("low=4", b"8\n", 2, "validate.py: check has no option 'low' (it has: high)\n"),
    ],
)
def test_validate_exits_with_its_verdict(
    words: str,
    data: bytes,
    status: int,
    message: str,
    monkeypatch: pytest.MonkeyPatch,
    capsys: pytest.CaptureFixture[str],
) -> None:
    monkeypatch.setattr(sys, "argv", ["validate.py", *words.split()])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    with pytest.raises(SystemExit) as raised:
        validate(check)
    assert (raised.value.code, capsys.readouterr().err) == (status, message)


@pytest.mark.parametrize(
    ("names", "unwanted"),
    [
        ("Random, generate", "generators._reader generators.arrays generators.graphs"),
        ("Reader, validate", "random generators._bounds generators._read_edges"),
        ("Reader, Random, validate, generate, arrays, strings, grids, trees, graphs", ""),
    ],
)
def test_importing_the_library_loads_no_needless_module(names: str, unwanted: str) -> None:
    code = f"from generators import {names}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=Path(generators.__file__).parent.parent, text=True
    ).split()
    assert "generators" in loaded
    assert not {"typing", "re", "inspect", "argparse", *unwanted.split()} & set(loaded)


def bounded(reader: Reader) -> None:
    n, _, _ = reader.line((1, 2, "N"), (0, 1e9, "M\tor\nK"), (0, 9))
    for size in range(1, n + 1):
        reader.integer_line(size, 0, size, "A")
    reader.integer_line(0, 0, 1, "absent")
    reader.word(1, 3, "ab", "S")
    reader.space()
    reader.real(-0.5, 1, (0, 2), "X")
    reader.space()
    reader.integer(5, 7, "Y")
    reader.space()
    reader.text_line(0, 3, "ab ", "T")
    reader.grid(1, 1, "#")
    reader.tree(2, (3, 4, "W"))


BOUNDED = b"2 0 9\n1\n1 1\n\nab -0.5 7 a b\n#\n1 2 3\n"
REPORT = """\
bound|N|1|2|0|1
bound|M or K|0|1000000000|1|0
bound|A|0|*|0|1
bound|the length of S|1|3|0|0
bound|X|-0.50|1.00|1|0
bound|Y|5|7|0|1
bound|the length of T|0|3|0|1
bound|W|3|4|1|0
"""


@pytest.mark.parametrize(
    ("setting", "data", "status", "report"),
    [("1", BOUNDED, 42, REPORT), ("", BOUNDED, 42, ""), ("1", BOUNDED + b"\n", 43, "")],
    ids=["asked", "not asked", "invalid"],
)
def test_bounds_are_reported_on_request(setting, data, status, report, monkeypatch, capsys):
    monkeypatch.setenv("GRADER_REPORT_BOUNDS", setting)
    monkeypatch.setattr(sys, "argv", ["validate.py"])
    for _ in range(2):  # Nothing carries over to a second run in the same process.
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        with pytest.raises(SystemExit) as raised:
            validate(bounded)
        assert (raised.value.code, capsys.readouterr().out) == (status, report.replace("|", "\t"))
