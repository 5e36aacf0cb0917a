"""`grader submit --local`."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs

from grader.app.judge import judge
from grader.app.serving.materials import EXAMPLES
from grader.cli.formats import exit_status_of
from grader.cli.results import result_lines
from grader.cli.terminal import TerminalProgress, say, show, show_json
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.remote.fetching import folder_name
from grader.remote.marker import fetched_around
from grader.storage.files import write_atomically


def try_locally(
    files: Mapping[str, bytes], given: Path, language: str | None, *, as_json: bool
) -> int:
    """Judge the files on the examples of the folder that `given` is in. Return the exit status."""
    if not (around := fetched_around(given)):
        raise InputError(msg("--local is for a file in a folder that 'grader fetch' made."))
    if not any(name.startswith(f"{EXAMPLES}/") for name in around[1].files):
        raise InputError(msg("This problem has no samples."))
    if not around[1].is_runnable:
        raise InputError(msg("Only the judge can try this problem. Use --samples, not --local."))
    with tempfile.TemporaryDirectory(prefix="grader-") as folder, TerminalProgress() as progress:
        # The problem's name tells which of several programs is meant.
        examples = Path(folder, "problem", folder_name(around[1].problem.rpartition(":")[2]))
        shutil.copytree(around[0] / EXAMPLES, examples)
        top = Path(folder, "sent", around[0].name)  # Just the files that would be sent.
        for name, data in files.items():
            write_atomically(top / name, data)
        source = top / next(iter(files)) if len(files) == 1 else top
        try:
            result = judge(
                examples,
                source,
                samples_only=True,
                run_all=True,
                language=language,
                progress=progress,
            )
        except InputError as error:
            said = error.message.replacing(str(examples), str(around[0] / EXAMPLES))
            raise InputError(said.replacing(str(top), top.name)) from None
    result = structs.replace(result, problem=around[1].problem, path=result.source, assumptions=())
    if as_json:
        show_json(result.as_dict())
    else:
        show(result_lines(result, every_test=False))
        say(msg("This ran only on the examples, and nothing was handed in."))
    if around[1].is_lenient and result.verdict is Verdict.AC:
        doubt = msg(
            "The judge also compares the output with the secret tests' answers, and may refuse it. "
            "To be sure, use --samples."
        )
        say(doubt, err=as_json)
    return exit_status_of([result.verdict])
