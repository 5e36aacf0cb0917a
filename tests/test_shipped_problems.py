"""The shipped problems, generated from nothing in a new workspace. .ci/run also verifies them."""

import fcntl
import shutil
from pathlib import Path

import pytest

import grader
from grader.workspace.folders import shipped_folder
from support import LANGUAGES, QUICK_LANGUAGES, TESTS, need, run

PROBLEMS = shipped_folder() / "problems"
NAMES = ["estojo", "penalidade"]


@pytest.fixture(scope="module")
def problems(shared_folder):
    workspace = shared_folder / "workspace"
    with open(shared_folder / "workspace.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not workspace.exists():
            assert run("init", workspace).returncode == 0
            assert run("generate", cwd=workspace).returncode == 0
    return workspace / "problems"


@pytest.mark.parametrize("name", NAMES)
def test_generation_gives_the_committed_bytes(name, problems):
    manifest = f"{name}/generators/tests.sha256"
    assert (problems / manifest).read_text() == (PROBLEMS / manifest).read_text()


def test_another_python_gives_the_same_bytes():
    need("pypy")
    Path("config.yaml").write_text("languages: {pypy: {extensions: [.py]}}")
    done = run("generate", "--check", PROBLEMS / "estojo")
    assert done.returncode == 0, done


@pytest.mark.parametrize("language", QUICK_LANGUAGES)
@pytest.mark.parametrize("name", NAMES)
def test_a_plain_solution_passes_the_heaviest_tests(name, language, problems, tmp_path):
    need(language)
    problem = tmp_path / name
    (problem / "data/secret").mkdir(parents=True)
    for settings in ("problem.yaml", "grader.yaml"):
        shutil.copy(problems / name / settings, problem)
    inputs = sorted((problems / name).glob("data/secret/**/*.in"), key=lambda p: p.stat().st_size)
    for given in {inputs[-1], *(path for path in inputs if path.stem.endswith("most-twos"))}:
        shutil.copy(given, problem / "data/secret")
        shutil.copy(given.with_suffix(".ans"), problem / "data/secret")
    [source] = (TESTS / "plain" / name).glob("*" + Path(LANGUAGES[language].source).suffix)
    result = grader.judge(problem, source, language=language, jobs=1)
    assert result.verdict == "AC", result.message
    assert (result.allowance is None) == (language in ("c", "cpp", "pascal", "rust"))


def test_penalidade_reaches_its_bounds(problems):
    inputs = list(problems.glob("penalidade/data/secret/*/*.in"))
    large = [path for path in inputs if path.read_bytes().startswith(b"1000\n")]
    assert len(large) >= 8
    assert sum(b" 0 0 " in path.read_bytes() for path in large if "maze" in path.name) >= 3
    assert max(int(path.with_suffix(".ans").read_text()) for path in large) == 6 * 1999
    assert any(path.read_bytes().startswith(b"1\n") for path in inputs)


def test_estojo_has_every_answer_at_both_ends(problems):
    inputs = {p: p.read_text().split() for p in problems.glob("estojo/data/secret/*.in")}
    seen = {(words[0], p.with_suffix(".ans").read_text().strip()) for p, words in inputs.items()}
    assert {(n, answer) for n in ("2", "50") for answer in "0123"} <= seen
    assert {"0", "100000"} <= {word for words in inputs.values() for word in words}
