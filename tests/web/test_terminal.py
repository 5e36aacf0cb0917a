"""`grader login`, `fetch` and `submit`, against a real server."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from grader.model.errors import InputError
from grader.remote import connection, fetching
from grader.remote.schema import ApiFile, ApiMaterials, ApiNewSubmission, ApiSubmission
from serving import PROJECT, SECRET_ANSWER, SECRET_INPUT, WRONG
from support import GRADER, PYTHON_SUM, files_under, run, write

LIST = """\
compare: numbers
languages: python
exercises:
  dobro:
    statement: Double it.
    solution: dobro.py
    rules: {forbid: [sum]}
    examples: [input: 4, {input: 1, regex: '^.*2$'}]
    tests: [input: 70707]
  maior:
    function: "maior(v: list[int]) -> int"
    examples: [{args: [[4, 9]], returns: 9}]
    tests: [{args: [[70707]], returns: 70707}]
  primo:
    compare: words
    solution: primo.py
    examples: [input: 7]
    tests: [input: 8, input: 70707]
  oculto:
    support_files: [apoio.txt]
    include: [.env]
    examples: [{input: 1, output: 1}]
    tests: [{input: 70707, output: 70707}]
"""


@pytest.fixture(autouse=True)
def _own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))


def log_in(address, typed, *options):
    command = [*GRADER, "login", address, *options]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=60)


def test_a_student_fetches_a_list_tries_it_at_home_and_hands_it_in(school):
    folder, [ana] = school.workspace / "problems/semana", school.students(1, "Terminal")
    write(folder / "dobro.py", "print(2 * int(input())) # whispered-solution")
    write(
        folder / "primo.py",
        "print('primo' if input() == '7' else 'composto', '\\nFim do programa')",
    )
    write(folder / ".env", "A=1")
    write(folder / "apoio.txt", "whispered-support")
    write(folder / "grader.yaml", LIST)
    names = ["soma", "semana:dobro", "semana:maior", "semana:oculto", "semana:primo"]
    contest = school.contest(title="Week 9", problems=names, group=school.group_key("Terminal"))
    address = f"http://127.0.0.1:{school.server.port}{contest}"
    assert "grader login" in run("fetch").stderr
    assert "password is wrong" in log_in(address, f"{ana.username}\nwrong\n").stderr
    assert ana.name in log_in(address, f"{ana.username}\n{ana.password}\n").stdout
    assert Path("settings/grader/logins.json").stat().st_mode & 0o077 == 0
    assert "Week 9" in run("fetch").stdout
    assert run("fetch", "week 9").returncode == 0
    fetched = files_under(top := Path("Week-9"))
    assert b"whispered-statement" in fetched["soma/statement.html"]
    for secret in (
        SECRET_INPUT[:5],
        SECRET_ANSWER,
        "whispered-solution",
        "whispered-support",
        "composto",
    ):
        assert not any(secret.encode() in data for data in fetched.values())
    assert b"def maior" in fetched["maior/maior.py"]

    for name, source, status, said in (
        ("soma/a.py", PYTHON_SUM, 0, "nothing was handed in"),
        ("dobro/a.py", "print('Dobro:', 2 * int(input()))", 0, "Accepted"),
        ("dobro/a.py", "print(sum([int(input())] * 2))", 1, "RV"),
        ("maior/maior.py", "def maior(v):\n    return v[0]", 1, "maior([4, 9])"),
        ("primo/a.py", "print('primo')", 0, "secret tests"),
        ("oculto/a.py", "print(input())", 2, "--samples"),
    ):
        done = run("submit", "--local", write(top / name, source))
        assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done
    assert "../soma/" in run("fetch", "Week 9", cwd=top / "maior").stdout
    assert "v[0]" in (top / "maior/maior.py").read_text()
    assert "It takes: Python" in run("submit", write(top / "dobro/a.c", "int x;")).stderr
    assert "another problem" in run("submit", write(top / "oculto/dobro.py", WRONG)).stderr
    assert school.sql("SELECT id FROM web_submission WHERE account_id=?", school.key_of(ana)) == []

    assert run("submit", "--samples", top / "oculto/a.py").returncode == 0
    done = run("submit", top / "maior/maior.py")
    assert (done.returncode, "Expected result" in done.stdout) == (1, True)
    (top / "soma/a.py").unlink()
    for name, text in PROJECT.items():
        write(top / "soma" / name, text)
    assert json.loads(run("submit", "--json", ".", cwd=top / "soma").stdout)["score"] == 100
    assert run("submit", write("dobro.py", WRONG)).returncode == 1
    write("dobro/dobro.py", "print(2 * int(input()))")
    write("dobro/media.py", "print(input())")
    assert run("submit", "--samples", "dobro").returncode == 0
    shutil.copy("dobro.py", "a.py")
    assert "--problem semana:dobro" in run("submit", "a.py").stderr
    assert "semana:dobro" in run("submit", "a.py", "--list", "Week 9", "--problem", "b").stdout
    run("logout")
    assert school.sql("SELECT id FROM web_apitoken WHERE account_id=?", school.key_of(ana)) == []


def test_a_lost_reply_is_asked_for_again_and_makes_one_submission(school, monkeypatch):
    [ana], contest = school.students(1), school.contest()
    token = run("token", ana.username, cwd=school.workspace).stdout.strip()
    client = connection.ApiClient(f"http://127.0.0.1:{school.server.port}", token)
    send, replies = connection.ApiClient._send, []

    def losing_the_first(*arguments):
        replies.append(send(*arguments))
        if len(replies) == 1:
            raise client._unreachable("lost")
        return replies[-1]

    monkeypatch.setattr(connection.ApiClient, "_send", losing_the_first)
    body = ApiNewSubmission("soma", [ApiFile("a.py", WRONG)])
    sent = client.post(contest[1:] + "submissions", body, ApiSubmission, "key")
    assert [json.loads(each)["id"] for each in replies] == [sent.id] * 2


@pytest.mark.parametrize("name", ["../out.txt", "/out.txt", ".git/hooks/x", "a\\..\\..\\out.txt"])
def test_a_server_cannot_write_outside_the_problems_folder(name):
    with pytest.raises(InputError, match="cannot be saved"):
        fetching._save(Path("p"), ApiMaterials([ApiFile(name, "x")], {}, False), None, ("", 1, "p"))


def test_a_password_is_not_sent_in_the_clear():
    done = run("login", "http://judge.invalid:8000")
    assert (done.returncode, "--plain-http" in done.stderr) == (2, True)
