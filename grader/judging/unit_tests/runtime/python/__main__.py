"""Runs in the sandbox: one unit test on a student's code, or all of them on the solution.

The job comes on the standard input, with the tests' text, which is never in a file. Each report is
a line of JSON after the job's secret word; see ../../reports.py. What the code under test prints
goes to the standard error.
"""

import importlib
import json
import os
import signal
import sys
import time

import grader_modules
from grader_failures import CaseOutcome
from grader_guards import Guard


def main(framework, program):
    runner = importlib.import_module("grader_" + framework)
    os.close(os.open(program, os.O_RDONLY))  # Each test is a fork of this process, from here on.
    if "random" in sys.modules:  # Each would otherwise draw the same numbers.
        sys.modules["random"].seed()
    job = json.loads(sys.stdin.buffer.read())
    word, channel, write, leave = job.pop("word"), os.dup(1), os.write, os._exit
    process = os.getpid()
    encode = json.JSONEncoder().encode
    os.dup2(2, 1)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)  # The job could otherwise be read again from its start.
    os.close(nothing)
    sys.stdout.reconfigure(line_buffering=True)
    guard = Guard(runner.WATCHED, job["files"])
    modules = grader_modules.Importer(program, job, guard, runner.rewrite)

    def send(line):
        write(channel, f"\n{word}{line}\n".encode())

    def report(event, **fields):
        send(encode({"event": event, **fields}))

    def start():
        """Call this last thing before any of the student's code runs."""
        report("started", cpu_s=time.process_time())
        signal.setitimer(signal.ITIMER_PROF, job["cpu_s"])
        guard.remember()
        modules.install()

    outcome = CaseOutcome(program, modules, guard)
    sys.argv[:] = ["tests"]
    try:
        if job["test"] is None:
            runner.run_all(modules, start, outcome, report)
        else:
            runner.run_one(modules, start, outcome, job["test"])
    except BaseException as error:
        outcome.raised(error)
    if os.getpid() == process:  # Forks could each try another answer.
        fields = outcome.conclusion()
        # The student's code may have replaced a part of json, so the outcome is sent without it.
        send('{"event": "ended", "outcome": "' + fields["outcome"] + '"}')
        report("ended", **fields)
    leave(0)  # Threads and exit handlers have no more say.


main(*sys.argv[1:])
