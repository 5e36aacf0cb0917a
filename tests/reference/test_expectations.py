import pytest

from reference import expectation_for


@pytest.mark.parametrize(
    ("folder", "verdicts", "met"),
    [
        ("accepted", "AC AC", True),
        ("accepted", "AC WA", False),
        ("accepted", "", False),
        ("wrong_answer", "AC WA", True),
        ("wrong_answer", "AC", False),
        ("wrong_answer", "WA TLE", False),
        ("run_time_error", "AC MLE", True),
        ("brute_force", "TLE RTE", True),
        ("brute_force", "TLE WA", False),
        ("rejected", "WA JE", False),
    ],
)
def test_folders(folder, verdicts, met):
    assert expectation_for(folder).is_met_by(verdicts.split()) == met


def test_another_folder_promises_nothing():
    assert expectation_for("drafts") is None
