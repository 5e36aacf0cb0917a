"""What an uploaded contest says besides its problems: its times, letters, colours and teams.

It reads the files of the ICPC's contest package, and a list of teams in any form that we take."""

import json
import re
from datetime import timedelta
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from grader.classroom.intake.teams import ListedTeam, read_teams
from grader.grading.sheets.tables import cell, heading
from grader.model.errors import file_error
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.text import read_text
from grader.storage.yamlfile import read_yaml

_TEAM_FILES = re.compile(r"(users|usuarios|teams|times|equipes)\.(txt|tsv|csv|xlsx)", re.IGNORECASE)
_LENGTH = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", re.ASCII)
_COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)


class PackagedProblem(Struct, frozen=True):
    name: str  # Its folder's.
    letter: str
    colour: str  # As #rrggbb, or empty.


class ContestPackage(Struct, frozen=True, kw_only=True):
    """What the files do not say is empty or None."""

    title: str = ""
    length: timedelta | None = None
    freeze: timedelta | None = None
    penalty: timedelta | None = None
    is_scored: bool = False
    problems: list[PackagedProblem] = []
    teams: list[ListedTeam] = []


def read_contest_package(top: Path) -> ContestPackage:
    """Read the files at the top of an unpacked upload. Raises InputError."""
    if not top.is_dir():
        return ContestPackage()
    contest = _document(top, "contest")
    contest = contest if isinstance(contest, dict) else {}
    listed = _document(top, "problems") or _document(top, "problemset") or contest
    problems = listed.get("problems") if isinstance(listed, dict) else listed
    freeze = _text(contest, "scoreboard_freeze_duration", "scoreboard-freeze-length")
    return ContestPackage(
        title=_text(contest, "name", "formal_name"),
        length=_length(_text(contest, "duration")),
        freeze=_length(freeze),
        penalty=_length(_text(contest, "penalty_time", "penalty-time")),
        is_scored=_text(contest, "scoreboard_type") == "score",
        problems=[*map(_problem, _objects(problems))],
        teams=_teams(top),
    )


def _document(top: Path, stem: str) -> Any:
    """Read a file of JSON or YAML, if there is one. YAML's values stay text, as `5:00:00` must."""
    for path in (top / f"{stem}.{ending}" for ending in ("yaml", "json")):
        if path.is_file() and not path.is_symlink():
            if path.suffix == ".yaml":
                read_yaml(path)  # It refuses what is too large or too deep, with the line.
            text = read_text(path, 8 * MIB)
            try:
                return (
                    json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.BaseLoader)
                )
            except (ValueError, RecursionError):
                raise file_error(path, msg("it is not valid JSON.")) from None
    return None


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _text(values: dict[str, Any], *keys: str) -> str:
    found = (values.get(key) for key in keys)
    return next((cell([str(each)], 0) for each in found if isinstance(each, str | int)), "")


def _length(text: str) -> timedelta | None:
    """Read `5:00:00`, or a bare number of minutes."""
    if found := _LENGTH.fullmatch(text):
        return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3] or 0))
    return timedelta(minutes=int(text)) if re.fullmatch(r"[0-9]{1,5}", text) else None


def _problem(values: dict[str, Any]) -> PackagedProblem:
    found = _COLOUR.fullmatch(_text(values, "rgb"))
    digits = (
        "" if not found else found[1] if len(found[1]) == 6 else "".join(2 * d for d in found[1])
    )
    name, letter = _text(values, "id", "short-name"), _text(values, "label", "letter").upper()
    return PackagedProblem(name, letter, digits and f"#{digits.lower()}")


def _teams(top: Path) -> list[ListedTeam]:
    for path in sorted(top.iterdir()):
        if _TEAM_FILES.fullmatch(path.name) and path.is_file() and not path.is_symlink():
            return read_teams(path)
    places = {_text(e, "id"): _text(e, "name") for e in _objects(_document(top, "organizations"))}
    return [
        ListedTeam(
            name=name,
            login=f"team{heading(_text(each, 'label', 'id'))}",
            institution=places.get(_text(each, "organization_id"), ""),
            is_guest=each.get("hidden") in (True, "true"),
        )
        for each in _objects(_document(top, "teams"))
        if (name := _text(each, "display_name", "name"))
    ]
