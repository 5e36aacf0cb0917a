"""DMOJ's signature grader, which is built into the submission."""

import re

from grader.exchange.dmoj.config import Scope
from grader.exchange.dmoj.files import DmojFiles
from grader.exchange.importing.draft import Draft
from grader.exchange.importing.programs import source_bytes
from grader.model.messages import msg

LANGUAGES = ("c", "cpp")
_HEADER_NAME = re.compile(r"\w[\w.+-]{0,99}\.(?:h|hh|hpp)", re.ASCII)


def add_signature_grader(top: Scope, files: DmojFiles, draft: Draft) -> None:
    """Add the grader, and a driver that puts the header before the submission, as DMOJ does."""
    own = top.inner(top.own["signature_grader"])
    header = own["header"].node.text()
    if not _HEADER_NAME.fullmatch(header):
        raise own["header"].error(msg("'header' must be a plain file name, such as task.h."))
    entry, declarations = (source_bytes(files.find(own[key])) for key in ("entry", "header"))
    # The grader has the real main. A student's own is kept out of its way.
    renaming = "" if own.own["allow_main"].value else "#define main main_of_the_submission\n"
    for language in LANGUAGES:
        driver = f'#include "{header}"\n{renaming}#include "submission.{language}"\n'
        draft.files |= {
            f"include/{language}/main.{language}": driver.encode(),
            f"include/{language}/grader.{language}": entry,
            f"include/{language}/{header}": declarations,
        }
