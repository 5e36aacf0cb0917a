"""The one family of errors that reach people, as a message and never as a traceback."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from grader.model.messages import NO_MESSAGE, Message, msg

_ABOUT_A_PATH = (
    *(errno.ENOENT, errno.EEXIST, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EISDIR),
    *(errno.ELOOP, errno.ENAMETOOLONG, errno.EROFS),
)


class GraderError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return str(self.message)


class InputError(GraderError):
    """The user's command or files are wrong."""


class AmbiguousProjectError(InputError):
    """The files that were handed in are not clearly one program."""


class SourceTooLargeError(InputError):
    """A project's file of code passes the problem's limit. The message's `path` names it."""


class LanguageNotAllowedError(InputError):
    """A submission is in a language that its problem does not take."""


class JudgeError(GraderError):
    """The judge, or the machine that it runs on, failed."""


def file_error(path: object, cause: Message) -> InputError:
    return InputError(msg("{path}: {cause}", path=path, cause=cause))


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    """List the known word that is most like this one, if any is `cutoff` alike, from 0 to 1."""
    import difflib

    return difflib.get_close_matches(word.lower(), list(known), 1, cutoff)


def suggestion(word: str, known: Iterable[str]) -> Message:
    """Return " Did you mean 'x'?" for the nearest known word, or an empty message."""
    near = closest(word, known)
    return msg(" Did you mean '{word}'?", word=near[0]) if near else NO_MESSAGE


def not_among(choices: Iterable[str], key: str, found: str) -> Message:
    names = ", ".join(choices)
    return msg(
        "'{key}' must be one of {choices}, not '{found}'.", key=key, choices=names, found=found
    )


def describe_os_error(error: OSError) -> Message:
    cause: Message | str = error.strerror or str(error)
    if error.errno == errno.EACCES:
        cause = msg("permission denied. Check its owner and mode")
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = msg("the disk is full. Free some space and try again")
    if error.filename is None:
        return msg("The system refused an operation: {cause}.", cause=cause)
    return msg("{path}: {cause}.", path=error.filename, cause=cause)


def describe_failure(error: BaseException) -> Message:
    if isinstance(error, GraderError):
        return error.message
    if isinstance(error, OSError):
        return describe_os_error(error)
    return msg("grader itself failed: {error}", error=repr(error))


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn an OSError into an InputError if it is about a path, else into a JudgeError."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        kind = InputError if error.errno in _ABOUT_A_PATH else JudgeError
        raise kind(describe_os_error(error)) from error
