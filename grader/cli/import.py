"""`grader import`."""

from typing import Any

import click

from grader.cli.options import isolation_option, jobs_option, memory_limit_option, time_limit_option
from grader.cli.terminal import TerminalProgress, say, show, show_notes, wrapped
from grader.model.messages import joined, msg

_HELP = msg(
    "Make a problem from another judge's package.\n\nSOURCE is a folder or a zip: an ICPC, "
    "Polygon, BOCA, CMS or DMOJ package, or only inputs and answers. The problem is written to the "
    "folder DIR, and whatever could not be converted is listed.\n\nSOURCE may also be a CodeRunner "
    "bank in Moodle XML, VPL's cases, or a folder of many problems, each of which gets a folder in "
    "DIR."
)


@click.command("import", help=str(_HELP))
@click.argument("source", metavar="SOURCE")
@click.argument("folder", metavar="DIR")
@time_limit_option
@memory_limit_option
@jobs_option
@isolation_option
def command(source: str, folder: str, **options: Any) -> int:
    from grader.app.importing import import_problem

    with TerminalProgress() as progress:
        made = import_problem(source, folder, progress=progress, **options)
    if made.names:
        say(msg("Imported into {path}: {count}.", path=folder, count=len(made.names)))
        show(wrapped(", ".join(made.names), "  "))
        show_notes(msg("What changed, or did not carry over:"), made.lost)
        show_notes(msg("Not imported:"), made.left_out)
        return 0
    say(msg("Made a problem in {path}.", path=folder))
    counts = msg(
        "Tests: {tests}. Samples among them: {samples}. Solutions: {solutions}.",
        tests=made.tests,
        samples=made.samples,
        solutions=made.solutions,
    )
    limits = msg("Limits: {mib} MiB, and no stated time.", mib=made.memory_mib)
    if made.time_s is not None:
        limits = msg("Limits: {seconds} s and {mib} MiB.", seconds=made.time_s, mib=made.memory_mib)
    show(wrapped(counts, "  ") + wrapped(limits, "  "))
    show_notes(msg("What changed, or did not carry over:"), made.lost)
    if made.lacking:
        parts = joined(list(made.lacking), ", ")
        say(msg("It can be judged now. 'grader verify' will also ask for: {parts}.", parts=parts))
    return 0
