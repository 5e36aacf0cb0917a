"""A contest on the shared school, with its own class and a problem whose answer can be changed."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from itertools import count

from serving import SECRET_ANSWER, TESTS, form_in, judged, rows_of, settled
from support import make_problem, write

_NUMBERS = count(1)


class MockContest:
    """It began 200 minutes ago, lasts `length` minutes, and is frozen from minute 120 on."""

    def __init__(self, school, teams, length=240, **settings):
        number = next(_NUMBERS)
        self.school, self.jury, self.own = school, school.teacher, f"mutable{number}"
        self.teams = school.students(teams, f"Mock {number}")
        self._folder = make_problem(school.workspace / "problems" / self.own, TESTS)
        self.start = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=200)
        usual = {
            "kind": "icpc",
            "problems": ["soma", self.own],
            "group": school.group_key(f"Mock {number}"),
            "start": self.start.isoformat(),
            "end": self.at(length),
            "freeze_minutes": length - 120,
            "penalty_minutes": 20,
            "shows_scoreboard": "on",
        }
        self.address = school.contest(**usual | settings)

    def at(self, minute):
        return (self.start + timedelta(minutes=minute)).isoformat()

    def run(self, team, minute, source, problem="soma"):
        """The number of a judged submission, moved to that minute."""
        number = judged(team, self.address, source, problem).split("/")[-1]
        received = datetime.fromisoformat(self.at(minute)).replace(tzinfo=None)
        self.school.sql("UPDATE web_submission SET received=? WHERE id=?", str(received), number)
        self.post("freeze")  # A change that the server knows of, so that it draws the board anew.
        return number

    def end(self, **settings):
        self.school.change(self.address, end=self.at(180), **settings)

    def post(self, path, **fields):
        reply = self.jury.post(self.address + path, fields)
        assert reply.status == 303, reply.text
        return reply.location

    def open(self, *ticks):
        self.post("jury/", **dict.fromkeys(ticks, "on"))

    def about(self, team, **fields):
        self.post(f"jury/competitors/{self.school.key_of(team)}", **fields)

    def accept_three(self, accepts=True):
        """Change the own problem, so that `print(3)` is right and adding is wrong, or back."""
        write(self._folder / "data/secret/trick.ans", "3\n" if accepts else f"{SECRET_ANSWER}\n")
        self.jury.get(self.address + "grades")  # It waits for the problem to be read.

    def rejudge(self, **fields):
        address = self.post("rejudges/", problem=self.own, **fields)
        return address, settled(self.jury, address)

    def acts(self):
        """The addresses that undo the acts in force, the newest first."""
        found = "SELECT id FROM web_juryact WHERE contest_id=? AND undone IS NULL ORDER BY id DESC"
        keys = self.school.sql(found, self.address.split("/")[2])
        return [f"jury/acts/{key}/undo" for (key,) in keys]

    def board(self, visitor=None, path="scoreboard"):
        return rows_of((visitor or self.jury).get(self.address + path).text)

    def totals(self):
        text = self.jury.post(self.address + "grades", {"download": "csv"}).text
        return [row["total"] for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))]

    def feed(self, query=""):
        lines = self.jury.get(f"{self.address}event-feed.ndjson{query}").text.splitlines()
        return [*map(json.loads, lines)]

    def ask(self, team, text):
        form = form_in(team.get(self.address + "clarifications/"), "text")
        return team.post(self.address + "clarifications/", form | {"text": text})
