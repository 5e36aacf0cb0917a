"""The package as users get it: built, installed outside the checkout, and run without root."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import NOBODY, TESTS, files_under, unavailable

NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "bin", "*.mo", "*.so", "dist")
SERVING = """
import pathlib, serving
school = serving.School(serving.make_workspace(pathlib.Path("course").resolve()), fresh=True)
try:
    [ana], contest = school.students(1), school.contest()
    assert serving.verdict_of(ana, serving.send(ana, contest, serving.WRONG).location) == "WA"
finally:
    school.close()
"""


def python_for_anybody():
    for python in (sys._base_executable, "/usr/bin/python3"):
        check = [python, "-c", "import sys, venv; assert sys.version_info >= (3, 11)"]
        try:
            if not subprocess.run(check, capture_output=True, cwd="/", **NOBODY).returncode:
                return python
        except OSError:
            continue
    return unavailable("no Python 3.11 that an ordinary user can run")


@pytest.fixture
def top():
    """Not pytest's own folder, which only its owner can enter."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def test_an_ordinary_user_of_the_installed_package(top):
    shutil.copytree(TESTS.parent, top / "source", ignore=NOT_SOURCE)
    subprocess.run([python_for_anybody(), "-m", "venv", "--without-pip", top / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", top / "venv", "install", "-q", "--no-compile"]
    pip += ["--retries", "1", f"{top}/source[pdf,web]", "pytest", "hypothesis", "pypdf"]
    if (installed := subprocess.run(pip, capture_output=True, text=True)).returncode:
        unavailable(f"pip could not install it: {installed.stderr[-1000:]}")
    shutil.move(top / "source/tests", top)
    shutil.move(top / "source/benchmarks", top / "tests")
    shutil.rmtree(top / "source")
    home = top / "home"
    home.mkdir()
    if NOBODY:
        os.chown(home, NOBODY["user"], NOBODY["group"])

    def as_user(*command):
        env = {
            "PATH": f"{top}/venv/bin:/usr/bin:/bin:/usr/local/bin",
            "HOME": str(home),
            "LANG": "C.UTF-8",
        }
        env |= {"PYTHONPATH": str(top / "tests"), "CI": os.environ.get("CI", "")}
        # Only the modules in use are compiled, and the installation stays read-only.
        env |= {"PYTHONPYCACHEPREFIX": str(home / "bytecode")}
        env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True, **NOBODY)
        assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-2000:]
        return done.stdout

    [shipped] = top.glob("venv/lib/*/site-packages/grader/shipped")
    for data in (shipped, shipped.with_name("workspace")):  # as a plain `pip install` leaves them
        subprocess.run([top / "venv/bin/python", "-m", "compileall", "-qq", data])
    assert list(shipped.rglob("__pycache__"))
    before = files_under(shipped)
    assert not list(shipped.glob("problems/*/data/secret"))
    (home / "class").mkdir()
    shutil.copy(top / "tests/plain/estojo/plain.c", home / "class/ana.c")
    as_user("grader", "class", "class", "--problem", "estojo", "--out", "grades")
    assert json.loads((home / "grades/results.jsonl").read_text())["score"] == 100
    as_user("grader", "judge", "lista1:fila", shipped / "problems/lista1/solutions/fila.py")
    as_user("grader", "new", "week", "--kind", "list")
    as_user("grader", "new", "mine")
    as_user("grader", "verify", "mine")
    as_user("grader", "statement", "mine", "varal", "--out", "both.pdf")
    as_user("python", "-c", SERVING)
    assert files_under(shipped) == before
    assert "Opções" in as_user("env", "LANGUAGE=pt_BR", "grader", "--help")

    options = ["-q", "-p", "no:cacheprovider", "--import-mode=importlib"]
    assert " passed" in as_user("pytest", *options, f"{top}/tests/languages/kotlin_project.py")
    if NOBODY:  # Otherwise the rest of the suite is an ordinary user's already.
        guarantees = [
            *("sandbox/test_isolation.py", "sandbox/test_leftovers.py"),
            "languages/test_languages.py::test_the_example_passes",
            "statements/test_faults.py",  # This Python may be an older one.
        ]
        options += ["-k", "not none and not killed_launcher"]  # Those are the same for any user.
        assert " passed" in as_user("pytest", *options, *(f"{top}/tests/{g}" for g in guarantees))
