"""The digest by which students with the same wrong output are found."""

from io import BytesIO

import pytest

from grader.judging.cases import _with_output_digest
from grader.model.results import CaseResult, Verdict

WRONG = CaseResult(name="secret/1", verdict=Verdict.WA)


@pytest.mark.parametrize("printed", ["", "0\n", "-1", "0.00", "[]", "None", "'não'"])
def test_what_unrelated_mistakes_print_has_none(printed):
    assert not _with_output_digest(WRONG, BytesIO(printed.encode())).output_digest


@pytest.mark.parametrize("printed", ["107\n", "0.01", "[1, 2]", "a soma deu errado"])
def test_another_wrong_output_has_one_that_the_json_leaves_out(printed):
    result = _with_output_digest(WRONG, BytesIO(printed.encode()))
    assert result.output_digest
    assert result.as_dict() == WRONG.as_dict()
