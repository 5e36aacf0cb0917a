"""Runs in the sandbox, as usercustomize: ends a short run without taking the interpreter apart.

In a fork, that would take several times as long as the program. It is left out only where it can
have no effect: the program ran to its end, and no object that it made has a finalizer.
"""

import atexit
import gc
import os
import sys
from time import process_time

LONGEST_RUN_S = 0.03  # Freeing a longer run's objects is a part of its time that counts.
STREAMS = sys.stdout, sys.stderr
MAIN = vars(sys.modules["__main__"])


def ended_normally():
    """CPython removes __file__ after the script, unless SystemExit ended it. -c has no script."""
    is_script = type(MAIN["__loader__"]).__name__ == "SourceFileLoader"
    return is_script and "__file__" not in MAIN and not hasattr(sys, "last_value")


def has_finalizers():
    made = gc.get_objects()  # Those of the start are frozen, and not listed.
    classes = {*map(type, made), *(each for each in made if type(each) is type)}
    return any("__del__" in vars(base) for each in classes for base in each.__mro__)


def leave():
    try:
        is_short = process_time() < LONGEST_RUN_S
        is_usual = sys.stdout is STREAMS[0] and sys.stderr is STREAMS[1]
        if is_short and is_usual and ended_normally() and not has_finalizers():
            for stream in STREAMS:
                stream.flush()
            os._exit(0)
    except Exception:  # As from a closed stream. The usual way out deals with it.
        pass
    gc.unfreeze()


def step_aside():
    """Leave the path as it would have been, and load the usercustomize that this one hides."""
    own, _, others = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    sys.path.remove(own)
    if others:
        os.environ["PYTHONPATH"] = others
    module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = module


is_known = sys.implementation.name == "cpython" and sys.version_info < (3, 15)
if is_known:
    atexit.register(leave)  # The first to be registered is the last to run.
step_aside()
if is_known:
    gc.freeze()
