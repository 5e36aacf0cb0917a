"""A source as a student saved it, and its language."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from grader.model.errors import InputError, suggestion
from grader.model.language import Language
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.storage.files import read_small_file
from grader.storage.text import clean_text, path_text

_CODING_LINE = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
_CPP_ONLY = re.compile(
    r"^\s*(?:#\s*include\s*<(?:\w+|bits/stdc\+\+\.h)>|using\s+namespace\s+std\b)", re.MULTILINE
)
HEADERS = (".h", ".hh", ".hpp")
_WIDEST_ENCODING = 4  # bytes a character


class Source(Struct, frozen=True, kw_only=True):
    """`beside` holds the files that go with a problem's own program, such as what it imports.
    `units` names those that the compiler must be given. `folder` is set where it is a folder.
    `driver` names the included file whose `text` this is, if it is not the submission's."""

    path: Path
    language: Language
    text: str
    beside: tuple[tuple[str, bytes], ...] = ()
    units: tuple[str, ...] = ()
    folder: Path | None = None
    driver: str | None = None

    @property
    def data_files(self) -> dict[str, bytes]:
        """What it may open by name, from its working folder. Copying a folder's leftovers there
        for each run would be slow, so those must be named in its code."""
        code = (".py", *HEADERS, *self.language.extensions)
        data = {name: content for name, content in self.beside if not name.endswith(code)}
        if self.folder is None:
            return data
        texts = [
            self.text.encode(),
            *(content for name, content in self.beside if name not in data),
        ]
        return {
            name: data[name]
            for name in data
            if any(Path(name).name.encode() in text for text in texts)
        }

    @property
    def name(self) -> str:
        return path_text((self.folder or self.path).name)


def language_named(name: str, languages: Mapping[str, Language]) -> Language:
    # Where two share an alias, it means the one that also has the extension.
    ordered = sorted(languages.values(), key=lambda each: (each.key != name, not each.extensions))
    for language in ordered:
        if name.lower() in map(str.lower, (language.key, language.name, *language.aliases)):
            return language
    raise InputError(
        msg(
            "There is no language '{name}'.{hint} The languages are: {known}.",
            name=name,
            hint=suggestion(name, languages),
            known=", ".join(languages),
        )
    )


def language_of(path: Path, languages: Mapping[str, Language]) -> Language | None:
    name = path.name.lower().strip().removesuffix(".txt")  # Notepad adds it unasked.
    return next((each for each in languages.values() if name.endswith(each.extensions)), None)


def read_source(
    path: Path,
    languages: Mapping[str, Language],
    chosen: Language | None,
    limit_kib: int,
    known_as: Path | None = None,
) -> Source:
    """`known_as` takes the place of a name that a download gave it."""
    data = read_small_file(path, (limit_kib * KIB + 1) * _WIDEST_ENCODING)
    return source_from(data, known_as or path, languages, chosen, limit_kib)


def source_from(
    data: bytes | None,
    path: Path,
    languages: Mapping[str, Language],
    chosen: Language | None,
    limit_kib: int,
) -> Source:
    """`data` is None where it was too large to read."""
    language = chosen or language_of(path, languages)
    if language is None:
        raise InputError(
            msg(
                "{path}: no language has the extension '{extension}'. Rename the file to end in "
                "one of {known}, or pass --language.",
                path=path,
                extension=path.suffix,
                known=" ".join(
                    each.extensions[0] for each in languages.values() if each.extensions
                ),
            )
        )
    # The limit is on the clean text, so that the editor's encoding does not decide.
    if data is None or len((text := clean_text(data)).encode()) > limit_kib * KIB:
        raise InputError(
            msg(
                "{path} is larger than the size limit of {size} KiB for a source. To allow it, "
                "raise 'code' under 'limits' in problem.yaml.",
                path=path,
                size=limit_kib,
            )
        )
    if not chosen and path.suffix == ".C" and _CPP_ONLY.search(text):
        # To Unix, .C is C++; to a Windows student, it is C in capitals.
        language = languages.get("cpp", language)
    if language.source.endswith(".py"):
        text = _CODING_LINE.sub(r"\1utf-8", text)  # It is UTF-8 now, whatever it was.
    return Source(path=path, language=language, text=text)
