"""Finding a C or C++ variable that is read before it has a value, from the compiler's warnings."""

import re

from msgspec import structs

from grader.context import Context
from grader.explaining.sanitizer import with_flags
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.sources import Source
from grader.model.errors import JudgeError
from grader.model.explanation import Advice, AdviceKind
from grader.model.limits import Limits
from grader.model.messages import msg
from grader.sandbox.box import Sandbox
from grader.storage.text import path_text

# At -O2, gcc gives such a variable whatever value suits it before it thinks of warning.
_FLAGS = ("-c", "-Og", "-Wuninitialized", "-Wmaybe-uninitialized")
_WARNING = r":(\d+):\d+: warning: [\u2018'](\w+)[\u2019'] (?:is|may be) used uninitialized"


def uninitialised_advice(
    box: Sandbox, context: Context, source: Source, limits: Limits
) -> Advice | None:
    """Name the first such read. The program is not run, so no test has a part in the advice."""
    language = source.language
    if not (language.compile and language.sanitize) or source.driver:
        return None
    # A project's units are compiled together, which -c does not allow with -o.
    layout = source.layout
    checking = with_flags(language, _FLAGS[1:] if layout else _FLAGS, without=["-w"])
    try:
        alone = structs.replace(source, language=checking, units=source.units if layout else ())
        built = build(box, context.cache, alone, context.toolchain(language), limits)
    except (JudgeError, OSError):
        box.close_with_others()
        return None
    names = [path_text(source.path.name)]
    if layout:
        names = [own for new, own in layout.own_names.items() if new not in layout.provided]
    own_warning = f"^({'|'.join(map(re.escape, names))}){_WARNING}"
    if not (isinstance(built, Program) and (found := re.search(own_warning, built.log, re.M))):
        return None
    line = int(found[2])
    text = msg(
        "On line {line}, the variable {name} may be read before it is given a value. Give it one "
        "where it is declared.",
        line=line,
        name=found[3],
    )
    if file := found[1] if layout else "":
        text = msg("{path}: {cause}", path=file, cause=text)
    label = msg("a variable is read before it has a value")
    return Advice(kind=AdviceKind.UNINITIALISED, label=label, text=text, line=line, file=file)
