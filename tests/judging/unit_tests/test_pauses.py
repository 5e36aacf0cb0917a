"""A pause within a function that unit tests call."""

from pathlib import Path

import pytest

import grader
from support import make_exercise, write

SOLUTION = "def dobro(x): return 2 * x\ndef pede(): return int(input('n: '))\n"
PAUSES = """\
import os
def dobro(x):
    input("Enter para continuar")
    os.system("pause")
    return 2 * x
def pede():
    n = int(input("n: "))
    fim = input()
    return n
"""
READS = "def dobro(x): return 2 * int(input() or x)\ndef pede():\n  while True: input()\n"
UNITTEST = """\
import unittest
from unittest.mock import patch
from solucao import dobro, pede
class T(unittest.TestCase):
    def test_a(self):
        for n in range(3): self.assertEqual(dobro(n), 2 * n)
    def test_b(self):
        with patch("builtins.input", side_effect=["7"]): self.assertEqual(pede(), 7)
"""
PYTEST = """\
import io
from solucao import dobro, pede
def test_a(capsys):
    assert (dobro(1), dobro(2), capsys.readouterr().out) == (2, 4, "")
def test_b(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("7\\n"))
    assert (pede(), capsys.readouterr().out) == (7, "n: ")
"""


@pytest.mark.parametrize("suite", [UNITTEST, PYTEST], ids=["unittest", "pytest"])
def test_a_pause_costs_nothing_but_a_read_that_is_used_fails(suite):
    folder = make_exercise(Path("e"), "unit_tests: test_e.py\n", SOLUTION)
    write(folder / "test_e.py", suite)
    assert grader.judge(folder, write("ana.py", PAUSES)).score == 100
    if suite is UNITTEST:
        assert grader.judge(folder, write("bia.py", READS)).score == 0
