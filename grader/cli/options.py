"""The options that several commands share."""

from pathlib import Path

import click

from grader.model.messages import msg
from grader.sandbox.command import ISOLATION_CHOICES

jobs_option = click.option(
    "--jobs",
    "-j",
    type=int,
    metavar="N",
    help=str(msg("How many programs run at once. By default, one for each physical core.")),
)
isolation_option = click.option(
    "--isolation",
    type=click.Choice(ISOLATION_CHOICES),
    metavar="TIER",
    help=str(msg("namespaces, landlock or none. By default (auto), the strongest that works.")),
)
language_option = click.option(
    "--language", metavar="L", help=str(msg("The language, such as pypy, whatever the extension."))
)
time_limit_option = click.option(
    "--time-limit", type=float, metavar="S", help=str(msg("Seconds, in place of the problem's."))
)
memory_limit_option = click.option(
    "--memory-limit", type=int, metavar="MIB", help=str(msg("MiB, in place of the problem's."))
)
explain_option = click.option(
    "--explain",
    is_flag=True,
    help=str(msg("Look for a small input that shows each failure, and name the mistake.")),
)
budget_option = click.option(
    "--budget",
    type=float,
    metavar="S",
    help=str(msg("Seconds for --explain to spend on a source; 10 by default.")),
)
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    help=str(msg("Judge on the machines that run: grader worker ADDRESS")),
)
keys_option = click.option(
    "--keys",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help=str(msg("The cluster's keys, from: grader keys DIR")),
)
database_option = click.option(
    "--database",
    metavar="URL",
    envvar="GRADER_DATABASE",
    help=str(msg("A postgresql:// URL, in place of SQLite. Or set GRADER_DATABASE.")),
)
