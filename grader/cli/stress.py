"""`grader stress`."""

from typing import Any

import click

from grader.cli.options import (
    isolation_option,
    jobs_option,
    json_option,
    language_option,
    seed_option,
)
from grader.cli.terminal import TerminalProgress, show, show_json
from grader.model.messages import msg

_HELP = msg(
    "Look for a small input on which a program fails.\n\nSOURCE is run on random inputs from the "
    "generators of PROBLEM, or made to resemble its tests, smallest first. The right answers come "
    "from the problem's reference solution."
)


@click.command("stress", help=str(_HELP))
@click.argument("problem")
@click.argument("source")
@click.option(
    "--budget",
    type=float,
    default=10.0,
    metavar="S",
    help=str(msg("How many seconds to search for; 10 by default.")),
)
@click.option("--add", is_flag=True, help=str(msg("Add the failing input as a new test.")))
@click.option(
    "--group",
    metavar="G",
    help=str(msg("Add the new test to this group. By default, the first in which it is valid.")),
)
@seed_option
@json_option
@language_option
@jobs_option
@isolation_option
def command(problem: str, source: str, as_json: bool, **options: Any) -> int:
    from grader.app.stress import stress_source
    from grader.cli.stress_report import stress_lines, stress_values

    with TerminalProgress() as progress:
        report = stress_source(problem, source, progress=progress, **options)
    values = stress_values(report)
    if as_json:
        show_json(values)
    else:
        show(stress_lines(report))
    return {"AC": 0, "JE": 3}.get(values["verdict"], 1)
