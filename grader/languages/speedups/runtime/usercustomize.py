"""Runs in the sandbox, at the end of the start of an interpreter that is to be forked."""

import os
import sys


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


def seed_each_fork(path):
    """As the last path hook, this is asked whether the script is an archive."""
    if os.path.isfile(path):
        os.close(os.open(path, os.O_RDONLY))  # Each test is a fork of this process, from here on.
        sys.path_hooks.remove(seed_each_fork)
        sys.modules["random"].seed()
    raise ImportError


try:  # It is there only for a program that could not notice it.
    import grader_quick_exit
except ImportError:
    grader_quick_exit = None
step_aside()
if "random" in sys.modules:  # An installed package may import it, and so seed it, at every start.
    sys.path_hooks.append(seed_each_fork)
if grader_quick_exit:
    grader_quick_exit.freeze_the_start()
