"""What an uploaded contest says besides its problems: its times, letters, colours and teams.

It reads the files of the ICPC's contest package, and a list of teams in any form that we take."""

import json
import re
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from grader.classroom.intake.teams import ListedTeam, read_teams
from grader.grading.sheets.tables import cell, heading, within_limit
from grader.model.errors import file_error
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.storage.text import read_text
from grader.storage.yamlfile import read_yaml

_TEAM_FILES = re.compile(
    r"(users|usu[aá]rios|teams|times|equipes|pc2_team)\.(txt|tsv|tab|csv|xlsx)", re.IGNORECASE
)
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

    def in_folders(
        self, folders: Mapping[str, str]
    ) -> tuple[dict[str, PackagedProblem], list[Message]]:
        """Find the listed problems, in order, among the keys of `folders`. A folder may be named by
        the id or by the label. The messages tell of those that are not there."""
        found: dict[str, PackagedProblem] = {}
        notes = []
        for each in self.problems:
            fits = (
                key
                for name in (each.name, each.letter)
                for key, folder in folders.items()
                if name and key not in found and heading(folder) == heading(name)
            )
            if key := next(fits, None):
                found[key] = each
            else:
                note = msg(
                    "The list of problems has '{name}', but no folder or zip of that name was "
                    "imported. Check the contest's problems and their letters.",
                    name=each.name or each.letter,
                )
                notes.append(note)
        return found, notes


def read_contest_package(top: Path, most_teams: int) -> ContestPackage:
    """Read the files at the top of an unpacked upload, or in its config/. Raises InputError."""
    if not top.is_dir():
        return ContestPackage()
    folders = [each for each in (top, top / "config") if each.is_dir() and not each.is_symlink()]
    files = [path for folder in folders for path in sorted(folder.iterdir())]
    files = [path for path in files if path.is_file() and not path.is_symlink()]
    contest = _document(files, "contest")
    contest = contest if isinstance(contest, dict) else {}
    listed = _document(files, "problems") or _document(files, "problemset") or contest
    problems = _objects(listed.get("problems") if isinstance(listed, dict) else listed)
    if all(re.fullmatch(r"[0-9]{1,9}", _text(each, "ordinal")) for each in problems):
        problems.sort(key=lambda each: int(each["ordinal"]))
    path = _named(files, "contest") or top
    return ContestPackage(
        title=_text(contest, "name", "formal_name"),
        length=_length(path, contest, "duration"),
        freeze=_length(
            path,
            contest,
            "scoreboard_freeze_duration",
            "scoreboard-freeze-length",
            "scoreboard-freeze-duration",
        ),
        penalty=_length(path, contest, "penalty_time", "penalty-time"),
        is_scored=_text(contest, "scoreboard_type") == "score",
        problems=[*map(_problem, problems)],
        teams=within_limit(top, _teams(files), most_teams),
    )


def _named(files: list[Path], stem: str) -> Path | None:
    names = [f"{stem}.{ending}" for ending in ("yaml", "yml", "json")]
    return next((path for name in names for path in files if path.name.lower() == name), None)


def _document(files: list[Path], stem: str) -> Any:
    """Read a file of JSON or YAML, if there is one. YAML's values stay text, as `5:00:00` must."""
    if not (path := _named(files, stem)):
        return None
    if path.suffix.lower() != ".json":
        read_yaml(path)  # It refuses what is too large or too deep, with the line.
        return yaml.load(read_text(path, 8 * MIB), yaml.BaseLoader)
    try:
        return json.loads(read_text(path, 8 * MIB))
    except (ValueError, RecursionError):
        raise file_error(path, msg("it is not valid JSON.")) from None


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _text(values: dict[str, Any], *keys: str) -> str:
    found = (values.get(key) for key in keys)
    given = (each for each in found if isinstance(each, str | int) and each not in ("null", "~"))
    return next((cell([str(each)], 0) for each in given), "")


def _length(path: Path, values: dict[str, Any], *keys: str) -> timedelta | None:
    """Read `5:00:00`, or a bare number of minutes."""
    if not (text := _text(values, *keys)):
        return None
    if found := _LENGTH.fullmatch(text):
        return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3] or 0))
    if re.fullmatch(r"[0-9]{1,5}", text):
        return timedelta(minutes=int(text))
    cause = msg(
        "{key} is '{value}', which is not a length of time. Write it as in 1:30:00.",
        key=next(key for key in keys if key in values),
        value=text[:40],
    )
    raise file_error(path, cause)


def _problem(values: dict[str, Any]) -> PackagedProblem:
    found = _COLOUR.fullmatch(_text(values, "rgb"))
    digits = (
        "" if not found else found[1] if len(found[1]) == 6 else "".join(2 * d for d in found[1])
    )
    name, letter = _text(values, "id", "short-name"), _text(values, "label", "letter").upper()
    return PackagedProblem(name, letter, digits and f"#{digits.lower()}")


def _teams(files: list[Path]) -> list[ListedTeam]:
    for path in files:
        if _TEAM_FILES.fullmatch(cell([path.name], 0)):
            return read_teams(path)
    places = {_text(e, "id"): _text(e, "name") for e in _objects(_document(files, "organizations"))}
    return [
        ListedTeam(
            name=name,
            login=f"team{heading(_text(each, 'label', 'id'))}",
            institution=places.get(_text(each, "organization_id"), ""),
            is_guest=each.get("hidden") in (True, "true"),
        )
        for each in _objects(_document(files, "teams"))
        if (name := _text(each, "display_name", "name"))
    ]
