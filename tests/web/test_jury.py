"""The jury's corrections, questions, balloons, and what a freeze hides."""

import io
import json
import re
import zipfile

from contesting import MockContest
from serving import WRONG, rows_of, send, without_clock
from support import PYTHON_SUM, write

DASH = "\N{EN DASH}"


def test_board_and_grades_follow_each_correction_and_its_undoing(school):
    mock = MockContest(school, 2)
    ana, bia = mock.teams
    right, wrong = mock.run(ana, 10, PYTHON_SUM), mock.run(bia, 20, WRONG)
    mock.run(bia, 30, PYTHON_SUM, mock.own)

    def state():
        heads = [row.replace(ana.name, "ana").replace(bia.name, "bia") for row in mock.board()]
        return [" ".join(each.split()[:3]) for each in heads], mock.totals()

    before = state()
    assert before == (["1 ana 1", "2 bia 1"], ["100", "100"])
    for path, fields, expected in (
        (f"submissions/{right}", {"void": ""}, (["1 bia 1", "2 ana 0"], ["0", "100"])),
        (f"submissions/{wrong}", {"rule": "", "verdict": "AC"}, (["1 bia 2", "2 ana 1"], ["100", "200"])),
        (f"competitors/{school.key_of(ana)}", {"disqualify": ""}, (["1 bia 1", f"{DASH} ana disqualified"], ["0", "100"])),
        (f"problems/{mock.own}", {}, (["1 ana 1", "2 bia 0"], ["100", "0"])),
    ):  # fmt: skip
        assert mock.jury.post(f"{mock.address}jury/{path}", fields).status == 400
        mock.post(f"jury/{path}", reason="<b>why</b>", **fields)
        assert state() == expected
        assert "&lt;b&gt;why" in mock.jury.get(mock.address + "jury/").text
        assert send(ana, mock.address, "(").status == 303
        mock.post(mock.acts()[0])
        school.sql("UPDATE web_submission SET trial = 1 WHERE verdict IN ('', 'CE') AND contest_id = ?", mock.address.split("/")[2])  # fmt: skip
        assert state() == before
    assert mock.jury.get(mock.address + "jury/").text.count("Undone by") == 4


def test_an_act_is_not_undone_under_a_later_one_and_a_ruling_outlasts_a_rejudge(school):
    mock = MockContest(school, 1)
    [ana] = mock.teams
    path = f"jury/submissions/{mock.run(ana, 10, PYTHON_SUM, mock.own)}"
    for verdict in ("WA", "TLE"):
        mock.post(path, rule="", verdict=verdict, reason="Hard-coded.")
    assert mock.jury.post(mock.address + mock.acts()[1]).status == 409
    mock.rejudge()
    assert mock.totals() == ["0"]
    assert "Hard-coded." in ana.get(mock.address + path.removeprefix("jury/")).text
    mock.post(path, unrule="")
    assert mock.totals() == ["100"]
    mock.post("jury/problems/soma", reason="Unclear.")
    assert send(ana, mock.address, PYTHON_SUM).status == 403
    last = mock.jury.post(f"{mock.address}jury/problems/{mock.own}", {"reason": "Too."})
    assert (last.status, mock.totals()) == (409, ["100"])


def test_reports_give_the_jurys_verdict_and_its_points_lapse_with_another_maximum(school):
    mock = MockContest(school, 2)
    (ana, bia), folder = mock.teams, school.workspace / "problems" / mock.own
    paths = [f"jury/submissions/{mock.run(ana, 10, WRONG, mock.own)}"]
    paths += [f"jury/submissions/{mock.run(bia, 20, PYTHON_SUM, mock.own)}"]
    for path, verdict in zip(paths, ("AC", "WA"), strict=True):
        mock.post(path, rule="", verdict=verdict, reason="x")
    packed = zipfile.ZipFile(
        io.BytesIO(mock.jury.post(mock.address + "grades", {"download": "zip"}).body)
    )
    results = map(json.loads, packed.read("results.jsonl").splitlines())
    assert sorted((e["student"], e["verdict"], e["score"]) for e in results) == sorted(
        [(ana.name, "AC", 100), (bia.name, "WA", 0)]
    )
    page = packed.read(next(n for n in packed.namelist() if n.startswith("feedback/"))).decode()
    assert ("The jury set this verdict" in page, "1 passed" in page) == (True, False)
    assert "The jury set this verdict" in mock.jury.get(school.course + "progress").text

    write(folder / "problem.yaml", (folder / "problem.yaml").read_text() + "type: scoring\n")
    write(folder / "data/secret/test_group.yaml", "max_score: 10\n")
    assert sorted(mock.totals()) == ["", "0"]
    assert "Set them again" in mock.jury.get(mock.address + "grades").text
    mock.post(paths[0], rule="", verdict="AC", reason="x")
    assert sorted(mock.totals()) == ["0", "10"]


def test_undoing_two_rejudges_brings_the_first_grades_back(school):
    mock = MockContest(school, 1)
    mock.run(mock.teams[0], 10, PYTHON_SUM, mock.own)
    mock.accept_three()
    mock.rejudge()
    write(school.workspace / "problems" / mock.own / "data/secret/trick.ans", "4\n")
    assert mock.totals() == [""]
    mock.rejudge()
    for act in mock.acts():
        mock.post(act)
    assert mock.totals() == ["100"]


def test_an_act_about_a_deleted_account_is_refused_in_words(school):
    mock = MockContest(school, 1)
    mock.about(mock.teams[0], guest="")
    mock.about(mock.teams[0], rank="")
    assert mock.jury.post(f"/accounts/{school.key_of(mock.teams[0])}/delete").status == 303
    assert mock.jury.post(mock.address + mock.acts()[0]).status == 409


def test_a_preview_changes_nothing_until_it_is_applied_and_can_be_undone(school):
    mock = MockContest(school, 2)
    ana, bia = mock.teams
    mock.run(ana, 10, PYTHON_SUM, mock.own)
    own = f"{mock.address}submissions/{mock.run(bia, 20, WRONG, mock.own)}"
    mock.accept_three()
    address, page = mock.rejudge(preview="")
    assert f"{bia.name} #2 · 0 · 0 min → #1 · 1 · 20 min" in rows_of(page)
    assert 'class="verdict WA' in bia.get(own).text
    assert mock.board()[0].startswith(f"1 {ana.name}")
    assert mock.jury.post(address + "/apply").status == 303
    assert mock.totals() == ["0", "100"]
    mock.post(mock.acts()[0])
    assert mock.totals() == ["100", "0"]
    stale, _ = mock.rejudge(preview="")
    mock.accept_three(False)
    assert mock.jury.post(stale + "/apply").status == 409
    mock.jury.post(stale + "/discard")
    assert mock.jury.get(stale).status == 404


def test_an_answer_goes_to_one_team_or_to_all_and_both_sides_are_told(school):
    mock = MockContest(school, 2)
    (ana, bia), listing = mock.teams, mock.address + "clarifications/"

    def waiting(visitor):
        return re.findall(r'data-waiting="(\d+)', visitor.get(mock.address + "news").text)

    mock.ask(ana, "Can <N> be 0?")
    assert (waiting(mock.jury), waiting(ana)) == (["1"], [])
    polls = (each.get(mock.address + "news").headers["X-Again"] for each in (mock.jury, ana, bia))
    assert [*polls] == ["4", "4", "20"]
    path = re.search(r"clarifications/\d+", mock.jury.get(listing).text)[0]
    mock.post(path, text="whispered-answer")
    assert (waiting(mock.jury), waiting(ana), waiting(bia)) == ([], ["1"], [])
    assert "whispered-answer" in ana.get(listing).text
    assert "be 0?" not in bia.get(listing).text
    assert waiting(ana) == []
    mock.post(path, stock="read", is_public="on")
    assert waiting(ana) == waiting(bia) == ["1"]
    page = bia.get(listing).text
    assert "Can &lt;N&gt; be 0?" in page
    assert ana.name not in page
    mock.end()
    late = ana.post(listing, {"text": "my long question"})
    assert (late.status, "my long question" in late.text) == (403, True)


def test_balloons_are_for_solutions_before_the_freeze_and_are_taken_back(school):
    mock = MockContest(school, 2)
    ana, bia = mock.teams
    number, _ = mock.run(ana, 10, PYTHON_SUM), mock.run(bia, 150, PYTHON_SUM)
    [row] = mock.board(path="balloons")
    assert row.startswith(f"A {ana.name} ★")
    mock.post("balloons", give=f"{school.key_of(ana)} soma")
    assert "No balloon is waiting" in mock.jury.get(mock.address + "balloons").text
    mock.post(f"jury/submissions/{number}", void="", reason="x")
    mock.post("freeze", unfreeze="")
    taken, new = mock.board(path="balloons")
    assert ("No longer solved" in taken, new.startswith(f"A {bia.name} ★")) == (True, True)


def test_no_page_of_a_rival_or_a_visitor_depends_on_a_frozen_result(school):
    """The same frozen run is accepted and then wrong, during the contest and after it."""
    mock = MockContest(school, 3)
    (ana, bia, caio), visitor = mock.teams, school.server.visitor()
    mock.run(bia, 10, WRONG)
    number = mock.run(ana, 150, PYTHON_SUM)
    mock.open("is_public", "allows_upsolving", "allows_virtual", "shows_editorials")
    own = "public public?afterwards scoreboard scoreboard?afterwards scoreboard?as-student news"
    own += " submissions/ problems/soma clarifications/ marks reveal?step=99 balloons jury/ grades"
    own += f" event-feed.ndjson submissions/{number} submissions/{number}/download marking/"
    paths = ["/", mock.address, *(mock.address + each for each in own.split())]
    paths += [school.course + each for each in ("", "term", "progress", "grades", "log")]
    tokens = r'name="(csrf\w*|ticket)" value="[^"]*"'

    def seen():
        replies = (who.get(path) for who in (bia, caio, visitor) for path in paths)
        return [(each.status, re.sub(tokens, "", without_clock(each.text))) for each in replies]

    def check():
        accepted = seen()
        mock.post(f"jury/submissions/{number}", rule="", verdict="WA", reason="x")
        assert seen() == accepted
        mock.post(mock.acts()[0])
        assert "1 pending" in visitor.get(mock.address + "public").text

    check()
    mock.end()
    assert caio.post(mock.address + "start", {"virtual": ""}).status == 303
    check()
    past = "UPDATE web_participation SET started = datetime(started, '-4 hours') WHERE account_id=?"
    school.change(mock.address, start=mock.at(-300), end=mock.at(-120), freeze_minutes=60)
    school.sql(past, school.key_of(caio))
    check()
    mock.post("freeze", unfreeze="")
    assert "pending" not in visitor.get(mock.address + "public").text
