"""Reads a list of teams: a spreadsheet, BOCA's users file, or the ICPC's teams.tsv."""

import re
from pathlib import Path

from msgspec import Struct

from grader.grading.sheets.tables import MAX_MIB, Table, as_id, cell, heading, read_tables
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.files import read_capped
from grader.storage.text import decoded_list, tidied

_TEAM = ("equipe", "time", "team", "nome da equipe", "nome do time", "team name")
_NAME = (*_TEAM, "nome", "name")
_LOGIN = ("login", "usuario", "username", "user name", "id")
_INSTITUTION = ("instituicao", "institution", "escola", "school", "universidade", "university")
_LOCATION = ("sala", "local", "room", "location", "laboratorio", "lab", "mesa")
_GUEST = ("convidado", "convidada", "guest", "cafe com leite", "ccl", "hors concours")
_MEMBER = re.compile(
    r"(nomes? d[oa]s? )?(integrante|membro|member|competidor|contestant|participante|aluno)"
    r"(e?s)?( ?\d)?"
)
_NO = ("", "n", "nao", "no", "0", "f", "false", "falso")
_BRACKETS = re.compile(r"\[([^\]]*)\]")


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
        teams = _from_tsv(text)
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
    for block in re.split(r"\n\s*\n", text):
        pairs = (line.partition("=") for line in block.splitlines())
        user = {key.strip().lower(): cell([value], 0) for key, found, value in pairs if found}
        login = user.get("username") or f"team{user.get('usernumber', '')}"
        is_team = (user.get("usertype") or "team") == "team" and user.get("userenabled") != "f"
        if not is_team or not user.keys() & {"usernumber", "username"}:
            continue
        whole, about = user.get("userfullname", ""), user.get("userdesc", "")
        short, places = _BRACKETS.match(whole), _BRACKETS.findall(about)
        name = whole[short.end() :].strip() if short else whole
        teams.append(
            ListedTeam(
                name=name or whole or login,
                login=login,
                institution=(short[1] if short else places[0] if places else "").strip(),
                members=_BRACKETS.sub("", about).strip() if places[1:] else "",
            )
        )
    return teams


def _from_tsv(text: str) -> list[ListedTeam]:
    """Its columns are a number, two ids, the name, and the institution's long and short names."""
    rows = (line.split("\t") for line in text.splitlines()[1:])
    return [
        ListedTeam(
            name=cell(row, 3), login=f"team{cell(row, 0)}", institution=cell(row, 5) or cell(row, 4)
        )
        for row in rows
        if cell(row, 3)
    ]


def _from_table(table: Table) -> list[ListedTeam]:
    """Read a row for each team, or for each member where the rows also name the team."""
    name, login, institution, location, guest = map(
        table.column, (_NAME, _LOGIN, _INSTITUTION, _LOCATION, _GUEST)
    )
    people = [
        at
        for at, each in enumerate(table.headings)
        if at != name and (_MEMBER.fullmatch(each) or each in _NAME)
    ]
    teams: dict[tuple[str, ...], ListedTeam] = {}
    for row in table.rows[table.header + 1 :]:
        if not (own := cell(row, name)) or heading(own) == table.headings[name or 0]:
            continue
        key = own.casefold(), heading(cell(row, institution)), cell(row, login)
        earlier = teams.get(key, ListedTeam(name=own))
        teams[key] = ListedTeam(
            name=earlier.name,
            login=as_id(cell(row, login)),
            institution=cell(row, institution),
            members=", ".join(filter(None, (earlier.members, *(cell(row, at) for at in people)))),
            location=cell(row, location) or earlier.location,
            is_guest=earlier.is_guest or heading(cell(row, guest)) not in _NO,
        )
    return [*teams.values()]
