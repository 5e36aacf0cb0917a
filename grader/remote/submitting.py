"""Choosing where to send a program, sending it, and waiting for its result."""

import secrets
import time
from collections.abc import Callable, Mapping, Sequence

from grader.grading.students import plain_name
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.remote.connection import ApiClient, UnreachableError
from grader.remote.fetching import folder_name
from grader.remote.schema import ApiContest, ApiFile, ApiNewSubmission, ApiProblem, ApiSubmission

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
    client: ApiClient,
    contests: Sequence[ApiContest],
    given: str,
    *,
    by_letter: bool = False,
    is_exact: bool = False,
) -> tuple[ApiContest, ApiProblem]:
    """Find the one problem that has this name or, with `by_letter`, this letter. With `is_exact`,
    it is the server's whole name for it."""
    every = [
        (contest, each)
        for contest in contests
        for each in client.each(f"contests/{contest.id}/problems", ApiProblem)
    ]
    may_be_exact = is_exact or (by_letter and len(contests) == 1)
    found = [pair for pair in every if may_be_exact and pair[1].name == given]
    if not found and not is_exact:
        named = [pair for pair in every if pair[1].name == given or is_named(pair[1], given)]
        # A list may give the letter A to a problem that is called B.
        lettered = [pair for pair in every if _same(pair[1].letter, given) and pair not in named]
        lists = {contest.id for contest, _ in named}
        found = named + [e for e in lettered if e[0].id in lists or (by_letter and not named)]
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


def is_named(problem: ApiProblem, given: str) -> bool:
    """Tell whether it has this name, as `lista1:soma` has `Soma`."""
    return _same(problem.name.rpartition(":")[2], given)


def _same(first: str, second: str) -> bool:
    return plain_name(folder_name(first)) == plain_name(folder_name(second))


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
