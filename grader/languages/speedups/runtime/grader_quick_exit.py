"""Runs in the sandbox: ends a short run without taking the interpreter apart.

In a fork, that would take several times as long as the program. It is left out only where it can
have no effect: the program ran to its end, and no object that it made has a finalizer.
"""

import atexit
import gc
import os
import sys
from time import process_time

LONGEST_RUN_S = 0.03  # Freeing a longer run's objects is a part of its time that counts.
IS_KNOWN = sys.implementation.name == "cpython" and sys.version_info < (3, 15)


def ended_normally():
    """CPython removes __file__ after the script, unless SystemExit ended it. -c has no script."""
    main = vars(sys.modules["__main__"])  # Were it kept, the usual way out would free it later.
    is_script = type(main["__loader__"]).__name__ == "SourceFileLoader"
    return is_script and "__file__" not in main and not hasattr(sys, "last_value")


def has_finalizers():
    made = gc.get_objects()  # Those of the start are frozen, and not listed.
    classes = {*map(type, made), *(each for each in made if type(each) is type)}
    return any("__del__" in vars(base) for each in classes for base in each.__mro__)


def leave():
    try:
        is_short = process_time() < LONGEST_RUN_S
        is_usual = sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__
        if is_short and is_usual and ended_normally() and not has_finalizers():
            for stream in (sys.stdout, sys.stderr):
                stream.flush()
            os._exit(0)
    except Exception:  # As from a closed stream. The usual way out deals with it.
        pass
    gc.unfreeze()


def freeze_the_start():
    if IS_KNOWN:
        gc.freeze()


if IS_KNOWN:
    atexit.register(leave)  # The first to be registered is the last to run.
