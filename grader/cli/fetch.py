"""`grader fetch`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.terminal import TerminalProgress, printable, say, show, table
from grader.model.messages import msg

if TYPE_CHECKING:
    from grader.remote.schema import ApiContest

_HELP = msg(
    "Get a list's statements, examples and starter code.\n\nLIST is its number or its title. With "
    "none, your lists are shown. Your own code is never overwritten."
)


@click.command("fetch", help=str(_HELP))
@click.argument("name", metavar="[LIST]", required=False)
@click.option("--out", metavar="DIR", help=str(msg("The folder. By default, the list's title.")))
@click.option("--language", help=str(msg("Get starter code for this language alone.")))
def command(name: str | None, out: str | None, language: str | None) -> int:
    from grader.remote.fetching import fetch, usual_folder
    from grader.remote.logins import login_for
    from grader.remote.schema import ApiContest
    from grader.remote.submitting import contest_named

    client = login_for(None).client
    contests = [*client.each("contests", ApiContest)]
    if not name:
        _show_lists(contests)
        return 0
    contest, status = contest_named(contests, name), 0
    with TerminalProgress() as progress:
        folder = Path(out) if out else usual_folder(client, contest)
        for problem, got in fetch(client, contest, folder, language, progress):
            if isinstance(got, Path):
                show([printable(f"{problem.letter}. {problem.title}: {got}/")])
            else:
                progress.warn(msg("{path}: {cause}", path=problem.title, cause=got))
                status = 1
    say(msg("Try a solution with 'grader submit --local FILE'. Without --local, it is handed in."))
    return status


def _show_lists(contests: "Sequence[ApiContest]") -> None:
    if not contests:
        return say(msg("You have no lists yet."))
    rows = [
        (
            str(each.id),
            f"{each.title} · {each.course}",
            f"{each.end.astimezone():%Y-%m-%d %H:%M}" if each.end else "",
            msg("open") if each.may_submit else "",
        )
        for each in contests
    ]
    show(table([("#", msg("list"), msg("End"), ""), *rows], right=[0], flexible=1))
    example = next((each for each in contests if each.may_submit), contests[0])
    say(msg("To get one, run: grader fetch {number}", number=str(example.id)))
