"""What a problem forgives and demands of a program, apart from its output."""

from msgspec import Struct

from grader.storage.yamlfile import Node

CONDUCT_KEYS = ("exit_status", "habits")
UNBUFFERED = "unbuffered"  # Only a package has this key.


class Conduct(Struct, frozen=True, kw_only=True):
    """The defaults are those of a contest."""

    ignores_exit_status: bool = False  # A signal or an uncaught exception still fails.
    allows_habits: bool = False  # Such as a last pause, conio.h, or clearing the screen.
    is_unbuffered: bool = False  # The program need not flush its output.
    is_coursework: bool = False  # A program that needs a missing library gets no grade, not 0.


FOR_BEGINNERS = Conduct(ignores_exit_status=True, allows_habits=True, is_coursework=True)


def read_conduct(settings: Node, usual: Conduct) -> Conduct:
    """Read it from a grader.yaml, or from an exercise's settings."""
    status, habits = settings["exit_status"], settings["habits"]
    return Conduct(
        ignores_exit_status=(
            status.choice(("ignore", "check")) == "ignore" if status else usual.ignores_exit_status
        ),
        allows_habits=habits.boolean() if habits else usual.allows_habits,
        is_coursework=usual.is_coursework or bool(habits and habits.boolean()),
        is_unbuffered=bool(settings[UNBUFFERED] and settings[UNBUFFERED].boolean()),
    )
