"""Making the tests that a package lacks, by running its programs in the sandbox."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.programs import PYTHON_SETTINGS, ForeignProgram
from grader.model.messages import msg
from grader.model.progress import with_steps
from grader.programs.jury import JuryProgram, as_jury_program
from grader.programs.running import MAX_TEST_MIB, BuiltPrograms, JuryProgramError, build_programs
from grader.programs.scripts import scripted
from grader.sandbox.box import Sandbox
from grader.sandbox.scratch import Content
from grader.storage.text import clean_chunks

STDIN, STDERR = "grader.stdin", "grader.stderr"
Work = tuple[int, Callable[[Sandbox], None]]  # A test's number, and what makes it.
# The sandbox keeps only the ends of stderr, and DMOJ's generators print the answer there.
_RUN = """\
#!/bin/sh
{settings}
{start} "$@" < {stdin} 2> {stderr} && exit
status=$?
tail -c 600 {stderr} >&2
exit $status
"""


class Maker(Struct, frozen=True):
    """A generator or a solution, built."""

    built: BuiltPrograms
    jury: JuryProgram

    def run(
        self,
        box: Sandbox,
        args: Sequence[str],
        given: Mapping[str, Path],
        stdout: Path,
        wanted: str = "",
    ) -> Path:
        """Run it among the `given` files, one of which may be STDIN. Return the file `wanted`,
        which may be STDERR, or else `stdout`."""
        into = stdout.with_suffix(".files")
        command = self.built.command(self.jury, args, MAX_TEST_MIB)
        files: dict[str, Content] = {STDIN: b""}
        files |= {name: clean_chunks(path) for name, path in given.items()}
        with stdout.open("wb") as output:
            run, _ = box.run_on_files(command, output, files, [wanted] if wanted else [], into)
        if run.failed:
            raise self.built.failure(self.jury, run)
        if wanted and not (into / wanted).is_file():
            cause = msg("it wrote no file called {name}", name=wanted)
            raise self.built.failure(self.jury, run, cause)
        return into / wanted if wanted else stdout


def build_maker(origin: ImportSource, program: ForeignProgram) -> Maker:
    context = origin.context
    start = f'"${{0%/*}}"/source/{shlex.quote(program.start)}'
    start = f"python3 -B {start}" if program.language == "python" else start
    run = _RUN.format(settings=PYTHON_SETTINGS, start=start, stdin=STDIN, stderr=STDERR)
    files = {f"source/{name}": data for name, data in program.all_files.items()}
    files["build"] = f"#!/bin/sh\ncd source\n{program.build_command()}\n".encode(errors="replace")
    files["run"] = run.encode(errors="replace")
    source = scripted(program.path.parent, files, context.languages)
    jury = as_jury_program(structs.replace(source, path=program.path, folder=None))
    context.progress.step(msg("Compiling {name}", name=program.path.name))
    return Maker(build_programs(context, [jury], context.settings.limits), jury)


def run_all(origin: ImportSource, work: Sequence[Work]) -> None:
    futures = [(number, origin.context.pool.submit(task)) for number, task in work]
    step = msg("Generating the tests of {name}", name=origin.name)
    try:
        for number, future in with_steps(origin.context.progress, step, futures):
            if isinstance(failure := future.exception(), JuryProgramError):
                cause = failure.message
                raise JuryProgramError(
                    msg("Test {test} cannot be made. {cause}", test=number, cause=cause)
                )
            future.result()
    finally:
        for _, future in futures:
            future.cancel()
