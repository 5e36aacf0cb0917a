"""What was sent to the server, as files that an editor can open."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from grader.app.serving.judges import StoredProgram
from grader.languages.projects.reading import unwrapped_files
from grader.languages.projects.selection import MAX_CODE_KIB, is_code, select_files
from grader.languages.sources import decode_source
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import KIB
from grader.storage.text import clean_text

OPENED_KIB = 1536


class EditorFile(Struct, frozen=True, omit_defaults=True):
    """A tab of the editor. A file that editing would alter has `data` in place of a text."""

    name: str
    text: str | None = None
    data: bytes = b""

    @property
    def content(self) -> bytes:
        return self.data if self.text is None else self.text.encode()


def files_to_edit(
    program: StoredProgram, entry: str, languages: Mapping[str, Language]
) -> list[EditorFile]:
    """Unpack the files that are judged, the entry first. Give none if they are too large."""
    language = languages.get(program.language)

    def code(name: str, data: bytes) -> EditorFile:
        text = decode_source(data, Path(name), language).text if language else clean_text(data)
        return EditorFile(name, text)

    if not program.files:
        return [code(program.name, program.data)]
    try:
        with unwrapped_files(Path(program.name), program.files, languages) as files:
            own = select_files(Path(program.name), files, languages, MAX_CODE_KIB)
    except InputError:
        return []
    if sum(map(len, own.values())) > OPENED_KIB * KIB:
        return []
    names = sorted(own, key=lambda name: (name != entry, not is_code(name, languages), name))
    return [code(n, own[n]) if is_code(n, languages) else _other(n, own[n]) for n in names]


def _other(name: str, data: bytes) -> EditorFile:
    with suppress(UnicodeError):
        if b"\r" not in data and b"\0" not in data:
            return EditorFile(name, data.decode())
    return EditorFile(name, data=data)
