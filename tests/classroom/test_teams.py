"""Lists of teams, as coaches keep them."""

import pytest

from grader.classroom.intake.teams import ListedTeam, read_teams
from grader.model.errors import InputError
from support import write

BOCA = """\
[user]
usernumber=1
username=ursos
userfullname=[UEx] Ursos Binários
userdesc=[UEx][Universidade Exemplo] Aluna Um, Aluno Dois

usernumber=2
userfullname=Sem Sigla

usernumber=3
usertype=judge
userfullname=Juíza

usernumber=4
userenabled=f
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_bocas_users_file_gives_its_enabled_teams(encoding, ending, tmp_path):
    (path := tmp_path / "users.txt").write_bytes(BOCA.replace("\n", ending).encode(encoding))
    members = "Aluna Um, Aluno Dois"
    assert read_teams(path) == [
        ListedTeam(name="Ursos Binários", login="ursos", institution="UEx", members=members),
        ListedTeam(name="Sem Sigla", login="team2"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Equipe;Instituição;Integrante 1;Integrante 2;Café com leite\nUrsos;UEx;Um;Dois;sim\n",
        'Team,Institution,Members,Guest\nUrsos,UEx,"Um, Dois",x\n\n',
        "Nome;Equipe;Escola;Convidado\nUm;Ursos;UEx;\nDois;ursos;UEx;s\n",
    ],
)
def test_a_sheet_has_a_row_for_each_team_or_for_each_member(text):
    expected = ListedTeam(name="Ursos", institution="UEx", members="Um, Dois", is_guest=True)
    assert read_teams(write("teams.csv", text)) == [expected]


def test_the_icpcs_file_is_read_and_one_with_no_team_is_refused():
    text = "teams\t1\n7\t1001\t3\tUrsos\tUniversidade Exemplo\tUEx\tBRA\n"
    expected = ListedTeam(name="Ursos", login="team7", institution="UEx")
    assert read_teams(write("teams.tsv", text)) == [expected]
    with pytest.raises(InputError, match=r"none\.csv"):
        read_teams(write("none.csv", "Equipe;Escola\n"))


@pytest.mark.parametrize(
    "text",
    [
        "File_Version\t1\r\nnull\t7\t2\tUrsos\tUniversidade Exemplo\tUEx\tBRA\r\n",
        "7\t2\tA\tUrsos\tUniversidade\tUEx\t\tBrazil\tY\n8\t2\tC\tLobos\tU\tU\t\tBrazil\tN\n",
        "usernumber=7\nusertype=user\nuserfullname=[UEx A] Ursos\nuserdesc=[UEx] Universidade\n"
        "usernumber=8\nusertype=judge\n",
    ],
)
def test_the_other_files_that_boca_takes_give_the_same_team(text):
    expected = ListedTeam(name="Ursos", login="team7", institution="UEx")
    assert read_teams(write("teams.txt", text)) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Equipe;Escola;Aluno(a)\nUrsos;UEx;Um\nUrsos;;Dois\n",
        "Equipe;IES;Nome completo\nUrsos;UEx;Um\n;;Dois\n;;\n;;Sem Equipe\n",
        "Time,Team,School,Member 1 name,Member 2 name\n9:00,Ursos,UEx,Um,\n9:05,Ursos,UEx,Um,Dois\n",
    ],
)
def test_a_teams_later_rows_need_not_repeat_its_first(text):
    expected = ListedTeam(name="Ursos", institution="UEx", members="Um, Dois")
    assert read_teams(write("teams.csv", text)) == [expected]
