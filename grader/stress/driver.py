"""Runs one Python program many times in one process. Starting Python would cost far more.

This file is not imported: it runs in the sandbox, on whichever Python the machine has. It reads
the jobs as JSON, and prints "STATUS LENGTH", a line feed and the output for each that it did.
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
import time
from types import CodeType, ModuleType

_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC


def _run(code: CodeType, args: list[str], given: bytes, names: list[str]) -> tuple[int, bytes]:
    """`names` are the files that it reads and writes, each empty for the standard stream."""
    reads, writes = names
    for name, content in {".input": b"", reads or ".input": given}.items():
        with open(name, "wb") as file:
            file.write(content)
    if os.path.lexists(writes):
        os.remove(writes)
    # Real descriptors, for programs that use open(0) or os.write(1, ...).
    for name, flags, number in ((".input", os.O_RDONLY, 0), (".output", _WRITING, 1)):
        if (fd := os.open(name, flags, 0o600)) != number:
            os.dup2(fd, number)
            os.close(fd)
    stdin, stdout = open(0, closefd=False), open(1, "w", closefd=False)  # noqa: SIM115
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)
    sys.argv[1:] = args
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = code.co_filename
    status = 0
    try:
        exec(code, vars(module))
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except Exception:
        status = 1
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    for stream in (sys.stdout, stdout):
        with contextlib.suppress(ValueError, OSError):  # The program closed it.
            stream.flush()
    vars(module).clear()  # Closes what it left open, before the next job reuses the numbers.
    vars(sys).update(stdout=stdout)
    if writes and not os.path.isfile(writes):
        return 1, b""
    with open(writes or ".output", "rb") as output:
        return status & 255, output.read()


def _main() -> None:
    batch = json.load(sys.stdin)
    path = sys.argv[0] = sys.argv[1]
    sys.path[0] = os.path.dirname(path)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    deadline = time.monotonic() + batch["seconds"]
    with open(os.dup(1), "wb") as results:
        for args, given in batch["jobs"]:
            started = time.process_time()
            status, output = _run(code, args, given.encode("latin-1"), batch["names"])
            if time.process_time() - started > batch["job_seconds"]:
                break  # An ordinary run will show what becomes of it.
            results.write(b"%d %d\n%b" % (status, len(output), output))
            results.flush()
            if time.monotonic() > deadline:
                break


if __name__ == "__main__":
    _main()
