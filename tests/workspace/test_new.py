"""`grader new`, and the problems that it writes."""

import errno
import os
import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from grader.workspace import scaffold
from support import files_under, run, run_json, write


def settings_of(folder):
    return yaml.safe_load(Path(folder, "problem.yaml").read_text())


def suggested(done):
    lines = done.stdout.splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("  grader ")]


@pytest.mark.parametrize(
    ("kind", "language"),
    [("simple", "en"), ("subtasks", "pt"), ("checker", "en"), ("interactive", "pt")],
)
def test_each_kind_verifies_at_once(kind, language):
    made = run("new", "soma", "--kind", kind, env={"LANGUAGE": language})
    assert (made.returncode, made.stderr) == (0, "")
    with open("soma/generators/plan.yaml", "a") as plan:  # A hundred random trials take too long.
        plan.write("stress: [{generator: cases.py, args: [uniform, n=1..2, low=0, high=1]}]\n")
    before = files_under(Path("soma"))
    explained = tuple(line.split()[0] for line in made.stdout.splitlines() if line)
    assert [name for name in before if not name.startswith(explained)] == [".gitignore"]
    assert max(map(len, made.stdout.splitlines())) <= 80

    report = run_json("verify", "soma")
    assert (report["ok"], report["findings"]) == (True, [])
    assert {each["verdict"] for each in report["submissions"]} == {"AC", "WA"}
    assert before.items() <= files_under(Path("soma")).items()


def test_the_suggested_commands_work_from_within_a_workspace():
    write("config.yaml", "format: 1")
    Path("notes").mkdir()
    commands = suggested(run("new", "soma", cwd="notes"))
    assert [command[:2] for command in commands] == [
        [verb, "soma"] for verb in ("generate", "verify", "judge")
    ]
    assert "/data/secret/" in Path("problems/soma/.gitignore").read_text()
    assert run(*commands[-1], cwd="notes").returncode == 0


def test_a_path_is_taken_as_given_and_quoted():
    write("config.yaml", "format: 1")
    assert suggested(run("new", "./-a b/soma/"))[0] == ["generate", "./-a b/soma"]
    assert settings_of("-a b/soma")["name"] == {"en": "Soma"}


def test_the_statement_and_the_guide_are_in_the_reader_s_language():
    assert "o enunciado" in run("new", "010", env={"LANGUAGE": "pt_BR"}).stdout
    assert os.listdir("010/statement") == ["problem.pt-BR.md"]
    assert settings_of("010")["name"] == {"pt-BR": "010"}


@pytest.mark.parametrize("kind", ["simple", "subtasks", "checker", "interactive"])
def test_the_languages_differ_only_in_the_statement_and_the_settings(kind):
    for language in ("en", "pt-BR"):
        scaffold.create_problem(Path(language), kind, language)
    english, portuguese = (files_under(Path(each)).items() for each in ("en", "pt-BR"))
    assert set(dict(english - portuguese)) == {"problem.yaml", "statement/problem.en.md"}
    assert set(dict(portuguese - english)) == {"problem.yaml", "statement/problem.pt-BR.md"}
    assert settings_of("en")["uuid"] != settings_of("pt-BR")["uuid"]


@pytest.mark.parametrize(
    ("name", "valid"), [("Pão de Queijo-2", "paodequeijo2"), ("a/B_c", "bc"), ("..", "problem1")]
)
def test_a_bad_name_is_refused_with_a_good_one(name, valid):
    done = run("new", name)
    assert (done.returncode, f"as in '{valid}'" in done.stderr) == (2, True)
    assert os.listdir() == []


@pytest.mark.parametrize("existing", ["soma", "soma/.hidden"])
def test_nothing_is_replaced(existing):
    write(existing, "mine")
    done = run("new", "soma")
    assert (done.returncode, "soma already exists" in done.stderr) == (2, True)
    assert files_under(Path()) == {existing: b"mine"}


@pytest.mark.parametrize("from_inside", [False, True])
def test_an_empty_folder_is_filled(from_inside, monkeypatch):
    Path("soma").mkdir()
    monkeypatch.chdir("soma" if from_inside else ".")
    folder = Path("." if from_inside else "soma")
    assert scaffold.create_problem(folder, "simple", "en") == sorted(files_under(folder))
    assert settings_of(folder)["name"] == {"en": "Soma"}


def test_a_failure_leaves_nothing(monkeypatch):
    def fill_the_disk(path, data, write_bytes=Path.write_bytes):
        if path.name == "reference.py":
            raise OSError(errno.ENOSPC, "full")
        write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="soma"):
        scaffold.create_problem(Path("soma"), "simple", "en")
    assert os.listdir() == []


def test_an_installation_s_modes_and_bytecode_are_not_copied(monkeypatch):
    installed = shutil.copytree(scaffold.TEMPLATES, Path("installed"))
    write(installed / "common/generators/__pycache__/cases.cpython-311.pyc", "")
    for name in files_under(installed):
        (installed / name).chmod(0o444)
    monkeypatch.setattr(scaffold, "TEMPLATES", installed)
    names = scaffold.create_problem(Path("soma"), "simple", "en")
    assert all(Path("soma", name).stat().st_mode & 0o200 for name in names)
    assert not list(Path("soma").rglob("__pycache__"))


@pytest.mark.parametrize(
    ("kind", "language", "in_a_workspace", "comment"),
    [
        ("exercise", "en", True, "Students see"),
        ("exercise", "pt", False, "Os alunos veem"),
        ("unit-tests", "en", False, "Students see"),
        ("unit-tests", "pt", False, "Os alunos veem"),
        ("list", "en", False, "students see"),
        ("list", "pt", True, "os alunos veem"),
    ],
)
def test_an_exercise_or_a_list_works_at_once(kind, language, in_a_workspace, comment):
    if in_a_workspace:
        write("config.yaml", "format: 1")
    made = run("new", "Lista-2_a", "--kind", kind, env={"LANGUAGE": language})
    folder = Path("problems" if in_a_workspace else "", "Lista-2_a")
    assert comment in (folder / "grader.yaml").read_text()
    assert all(name in made.stdout for name in files_under(folder))
    verify, judge = suggested(made)
    assert run(*verify).returncode == 0
    assert run_json(*judge)["score"] == 100


def test_one_s_own_lista1_is_not_taken_for_the_shipped_one():
    assert run(*suggested(run("new", "lista1", "--kind", "list"))[-1]).returncode == 0
    assert run("judge", "lista1:sum", "lista1/sum.py").returncode == 0


@pytest.mark.parametrize("own", ["lista1.yaml", "problems/lista1.yaml", "lista1/1.in"])
def test_a_name_that_may_mean_two_lists_is_refused(own):
    write("config.yaml", "format: 1")
    write("problems/lista1/grader.yaml", "exercises: {a: {tests: [output: 1]}}")
    write(own, "exercises: {a: {tests: [output: 2]}}")
    done = run("judge", "lista1", write("a.py", "print(2)"))
    assert (done.returncode, "may be" in done.stderr) == (2, True)


def test_a_list_s_file_is_not_hidden_by_a_new_folder():
    write("semana.yaml", "exercises: {}")
    assert "semana.yaml already exists" in run("new", "semana", "--kind", "list").stderr
