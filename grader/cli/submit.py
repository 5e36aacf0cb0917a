"""`grader submit`."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.formats import exit_status_of
from grader.cli.options import json_option, language_option
from grader.cli.terminal import TerminalProgress, say, show, show_json
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Verdict

if TYPE_CHECKING:
    from grader.remote.connection import ApiClient
    from grader.remote.fetching import FetchedProblem
    from grader.remote.schema import ApiSubmission

_HELP = msg(
    "Send a solution to the online judge, and show its verdict.\n\nSOURCE is a file, several, a "
    "folder or a zip. In a folder that 'grader fetch' made, the problem is known. Elsewhere, name "
    "the file after it, or give --problem."
)
_HINTS_WAIT_S = 20


@click.command("submit", help=str(_HELP))
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=Path)
@click.option("--list", "list_name", metavar="LIST", help=str(msg("The list's number or title.")))
@click.option("--problem", help=str(msg("The problem's name or letter.")))
@click.option(
    "--local", is_flag=True, help=str(msg("Send nothing: try it on the examples, on this machine."))
)
@click.option(
    "--samples", is_flag=True, help=str(msg("Try it on the judge's samples. That does not count."))
)
@click.option("--no-wait", is_flag=True, help=str(msg("Do not wait for the verdict.")))
@language_option
@json_option
def command(
    sources: tuple[Path, ...],
    list_name: str | None,
    problem: str | None,
    local: bool,
    samples: bool,
    no_wait: bool,
    language: str | None,
    as_json: bool,
) -> int:
    import msgspec

    from grader.remote.fetching import fetched_around
    from grader.remote.logins import login_for
    from grader.remote.submitting import files_at, send
    from grader.workspace.folders import open_workspace

    languages = open_workspace(Path(), Progress()).settings.languages
    files, around = files_at(sources, languages), fetched_around(sources[0])
    if local:
        return _try_locally(files, around, language, as_json=as_json)
    fetched = around[1] if around else None
    client = (login := login_for(fetched.origin if fetched else None)).client
    contest, name = _target(client, fetched, list_name, problem, sources[0])
    sent = send(client, contest, name, files, language=language or "", samples_only=samples)
    told = msg(
        "Submission {number} is stored: {problem}, list {list}, by {name}.",
        number=str(sent.id),
        problem=name,
        list=str(contest),
        name=login.name,
    )
    say(told, err=as_json)
    if not no_wait:
        sent = _follow(client, sent, is_quiet=as_json)
    if as_json:
        show_json(msgspec.to_builtins(sent))
    return 0 if no_wait else exit_status_of([sent.verdict or Verdict.JE])


def _target(
    client: "ApiClient",
    fetched: "FetchedProblem | None",
    list_name: str | None,
    problem: str | None,
    source: Path,
) -> tuple[int, str]:
    from grader.remote.schema import ApiContest
    from grader.remote.submitting import contest_named, problem_among

    if fetched and not list_name and not problem:
        return fetched.contest, fetched.problem
    contests = [*client.each("contests", ApiContest)]
    if named := list_name or (fetched and str(fetched.contest)):
        contests = [contest_named(contests, named)]
    else:
        contests = [each for each in contests if each.may_submit]
    guess = fetched.problem if fetched else source.resolve().stem
    contest, found = problem_among(client, contests, problem or guess, by_letter=bool(problem))
    return contest.id, found.name


def _follow(client: "ApiClient", sent: "ApiSubmission", *, is_quiet: bool) -> "ApiSubmission":
    """Wait for the verdict, and then a little for any hints."""
    from grader.cli.plain_results import hint_lines, submission_lines
    from grader.remote.submitting import wait_until

    with TerminalProgress() as progress:
        progress.step(msg("Waiting for the verdict"))
        sent = wait_until(client, sent, lambda each: each.result)
        progress.clear()
        if not is_quiet:
            show(submission_lines(sent))
            progress.step(msg("Looking for what went wrong"))
            sent = wait_until(client, sent, lambda each: not each.is_explaining, _HINTS_WAIT_S)
            progress.clear()
            if sent.result and (lines := hint_lines(sent.result)):
                show(lines)
    return sent


def _try_locally(
    files: Mapping[str, bytes],
    around: "tuple[Path, FetchedProblem] | None",
    language: str | None,
    *,
    as_json: bool,
) -> int:
    from msgspec import structs

    from grader.app.judge import judge
    from grader.app.serving.materials import EXAMPLES
    from grader.cli.results import result_lines
    from grader.storage.files import write_atomically

    if not around:
        raise InputError(msg("--local is for a file in a folder that 'grader fetch' made."))
    if not around[1].is_runnable:
        raise InputError(msg("Only the judge can try this problem. Use --samples, not --local."))
    with tempfile.TemporaryDirectory(prefix="grader-") as folder, TerminalProgress() as progress:
        top = Path(folder, around[0].name)  # Just the files that would be sent.
        for name, data in files.items():
            write_atomically(top / name, data)
        source = top / next(iter(files)) if len(files) == 1 else top
        result = judge(
            around[0] / EXAMPLES,
            source,
            samples_only=True,
            run_all=True,
            language=language,
            progress=progress,
        )
    result = structs.replace(result, problem=around[1].problem, path=result.source, assumptions=())
    if as_json:
        show_json(result.as_dict())
    else:
        show(result_lines(result, every_test=False))
        say(msg("This ran only on the examples, and nothing was handed in."))
    return exit_status_of([result.verdict])
