"""The entry point, and the exit statuses."""

import contextlib
import gc
import gettext
import io
import os
import signal
import sys
import threading
import time
from typing import NoReturn

import click

from grader.cli.terminal import show_error
from grader.model.errors import GraderError, InputError, plain_errors
from grader.model.messages import DOMAIN, LOCALE_FOLDER, msg, reader_language

BAD_CALL = 2
JUDGE_FAILED = 3
INTERRUPTED = 130
_OBJECTS_BEFORE_COLLECTING, _OBJECTS_BETWEEN_COLLECTIONS = 80_000, 10_000
_TIDYING_S = 2
_PIPE_CLOSED = 128 + signal.SIGPIPE


def main() -> NoReturn:
    # click looks its own words up in the default domain.
    os.environ["LANGUAGE"] = reader_language()
    gettext.bindtextdomain(DOMAIN, LOCALE_FOLDER)
    gettext.textdomain(DOMAIN)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)
    # Imports make many objects and no garbage, so the collector's first run can wait.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS))
    status = _run(sys.argv[1:])
    if status == INTERRUPTED:
        _let_threads_tidy_up()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)  # A normal exit frees every object, which takes as long as judging a source.


def _let_threads_tidy_up() -> None:
    """Wait a moment for the threads that were cut short to remove their temporary files."""
    deadline = time.monotonic() + _TIDYING_S
    with contextlib.suppress(KeyboardInterrupt):
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join(max(deadline - time.monotonic(), 0))


def _run(arguments: list[str]) -> int:
    try:
        from grader.cli.commands import grader

        with plain_errors(), grader.make_context("grader", arguments) as context:
            return int(grader.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_CALL
    except GraderError as error:
        show_error(error.message)
        return BAD_CALL if isinstance(error, InputError) else JUDGE_FAILED
    except KeyboardInterrupt:
        with contextlib.suppress(OSError):  # After a hang-up there is no terminal.
            click.echo(str(msg("Interrupted.")), err=True)
        return INTERRUPTED
    except BrokenPipeError:  # as under `| head`
        return _PIPE_CLOSED
    except Exception as error:
        # Python's own status would be 1, which means "judged and not accepted".
        if os.environ.get("GRADER_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        show_error(
            msg(
                "grader itself failed: {error}. Please report it, with what GRADER_DEBUG=1 shows.",
                error=repr(error),
            )
        )
        return JUDGE_FAILED
