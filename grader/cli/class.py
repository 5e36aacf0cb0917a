"""`grader class`."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from grader.cli.options import (
    budget_option,
    cluster_option,
    explain_option,
    isolation_option,
    jobs_option,
    keys_option,
    memory_limit_option,
    repair_option,
    time_limit_option,
)
from grader.cli.terminal import TerminalProgress, show
from grader.model.messages import Message, msg

_F = TypeVar("_F", bound=Callable[..., Any])
_PATH = click.Path(path_type=Path, readable=False)
_HELP = msg(
    "Grade a whole class.\n\nSUBMISSIONS is a Moodle or Canvas download, a folder with a subfolder "
    "for each student, or a folder of sources. It may be zipped. Run the command again at any "
    "time: only what changed is judged."
)


def _path_option(*names: str, metavar: str, about: Message, **more: Any) -> Callable[[_F], _F]:
    return click.option(*names, type=_PATH, metavar=metavar, help=str(about), **more)


@click.command("class", help=str(_HELP))
@click.argument("submissions", type=_PATH)
@click.option(
    "--problem",
    "-p",
    "problems",
    multiple=True,
    required=True,
    metavar="P",
    help=str(msg("A problem to grade. Repeat the option for each problem.")),
)
@_path_option("--out", metavar="DIR", required=True, about=msg("The folder to write grades in."))
@_path_option("--roster", metavar="FILE", about=msg("The class list, as CSV or XLSX."))
@_path_option(
    "--gradebook", metavar="FILE", about=msg("A Moodle worksheet or Canvas gradebook to fill in.")
)
@_path_option(
    "--policy",
    metavar="FILE",
    about=msg("Weights, scale, lateness and overrides. By default, DIR/class.yaml."),
)
@_path_option(
    "--mapping",
    metavar="FILE",
    about=msg("The student and problem of each unclear file. By default, DIR/mapping.yaml."),
)
@_path_option(
    "--starter",
    "starters",
    metavar="PATH",
    multiple=True,
    about=msg("Starter code that you handed out. The search for copying ignores it."),
)
@click.option(
    "--all", "run_all", is_flag=True, help=str(msg("Run every test, even after a failure."))
)
@click.option("--regrade", is_flag=True, help=str(msg("Judge everything again.")))
@explain_option
@repair_option
@click.option(
    "--share-repairs",
    is_flag=True,
    help=str(msg("Repair, and show students the change itself, unless it has another's code.")),
)
@budget_option
@time_limit_option
@memory_limit_option
@cluster_option
@keys_option
@jobs_option
@isolation_option
def command(**options: Any) -> int:
    from grader.app.classroom import ClassOptions, grade_class
    from grader.cli.class_report import summary_lines

    gc.freeze()  # Searching the modules for garbage would take a tenth of a rerun.
    args = ClassOptions(**options)
    with TerminalProgress() as progress:
        summary = grade_class(args, progress)
    show(summary_lines(summary, args.out))
    return 0
