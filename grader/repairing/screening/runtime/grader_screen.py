"""Runs Python candidates one after another, in the sandbox. ../worker.py has the protocol.

A fork costs more than most runs. So each gets a new namespace and new streams, and what programs
usually change of the interpreter is put back. After anything worse, the judge starts this again.
"""

import ast
import atexit
import builtins
import contextlib
import dis
import gc
import io
import json
import os
import resource
import signal
import sys
import time
import warnings
from importlib.machinery import SourceFileLoader

HOME = os.getcwd()
FOLDER = os.path.join(HOME, ".program")
TICK_S = 0.001
LAST_RESORT_S = 0.03  # A run that cannot be interrupted for so long ends the process.
KEPT_MODULES = ("usercustomize", "grader_top_level", "grader_pauses")
REQUESTS, REPLIES, PRINTED = 120, 121, 122  # Descriptors below these are a candidate's.
CALLS = {code for name, code in dis.opmap.items() if "CALL" in name}
leave, clock = os._exit, time.process_time


class Stopped(BaseException):
    """Ends a run at once. Its argument is how."""


class Watchdog:
    """Stops a run that has used its time, and does so again for as long as that is caught."""

    until, ending = None, None

    def start(self, seconds):
        self.until, self.ending = clock() + seconds, None
        signal.setitimer(signal.ITIMER_PROF, 2 * seconds + LAST_RESORT_S)
        signal.setitimer(signal.ITIMER_REAL, seconds, TICK_S)

    def stop(self):
        self.until = None
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)

    def on_tick(self, number, frame):
        if self.until is not None and clock() > self.until:
            self.end("timeout", frame)

    def on_flood(self, number, frame):
        if self.until is not None:
            self.end("flooded", frame)

    def end(self, ending, frame=None):
        self.ending = self.ending or ending
        if frame is None or frame.f_code.co_filename != __file__ or frame.f_code.co_name == "trace":
            raise Stopped

    def exit(self, status):
        self.end("exited" if status else "returned")


class CandidateRunner:
    def __init__(self):
        with open(".job") as file:
            job = json.load(file)
        self.targets = [os.path.join(FOLDER, name) for name in job["targets"]]
        self.starts = [[w.replace("{program}", FOLDER) for w in words] for words in job["starts"]]
        self.codes, self.text, self.watch = {}, None, Watchdog()
        self.reached = set()
        os._exit, time.sleep = self.watch.exit, lambda seconds: None
        if "usercustomize" in sys.modules:
            sys.modules["usercustomize"]._input_is_a_file = True
        if os.path.basename(self.starts[0][0]) == "grader_function.py":
            self.shorten_loading(os.path.dirname(self.starts[0][0]))
        atexit._clear()
        warnings.simplefilter("ignore")
        sys.tracebacklimit = 0  # Nobody reads them, and they are slow to make.
        self.saved = [(vars(each), dict(vars(each))) for each in (builtins, sys, os, time)]
        self.path, self.depth = sys.path[1:], sys.getrecursionlimit()
        self.exec_module, self.main = SourceFileLoader.exec_module, sys.modules["__main__"]
        self.modules = set(sys.modules)
        gc.freeze()  # So that a collection after each run is quick.

    def shorten_loading(self, folder):
        """The function's driver sorts a file's statements, to leave out those that try it out, and
        compiles each by itself. That takes far longer than a call, so it is done once a candidate,
        and not at all where the top level calls nothing."""
        sys.path.append(folder)
        loader = __import__("grader_top_level").TopLevel
        usual = loader.run

        def run(top_level, module, text, path, chosen):
            if path != self.targets[0]:
                return usual(top_level, module, text, path, chosen)
            code = self.codes[path]
            if not CALLS.isdisjoint(code.co_code[::2]):
                if self.kept is None:
                    tree = ast.parse(text, path)
                    self.kept = compile(ast.Module([*chosen(tree)], []), path, "exec", 0, True)
                code = self.kept
            top_level._run_statement(code, vars(module))
            if top_level.error or top_level._has_read:  # Later statements must still be run.
                top_level.error = None
                usual(top_level, module, text, path, chosen)

        loader.run = run

    def load(self, text):
        """Save a candidate in the program's folder, and tell whether it compiles."""
        self.text, self.kept = text, None
        try:
            code = compile(text, self.targets[0], "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self.text = None
            return False
        for path in self.targets:
            write(path, text)
            self.codes.pop(path, None)
        self.codes[self.targets[0]] = code
        return True

    def run(self, place, given, seconds, most_bytes, covers):
        words = self.starts[place]
        code = self.code_of(words)
        stdin = os.open(given, os.O_RDONLY)
        if stdin:  # Else the last run closed its input, and this has taken its number.
            os.dup2(stdin, 0)
            os.close(stdin)
        os.ftruncate(PRINTED, 0)
        os.lseek(PRINTED, 0, os.SEEK_SET)
        os.dup2(PRINTED, 1)
        streams = self.begin(words)
        self.reached = set()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (min(most_bytes, limits[1]), limits[1]))
        started = clock()
        self.watch.start(seconds)
        ending = self.execute(code, streams[1], covers)
        self.watch.stop()
        used = clock() - started
        self.restore(streams)
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        printed = os.pread(PRINTED, os.fstat(PRINTED).st_size, 0)
        lines = " ".join(map(str, self.reached)).encode() + b" " if covers else b""
        return reply(self.watch.ending or ending, used, printed, lines)

    def code_of(self, words):
        key = words[1] if words[0] == "-c" else words[0]
        if key not in self.codes:
            text, name = (key, "<string>") if words[0] == "-c" else (read(key), key)
            self.codes[key] = compile(text, name, "exec", dont_inherit=True)
        return self.codes[key]

    def begin(self, words):
        """Make the interpreter look as if it had just started."""
        module = sys.modules["__main__"] = type(sys)("__main__")
        module.__file__, module.__builtins__ = words[0], builtins
        sys.argv = [words[0], *words[2:]] if words[0] == "-c" else [*words]
        sys.path = [os.path.dirname(words[0]), *self.path]
        stdin, stdout, stderr = streams = [
            open(number, mode, encoding="utf-8", errors="surrogateescape", closefd=False)  # noqa: SIM115
            for number, mode in ((0, "r"), (1, "w"), (2, "w"))
        ]
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__ = streams
        stdin.reconfigure(newline="\n")
        return stdin, stdout, stderr

    def execute(self, code, stdout, covers):
        ending = "returned"
        try:
            if covers:
                sys.settrace(self.trace)
                # The loader of a student's top level would turn it off.
                sys.settrace = lambda function: None
                __import__("threading").settrace(self.trace)
            try:
                exec(code, vars(sys.modules["__main__"]))
            except SystemExit as error:
                ending = "exited" if error.code else "returned"
            for thread in other_threads():
                if not thread.daemon:
                    thread.join()
            atexit._run_exitfuncs()
            vars(sys.modules["__main__"]).clear()  # Which flushes the files that it left open.
        except BaseException:
            ending = "crashed"
        for stream in (sys.stdout, stdout):
            with contextlib.suppress(BaseException):
                stream.flush()
        return ending

    def trace(self, frame, event, argument):
        if frame.f_code.co_filename not in self.targets:
            return None
        self.reached.add(frame.f_lineno or 0)
        return self.trace

    def restore(self, streams):
        for names, saved in self.saved:
            names.update(saved)
            if len(names) > len(saved):
                for name in names.keys() - saved.keys():
                    del names[name]
        sys.settrace(None)
        sys.setrecursionlimit(self.depth)
        SourceFileLoader.exec_module, sys.modules["__main__"] = self.exec_module, self.main
        for stream in streams:
            with contextlib.suppress(Exception):
                stream.close()
        atexit._clear()
        if other_threads():
            leave(1)
        known = len(self.modules)
        self.forget_modules()
        # A file object that lived on would write to a later run's output, or close it.
        gc.collect()
        os.closerange(3, REQUESTS)
        if len(self.modules) > known:
            gc.freeze()

    def forget_modules(self):
        """Forget the program's own modules, and the state of those that programs often set up."""
        for name in sys.modules.keys() - self.modules:
            file = getattr(sys.modules[name], "__file__", None) or ""
            if file.startswith(FOLDER) and name not in KEPT_MODULES:
                del sys.modules[name]
            else:
                self.modules.add(name)
        if pauses := sys.modules.get("grader_pauses"):
            pauses._forgiven.clear()
            pauses._parsed.cache_clear()
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.DefaultContext.copy())
        if fileinput := sys.modules.get("fileinput"):
            fileinput._state = None
        if threading := sys.modules.get("threading"):
            threading.settrace(None)


def other_threads():
    threading = sys.modules.get("threading")
    return threading.enumerate()[1:] if threading else []


def read(path):
    with io.FileIO(path) as file:
        return file.read()


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)


def reply(ending, seconds=0, printed=b"", lines=b""):
    sizes = (ending.encode(), seconds * 1e6, len(printed), len(lines))
    return b"%b %d %d %d\n" % sizes + printed + lines


def main():
    requests, replies = open(os.dup2(0, REQUESTS), "rb"), open(os.dup2(1, REPLIES), "wb")  # noqa: SIM115
    os.dup2(os.open(".output", os.O_RDWR | os.O_CREAT), PRINTED)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    runner, candidate = CandidateRunner(), None
    signal.signal(signal.SIGALRM, runner.watch.on_tick)
    signal.signal(signal.SIGXFSZ, runner.watch.on_flood)
    for line in requests:
        action, name, *words = line.decode().split()
        if action == "put":
            data = requests.read(int(words[0]))
            if name == ".candidate":
                candidate = data
            else:
                write(name, data)
            continue
        place, given, microseconds, most_bytes, covers = words
        if candidate is runner.text or runner.load(candidate):
            seconds = int(microseconds) / 1e6
            replies.write(runner.run(int(place), given, seconds, int(most_bytes), covers == "1"))
        else:
            replies.write(reply("invalid"))
        replies.flush()


main()
