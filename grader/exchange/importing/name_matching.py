"""Matching names with a package's regular expressions. One can run for ever, so that is done in
the sandbox."""

import json
from collections.abc import Sequence
from functools import partial

from msgspec import structs

from grader.exchange.importing.draft import ImportSource
from grader.languages.sources import Source
from grader.model.messages import msg
from grader.programs.jury import as_jury_program
from grader.programs.reading import no_language_for
from grader.programs.running import JuryProgramError, build_programs, produce
from grader.storage.files import anonymous_file
from grader.storage.yamlfile import Node

MAX_SECONDS = 5
Matches = dict[str, dict[str, str | None]]  # The named groups, for each name that matches.
_PROGRAM = """\
import json, re, sys

def matches(pattern):
    try:
        found = map(re.compile(pattern, flags).match, names)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return str(error)
    return {each.string: each.groupdict() for each in found if each}

patterns, flags, names = json.load(sys.stdin)
json.dump([matches(pattern) for pattern in patterns], sys.stdout)
"""


def match_names(
    origin: ImportSource, patterns: Sequence[Node], names: Sequence[str], flags: int = 0
) -> list[Matches]:
    """Match each pattern with the start of each name."""
    context, path = origin.context, origin.work / "match.py"
    if not (language := context.languages.get("python")):
        raise no_language_for(path)
    jury = as_jury_program(Source(path=path, language=language, text=_PROGRAM))
    limits = structs.replace(context.settings.limits, validation_time=MAX_SECONDS)
    built = build_programs(context, [jury], limits)
    given = json.dumps([[node.text() for node in patterns], int(flags), list(names)]).encode()
    with anonymous_file(in_memory=False) as output:
        task = partial(produce, built, jury=jury, args=(), stdin=[given], stdout=output)
        try:
            context.pool.submit(task).result()
        except JuryProgramError:
            cause = msg(
                "matching the tests' names did not end within {seconds} s. Simplify the pattern.",
                seconds=MAX_SECONDS,
            )
            raise patterns[0].error(cause) from None
        output.seek(0)
        found: list[Matches] = json.load(output)
    for node, each in zip(patterns, found, strict=True):
        if isinstance(each, str):
            raise node.error(msg("this is no regular expression ({detail}). Mend it.", detail=each))
    return found
