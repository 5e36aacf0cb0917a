"""Writing to a terminal: other people's text stays text, and lines fit."""

import os
import shutil
import sys
import textwrap
import threading
import time
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Self

import click

from grader.model.messages import Message, msg
from grader.model.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_S = 0.3  # Work that ends sooner needs no progress bar, nor the time to load one.
_BETWEEN_LINES_S = 10
_WIDEST = 100


def width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, _WIDEST))


def printable(text: str) -> str:
    """One line, with control codes and the like spelt out."""
    text = unicodedata.normalize("NFC", text).expandtabs(4)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def cells(text: str) -> int:
    plain = click.unstyle(text)
    return len(plain) + sum(unicodedata.east_asian_width(c) in "WF" for c in plain)


def shortened(text: str, room: int, *, keep_end: bool = False) -> str:
    text = printable(text)
    if cells(text) <= room:
        return text
    text = text[-room:] if keep_end else text[:room]
    while cells(text) > room - 3:
        text = text[1:] if keep_end else text[:-1]
    return f"...{text}" if keep_end else f"{text}..."


def wrapped(text: object, indent: str = "", *, break_words: bool = True) -> list[str]:
    wrapper = textwrap.TextWrapper(
        width(),
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=break_words,
    )
    return [line for part in str(text).split("\n") for line in wrapper.wrap(printable(part))]


def table(
    rows: Sequence[Sequence[str]], right: Collection[int] = (), flexible: int = 0
) -> list[str]:
    """The `flexible` column holds plain text, and is the one that is cut to fit."""
    columns = range(len(rows[0]))
    others = sum(max(cells(row[n]) for row in rows) + 2 for n in columns if n != flexible)
    room = max(width() - 2 - others, 10)
    rows = [
        [
            shortened(cell, room, keep_end=not n) if n == flexible else cell
            for n, cell in enumerate(row)
        ]
        for row in rows
    ]
    widths = [max(cells(row[n]) for row in rows) for n in columns]

    def padded(n: int, cell: str) -> str:
        gap = " " * (widths[n] - cells(cell))
        return gap + cell if n in right else cell + gap

    return [("  " + "  ".join(map(padded, columns, row))).rstrip() for row in rows]


def show(lines: Iterable[str], *, err: bool = False) -> None:
    colourless = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo("\n".join(lines), err=err, color=False if colourless else None)


def say(message: Message, *, err: bool = False) -> None:
    # A path stays in one piece, so that it can be copied.
    show(wrapped(message, break_words=False), err=err)


def _notice(message: Message) -> None:
    """Wrapped for a person; whole lines for a log or a script."""
    if sys.stderr.isatty():
        say(message, err=True)
    else:
        show(map(printable, str(message).rstrip().split("\n")), err=True)


def show_error(message: Message) -> None:
    _notice(msg("Error: {message}", message=message))


class TerminalProgress(Progress):
    """A live bar on a terminal. Elsewhere, a line now and then."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._what: Message | None = None
        self._since = self._told = 0.0
        self._announced = False
        self._lock = threading.RLock()  # A cluster warns from a thread of its own.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def step(self, what: Message, done: int = 0, total: int | None = None) -> None:
        with self._lock:
            self._show_step(what, done, total)

    def _show_step(self, what: Message, done: int, total: int | None) -> None:
        if what != self._what:
            self._what, self._since, self._announced = what, time.monotonic(), False
            self._told = self._since
            if self._live:
                self._restart_bar(what, total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done)
        elif not self._announced and time.monotonic() - self._since > _QUIET_S:
            self._announced = True
            _notice(msg("{what}...", what=what))
        elif done and total and (now := time.monotonic()) - self._told > _BETWEEN_LINES_S:
            self._told, left_s = now, round((now - self._since) * (total - done) / done)
            left = f"{left_s // 60}:{left_s % 60:02}"
            _notice(
                msg(
                    "{what}: {done} of {total}, about {left} left",
                    what=what,
                    done=done,
                    total=total,
                    left=left,
                )
            )

    def warn(self, warning: Message) -> None:
        with self._lock:
            self.clear()
            _notice(msg("Warning: {message}", message=warning))

    def clear(self) -> None:
        with self._lock:
            if self._bar:
                self._bar.stop()
            self._bar = self._what = None

    def _restart_bar(self, what: Message, total: int | None) -> None:
        from rich import console, progress

        if self._bar:
            self._bar.remove_task(self._bar.task_ids[0])
        else:
            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(bar_width=20),
                progress.TaskProgressColumn("{task.completed}/{task.total}", style="none"),
                progress.TimeElapsedColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.start()
        self._bar.add_task(shortened(str(what), width() - 50), total=total)
