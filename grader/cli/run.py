"""`grader run`."""

import sys
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from grader.cli.options import (
    isolation_option,
    language_option,
    memory_limit_option,
    time_limit_option,
)
from grader.cli.terminal import TerminalProgress, printable, say, show, wrapped
from grader.feedback.visible import visible
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.model.results import Verdict

if TYPE_CHECKING:
    from grader.app.run import OwnRun

_MAX_INPUT_MIB = 256
_TRACEBACK = "Traceback (most recent call last):"  # It would read as a crash of grader itself.
_HELP = msg(
    "Run a program on your own input, and print its output.\n\nSOURCE is built and run as on a "
    "test of PROBLEM, with the same limits. Its output is not judged."
)


@click.command("run", help=str(_HELP))
@click.argument("problem")
@click.argument("source")
@click.option(
    "--input",
    "given",
    type=click.File("rb"),
    metavar="FILE",
    help=str(msg("Read the input from this file, and not from the standard input.")),
)
@click.option(
    "--file",
    "files",
    type=click.Path(path_type=Path, readable=False),
    multiple=True,
    metavar="FILE",
    help=str(msg("Put this file in the program's working folder. May be repeated.")),
)
@language_option
@time_limit_option
@memory_limit_option
@isolation_option
def command(problem: str, source: str, given: IO[bytes] | None, **options: Any) -> int:
    from grader.app.run import run_source

    with TerminalProgress() as progress:
        run = run_source(problem, source, partial(_read, given), progress=progress, **options)
    _print_output(run.output)
    if lines := _remarks(run):
        show(lines, err=True)
    return {Verdict.AC: 0, Verdict.JE: 3}.get(run.result.verdict, 1)


def _read(given: IO[bytes] | None, prompt: Message) -> bytes:
    if not (given := given or (sys.stdin.buffer if sys.stdin else None)):  # It may be closed.
        return b""
    if given.isatty():
        say(prompt, err=True)
    if len(data := given.read(_MAX_INPUT_MIB * MIB + 1)) > _MAX_INPUT_MIB * MIB:
        raise InputError(
            msg("The input is larger than the limit of {size} MiB.", size=_MAX_INPUT_MIB)
        )
    return data


def _print_output(output: bytes) -> None:
    """A file or a pipe gets the very bytes. A terminal would obey the control codes among them."""
    if not sys.stdout.isatty():
        click.echo(output, nl=False)
    elif output:
        text = output.decode(errors="backslashreplace").replace("\r\n", "\n")
        click.echo(visible(text.removesuffix("\n")))


def _remarks(run: "OwnRun") -> list[str]:
    from grader.cli.results import log_lines, verdict_line
    from grader.cli.side_by_side import pane_lines
    from grader.feedback.panes import written_pane

    result, lines = run.result, log_lines(run.compile_log)
    if stderr := result.stderr.strip("\n"):
        lines += wrapped(msg("The end of its error output:"))
        said = (line for line in stderr.splitlines() if line != _TRACEBACK)
        lines += [f"  | {printable(line)}" for line in said]
    if result.sample:
        files = result.sample.written_files.items()
        lines += pane_lines([[written_pane(name, file)] for name, file in files])
    if result.verdict is not Verdict.AC:
        lines += [verdict_line(result.verdict), *wrapped(result.message, "  ")]
    return lines + [line for each in run.about_rules for line in wrapped(each)]
