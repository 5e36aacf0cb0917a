"""A contest as the event feed of the ICPC's Contest API: a notification for each present object."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from grader.feedback.verdict_names import VERDICT_NAMES
from grader.model.language import Language
from grader.model.results import UNBOUNDED, Verdict
from grader.storage.files import digest
from grader.web.contest_times import last_end_of, planned_freeze_of
from grader.web.labels import labels_of
from grader.web.models import Announcement, Clarification, Contest, ContestKind, SubmissionRecord
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Competitor, Status, officially_in
from grader.web.scores.standings import Standing, by_account, solves, standing_of, standings

VERSIONS = ("2026-01", "2023-06")
Event = dict[str, Any]
_TICK = timedelta(milliseconds=1)
_TYPES = {each: each.value for each in Verdict if each is not Verdict.JE} | {Verdict.RV: "IF"}


class EventFeed:
    def __init__(
        self,
        contest: Contest,
        problems: Sequence[ProblemState],
        languages: Mapping[str, Language],
        now: datetime,
        version: str,
    ) -> None:
        """`problems` are those that are not withdrawn."""
        self._contest, self._problems, self._languages = contest, problems, languages
        self._now, self._is_old = now, version == VERSIONS[1]
        self._is_scored = contest.kind != ContestKind.ICPC
        self._labels, self._teams = labels_of(contest), officially_in(contest)
        taking_part = {each.account.pk for each in self._teams}
        counting = counting_in(contest).filter(problem__in=[each.name for each in problems])
        self._submissions = [each for each in counting if each.account_id in taking_part]
        # Readers drop a run from after the end, so the end takes in extensions and late work.
        last = last_end_of(contest)
        self._end = last and max([last, *(each.received + _TICK for each in self._submissions)])

    def events(self) -> Iterator[Event]:
        """Yield each object after those that it refers to, and the final state last."""
        yield _event("contest", self._described())
        for kind, objects in (
            ("judgement-types", self._judgement_types()),
            ("languages", self._used_languages()),
            ("problems", self._described_problems()),
            (
                "groups",
                (
                    {"id": each.value, "name": each.value.title()}
                    for each in Status
                    if each is not Status.VIRTUAL
                ),
            ),
            ("organizations", self._organizations()),
            ("teams", map(_team, self._teams)),
        ):
            yield from (_event(kind, each) for each in objects)
        state = self._state()
        yield _event("state", state | {"finalized": None, "end_of_updates": None})
        yield from self._runs()
        yield from (_event("clarifications", each) for each in self._clarifications())
        if state["finalized"]:
            yield from (_event("awards", each) for each in self._awards())
            yield _event("state", state)

    def _described(self) -> Event:
        contest, freeze = self._contest, planned_freeze_of(self._contest)
        end = self._end or max(self._now, contest.start)
        described: Event = {
            "id": str(contest.pk),
            "name": contest.title,
            "start_time": _absolute(contest.start),
            "duration": _relative(end - contest.start),
            "scoreboard_freeze_duration": freeze and _relative(end - freeze),
            "scoreboard_type": "score" if self._is_scored else "pass-fail",
        }
        is_old = self._is_old
        if not self._is_scored:
            minutes = contest.penalty_minutes
            described["penalty_time"] = minutes if is_old else _relative(timedelta(minutes=minutes))
        return (
            described if is_old else described | {"main_scoreboard_group_id": Status.RANKED.value}
        )

    def _judgement_types(self) -> Iterator[Event]:
        for verdict, key in _TYPES.items():
            name, is_solved = VERDICT_NAMES[verdict].render("en"), verdict is Verdict.AC
            penalty = not is_solved and verdict is not Verdict.CE and not self._is_scored
            yield {"id": key, "name": name, "solved": is_solved, "penalty": penalty}

    def _used_languages(self) -> Iterator[Event]:
        for key in sorted({*map(_language_of, self._submissions)}):
            known = self._languages.get(key)
            endings = [each.lstrip(".") for each in known.extensions] if known else []
            name = known.name if known else key
            yield {"id": key, "name": name, "entry_point_required": False, "extensions": endings}

    def _described_problems(self) -> Iterator[Event]:
        for ordinal, each in enumerate(self._problems, 1):
            label = self._labels[each.name]
            yield {
                "id": label.letter,
                "label": label.letter,
                "name": each.column.title,
                "ordinal": ordinal,
                "rgb": label.colour,
                "test_data_count": len(each.column.suite.cases),
            } | self._limits(each)

    def _limits(self, problem: ProblemState) -> Event:
        limits: Event = {}
        if loaded := problem.entry.loaded:
            limits["time_limit"] = round(loaded.snapshot.problem.limits.time_limit, 3)
        if self._is_scored and problem.column.max_score != UNBOUNDED:
            limits["max_score"] = problem.column.max_score
        return limits

    def _organizations(self) -> Iterator[Event]:
        for name in sorted({each.institution for each in self._teams} - {""}):
            yield {"id": _organization_id(name), "name": name}

    def _state(self) -> Event:
        """The API wants each step strictly after the one before, and the thaw before the last."""
        contest, freeze = self._contest, planned_freeze_of(self._contest)

        def once(moment: datetime | None, ticks: int = 0) -> str | None:
            return _absolute(moment + ticks * _TICK) if moment and moment <= self._now else None

        is_settled = all(each.has_result and not each.waiting for each in self._submissions)
        final = self._end if is_settled else None
        state = {
            "started": once(contest.start),
            "ended": once(self._end),
            "finalized": once(final, 1),
        }
        if freeze:
            thawed = once(self._end, 1) if contest.unfrozen else None
            state |= {"frozen": once(freeze), "thawed": thawed}
        return state | {
            "end_of_updates": None if freeze and not contest.unfrozen else once(final, 2)
        }

    def _runs(self) -> Iterator[Event]:
        teams, own = {each.account.pk: each for each in self._teams}, by_account(self._submissions)
        points: dict[tuple[int, str], float] = {}
        for each in self._submissions:
            key, time, since = str(each.pk), _absolute(each.received), self._since(each.received)
            href = f"contests/{self._contest.pk}/submissions/{key}/download?zip"
            yield _event(
                "submissions",
                {
                    "id": key,
                    "language_id": _language_of(each),
                    "problem_id": self._labels[each.problem].letter,
                    "team_id": str(each.account_id),
                    "time": time,
                    "contest_time": since,
                    "entry_point": None,
                    "files": [{"href": href, "filename": f"{key}.zip", "mime": "application/zip"}],
                },
            )
            if not each.has_result:
                continue
            judgement: Event = {
                "id": key,
                "submission_id": key,
                "judgement_type_id": _type_of(each),
            }
            times = {"start_time": time, "start_contest_time": since}
            times |= {"end_time": time, "end_contest_time": since}
            if self._is_scored:
                score = self._score(teams[each.account_id], own[each.account_id], each)
                # Readers take points only from an accepted run, so that is what a gain is called.
                if score > points.get((each.account_id, each.problem), 0):
                    judgement["judgement_type_id"] = _TYPES[Verdict.AC]
                points[each.account_id, each.problem] = judgement["score"] = score
            yield _event("judgements", judgement | times)

    def _score(
        self, team: Competitor, own: Sequence[SubmissionRecord], last: SubmissionRecord
    ) -> float:
        """Give the problem's points so far, since the API cannot add up the best subtasks."""
        problem = [each for each in self._problems if each.name == last.problem]
        row = standing_of(self._contest, team, own[: own.index(last) + 1], problem)
        return max(0, row.total)

    def _clarifications(self) -> Iterator[Event]:
        def message(key: str, text: str, time: datetime, **links: object) -> Event:
            times = {"time": _absolute(time), "contest_time": self._since(time)}
            return {"id": key, "text": text} | times | links

        for news in Announcement.objects.filter(contest=self._contest).order_by("pk"):
            yield message(f"n{news.pk}", news.text, news.posted)
        teams = {each.account.pk for each in self._teams}
        letters = {each.name: self._labels[each.name].letter for each in self._problems}
        for each in Clarification.objects.filter(contest=self._contest, account__in=teams).order_by(
            "pk"
        ):
            key, team, problem = f"q{each.pk}", str(each.account_id), letters.get(each.problem)
            yield message(key, each.question, each.asked, from_team_id=team, problem_id=problem)
            if each.answered:
                links: Event = {"reply_to_id": key, "problem_id": problem}
                if not each.is_public:
                    links |= {"to_team_id": team} if self._is_old else {"to_team_ids": [team]}
                yield message(f"a{each.pk}", each.answer, each.answered, **links)

    def _awards(self) -> Iterator[Event]:
        def award(key: str, citation: str, rows: Iterator[Standing]) -> Event:
            return {"id": key, "citation": citation, "team_ids": [str(e.account.pk) for e in rows]}

        rows = standings(self._contest, self._teams, self._submissions, self._problems, None)
        rows = [each for each in rows if each.competitor.status is Status.RANKED]
        yield award("winner", "Contest winner", (e for e in rows if e.rank == 1 and e.total))
        for at, problem in enumerate(self._problems):
            letter, firsts = (
                self._labels[problem.name].letter,
                (e for e in rows if e.cells[at].is_first),
            )
            yield award(f"first-to-solve-{letter}", f"First to solve problem {letter}", firsts)

    def _since(self, moment: datetime) -> str:
        return _relative(max(moment - self._contest.start, timedelta()))


def _event(kind: str, data: Event) -> Event:
    return {"type": kind, "id": None if kind in ("contest", "state") else data["id"], "data": data}


def _team(team: Competitor) -> Event:
    key = str(team.account.pk)
    return {
        "id": key,
        "label": key,
        "name": team.account.name,
        "organization_id": _organization_id(team.institution) if team.institution else None,
        "group_ids": [team.status.value],
        "hidden": team.status is not Status.RANKED,
    }


def _organization_id(name: str) -> str:
    return digest(name)[:12]


def _language_of(submission: SubmissionRecord) -> str:
    return submission.language or "unknown"


def _type_of(submission: SubmissionRecord) -> str:
    """An accepted run with less than the full score solves nothing."""
    is_partial = submission.verdict == Verdict.AC and not solves(submission)
    return _TYPES[Verdict.WA if is_partial else Verdict(submission.verdict)]


def _absolute(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="milliseconds")


def _relative(length: timedelta) -> str:
    seconds, milliseconds = divmod(length // timedelta(milliseconds=1), 1000)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
