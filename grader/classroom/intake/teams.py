"""Reads a list of teams: a spreadsheet, BOCA's users file, or a file of the ICPC's site."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, structs

from grader.grading.sheets.tables import MAX_MIB, Table, as_id, cell, heading, read_tables
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_capped
from grader.storage.text import decoded_list, tidied

# In an English sheet, Time may be the hour, so it comes after the other words for a team.
_TEAM = ("equipe", "team", "nome da equipe", "nome do time", "team name", "time")
_PERSON = ("nome", "name", "nome completo", "full name")
_NAME = (*_TEAM, *_PERSON)
_LOGIN = ("login", "usuario", "username", "user name", "id")
_INSTITUTION = (
    *("instituicao", "instituicao de ensino", "ies", "institution"),
    *("escola", "school", "universidade", "university", "faculdade"),
)
_LOCATION = ("sala", "local", "room", "location", "laboratorio", "lab", "mesa")
_GUEST = ("convidado", "convidada", "guest", "cafe com leite", "ccl", "hors concours")
_MEMBER = lazy_pattern(
    r"(nomes? (completos? )?d[oa]s? )?"
    r"(integrante|membro|member|competidor|contestant|participante|aluno)(e?s)?( a)?( ?\d)?( name)?"
)
_NO = ("", "n", "nao", "no", "0", "f", "false", "falso")
_BRACKETS = lazy_pattern(r"\[([^\]]*)\]")
# BOCA takes a user of any other type for a team.
_NOT_TEAMS = ("admin", "chief", "judge", "score", "site", "staff")


class ListedTeam(Struct, frozen=True, kw_only=True):
    name: str
    login: str = ""
    institution: str = ""
    members: str = ""
    location: str = ""
    is_guest: bool = False


def read_teams(path: Path) -> list[ListedTeam]:
    data = read_capped(path, MAX_MIB * MIB)
    text = "" if data.startswith(b"PK\x03\x04") else tidied(decoded_list(data)[0])
    if re.search(r"^\s*user(number|name|fullname)\s*=", text, re.MULTILINE):
        teams = _from_boca(text)
    elif re.match(r"(teams|file_version)\t\d", text, re.IGNORECASE):
        teams = _from_tsv(text.splitlines()[1:])
    elif re.match(r"\d+\t\d+\t[A-Z](\t[^\t\n]*){6}", text):  # PC2_Team.tab, where C is cancelled.
        teams = _from_tsv(
            [each for each in text.splitlines() if not re.match(r"\d+\t\d+\tC\t", each)]
        )
    else:
        known = (*_NAME, *_LOGIN, *_INSTITUTION, *_LOCATION, *_GUEST)
        tables = read_tables(path, known, lambda top: not top.isdisjoint(_NAME), decoded_list)
        teams = [team for table in tables for team in _from_table(table)]
    if not teams:
        raise InputError(
            msg(
                "{path} lists no team. Give BOCA's users file, or a spreadsheet with 'team' above "
                "the teams' names.",
                path=path,
            )
        )
    return teams


def _from_boca(text: str) -> list[ListedTeam]:
    """Read the enabled teams. By custom, a name starts with `[INSTITUTION]`, and a description is
    `[SHORT][Institution] members`."""
    teams = []
    for user in _boca_users(text):
        login = user.get("username") or f"team{user.get('usernumber', '')}"
        is_team = (
            user.get("usertype", "").lower() not in _NOT_TEAMS and user.get("userenabled") != "f"
        )
        if not is_team or not user.keys() & {"usernumber", "username"}:
            continue
        whole, about = user.get("userfullname", ""), user.get("userdesc", "")
        short, places = _BRACKETS.match(whole), _BRACKETS.findall(about)
        name = whole[short.end() :].strip() if short else whole
        teams.append(
            ListedTeam(
                name=name or whole or login,
                login=login,
                institution=(places[0] if places else short[1] if short else "").strip(),
                members=_BRACKETS.sub("", about).strip() if places[1:] else "",
            )
        )
    return teams


def _boca_users(text: str) -> Iterator[dict[str, str]]:
    """Yield each user's settings. They end at any other line, or where one comes again."""
    user: dict[str, str] = {}
    for line in text.splitlines():
        key, _, value = line.partition("=")
        key = key.strip().lower()
        if key in user or not key.startswith(("user", "#", ";")):
            yield user
            user = {}
        if key.startswith("user"):
            user[key] = cell([value], 0)
    yield user


def _from_tsv(lines: list[str]) -> list[ListedTeam]:
    """Its columns are a number, two more, the name, and the institution's long and short names.
    Where the ICPC's site gives the number as `null`, the team's id follows it."""
    teams = []
    for row in (line.split("\t") for line in lines):
        number = next((each for at in (0, 1) if (each := cell(row, at)) not in ("", "null")), "")
        if name := cell(row, 3):
            login, institution = number and f"team{number}", cell(row, 5) or cell(row, 4)
            teams.append(ListedTeam(name=name, login=login, institution=institution))
    return teams


def _from_table(table: Table) -> list[ListedTeam]:
    """Read a row for each team, or for each member. What a team's first row says need not be said
    again."""
    name, login, institution, location, guest = map(
        table.column, (_NAME, _LOGIN, _INSTITUTION, _LOCATION, _GUEST)
    )
    people = [
        at
        for at, each in enumerate(table.headings)
        if at != name and (_MEMBER.fullmatch(each) or each in _PERSON)
    ]
    rows = [
        row
        for row in table.rows[table.header + 1 :]
        if heading(cell(row, name)) != table.headings[name or 0]
    ]
    names = [own.casefold() for row in rows if (own := cell(row, name))]
    # As with merged cells, a team may be named only beside its first member.
    is_named_once, own = len(people) == 1 and len(names) == len({*names}), ""
    teams: list[ListedTeam] = []
    places: dict[str, list[int]] = {}
    for row in rows:
        members = ", ".join(filter(None, (cell(row, at) for at in people)))
        if not (own := cell(row, name) or (own if is_named_once and members else "")):
            continue
        team = ListedTeam(
            name=own,
            login=as_id(cell(row, login)),
            institution=cell(row, institution),
            members=members,
            location=cell(row, location),
            is_guest=heading(cell(row, guest)) not in _NO,
        )
        namesakes = places.setdefault(own.casefold(), [])
        at = next((at for at in reversed(namesakes) if _may_be_one(teams[at], team)), None)
        if at is None:
            namesakes.append(len(teams))
            teams.append(team)
        else:
            teams[at] = _joined(teams[at], team)
    return teams


def _may_be_one(first: ListedTeam, second: ListedTeam) -> bool:
    pairs = (first.login, second.login), (first.institution, second.institution)
    return all(not a or not b or heading(a) == heading(b) for a, b in pairs)


def _joined(first: ListedTeam, second: ListedTeam) -> ListedTeam:
    members = (*first.members.split(", "), *second.members.split(", "))
    return structs.replace(
        first,
        login=first.login or second.login,
        institution=first.institution or second.institution,
        members=", ".join(dict.fromkeys(filter(None, members))),
        location=second.location or first.location,
        is_guest=first.is_guest or second.is_guest,
    )
