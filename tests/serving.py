"""A school on a real server: an instructor, students, and small problems."""

import copy
import re
import sqlite3
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from html.parser import HTMLParser
from itertools import count

from benchmarks.online import Server, passwords_in
from forking import ForkedCommand
from support import LANGUAGES, PYTHON_SUM, make_problem, need, wait_for, write

SECRET_INPUT, SECRET_ANSWER = "70707 10101", "80808"
TESTS = {"sample/1": ("1 2\n", "3\n"), "secret/trick": (f"{SECRET_INPUT}\n", f"{SECRET_ANSWER}\n")}
PARTS = {
    "sample/1": ("1 2\n", "3\n"),
    "secret/a/1": ("2 2\n", "4\n"),
    "secret/b/1": ("5 5\n", "10\n"),
}
WRONG = "print(3)"
_EMPTY_DATABASE = []
PROJECT = {
    "main.py": "import conta\nprint(conta.mais(*map(int, input().split())))\n",
    "conta.py": "def mais(a, b):\n    return a + b\n",
}


def only_for(*firsts):
    """Right on the sample, and where the first number is one of these."""
    return f"a, b = map(int, input().split())\nprint(a + b if a in {(1, *firsts)} else 0)"


def make_workspace(folder):
    """With Python and C alone, since finding each toolchain takes a moment."""
    need("python")
    absent = {key: {"run": ["absent"], "compile": []} for key in LANGUAGES.keys() - {"python", "c"}}
    write(folder / "config.yaml", f"format: 1\njobs: 2\nlanguages: {absent}\n")
    soma = make_problem(folder / "problems/soma", TESTS)
    write(soma / "statement/problem.en.md", "Add $A$ and $B$, whispered-statement.\n")
    write(soma / "statement/problem.pt-BR.md", "Some $A$ e $B$.\n")
    write(soma / "attachments/tool.py", "# whispered-attachment\n")
    parts = make_problem(folder / "problems/partes", PARTS, "type: scoring\n")
    for name, points in (("a", 30), ("b", 70)):
        write(parts / f"data/secret/{name}/test_group.yaml", f"max_score: {points}\n")
    return folder


def minutes_from_now(minutes):
    return (datetime.now() + timedelta(minutes=minutes)).isoformat()


@contextmanager
def reusing_migrations(workspace, options, env=()):
    """Start a server on a copy of the empty database that this process's first server made, since
    migrating takes a second."""
    file = workspace / "server/judge.sqlite"
    is_elsewhere = "GRADER_DATABASE" in env or any("--database" in str(each) for each in options)
    is_new = not file.parent.exists() and not is_elsewhere
    if is_new and _EMPTY_DATABASE:
        file.parent.mkdir(0o700)
        file.write_bytes(_EMPTY_DATABASE[0])
    yield
    if is_new and not _EMPTY_DATABASE and file.exists():
        with closing(sqlite3.connect(file)) as database:
            _EMPTY_DATABASE.append(database.serialize())


class ForkedServer(Server):
    """It starts sooner, since its modules have been imported."""

    def start(self):
        with reusing_migrations(self.workspace, self._options, self._env):
            super().start()

    def _launch(self, arguments):
        return ForkedCommand(arguments, self.workspace, self._env, self._log, self._log)


class School:
    def __init__(self, workspace, *options, fresh=False, **more):
        self.server = (Server if fresh else ForkedServer)(workspace, *options, **more)
        # With four digits each, names sort in the order of making, and none starts another.
        self.workspace, self._numbers, self._settings = workspace, count(1001), {}
        self.teacher = self.server.first_instructor()
        self.course = "/courses/1/"

    def close(self):
        self.server.close()

    def colleague(self, course="Sample course"):
        """The same school as a new instructor sees it. `course` is then their course's address."""
        other, fields = copy.copy(self), {"name": f"Sample Colleague {next(self._numbers)}"}
        made = self.teacher.post("/accounts/new", fields | {"role": "instructor"})
        other.teacher = self.server.visitor()
        other.teacher.username, password = self.passwords_from(made).popitem()
        other.teacher.name, other.teacher.password = fields["name"], password
        other.teacher.sign_in(other.teacher.username, password)
        other.course = other.teacher.post("/courses/new", {"name": course}).location
        return other

    def exercise(self, title, **fields):
        """The name of a new exercise that adds numbers."""
        given = {"title": title, "statement": "Add.", "language": "python", "solution": PYTHON_SUM}
        made = self.teacher.post(
            self.course + "exercises/new", given | {"tests-0-input": "5 6"} | fields
        )
        return made.location.split("/")[-2]

    def assistant(self):
        [visitor] = self.students(1)
        fields = {"account": self.key_of(visitor), "role": 2}
        assert self.teacher.post(self.course + "people/role", fields).status == 303
        return visitor

    def students(self, how_many, group=""):
        """Signed in. Each has a `username`, a `password` and a `name`."""
        rows = "".join(
            f"Sample Student {n},s{n}\n"
            for _, n in zip(range(how_many), self._numbers, strict=False)
        )
        reply = self.teacher.post(
            "/accounts/roster",
            {"group": group},
            {"file": ("class.csv", f"name,id\n{rows}".encode())},
        )
        visitors = []
        for username, password in self.passwords_from(reply).items():
            visitors.append(visitor := self.server.visitor())
            assert visitor.sign_in(username, password).location == "/"
            visitor.username, visitor.password, visitor.name = (
                username,
                password,
                f"Sample Student {username[1:]}",
            )
        assert len(visitors) == how_many
        return visitors

    def passwords_from(self, reply):
        """By user name, from the slips to which a form led."""
        return passwords_in(self.teacher.get(reply.location).text)

    def key_of(self, student):
        return re.search(
            rf'/accounts/(\d+)"><bdi>{student.name}<', self.teacher.get("/accounts/").text
        )[1]

    def group_key(self, name):
        return re.search(rf'value="(\d+)">{name}<', self.teacher.get("/contests/new").text)[1]

    def contest(self, **settings):
        """Its address. By default, an open practice list."""
        settings = {
            "title": "Sample list",
            "kind": "practice",
            "problems": ["soma"],
            "start": minutes_from_now(-60),
        } | settings
        address = self.teacher.post("/contests/new", settings).location.removesuffix("manage")
        self._settings[address] = settings
        wait_for(
            lambda: "Being prepared" not in self.teacher.get(address + "manage", part=True).text
        )
        return address

    def change(self, contest, **settings):
        """None unticks."""
        self._settings[contest] = {
            k: v for k, v in (self._settings[contest] | settings).items() if v is not None
        }
        assert self.teacher.post(contest + "settings", self._settings[contest]).status == 303

    def sql(self, query, *values):
        with (
            closing(
                sqlite3.connect(self.workspace / "server/judge.sqlite", timeout=30)
            ) as database,
            database,
        ):
            return database.execute(query, values).fetchall()


def send(visitor, contest, text, problem="soma", **fields):
    return visitor.post(
        f"{contest}problems/{problem}", {"text": text, "language": "python"} | fields
    )


class Chosen:
    """Files by path, as a browser sends them from one field. It stands for `post`'s `files`."""

    def __init__(self, files, field="file", top=""):
        self._parts = [
            (field, (top + path, data if isinstance(data, bytes) else data.encode()))
            for path, data in files.items()
        ]

    def items(self):
        return self._parts


class _Forms(HTMLParser):
    """What a browser would send from each form of a page, if nothing were typed."""

    def __init__(self):
        super().__init__()
        self.forms, self._open = [], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        elif tag == "option" and "selected" in given:
            self.forms[-1][self._open] = [given["value"]]
        elif "name" not in given or "disabled" in given:
            return
        elif tag in ("textarea", "select"):
            self._open = given["name"]
            self.forms[-1][self._open] = [""]
        elif tag == "input" and given["type"] != "file":
            is_tick = given["type"] in ("checkbox", "radio")
            if not is_tick or "checked" in given:
                value = given.get("value", "on" * is_tick)
                self.forms[-1].setdefault(given["name"], []).append(value)

    def handle_data(self, data):
        if self._open and self.lasttag == "textarea":
            self.forms[-1][self._open] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._open = None


def form_in(reply, field):
    """The fields of the page's first form that has this one."""
    parser = _Forms()
    parser.feed(reply.text)
    return next(form for form in parser.forms if field in form)


def settled(visitor, address):
    """The live part of a page, once it no longer asks to be fetched again."""

    def part():
        reply = visitor.get(address, part=True)
        return reply.headers["X-Again"] == "0" and reply.text

    text = wait_for(part, 90, pause=0.06)  # Asking more often would take a core from the judge.
    assert text
    return text


def verdict_of(visitor, address):
    return re.search(r'class="outcome"><span class="verdict (\w+)', settled(visitor, address))[1]


def judged(visitor, contest, text, problem="soma", **fields):
    """The submission's address, once it has its result."""
    address = send(visitor, contest, text, problem, **fields).location
    settled(visitor, address)
    return address


def without_clock(page):
    """The page without its Unix times, which change, and may spell a number that it must hide."""
    return re.sub(r'data-(now|until)="[^"]*"', "", page)


def rows_of(page):
    """The words of each row of a page's tables, but for the headings."""
    rows = re.findall(
        r"<tr\b(?:(?!<tr\b|</table>).)*", re.sub(r"<thead>.*?</thead>", "", page, flags=re.S), re.S
    )
    return [" ".join(re.sub(r"<[^>]*>", " ", row).split()) for row in rows]
