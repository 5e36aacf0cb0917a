"""Terminal output: control codes in other people's text are escaped, and lines are made to fit."""

import os
import shutil
import sys
import textwrap
import threading
import time
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Self

import click

from grader.model.messages import Message, msg
from grader.model.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_S = 0.3  # Work that ends sooner needs no progress bar, nor the time to load one.
_BETWEEN_LINES_S = 10
_WIDEST = 100
_BLOCK_LINES = 30


def width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, _WIDEST))


def printable(text: str) -> str:
    """Return the text as one line, with control codes and the like escaped."""
    text = unicodedata.normalize("NFC", text).expandtabs(4)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def display_width(text: str) -> int:
    """Count the columns that the text takes: none for a colour, two for a wide character."""
    plain = click.unstyle(text)
    return len(plain) + sum(unicodedata.east_asian_width(c) in "WF" for c in plain)


def shortened(text: str, room: int, *, keep_end: bool = False) -> str:
    text = printable(text)
    if display_width(text) <= room:
        return text
    text = text[-room:] if keep_end else text[:room]
    while display_width(text) > room - 3:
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


def title_line(title: object) -> str:
    return click.style(shortened(str(title), width()), bold=True)


def quoted(lines: Iterable[str], indent: str = "  ") -> list[str]:
    """Put each line behind a bar, cut to fit."""
    room = width() - len(indent) - 2
    return [f"{indent}| {shortened(line, room)}" for line in lines]


def block(heading: object, text: str, indent: str = "  ", most: int = _BLOCK_LINES) -> list[str]:
    """Quote the first `most` lines of a text, under a heading."""
    lines = [line[: width()] for line in text.removesuffix("\n").split("\n", most)]
    if len(lines) > most:
        lines[most] = "..."
    return wrapped(heading, indent) + quoted(lines, indent)


def table(
    rows: Sequence[Sequence[str | Message]], right: Collection[int] = (), flexible: int = 0
) -> list[str]:
    """Lay rows out in columns. Those numbered in `right` are aligned to the right.

    The `flexible` column holds plain text, and is the one that is cut to fit.
    """
    columns, cells = range(len(rows[0])), [[*map(str, row)] for row in rows]
    others = sum(max(display_width(row[n]) for row in cells) + 2 for n in columns if n != flexible)
    room = max(width() - 2 - others, 10)
    for row in cells:
        row[flexible] = shortened(row[flexible], room, keep_end=flexible == 0)
    widths = [max(display_width(row[n]) for row in cells) for n in columns]

    def padded(n: int, cell: str) -> str:
        gap = " " * (widths[n] - display_width(cell))
        return gap + cell if n in right else cell + gap

    return [("  " + "  ".join(map(padded, columns, row))).rstrip() for row in cells]


def _refuses_colour() -> bool:
    return bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"


def has_colour() -> bool:
    """Tell whether what `show` prints to stdout keeps its styles."""
    return sys.stdout.isatty() and not _refuses_colour()


def show(lines: Iterable[str], *, err: bool = False) -> None:
    click.echo("\n".join(lines), err=err, color=False if _refuses_colour() else None)


def show_json(values: Mapping[str, object]) -> None:
    """Print one line of JSON. A result may list thousands of tests: to encode them at once takes
    megabytes, and `json.dump` is slow, so a list is encoded an item at a time."""
    import json  # Here, so that a report in words does not load it.

    def pieces() -> Iterator[str]:
        for number, (key, value) in enumerate(values.items()):
            yield f"{', ' if number else ''}{json.dumps(key)}: "
            if isinstance(value, list) and value:
                yield f"[{json.dumps(value[0])}"
                yield from (f", {json.dumps(item)}" for item in value[1:])
                yield "]"
            else:
                yield json.dumps(value)

    sys.stdout.writelines(chain("{", pieces()))
    click.echo("}")


def show_notes(heading: Message, notes: Sequence[Message]) -> None:
    """List the notes under a heading, or show nothing if there are none."""
    if notes:
        say(heading)
    for note in notes:
        first, *rest = wrapped(note, "    ", break_words=False)
        show([f"  - {first.lstrip()}", *rest])


def say(message: Message, *, err: bool = False) -> None:
    # A path stays in one piece, so that it can be copied.
    show(wrapped(message, break_words=False), err=err)


def _print_notice(message: Message) -> None:
    """Print to stderr: wrapped on a terminal, and in whole lines for a log or a script."""
    if sys.stderr.isatty():
        say(message, err=True)
    else:
        show(map(printable, str(message).rstrip().split("\n")), err=True)


def show_error(message: Message) -> None:
    _print_notice(msg("Error: {message}", message=message))


class TerminalProgress(Progress):
    """Shows progress as a live bar on a terminal, and elsewhere as a line now and then."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._what: Message | None = None
        self._started_at = self._last_line_at = 0.0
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
            self._what, self._started_at, self._announced = what, time.monotonic(), False
            self._last_line_at = self._started_at
            if self._live:
                self._restart_bar(what, total)
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done)
        elif not self._announced and time.monotonic() - self._started_at > _QUIET_S:
            self._announced = True
            _print_notice(msg("{what}...", what=what))
        elif done and total and (now := time.monotonic()) - self._last_line_at > _BETWEEN_LINES_S:
            self._last_line_at = now
            left_s = round((now - self._started_at) * (total - done) / done)
            left = f"{left_s // 60}:{left_s % 60:02}"
            _print_notice(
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
            _print_notice(msg("Warning: {message}", message=warning))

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
