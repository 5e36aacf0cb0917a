"""`grader term`."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from grader.cli.terminal import TerminalProgress, show
from grader.model.messages import msg

_PATH = click.Path(path_type=Path, readable=False)
_HELP = msg(
    "Sum up a term.\n\nEach FOLDER is the --out of 'grader class'. A student's grade is the "
    "weighted mean of their percentages in those folders."
)


def _positive(ctx: click.Context, param: click.Parameter, text: str) -> float:
    with suppress(ValueError):
        if 0 < (scale := float(text.replace(",", "."))) < math.inf:
            return scale
    raise click.BadParameter(str(msg("it must be a number above 0.")))


@click.command("term", help=str(_HELP))
@click.argument("folders", metavar="FOLDER...", type=_PATH, nargs=-1, required=True)
@click.option(
    "--out",
    type=_PATH,
    metavar="DIR",
    default=".",
    help=str(msg("The folder for term.csv and term.xlsx. By default, this one.")),
)
@click.option(
    "--weight",
    "weights",
    metavar="FOLDER=N",
    multiple=True,
    help=str(msg("A folder's weight. Each is 1 by default.")),
)
@click.option(
    "--drop-lowest",
    type=click.IntRange(0),
    metavar="N",
    default=0,
    help=str(msg("Leave out each student's N lowest grades.")),
)
@click.option(
    "--scale",
    metavar="N",
    default="10",
    callback=_positive,
    help=str(msg("The highest grade. By default, 10.")),
)
@click.option(
    "--roster", type=_PATH, metavar="FILE", help=str(msg("The class list, as CSV or XLSX."))
)
@click.option(
    "--gradebook",
    type=_PATH,
    metavar="FILE",
    help=str(msg("A Moodle worksheet or Canvas gradebook to fill in.")),
)
def command(**options: Any) -> int:
    from grader.app.term import TermOptions, sum_term
    from grader.cli.term_report import term_lines

    with TerminalProgress() as progress:
        book, files = sum_term(TermOptions(**options), progress)
    show(term_lines(book, files))
    return 0
