"""Runs the top level of a student's Python files, in the sandbox, for what it defines.

A statement is given up if it fails, exits or waits for input, and the next one is run.
"""

import _ast as ast  # The module ast would take a third of a short run to import.
import io
import sys
import time

_READS_IN_A_LOOP = 3  # So many reads after NoInput mean a loop that catches everything.


class NoInput(BaseException):
    """It is no Exception, so that a loop which asks again after an error ends."""


class _Unclosable(io.TextIOWrapper):
    def close(self):
        """Stay open: exit() closes the standard input, which later statements may read."""


class TopLevel(io.FileIO):
    """Loads files, and is the standard input meanwhile, so that it knows when they read.

    `folder` holds the student's files. A statement may meet the input's end `patience` times.
    """

    def __init__(self, folder, patience=0):
        super().__init__(0, closefd=False)
        # Why a name may be undefined: a missing module, or else the first error before any read.
        self.error = None
        self._folder, self._patience = folder, patience
        self._has_read, self._empty_reads, self._depth = False, 0, 0

    def install(self):
        """Become the standard input, and let no top-level statement sleep."""
        sys.stdin = _Unclosable(io.BufferedReader(self), "utf-8", "surrogateescape")
        sleep = time.sleep
        time.sleep = lambda seconds: None if self._depth else sleep(seconds)

    def run(self, module, text, path, chosen=lambda tree: tree.body):
        """Run a file's statements, or those that `chosen` takes from its tree."""
        tree, flags = compile(text, path, "exec", ast.PyCF_ONLY_AST, True), 0
        names, functions = vars(module), {}
        if path.endswith(f"/{module.__name__}/{module.__name__}.py"):
            # It hides the package that it is named for, so it stands for that too.
            module.__path__ = [path.rpartition("/")[0]]
        for statement in chosen(tree):
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if is_text and statement is not tree.body[0]:
                continue  # On its own, it would be the module's docstring.
            code = compile(ast.Module([statement], []), path, "exec", flags, True)
            if getattr(statement, "module", None) == "__future__":
                for each in statement.names:
                    flags |= getattr(__import__("__future__"), each.name).compiler_flag
            self._run_statement(code, names)
            if isinstance(statement, ast.FunctionDef) and callable(names.get(statement.name)):
                functions[statement.name] = names[statement.name]
        for name, function in functions.items():
            if not callable(names.get(name, function)):  # As after `media = media(notas)`.
                names[name] = function

    def with_cause(self, error):
        """Return the errors to show for a test's, with the one that says the most last."""
        if not (self.error and isinstance(error, NameError)):
            return [error]
        lacks_a_module = isinstance(self.error, ModuleNotFoundError)
        return [error, self.error] if lacks_a_module else [self.error, error]

    def _run_statement(self, code, names):
        self._depth, self._empty_reads = self._depth + 1, 0
        try:
            exec(code, names)
        except Exception as error:
            is_first = not (self.error or self._has_read)
            if is_first or isinstance(error, ModuleNotFoundError):
                self.error = error
        except (NoInput, SystemExit):
            sys.settrace(None)
        finally:
            self._depth -= 1

    def readinto(self, buffer):
        return self._noted(super().readinto(buffer))

    def readall(self):
        return self._noted(super().readall())

    def _noted(self, got):
        if self._depth:
            self._has_read = True
            self._empty_reads += 0 if got else 1
            if self._empty_reads > self._patience + _READS_IN_A_LOOP:
                self._raise_in_the_handler()
            if self._empty_reads > self._patience:
                raise NoInput
        return got

    def _raise_in_the_handler(self):
        """Raise again at the student's next line, which is that of a bare `except:`."""

        def trace(frame, event, argument):
            if event == "line":
                raise NoInput
            return trace

        frame = sys._getframe()
        while frame.f_code is not self._run_statement.__code__ and frame.f_back:
            file = frame.f_code.co_filename
            if file.startswith(self._folder) and "grader" not in file[len(self._folder) :]:
                frame.f_trace = trace
            frame = frame.f_back
        sys.settrace(lambda *call: None)
