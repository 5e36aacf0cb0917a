"""The scoreboard is what another tool would work out from the event feed."""

import random
from collections import defaultdict

import pytest

from contesting import MockContest
from serving import WRONG, only_for
from support import PYTHON_SUM


def seconds(text):
    hours, minutes, rest = text.split(":")
    return int(hours) * 3600 + int(minutes) * 60 + float(rest)


def objects_in(feed):
    """By type and id. Each must come after all that it refers to."""
    found = defaultdict(dict)
    for event in feed:
        for key, value in event["data"].items():
            kind = key.removesuffix("_id").split("_team")[0].replace("_", "-") + "s"
            if value and kind in ("teams", "problems", "submissions", "judgement-types"):
                assert value in found[kind]
        found[event["type"]][event["id"]] = event["data"]
    return found


def board_from(feed, frozen):
    """The rows of those who are ranked, by the ICPC's rules. It shares no code with the server."""
    api = objects_in(feed)
    contest = api["contest"][None]
    freeze = seconds(contest["duration"]) - seconds(contest["scoreboard_freeze_duration"])
    verdicts = {e["submission_id"]: e["judgement_type_id"] for e in api["judgements"].values()}
    cells = defaultdict(lambda: {"tries": 0, "pending": [], "solved": None})
    for run in sorted(api["submissions"].values(), key=lambda e: seconds(e["contest_time"])):
        cell, time = cells[run["team_id"], run["problem_id"]], seconds(run["contest_time"])
        kind = api["judgement-types"].get(verdicts.get(run["id"]))
        if cell["solved"] is not None:
            continue
        if not kind or (frozen and time >= freeze):
            cell["pending"].append(time)
        elif kind["solved"] or kind["penalty"]:
            cell["tries"] += 1
            cell["solved"] = time if kind["solved"] else None
    teams = [each for each in api["teams"].values() if not each["hidden"]]

    def shown(team, problem):
        cell = cells[team["id"], problem]
        words = f"{cell['tries']} {'try' if cell['tries'] == 1 else 'tries'}"
        if cell["solved"] is not None:
            times = (cells[each["id"], problem]["solved"] for each in teams)
            is_first = cell["solved"] == min(each for each in times if each is not None)
            words = f"{'★ ' * is_first}{int(cell['solved'] // 60)} {words}"
        else:
            words = f"\N{EN DASH} {words}" * bool(cell["tries"])
        return f"{words} " + f"{len(cell['pending'])} pending" * bool(cell["pending"])

    def score(team):
        solved = [c for p in api["problems"] if (c := cells[team["id"], p])["solved"] is not None]
        minutes, each_try = [int(c["solved"] // 60) for c in solved], seconds(contest["penalty_time"])  # fmt: skip
        penalty = sum(minutes) + sum(c["tries"] - 1 for c in solved) * int(each_try // 60)
        return -len(solved), penalty, max(minutes, default=0)

    rows = []
    for team in sorted(teams, key=lambda each: (score(each), each["name"])):
        rank = 1 + sum(score(each) < score(team) for each in teams)
        words = [rank, team["name"], -score(team)[0], score(team)[1]]
        words += [shown(team, problem) for problem in api["problems"]]
        rows.append(" ".join(" ".join(map(str, words)).split()))
    return rows


@pytest.mark.parametrize("seed", [1, 2])
def test_the_scoreboard_frozen_or_not_follows_from_the_feed(school, seed):
    mock, chance, runs = MockContest(school, 4), random.Random(seed), []
    mock.open("is_public")
    visitor, accepts_three = school.server.visitor(), False

    def run():
        minute = chance.choice((0, 119.99, 120, 30.2, 30.7, *chance.sample(range(200), 8)))
        source = chance.choice((PYTHON_SUM, PYTHON_SUM, WRONG, WRONG, "("))
        team, problem = chance.choice(mock.teams), chance.choice(("soma", mock.own))
        runs.append(mock.run(team, minute, source, problem))

    def void():
        mock.post(f"jury/submissions/{chance.choice(runs)}", void="", reason="x")

    def rule():
        verdict = chance.choice(("AC", "WA", "CE", "TLE"))
        mock.post(f"jury/submissions/{chance.choice(runs)}", rule="", verdict=verdict, reason="x")

    def rejudge():
        nonlocal accepts_three
        mock.accept_three(accepts_three := not accepts_three)
        if chance.random() < 0.5:
            mock.rejudge()
        else:
            mock.post(mock.rejudge(preview="")[0].removeprefix(mock.address) + "/apply")

    def unrank():
        button = chance.choice(("guest", "disqualify"))
        mock.about(chance.choice(mock.teams), **{button: "", "reason": "x"})

    def undo():
        for path in mock.acts()[:1]:
            mock.post(path)

    seen = set()
    steps = [run] * 10 + [void, rule] * 3 + [rejudge, undo] * 2 + [unrank]
    for step in [run] * 6 + chance.sample(steps, len(steps)):
        step()
        feed = mock.feed()
        for who, path, frozen in (
            (None, "scoreboard", False),
            (mock.teams[0], "scoreboard", True),
            (visitor, "public", True),
        ):
            rows = [each.replace(" outdated", "") for each in mock.board(who, path)]
            assert [each for each in rows if each[0].isdigit()] == board_from(feed, frozen)
            seen.add(tuple(rows))
    assert len(seen) > 15
    assert mock.board(path="reveal?step=0") == mock.board(visitor, "public")
    assert mock.board(path="reveal?step=999") == mock.board()


def test_the_feed_is_final_once_the_contest_is_over_and_has_an_older_version(school):
    mock = MockContest(school, 2)
    ana, bia = mock.teams
    number = mock.run(bia, 7, PYTHON_SUM)
    mock.ask(ana, "Is it late?")
    assert objects_in(mock.feed())["state"][None]["finalized"] is None
    mock.end()
    api = objects_in(feed := mock.feed())
    state = feed[-1]["data"]
    assert state["ended"] < state["finalized"]
    assert not state["end_of_updates"]  # It is still frozen.
    assert api["awards"]["winner"]["team_ids"] == [school.key_of(bia)]
    assert api["submissions"][number]["contest_time"] == "0:07:00.000"
    assert [each["text"] for each in api["clarifications"].values()] == ["Is it late?"]
    [file] = api["submissions"][number]["files"]
    assert mock.jury.get("/" + file["href"]).body.startswith(b"PK")
    assert mock.feed("?version=2023-06")[0]["data"]["penalty_time"] == 20
    assert mock.jury.get(mock.address + "event-feed.ndjson?version=1").status == 400
    school.sql(
        "UPDATE web_clarification SET answer='No', answered=asked WHERE question='Is it late?'"
    )
    for query, field in (("", "to_team_ids"), ("?version=2023-06", "to_team_id")):
        *_, answer = objects_in(mock.feed(query))["clarifications"].values()
        assert answer[field] in (school.key_of(ana), [school.key_of(ana)])


def test_a_reader_finds_partial_points_and_runs_from_after_the_end(school):
    mock = MockContest(school, 1, kind="obi", problems=["partes"])
    for minute, first in ((10, 2), (20, 2), (190, 5)):
        mock.run(mock.teams[0], minute, only_for(first), "partes")
    mock.end(freeze_minutes=0)
    api = objects_in(mock.feed())
    found = [(each["judgement_type_id"], each["score"]) for each in api["judgements"].values()]
    assert found == [("AC", 30), ("WA", 30), ("AC", 100)]
    assert seconds(api["contest"][None]["duration"]) > 190 * 60
    assert api["state"][None]["finalized"] < api["state"][None]["end_of_updates"]
    assert api["problems"]["A"]["time_limit"] > 0
