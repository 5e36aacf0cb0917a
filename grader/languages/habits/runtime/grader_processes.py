"""Runs in the sandbox before a program that uses multiprocessing, to suit it to any machine."""

import multiprocessing
import os

_MOST_WORKERS = 4
_cores = min(os.cpu_count() or 1, _MOST_WORKERS)

# A Pool starts a process for each core, which on a large machine would be too many.
os.cpu_count = os.process_cpu_count = lambda: _cores
# From Python 3.14 the default needs a socket. set_start_method() would keep the program from
# choosing its own.
multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")
# A fork server needs a socket too. To a program, its children look like those of spawn.
multiprocessing.context._concrete_contexts["forkserver"] = multiprocessing.get_context("spawn")
