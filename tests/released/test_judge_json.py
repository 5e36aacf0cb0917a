"""`grader judge --json` gives what was recorded, for each shipped problem."""

import fcntl
import json

import pytest
from released.record_judge import CALLS, RECORDED, prepare, steady_part

from support import need, run

ADDED_SINCE = {"plain_words"}  # A later release may add keys to a result.


@pytest.fixture(scope="module")
def problems(shared_folder):
    """The shipped problems, which are generated once for the whole suite."""
    workspace = shared_folder / "workspace"
    with open(shared_folder / "workspace.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not workspace.exists():
            assert run("init", workspace).returncode == 0
            assert run("generate", cwd=workspace).returncode == 0
    return workspace / "problems"


def as_text(values):
    """Return JSON text, in which 40 and 40.0 differ, and a difference is shown by line."""
    return json.dumps(values, indent=1, sort_keys=True)


@pytest.mark.parametrize("call", CALLS)
def test_the_json_is_as_recorded(call, problems, tmp_path):
    for language in ("c", "cpp", "python"):
        need(language)
    recorded = [json.loads(line) for line in (RECORDED / f"{call}.jsonl").read_text().splitlines()]
    now = [
        {key: value for key, value in new.items() if key in old or key not in ADDED_SINCE}
        for new, old in zip(
            steady_part(run(*prepare(call, problems, tmp_path))), recorded, strict=True
        )
    ]
    assert as_text(now) == as_text(recorded)
