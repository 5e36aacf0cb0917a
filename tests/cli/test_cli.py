"""The commands, as a person or a script sees them."""

import contextlib
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

import grader
from support import GRADER, PYTHON_SUM, TESTED_LANGUAGES, make_problem, need, run, run_json, write


def on_a_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    env = os.environ | {"TERM": "xterm"} | environment
    with subprocess.Popen([*GRADER, *arguments], env=env, **streams):
        os.close(theirs)
        screen = b""
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                screen += piece
    os.close(ours)
    return screen.decode()


def test_json_follows_the_contract(problem):
    result = run_json("judge", problem, write("turma/ana.py", "print(4)"))
    [test] = result.pop("tests")
    message = 'line 1, token 1: expected "3", found "4"'
    assert result.pop("isolation") in ("namespaces", "landlock")
    assert result == {
        "format": 1,
        "problem": "sum",
        "source": "ana.py",
        "path": "turma/ana.py",
        "language": "python",
        "verdict": "WA",
        "score": 0,
        "max_score": 100,
        "limits": {"time_s": 5.0, "memory_mib": 256},
        "allowance": None,
        "assumptions": [],
        "notes": [],
        "compile_log": "",
        "message": message,
        "groups": [{"name": "secret", "verdict": "WA", "score": 0, "max_score": 100, "ran": True}],
    }
    assert list(test) == ["name", "verdict", "cpu_s", "wall_s", "memory_kib", "message"]
    assert (test["name"], test["verdict"], test["message"]) == ("secret/1", "WA", message)


def test_several_sources_give_a_line_each_in_order(problem):
    sources = [
        write("a.py", "import time; time.sleep(.3); print(3)"),
        write("b.py", "("),
        write("c.py", ""),
    ]
    done = run("judge", problem, *sources, "--json", "--jobs", 3)
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["AC", "CE", "WA"]
    assert done.returncode == 1
    assert run("judge", problem, sources[0]).returncode == 0


def test_flags_replace_the_limits(problem):
    flags = ("--time-limit", 2.5, "--memory-limit", 99)
    result = run_json("judge", problem, write("a.py", PYTHON_SUM), *flags)
    assert result["limits"] == {"time_s": 2.5, "memory_mib": 99}


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_a_report_fits_80_columns_and_text_stays_text(language, tmp_path):
    problem = make_problem(tmp_path / ("p" * 90), {f"secret/{'t' * 120}": ("1 2\n", "3\n")})
    noise = "\\x1b[2J\\u202e[bold]" + "x" * 300
    sources = [
        write("\x1b[31m" + "n" * 100 + ".py", f"print('{noise}')"),
        write("crash.py", f"raise ValueError('{noise}')"),
        write("error.c", "#error \x1b[2J" + "e" * 300),
    ]
    done = run("judge", problem, *sources, "--all", env={"LANGUAGE": language})
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))
    assert "\\x1b[2J" in done.stdout


def test_a_terminal_gets_progress_and_colour_unless_no_color(problem):
    source = write("[bold]a.py", f"import time; time.sleep(0.8)\n{PYTHON_SUM}")
    colour = re.compile(r"\x1b\[[\d;]*3\d[\d;]*m")
    screen = on_a_terminal("judge", problem, source)
    assert "Testing [bold]a.py" in screen
    assert colour.search(screen)
    assert not colour.search(on_a_terminal("judge", problem, source, NO_COLOR="1"))


def test_messages_follow_the_locale_but_keys_and_codes_do_not(problem):
    portuguese = {"LANGUAGE": "", "LC_ALL": "pt_BR.UTF-8"}
    source = write("a.py", "print(4)")
    shown = run("judge", problem, source, "--time-limit", 1.5, env=portuguese).stdout
    assert "WA Resposta errada" in shown
    assert "1,5 s" in shown
    result = run_json("judge", problem, source, env=portuguese)
    assert (result["verdict"], result["message"][:7]) == ("WA", "linha 1")
    assert "Falta o argumento" in run("judge", env=portuguese).stderr
    assert "Missing argument" in run("judge", env={"LANGUAGE": "en:pt"}).stderr


def test_list_claims_no_scoring_for_a_plain_folder():
    write("config.yaml", "format: 1")
    for name in ("small/1.in", "small/1.out", "large/1.in", "large/1.out"):
        write(f"problems/plain/{name}", "1\n")
    [row] = [line for line in run("list").stdout.splitlines() if line.split()[0] == "plain"]
    assert "by its tests" in row


def test_init_makes_a_workspace_that_list_and_judge_use():
    assert "shipped" in run("list", fresh=True).stdout
    assert run("init", "course").returncode == 0
    make_problem(Path("course/problems/soma"))
    write("course/problems/broken/problem.yaml", "[")
    listed = run("list", cwd="course/problems")
    rows = [line.split() for line in listed.stdout.splitlines()[1:]]
    names = ["anel", "broken", "estojo", "lista1", "penalidade", "soma", "varal"]
    assert [*dict.fromkeys(row[0].partition(":")[0] for row in rows)] == names
    assert {row[-1] for row in rows} == {"workspace"}
    assert "broken/problem.yaml" in listed.stderr
    assert run("judge", "soma", write("a.py", PYTHON_SUM).resolve(), cwd="course").returncode == 0
    again = run("init", "course")
    assert again.returncode == 2
    assert "already exists" in again.stderr


def test_doctor_tries_each_language():
    for language in TESTED_LANGUAGES:
        need(language)
    write("config.yaml", "languages: {lua: {source: a.lua, run: [absent], install: get it}}")
    done = run("doctor")
    assert done.returncode == 0
    assert "the strongest that works here" in done.stdout
    assert all(
        re.search(rf"^  {key} +ok +\S", done.stdout, re.MULTILINE) for key in TESTED_LANGUAGES
    )
    assert re.search("lua +missing", done.stdout)


def test_version():
    assert run("--version", fresh=True).stdout == f"grader {grader.__version__}\n"


def test_start_up_imports_nothing_heavy():
    code = "import sys, grader.cli.main, grader.cli.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"rich", "yaml", "psutil", "grader.judging"} & set(loaded)


def test_an_account_with_no_home_still_judges(problem, tmp_path):
    env = {"XDG_CACHE_HOME": str(write(tmp_path / "a-file", "")), "TMPDIR": str(tmp_path)}
    assert run_json("judge", problem, write("a.py", PYTHON_SUM), env=env)["verdict"] == "AC"
