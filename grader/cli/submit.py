"""`grader submit`."""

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
    from grader.remote.marker import FetchedProblem
    from grader.remote.schema import ApiContest, ApiProblem, ApiSubmission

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

    from grader.remote.logins import login_for
    from grader.remote.sources import fetched_for, files_at
    from grader.remote.submitting import send
    from grader.workspace.folders import open_workspace

    languages = open_workspace(Path(), Progress()).settings.languages
    fetched = fetched_for(sources)
    if local:
        from grader.cli.local_trial import try_locally

        if list_name or problem:
            raise InputError(
                msg("--local tries the folder's own problem. Remove --list and --problem.")
            )
        files = files_at(sources, languages, fetched, is_trial=True)
        return try_locally(files, sources[0], language, as_json=as_json)
    client = (login := login_for(fetched.origin if fetched else None)).client
    contest, target = _target(client, fetched, list_name, problem, sources[0])
    files = files_at(
        sources, languages, fetched, takes_answers=not target.languages, is_trial=samples
    )
    if fetched and not problem and len(files) == 1 and not files.keys() <= fetched.files.keys():
        _refuse_misplaced(client, contest, target, Path(*files))
    sent = send(
        client, contest.id, target.name, files, language=language or "", samples_only=samples
    )
    told = msg(
        "Submission {number} is stored: {problem}, list {list}, by {name}.",
        number=str(sent.id),
        problem=target.name,
        list=f"{contest.id} ({contest.title})",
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
) -> "tuple[ApiContest, ApiProblem]":
    from grader.remote.schema import ApiContest
    from grader.remote.submitting import contest_named, problem_among

    contests = [*client.each("contests", ApiContest)]
    if list_name:
        contests = [contest_named(contests, list_name)]
    elif fetched:  # By its number alone, since another list may have that as its title.
        contests = [each for each in contests if each.id == fetched.contest]
    else:
        contests = [each for each in contests if each.may_submit]
    if named := problem or (fetched and fetched.problem):
        return problem_among(client, contests, named, by_letter=bool(problem), is_exact=not problem)
    return problem_among(client, contests, source.resolve().stem)


def _refuse_misplaced(
    client: "ApiClient", contest: "ApiContest", target: "ApiProblem", file: Path
) -> None:
    """Refuse a file that lies in one problem's folder, and is named after another."""
    from grader.remote.schema import ApiProblem
    from grader.remote.submitting import is_named

    if is_named(target, file.stem):
        return
    for other in client.each(f"contests/{contest.id}/problems", ApiProblem):
        if is_named(other, file.stem):
            why = msg(
                "Nothing was sent, since {path} is in the folder of another problem. Add "
                "--problem {one} or --problem {other}.",
                path=file,
                one=other.name,
                other=target.name,
            )
            raise InputError(why)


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
