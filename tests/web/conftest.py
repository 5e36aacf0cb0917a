import os
from contextlib import closing

import pytest

from forking import CHEAP_HASHES
from serving import School, make_workspace


@pytest.fixture(scope="session")
def school(tmp_path_factory, _own_environment):
    """One server for all tests. Each makes its own students, contests and problem to edit."""
    workspace = make_workspace(tmp_path_factory.mktemp("school") / "course")
    with closing(School(workspace, env=os.environ | {CHEAP_HASHES: "1"})) as school:
        yield school
        assert "grader itself failed" not in school.server.said()


@pytest.fixture
def workspace(tmp_path):
    return make_workspace(tmp_path / "course")


@pytest.fixture
def own_school(workspace, stack):
    return lambda *options, **more: stack.enter_context(
        closing(School(workspace, *options, **more))
    )
