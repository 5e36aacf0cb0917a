"""`grader starter`."""

from pathlib import Path

import click

from grader.cli.terminal import TerminalProgress, printable, show
from grader.model.messages import msg

_HELP = msg(
    "Write a function exercise's starter code.\n\nThere is a file for each language that the "
    "exercise takes. PROBLEM may be a list."
)


@click.command("starter", help=str(_HELP))
@click.argument("problem")
@click.option(
    "--out",
    metavar="DIR",
    default="starters",
    help=str(msg("The folder for the files. By default, starters.")),
)
@click.option("--language", metavar="NAME", help=str(msg("Write only this language's file.")))
def command(problem: str, out: str, language: str | None) -> int:
    from grader.app.starter import write_starters

    with TerminalProgress() as progress:
        paths = write_starters(problem, Path(out), language, progress)
    show(printable(str(path)) for path in paths)
    return 0
