"""Calls one Python function many times in one process. Starting Python would cost far more.

This file is not imported: it runs in the sandbox, in place of grader_function.py, whose path and
arguments it is given. It prints the length of each call's report, a line feed and that report.
"""

import importlib
import os
import signal
import sys
import time


def _main() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    driver = importlib.import_module("grader_function")
    name, watched, call_s, batch_s, calls = driver.decoded(sys.stdin.buffer.read())
    with open(os.dup(1), "wb") as reports:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        driver.top_level.install()
        sys.path[0], sys.argv = os.path.dirname(driver.ENTRY), [driver.ENTRY]
        driver.load_without_tests(name)
        function = driver.find(name)[0]
        deadline = time.monotonic() + batch_s
        for arguments in calls:
            signal.setitimer(signal.ITIMER_PROF, call_s)  # It ends the process.
            try:
                value = function(*arguments)
                report = driver.encoded(["returned", value, [arguments[n] for n in watched]])
            except Exception:
                report = driver.encoded(None)
            reports.write(b"%d\n%b" % (len(report), report))
            reports.flush()
            if time.monotonic() > deadline:
                break
    os._exit(0)


if __name__ == "__main__":
    _main()
