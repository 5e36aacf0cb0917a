import io
import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

import generators
from generators import Random, arrays, graphs, grids, strings, trees
from support import TESTS, unavailable

EVERY_SHAPE = TESTS / "generators/every_shape.py"
MANUAL = TESTS.parent / "docs/authoring-library.md"
PINNED = "a11353d8cc573dce9c80d75177b2106deb587791627162e3c4bde2792a50f314"


@pytest.mark.parametrize("python", [sys.executable, "pypy3"], ids=["cpython", "pypy"])
def test_every_python_makes_the_pinned_bytes(python):
    """A change to an existing call changes the tests of problems written with the library."""
    if not shutil.which(python):
        unavailable(f"{python} is not installed")
    environment = {**os.environ, "PYTHONPATH": str(TESTS.parent), "PYTHONHASHSEED": "random"}
    printed = subprocess.check_output([python, "-B", EVERY_SHAPE], env=environment, text=True)
    assert printed.strip() == PINNED


class Constant(Random):
    """A stream that a shrinker could make. It has no bits, so any other source of choice fails."""

    def __init__(self, largest):
        self.largest = largest

    def _draw(self, bound):
        return bound - 1 if self.largest else 0

    def _draws(self, count, bound):
        return [self._draw(bound)] * count


@pytest.mark.parametrize("largest", [False, True])
def test_no_shape_waits_for_a_lucky_draw(largest):
    for function, args in runpy.run_path(EVERY_SHAPE)["calls"]():
        made = function(Constant(largest), *args)
        assert made == function(Constant(largest), *args)
        if function is not grids.maze:
            assert len(made) == len(function(Random(1), *args))


def test_draws_of_zero_give_simple_shapes():
    rng = Constant(largest=False)
    assert arrays.integers(rng, 3, 1, 99, "log_uniform") == [1, 1, 1]
    assert arrays.permutation(rng, 4, "derangement") == [2, 3, 4, 1]
    assert arrays.parts(rng, 3, 9) == [1, 1, 7]
    assert strings.word(rng, 3) + strings.brackets(rng, 4) == "aaa(())"
    assert grids.maze(rng, 2, 2, "scattered") == ["..", ".."]
    assert graphs.edges(rng, 9, 3) == [(1, 2), (1, 3), (2, 3)]


def test_the_manual_s_generator_satisfies_its_validator(monkeypatch, capsys):
    generator, validator = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    [command] = re.findall(r"`python3 (cases\.py .*?)`", MANUAL.read_text())
    [report] = re.findall(r"```text\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    monkeypatch.setattr(sys, "argv", ["cases.py", "numbers", "n=3", "kind=sorted"])
    exec(generator, {"__name__": "__main__"})
    assert len(capsys.readouterr().out.split()) == 4
    monkeypatch.setattr(sys, "argv", command.split())
    exec(generator, {"__name__": "__main__"})
    made = capsys.readouterr().out.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(made)))
    monkeypatch.setattr(sys, "argv", ["validate.py", "max_n=5"])
    monkeypatch.setenv("GRADER_REPORT_BOUNDS", "1")
    with pytest.raises(SystemExit, match="42"):
        exec(validator, {"__name__": "__main__"})
    assert capsys.readouterr().out.startswith(report)


def test_the_manual_has_every_public_name_and_kind():
    names = [*generators.__all__, *(name for name in dir(generators.Reader) if name[0] != "_")]
    for module in (arrays, graphs, grids, strings, trees):
        names += module.__all__
        for name in module.__all__:
            if isinstance(kinds := getattr(module, name), tuple):
                names += kinds
    assert set(names) - set(re.findall(r"`(\w+)", MANUAL.read_text())) == set()
