"""With real workers, a real PostgreSQL and a real TLS proxy, on loopback."""

import glob
import http.client
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.online import PASSWORD, Visitor
from serving import PROJECT, WRONG, Chosen, ForkedServer, rows_of, send, settled, verdict_of
from support import GRADER, NOBODY, PYTHON_SUM, TESTS, free_port, run, unavailable, wait_for, write


def started(stack, command, ending=signal.SIGTERM, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = stack.enter_context(subprocess.Popen(command, **quiet, **options))
    stack.callback(process.send_signal, ending)
    return process


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_cluster_judges_and_the_queue_waits_for_its_worker(own_school, stack, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    school = own_school(f"--cluster={address}")
    [ana], contest = school.students(1), school.contest()
    sent = [send(ana, contest, text).location for text in (PYTHON_SUM, WRONG)]
    trial = send(ana, contest, WRONG, trial="").location
    project = ana.post(contest + "problems/soma", {}, Chosen(PROJECT)).location
    assert "In the queue" in ana.get(sent[0]).text
    own_cache = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "worker")}
    started(stack, [*GRADER, "worker", address, "--name=sample-worker", "-j1"], env=own_cache)
    assert [verdict_of(ana, each) for each in (*sent, trial, project)] == ["AC", "WA", "AC", "AC"]
    assert "Judged on sample-worker." in school.teacher.get(sent[0]).text


AS_RELEASED = """
import pathlib, sys
from grader.web import database as d
d.set_up_django(d.database_at(pathlib.Path(), sys.argv[1]))
d.call_command("migrate", "web", "0001", verbosity=0, skip_checks=True)
"""


def test_postgresql_holds_a_contest_through_its_own_restart_and_a_backup(own_school, stack):
    if not (found := sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"))):
        unavailable("PostgreSQL is not installed")
    programs, port = Path(found[-1]).parent, free_port()
    top = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    write(top / "password", "p@ss word")
    if NOBODY:
        os.chown(top, NOBODY["user"], NOBODY["group"])
    making = [
        programs / "initdb",
        "--no-sync",
        "-Ujudge",
        "-Ascram-sha-256",
        "--pwfile=password",
        "-EUTF8",
        "--no-locale",
        "data",
    ]
    subprocess.run(making, cwd=top, check=True, capture_output=True, **NOBODY)
    url = f"postgresql://judge:p%40ss%20word@127.0.0.1:{port}/"

    def psql(database, query):
        return subprocess.run(
            [programs / "psql", "-Atc", query, url + database], capture_output=True, text=True
        ).stdout

    def postgres():
        command = [programs / "postgres", "-Ddata", f"-p{port}", "-h127.0.0.1", "-k", ""]
        process = started(stack, command, signal.SIGINT, cwd=top, **NOBODY)
        assert wait_for(lambda: psql("postgres", "SELECT 1"))
        return process

    first = postgres()
    school = own_school(env=os.environ | {"GRADER_DATABASE": url + "postgres"})
    (ana, bia), contest = school.students(2, "PG"), school.contest(shows_scoreboard="on")
    project = ana.post(contest + "problems/soma", {}, Chosen(PROJECT | {"a.bin": "\0"})).location
    settled(ana, project)
    first.send_signal(signal.SIGINT)
    first.wait()
    assert send(bia, contest, WRONG).status == 500
    postgres()
    with_a_nul = bia.post(
        contest + "problems/soma", {}, {"file": ("a.c", b"/*\0*/ int main(){}")}
    ).location
    assert verdict_of(bia, with_a_nul) == "WA"
    assert "2 of 2" in settled(school.teacher, school.teacher.post(contest + "rejudges/").location)
    assert rows_of(bia.get(contest + "scoreboard").text) == [
        f"1 {ana.name} 100 100",
        f"2 {bia.name} 0 0",
    ]
    assert school.teacher.post(contest + "grades", {"download": "zip"}).body.startswith(b"PK")
    assert not (school.workspace / "server/judge.sqlite").exists()

    def on(database, *call, cwd=school.workspace):
        return run(*call, f"--database={url}{database}", cwd=cwd)

    def verdicts(database):
        return psql(database, "SELECT verdict FROM web_submission ORDER BY id")

    assert on("postgres", "backup", top / "new").returncode == 0
    dump = [programs / "pg_dump", "-Fc", "--no-owner", f"--file={top}/old", url + "postgres"]
    subprocess.run(dump, check=True)
    psql("postgres", "CREATE DATABASE by_hand")
    subprocess.run(
        [programs / "pg_restore", "--no-owner", f"--dbname={url}by_hand", top / "new"], check=True
    )
    assert verdicts("by_hand") == "AC\nWA\n"
    (elsewhere := Path("elsewhere")).mkdir()
    assert "Stop it first" in on("postgres", "restore", top / "new", cwd=elsewhere).stderr
    assert "--database" in run("restore", top / "new", cwd=elsewhere).stderr
    assert not (elsewhere / "config.yaml").exists()
    psql("postgres", "CREATE DATABASE restored")
    assert on("restored", "restore", top / "new", cwd=elsewhere).returncode == 0
    assert verdicts("restored") == "AC\nWA\n"
    stored = "SELECT files, texts FROM web_details ORDER BY submission_id"
    assert b"def mais".hex() in psql("restored", stored) == psql("postgres", stored)
    assert (elsewhere / "problems/soma/problem.yaml").exists()

    school.server.stop()
    psql("postgres", "TRUNCATE web_account RESTART IDENTITY CASCADE")
    assert "accounts are gone" in on("postgres", "serve", "--port=0").stderr
    assert "No backup was made" in on("postgres", "backup", top / "emptied").stderr
    (top / "cut").write_bytes((top / "old").read_bytes()[:-200])
    assert "cannot be restored" in on("postgres", "restore", top / "cut").stderr
    assert on("postgres", "restore", top / "old").returncode == 0
    assert verdicts("postgres") == "AC\nWA\n"
    assert len([*school.workspace.glob("server/before-restore-*/postgresql.dump")]) == 1

    kept = "SELECT source, result FROM web_details ORDER BY submission_id"
    before = psql("postgres", kept)
    subprocess.run([sys.executable, "-c", AS_RELEASED, url + "postgres"], check=True)
    ForkedServer(school.workspace, f"--database={url}postgres").close()
    assert (psql("postgres", kept), psql("postgres", stored)) == (before, "\\x|\\x\n" * 2)
    done = run(
        "serve",
        "--port=0",
        f"--database={url}absent",
        cwd=write("other/config.yaml", "format: 1").parent,
    )
    assert (done.returncode, "absent" in done.stderr, "p%40ss" in done.stderr) == (2, True, False)


def test_the_manual_s_proxy_serves_it_over_tls(workspace, stack, tmp_path):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        unavailable("nginx is not installed")
    port, keys = free_port(), tmp_path / "keys"
    origin = f"https://judge.example.org:{port}"
    server = stack.enter_context(closing(ForkedServer(workspace, f"--url={origin}")))
    assert run("keys", keys).returncode == 0
    [site] = re.findall(
        r"```nginx\n(.*?)```", (TESTS.parent / "docs/serve-running.md").read_text(), re.S
    )
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        ":8000", f":{server.port}"
    )
    site = re.sub(
        r"/\S+/privkey.pem",
        f"{keys}/key.pem",
        re.sub(r"/\S+/fullchain.pem", f"{keys}/cert.pem", site),
    )
    scratch = "".join(
        f"{kind}_temp_path {tmp_path}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    write(
        "nginx.conf",
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {scratch} {site} }}",
    )
    started(stack, [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    assert wait_for(lambda: answers(port))

    def visitor_at(address):
        context = ssl.create_default_context(cafile=keys / "ca.pem")
        context.check_hostname = False
        connection = http.client.HTTPSConnection(
            "127.0.0.1", port, context=context, source_address=(address, 0)
        )
        visitor = Visitor(stack.enter_context(closing(connection)))
        visitor.headers = {
            "Host": f"judge.example.org:{port}",
            "Origin": origin,
            "X-Forwarded-For": "192.0.2.1",
        }
        return visitor

    assert origin + server.setup_path() in server.said()
    teacher, guesser = visitor_at("127.0.0.2"), visitor_at("127.0.0.3")
    reply = teacher.post(
        server.setup_path(),
        {"name": "Sample", "username": "teacher", "password": PASSWORD, "again": PASSWORD},
    )
    assert [
        "Secure" in each and "HttpOnly" in each for each in reply.headers.get_all("Set-Cookie")
    ] == [True] * 2
    assert [guesser.sign_in("teacher", "guess").status for _ in range(11)][-1] == 429
    assert teacher.sign_in("teacher", PASSWORD).status == 303
    slip = teacher.post("/accounts/new", {"name": "Sample Student"}).location
    assert f"<dd>{origin}/<" in teacher.get(slip).text
