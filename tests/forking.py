"""Runs the command in a fork of a Python that has imported most of it already.

Imports cost more than a small judging. Each run is still a process of its own, from `main` on.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TIMEOUT_S = 200
CHEAP_HASHES = "TEST_CHEAP_HASHES"  # A variable for a server that makes hundreds of accounts.
# `cli` is left out, since it translates its help as it is imported.
_IMPORTED_AHEAD = """
    grader.classroom.explanations grader.classroom.pages.writing grader.grading.sheets.workbook
    grader.grading.sheets.writing grader.similarity.remembering
    click checker grader.app.classroom grader.app.export grader.app.health grader.app.importing
    grader.app.judge grader.app.stress grader.app.verify grader.judging.answers
    grader.judging.marking grader.languages.habits.adapting
"""
_FOR_PAGES = "jinja2.ext pygments.lexers.c_cpp pygments.lexers.python"
# Django's models are left out too, since they need its settings.
_FOR_THE_WEB = f"""
    {_FOR_PAGES} argon2 cryptography.x509 waitress django.contrib.auth.hashers
    django.core.handlers.wsgi django.core.management.commands.migrate
    django.db.backends.sqlite3.base grader.app.serving.handout grader.app.serving.judges
    grader.web.commands grader.web.database
"""
_IMPORTED_AT_FIRST_USE = {
    "class": _FOR_PAGES,
    **dict.fromkeys(("backup", "password", "restore", "serve", "token"), _FOR_THE_WEB),
}


class ForkedCommand:
    """A run of the command, with the methods of a Popen. Its output is added to files, by path."""

    def __init__(
        self, arguments, cwd=".", env=None, stdout=os.devnull, stderr=os.devnull, seconds=0
    ):
        self.args, self.returncode = [*map(str, arguments)], None
        streams = [*map(os.path.abspath, (os.devnull, stdout, stderr))]
        place, environment = os.path.abspath(cwd), dict(env or os.environ)
        self.pid = _ask("start", self.args, place, environment, streams, seconds)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.wait()

    def poll(self):
        return self._status(os.WNOHANG)

    def wait(self, timeout=None):
        if timeout is None:
            return self._status(0)
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.01)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:  # Until it has been waited for, nobody else has its id.
            os.kill(self.pid, number)

    def _status(self, options):
        if self.returncode is None:
            self.returncode = _ask("wait", self.pid, options)
        return self.returncode


def run_forked(arguments, cwd):
    with tempfile.NamedTemporaryFile("r") as stdout, tempfile.NamedTemporaryFile("r") as stderr:
        status = ForkedCommand(arguments, cwd, None, stdout.name, stderr.name, TIMEOUT_S).wait()
        assert status != -signal.SIGALRM, f"{arguments} took more than {TIMEOUT_S} s"
        return subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())


def _ask(*request):
    server = _server()
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


@functools.cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen([sys.executable, "-P", __file__], cwd="/", text=True, **pipes)
    atexit.register(server.communicate)
    return server


def _serve():
    from grader import Progress
    from grader.workspace.folders import open_workspace, shipped_folder

    open_workspace(shipped_folder(), Progress())  # The shipped settings are read only once.
    for line in sys.stdin:
        action, *details = json.loads(line)
        print(json.dumps({"start": _start, "wait": _wait}[action](*details)), flush=True)


def _start(arguments, *details):
    wanted = _IMPORTED_AT_FIRST_USE.get(arguments[0], "") if arguments else ""
    for name in f"{_IMPORTED_AHEAD} {wanted}".split():
        importlib.import_module(name)
    gc.freeze()  # Else a collection would copy every page.
    return os.fork() or _become_the_command(arguments, *details)


def _wait(child, options):
    ended, status = os.waitpid(child, options)
    return os.waitstatus_to_exitcode(status) if ended else None


def _become_the_command(arguments, cwd, environment, streams, seconds):
    for number, path in enumerate(streams):
        with Path(path).open("ab" if number else "rb") as stream:
            os.dup2(stream.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[:] = ["grader", *arguments]
    signal.alarm(seconds)
    if os.environ.pop(CHEAP_HASHES, ""):
        from grader.web.passwords import Hasher

        Hasher.memory_cost = 8  # KiB: the least that Argon2 takes.
    from grader.cli.main import main

    main()


if __name__ == "__main__":
    _serve()
