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
    help=str(
        msg("How to isolate programs: namespaces, landlock or none. Default: auto, the safest.")
    ),
)
language_option = click.option(
    "--language",
    metavar="L",
    help=str(msg("Use this language, such as pypy, whatever the file's extension.")),
)
time_limit_option = click.option(
    "--time-limit",
    type=float,
    metavar="S",
    help=str(msg("Use this time limit, in seconds, instead of the problem's.")),
)
memory_limit_option = click.option(
    "--memory-limit",
    type=int,
    metavar="MIB",
    help=str(msg("Use this memory limit, in MiB, instead of the problem's.")),
)
json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    help=str(msg("Print JSON for scripts to read, with one line for each result.")),
)
seed_option = click.option(
    "--seed",
    type=int,
    metavar="N",
    help=str(msg("Repeat the random choices of an earlier run, given the seed that it printed.")),
)
explain_option = click.option(
    "--explain",
    is_flag=True,
    help=str(msg("Look for a small input that shows each failure, and name the mistake.")),
)
repair_option = click.option(
    "--repair",
    is_flag=True,
    help=str(msg("Explain, and look for the smallest change that makes each program right.")),
)
budget_option = click.option(
    "--budget",
    type=float,
    metavar="S",
    help=str(
        msg("How many seconds --explain or --repair may spend on each source; 10 by default.")
    ),
)
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    help=str(msg("Judge on other machines. Each of them runs: grader worker ADDRESS")),
)
keys_option = click.option(
    "--keys",
    type=click.Path(path_type=Path, readable=False),
    metavar="DIR",
    help=str(msg("The folder with the cluster's keys. To make it, run: grader keys DIR")),
)
database_option = click.option(
    "--database",
    metavar="URL",
    envvar="GRADER_DATABASE",
    help=str(msg("Use PostgreSQL at this URL instead of SQLite. Or set GRADER_DATABASE.")),
)
