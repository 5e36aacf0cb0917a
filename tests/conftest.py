import gc
import os
import shutil
import signal
import sys
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from grader import Progress
from grader.app.session import Session
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Tier
from grader.sandbox.tiers import probe
from sound_problem import make_sound_problem
from support import TESTS, make_problem, path_with_a_plain_python, unavailable

# The folders and files whose tests run few programs, for `pytest -m quick`.
QUICK = (
    *("checker/", "generators/", "grading/", "programs/", "reference/", "similarity/"),
    *("statements/", "storage/", "test_docs", "test_translations", "cli/test_mistakes"),
    *("classroom/test_intake", "classroom/test_layouts", "classroom/test_lateness"),
    *("classroom/test_moodle_groups", "classroom/test_canvas_gradebook"),
    "classroom/test_identities",
    *("classroom/test_unsettled", "exchange/test_import", "exchange/test_convert_scores"),
    *("judging/test_keys", "judging/test_saved_tests", "judging/test_scoring"),
    *("problem/test_hints", "problem/test_plain_folders", "problem/test_reading_tests"),
    *("testdata/test_plan", "web/test_last_code", "workspace/test_settings"),
)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure():
    # Else each worker, and each run of the command, would compile all its modules.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _is_quick(path):
    return path.relative_to(TESTS).as_posix().startswith(QUICK)


def pytest_ignore_collect(collection_path, config):
    """Spare the quick tier the import of all the other files."""
    if config.option.markexpr == "quick" and collection_path.name.startswith("test_"):
        return not _is_quick(collection_path) or None
    return None


def pytest_collection_finish():
    gc.freeze()  # Else each full collection would walk through every test and module.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the quick tier. The longest test goes first, so that no worker finishes it alone."""
    for item in items:
        if _is_quick(item.path):
            item.add_marker("quick")
    items.sort(key=lambda item: item.path.name != "test_installed.py")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for all of xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session", autouse=True)
def _own_environment(shared_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(shared_folder / "cache"))
        patch.setenv("PATH", path_with_a_plain_python())
        patch.setenv("LANGUAGE", "en")
        patch.setenv("COLUMNS", "80")
        patch.delenv("NO_COLOR", raising=False)
        yield


@pytest.fixture(autouse=True)
def _outside_any_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def _working(name):
    sandbox = Sandbox(Tier(name))
    obstacle = probe(sandbox)
    sandbox.close()
    if obstacle:
        unavailable(f"{name}: {obstacle}")
    return name


@pytest.fixture(scope="session", params=["namespaces", "landlock"])
def isolating_tier(request):
    return _working(request.param)


@pytest.fixture(scope="session", params=["namespaces", "landlock", "none"])
def tier(request):
    return _working(request.param)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def session(stack):
    return stack.enter_context(Session(Progress(), jobs=1))


@pytest.fixture
def snapshot_of(stack):
    def opened(folder):
        session = stack.enter_context(Session(Progress(), jobs=1))
        return stack.enter_context(session.open(session.read(folder)))

    return opened


@pytest.fixture
def chromium():
    return shutil.which("chromium") or unavailable("chromium is not installed")


@pytest.fixture
def browser(chromium, stack):
    """Chromium's headless shell where there is one: the same engine, at half the cost."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium-headless-shell") or chromium
    return stack.enter_context(sync_playwright()).chromium.launch(executable_path=program)


@pytest.fixture
def problem(tmp_path):
    return make_problem(tmp_path / "sum")


@pytest.fixture(scope="session")
def _sound(tmp_path_factory, _own_environment):
    return make_sound_problem(tmp_path_factory.mktemp("sound"))


@pytest.fixture
def sound(_sound, tmp_path):
    return shutil.copytree(_sound, tmp_path / "total")
