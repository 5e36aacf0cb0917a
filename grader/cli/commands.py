"""The list of commands, with the options of some. Each imports what it needs when it runs."""

import contextlib
import importlib
from pathlib import Path
from typing import Any

import click

from grader._version import __version__
from grader.cli.formats import PRINTERS, exit_status_of
from grader.cli.options import (
    budget_option,
    explain_option,
    isolation_option,
    jobs_option,
    json_option,
    language_option,
    memory_limit_option,
    repair_option,
    time_limit_option,
)
from grader.cli.terminal import TerminalProgress, say, show
from grader.model.errors import InputError
from grader.model.messages import msg

# Each is the `command` of its own module, which loads only when it is wanted.
_IN_MODULES = (
    "backup",
    "class",
    "export",
    "fetch",
    "harden",
    "import",
    "keys",
    "login",
    "logout",
    "new",
    "password",
    "restore",
    "run",
    "serve",
    "starter",
    "statement",
    "stress",
    "submit",
    "term",
    "token",
    "verify",
    "worker",
)
_JUDGE_HELP = msg(
    "Grade programs on a problem's tests.\n\nEach SOURCE is a source file. PROBLEM is a folder, or "
    "a name that 'grader list' shows. Missing or outdated tests are generated first."
)
_GENERATE_HELP = msg(
    "Generate problems' tests.\n\nA problem lists its tests in generators/plan.yaml. Only those "
    "that changed are made again. With no PROBLEM, this is done for every problem that has that "
    "file."
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_IN_MODULES])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _IN_MODULES:
            self.add_command(importlib.import_module(f"grader.cli.{cmd_name}").command, cmd_name)
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands,
    help=str(msg("Grade students' programs safely, and prepare problems and their tests.")),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="grader", message="%(prog)s %(version)s")
def grader() -> None:
    pass


@grader.command(help=str(_JUDGE_HELP))
@click.argument("problem")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@json_option
@click.option(
    "--format",
    "form",
    type=click.Choice([*PRINTERS]),
    help=str(msg("How to print the results. junit and gradescope leave out what is secret.")),
)
@click.option(
    "--all", "run_all", is_flag=True, help=str(msg("Run every test, even after a failure."))
)
@click.option(
    "--samples", "samples_only", is_flag=True, help=str(msg("Run only the sample tests."))
)
@click.option(
    "--transcript",
    "transcripts",
    is_flag=True,
    help=str(msg("For an interactive problem, show what the program and the judge exchanged.")),
)
@explain_option
@repair_option
@budget_option
@language_option
@time_limit_option
@memory_limit_option
@jobs_option
@isolation_option
def judge(
    problem: str, sources: tuple[str, ...], as_json: bool, form: str | None, **options: Any
) -> int:
    from grader.app.judge import judge_many

    if as_json and form not in (None, "json"):
        raise InputError(msg("Give --json or --format, and not both."))
    printer = PRINTERS[form or ("json" if as_json else "text")](every_test=options["run_all"])
    if len(sources) > 1 and not printer.takes_many:
        why = msg(
            "--format {name} takes one SOURCE. For several files, give their folder.", name=form
        )
        raise InputError(why)
    with TerminalProgress() as progress:
        judged = judge_many(problem, sources, progress=progress, _on_open=printer.start, **options)
        with contextlib.closing(judged):
            for result in judged:
                progress.clear()
                printer.add(result)
    printer.finish()
    return exit_status_of(each.verdict for each in printer.results)


@grader.command(help=str(_GENERATE_HELP))
@click.argument("problems", nargs=-1, metavar="[PROBLEM]...")
@click.option(
    "--check",
    is_flag=True,
    help=str(msg("Change nothing; fail if the tests would differ from those in tests.sha256.")),
)
@jobs_option
@isolation_option
def generate(problems: tuple[str, ...], check: bool, **options: Any) -> int:
    from grader.cli.generate import generate_problems

    return generate_problems(problems, only_check=check, **options)


@grader.command("list", help=str(msg("List the available problems, with their limits.")))
def list_problems() -> int:
    from grader.cli.listing import show_problems

    return show_problems()


@grader.command(help=str(msg("Make a workspace: a folder with settings and example problems.")))
@click.argument("folder", metavar="DIR")
def init(folder: str) -> int:
    import shlex

    from grader.workspace.folders import create_workspace

    create_workspace(Path(folder))
    say(msg("Made a workspace in {path}. Try:", path=folder))
    example = "problems/estojo/submissions/accepted/reference.py"
    show([f"  cd {shlex.quote(folder)}", "  grader list", f"  grader judge estojo {example}"])
    return 0


@grader.command(help=str(msg("Check that isolation and each language work on this machine.")))
@isolation_option
def doctor(isolation: str | None) -> int:
    from grader.cli.doctor import show_health

    return show_health(isolation)
