"""A task's statements and attachments."""

import os

from grader.exchange.cms.task import CmsTask
from grader.exchange.importing.draft import Draft, plain_name
from grader.exchange.polygon.statements import LANGUAGE_CODES
from grader.model.messages import msg
from grader.storage.text import path_text

_FOLDERS = ("statement", "testo")


def add_statements(task: CmsTask, draft: Draft) -> dict[str, str]:
    """Add the statements in PDF, which are all that CMS shows. Return the title by language."""
    stated = task.settings["primary_language"].node
    primary = plain_name(stated.text()).replace("_", "-") if stated else "it"
    pdfs = [path for folder in _FOLDERS for path in task.files_in(f"{folder}/*.pdf")]
    found = {LANGUAGE_CODES[path.stem]: path for path in pdfs if path.stem in LANGUAGE_CODES}
    if not found and (single := [path for path in pdfs if path.stem == path.parent.name]):
        found[primary] = single[0]
    draft.files |= {f"statement/problem.{code}.pdf": path for code, path in found.items()}
    if not found and any((task.folder / folder).exists() for folder in _FOLDERS):
        note = msg(
            "The statement was left out, as it has no PDF. Build it, and save it as {path}.",
            path=f"statement/problem.{primary}.pdf",
        )
        draft.lost.append(note)
    title = task.settings.first("title", "nome").node
    return dict.fromkeys(found or [primary], title.text() if title else task.name)


def add_attachments(task: CmsTask, draft: Draft) -> None:
    for path in sorted(task.folder.glob("att/[!.]*")):
        if os.path.isfile(path) and path.resolve().is_relative_to(task.folder):
            draft.files[f"attachments/{plain_name(path.name)}"] = path
        else:
            note = msg("The attachment {name} was left out.", name=path_text(path.name))
            draft.lost.append(note)
