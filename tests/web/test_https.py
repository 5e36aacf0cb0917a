"""HTTPS for other machines. The servers listen everywhere, and are visited on loopback."""

import hashlib
import http.client
import os
import re
import signal
import socket
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from benchmarks.online import PASSWORD, Visitor, multipart
from forking import ForkedCommand
from grader.model.errors import InputError
from grader.model.progress import WarningCollector
from grader.remote.connection import ApiClient, UntrustedError
from grader.web import certificates
from serving import make_workspace, minutes_from_now, reusing_migrations, verdict_of
from support import PYTHON_SUM, run, wait_for, write

SETUP = {"name": "Sample", "username": "teacher", "password": PASSWORD, "again": PASSWORD}
ATTACHMENT = os.urandom(6 << 20)


class Exposed:
    """Start a server that other machines could reach."""

    def __init__(self, stack, workspace, *options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.stack, self.workspace, self._log = stack, workspace, workspace.with_suffix(".log")
        arguments = ["serve", "--host=0.0.0.0", f"--port={self.port}", *options]
        log = write(self._log, "")
        with reusing_migrations(workspace, options):
            process = stack.enter_context(ForkedCommand(arguments, workspace, None, log, log))
            stack.callback(process.send_signal, signal.SIGTERM)
            wait_for(lambda: re.search(r"at:\n.*/\n", self.said()) or process.poll(), 120)
            assert process.poll() is None, self.said()
        self.authority = workspace / "server/certificate.pem"

    def said(self):
        return self._log.read_text()

    def setup_path(self):
        return re.search(r"/setup/\S+", self.said())[0]

    def context(self):
        return ssl.create_default_context(cafile=self.authority)

    def visitor(self, source="127.0.0.1"):
        connection = http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=60, source_address=(source, 0), context=self.context()
        )
        visitor = Visitor(self.stack.enter_context(closing(connection)))
        visitor.headers["Origin"] = f"https://127.0.0.1:{self.port}"
        return visitor

    def plain_visitor(self, source="127.0.0.1"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, 60, (source, 0))
        return Visitor(self.stack.enter_context(closing(connection)))

    def connect(self):
        return self.stack.enter_context(socket.create_connection(("127.0.0.1", self.port), 60))


@pytest.fixture(scope="module")
def server(tmp_path_factory, _own_environment):
    workspace = make_workspace(tmp_path_factory.mktemp("exposed") / "course")
    write(workspace / "problems/soma/attachments/large.bin", ATTACHMENT)
    with ExitStack() as stack:
        server = Exposed(stack, workspace)
        server.teacher = server.visitor()
        server.first_reply = server.teacher.post(server.setup_path(), SETUP)
        fields = {
            "title": "List",
            "kind": "practice",
            "problems": ["soma"],
            "start": minutes_from_now(-60),
        }
        contest = server.teacher.post("/contests/new", fields).location.removesuffix("manage")
        server.problem = contest + "problems/soma"
        assert wait_for(lambda: "large.bin" in server.teacher.get(server.problem).text)
        yield server
        assert "failed" not in server.said()


def test_it_encrypts_by_default_with_a_certificate_that_a_backup_keeps(server, tmp_path):
    with server.context().wrap_socket(server.connect(), server_hostname="localhost") as secured:
        fingerprint = hashlib.sha256(secured.getpeercert(True)).digest().hex(":").upper()
    assert fingerprint in server.said()
    assert f"https://127.0.0.1:{server.port}/setup/" in server.said()
    assert "http://" not in server.said()
    assert server.authority.stat().st_mode & 0o077 == 0
    assert ["Secure" in each for each in server.first_reply.headers.get_all("Set-Cookie")] == [
        True
    ] * 2
    assert run("backup", tmp_path / "copy", cwd=server.workspace).returncode == 0
    assert run("restore", "copy").returncode == 0
    kept = certificates.own_certificate(
        tmp_path / "server/certificate.pem", "0.0.0.0", WarningCollector()
    )
    assert kept.fingerprint == fingerprint


def test_plain_http_is_led_to_https_and_takes_no_password(server):
    plain, origin = server.plain_visitor(), f"https://127.0.0.1:{server.port}"
    plain.headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
    reply = plain.get("/sign-in?next=/a%20b")
    assert (reply.status, reply.headers["Location"]) == (302, f"{origin}/sign-in?next=/a%20b")
    plain.cookies["grader_csrf"] = server.teacher.cookies["grader_csrf"]
    reply = plain.sign_in("teacher", PASSWORD)
    assert (reply.status, origin in reply.text, reply.headers["Set-Cookie"]) == (403, True, None)


def test_forms_of_other_sites_and_guessers_are_still_told_apart(server):
    forger, guesser = server.visitor(), server.visitor("127.0.0.3")
    forger.headers["Origin"] = f"http://127.0.0.1:{server.port}"
    assert forger.sign_in("teacher", PASSWORD).status == 403
    assert [guesser.sign_in("teacher", "guess").status for _ in range(11)][-1] == 429
    assert server.visitor("127.0.0.2").sign_in("teacher", PASSWORD).status == 303


def test_stalled_and_broken_handshakes_stop_nobody(server):
    outgoing = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        server.context().wrap_bio(
            ssl.MemoryBIO(), outgoing, server_hostname="localhost"
        ).do_handshake()
    hello = outgoing.read()
    for start in (b"", hello[:1], hello[:60], hello, b"\x16 is no handshake") * 10:
        server.connect().sendall(start)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: server.visitor().get("/sign-in").status, range(40))) == {200}


def test_large_requests_and_replies_pass_whole_and_the_limit_holds(server):
    assert server.teacher.get(server.problem + "/files/large.bin").body == ATTACHMENT
    source = f"{'# a long comment' * 3000}\n{PYTHON_SUM}".encode()
    sent = server.teacher.post(server.problem, {}, {"file": ("long.py", source)})
    assert verdict_of(server.teacher, sent.location) == "AC"
    assert (
        server.visitor().send("POST", "/sign-in", None, {"Content-Length": "9000000"}).status == 413
    )


def test_a_submission_s_time_is_that_of_its_last_byte(server):
    cookies = server.teacher.cookies
    fields = {
        "csrfmiddlewaretoken": cookies["grader_csrf"],
        "text": "print(7)",
        "language": "python",
    }
    body, headers = multipart(fields, {})
    sender, moments = server.visitor(), []

    def slowly():
        yield body[:-1]
        assert server.visitor().get("/sign-in").status == 200
        moments.append(datetime.now(UTC))
        yield body[-1:]

    sender.cookies = cookies
    reply = sender.send(
        "POST", server.problem, slowly(), headers | {"Content-Length": str(len(body))}
    )
    with closing(sqlite3.connect(server.workspace / "server/judge.sqlite")) as database:
        query = "SELECT received FROM web_submission WHERE id = ?"
        [(received,)] = database.execute(query, [reply.location.rpartition("/")[2]])
    assert moments[0] <= datetime.fromisoformat(f"{received}Z") <= datetime.now(UTC)


def test_a_browser_warns_and_then_signs_in(server, stack, chromium):
    browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=chromium)
    page = browser.new_page(locale="en")
    with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
        page.goto(f"http://127.0.0.1:{server.port}/")
    page.click("#details-button")
    page.click("#proceed-link")
    page.get_by_label("User name").fill("teacher")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Accounts", exact=True)).to_be_visible(timeout=60_000)
    assert page.url == f"https://127.0.0.1:{server.port}/"


def test_the_teacher_s_certificate_serves_the_given_address(workspace, stack, tmp_path):
    certificates.own_certificate(tmp_path / "both.pem", "judge.example.org", WarningCollector())
    public, mark, private = (tmp_path / "both.pem").read_text().partition("-----BEGIN PRIVATE")
    chain, key = write(tmp_path / "chain.pem", public), write(tmp_path / "key.pem", mark + private)
    origin = "https://judge.example.org:8443"
    server = Exposed(
        stack, workspace, f"--certificate={chain}", f"--certificate-key={key}", f"--url={origin}"
    )
    assert not server.authority.exists()
    server.authority = chain
    assert (origin + "/setup/" in server.said(), "proxy" in server.said()) == (True, False)
    assert server.visitor().post(server.setup_path(), SETUP).location == "/"
    assert server.plain_visitor().get("/").headers["Location"] == origin + "/"


def test_a_browser_that_goes_around_the_proxy_is_sent_back_to_it(workspace, stack):
    server = Exposed(stack, workspace, "--url=https://judge.example.org")
    other_machine = server.plain_visitor("127.0.0.2")
    assert other_machine.get("/sign-in").headers["Location"] == "https://judge.example.org/sign-in"
    other_machine.headers["X-Forwarded-For"] = "192.0.2.1"
    assert (
        other_machine.get("/sign-in").status == server.plain_visitor().get("/sign-in").status == 200
    )


@pytest.mark.parametrize("option", ["--plain-http", "--url=http://judge.example.org"])
def test_plain_http_can_be_asked_for_by_name(workspace, stack, option):
    server = Exposed(stack, workspace, option)
    teacher = server.plain_visitor()
    teacher.get("/sign-in")
    teacher.cookies["grader_csrf"] = teacher.cookies["plain_csrf"]
    assert teacher.post(server.setup_path(), SETUP).location == "/"
    assert ("Without TLS" in server.said(), server.authority.exists()) == (True, False)


def test_our_certificate_is_made_anew_only_when_damaged_or_old(tmp_path, monkeypatch):
    path, collector = tmp_path / "certificate.pem", WarningCollector()

    def fingerprint(host="0.0.0.0"):
        return certificates.own_certificate(path, host, collector).fingerprint

    first = fingerprint("não é nome")
    assert (fingerprint(), collector.warnings) == (first, [])
    path.write_bytes(path.read_bytes()[:-100])
    monkeypatch.setattr(certificates, "_VALID", timedelta(days=3))
    assert len({first, fingerprint(), fingerprint()}) == 3
    assert "made anew" in str(collector.warnings[0])


def test_a_wrong_certificate_says_what_to_mend(tmp_path):
    one, other = tmp_path / "one.pem", tmp_path / "other.pem"
    for path in (one, other):
        certificates.own_certificate(path, "0.0.0.0", WarningCollector())
    public = write("public.pem", one.read_text().partition("-----BEGIN PRIVATE")[0])
    for path, key, why in [
        (tmp_path / "absent", None, "does not exist"),
        (write("notes.txt", "words"), one, "holds no certificate"),
        (public, None, "--certificate-key"),
        (public, other, "does not belong"),
    ]:
        with pytest.raises(InputError, match=why):
            certificates.given_certificate(path, key, WarningCollector())


def test_the_terminal_trusts_only_the_certificate_whose_fingerprint_it_was_given(
    stack, workspace, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    server = Exposed(stack, workspace)
    origin = f"https://127.0.0.1:{server.port}"
    fingerprint = re.search(r"(?:[0-9A-F]{2}:\s*){31}[0-9A-F]{2}", server.said())[0]
    for options in ((), ("--fingerprint", "00" + fingerprint[2:-2])):
        assert "not accepted" in run("login", origin, "--token", *options).stderr
    assert (
        "token is missing" in run("login", origin, "--token", "--fingerprint", fingerprint).stderr
    )
    with pytest.raises(UntrustedError):
        ApiClient(origin, "secret", fingerprint="00").get("me", dict)
