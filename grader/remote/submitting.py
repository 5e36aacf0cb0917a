"""Choosing what to send and where, sending it, and waiting for its result."""

import os
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from grader.app.serving.materials import EXAMPLES
from grader.grading.students import plain_name
from grader.languages.projects.reading import LazyFiles, folder_files
from grader.languages.projects.selection import is_code, is_never_own, select_files
from grader.model.errors import InputError, file_error
from grader.model.language import Language
from grader.model.limits import KIB, MIB
from grader.model.messages import msg
from grader.remote.connection import ApiClient, UnreachableError
from grader.remote.fetching import MARKER, STARTERS, folder_name
from grader.remote.schema import ApiContest, ApiFile, ApiNewSubmission, ApiProblem, ApiSubmission
from grader.storage.files import read_capped
from grader.storage.text import path_text

MOST_MIB = 5  # In base64, more would pass the server's limit for a request.
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.2, 3


def contest_named(contests: Sequence[ApiContest], given: str) -> ApiContest:
    """Find a list by its number or its title."""
    found = [each for each in contests if str(each.id) == given]
    found = found or [each for each in contests if _same(each.title, given)]
    if len(found) != 1:
        why = msg(
            "'{name}' does not name just one of your lists. 'grader fetch' shows their numbers.",
            name=given,
        )
        raise InputError(why)
    return found[0]


def problem_among(
    client: ApiClient, contests: Sequence[ApiContest], given: str, *, by_letter: bool
) -> tuple[ApiContest, ApiProblem]:
    """Find the one problem that has this name or, with `by_letter`, this letter."""
    every = [
        (contest, each)
        for contest in contests
        for each in client.each(f"contests/{contest.id}/problems", ApiProblem)
    ]
    found = [pair for pair in every if pair[1].name == given]
    found = found or [pair for pair in every if _same(pair[1].name.rpartition(":")[2], given)]
    found = found or [pair for pair in every if by_letter and _same(pair[1].letter, given)]
    if len(found) != 1:
        choices = (f"--list {contest.id} --problem {e.name}" for contest, e in found or every)
        why = msg(
            "Nothing was sent, since '{name}' does not name just one problem that is open to you. "
            "Add one of these:\n{choices}",
            name=given,
            choices="\n".join(choices) or "-",
        )
        raise InputError(why)
    return found[0]


def _same(first: str, second: str) -> bool:
    return plain_name(folder_name(first)) == plain_name(folder_name(second))


def files_at(paths: Sequence[Path], languages: Mapping[str, Language]) -> dict[str, bytes]:
    """Read files, or a folder. Of a folder with code, only what would be judged is taken."""
    if len(paths) == 1 and (folder := paths[0]).is_dir():
        listed = folder_files(folder)
        given = (f"{EXAMPLES}/", f"{STARTERS}/") if (folder / MARKER).exists() else ()
        names = [n for n in listed if not n.startswith(given) and not is_never_own(Path(n).name)]
        own = LazyFiles({name: partial(listed.__getitem__, name) for name in names})
        has_code = any(is_code(name, languages) for name in names)
        files = select_files(folder, own, languages, MOST_MIB * KIB) if has_code else dict(own)
    elif folders := [each for each in paths if each.is_dir()]:
        raise file_error(folders[0], msg("it is a folder. Give it alone, or give only files."))
    else:
        top = Path(os.path.commonpath([os.path.abspath(each.parent) for each in paths]))
        files = {os.path.relpath(e, top): read_capped(e, MOST_MIB * MIB) for e in paths}
    if not files:
        raise file_error(paths[0], msg("it has no file to send."))
    if sum(map(len, files.values())) > MOST_MIB * MIB:
        cause = msg("it passes the limit of {size} MiB. Send only your code.", size=MOST_MIB)
        raise file_error(paths[0], cause)
    return {path_text(name): data for name, data in files.items()}


def send(
    client: ApiClient,
    contest: int,
    problem: str,
    files: Mapping[str, bytes],
    *,
    language: str,
    samples_only: bool,
) -> ApiSubmission:
    """Submit. It is sent again if no answer comes, and still counts once."""
    sent = [ApiFile(name, data=data) for name, data in files.items()]
    body = ApiNewSubmission(problem, sent, language, samples_only)
    try:
        return client.post(
            f"contests/{contest}/submissions", body, ApiSubmission, secrets.token_hex(16)
        )
    except UnreachableError as error:
        why = msg(
            "{cause} It may not have arrived: look for it on the list's page.", cause=error.message
        )
        raise InputError(why) from None


def wait_until(
    client: ApiClient,
    submission: ApiSubmission,
    is_done: Callable[[ApiSubmission], object],
    most_s: float = float("inf"),
) -> ApiSubmission:
    pause, deadline = _FIRST_PAUSE_S, time.monotonic() + most_s
    while not is_done(submission) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 1.3, _LONGEST_PAUSE_S)
        try:
            submission = client.get(f"submissions/{submission.id}", ApiSubmission)
        except UnreachableError as error:
            why = msg(
                "{cause} Your submission is stored: do not send it again.", cause=error.message
            )
            raise InputError(why) from None
    return submission
