"""Reading a source file, and finding its language."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, structs

from grader.model.errors import InputError, suggestion
from grader.model.language import ANSWERS, Language
from grader.model.limits import KIB
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_small_file
from grader.storage.text import CP1252, UTF_8, decoded, path_text, tidied

_CODING_LINE = lazy_pattern(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)([-\w.]+)")
_ACCENT_IN_QUOTES = lazy_pattern(r"""^[^"'\n]*["'].*[^\0-\x7f]""", re.MULTILINE)
_STRINGS_ARE_BYTES = (".c", ".cpp", ".pas")
_CPP_ONLY = lazy_pattern(
    r"^\s*(?:#\s*include\s*<(?:\w+|bits/stdc\+\+\.h)>|using\s+namespace\s+std\b)", re.MULTILINE
)
_LISTS_A_FOLDER = r"\b(?:i?glob|listdir|scandir|iterdir|readdirSync)\("
HEADERS = (".h", ".hh", ".hpp")
_WIDEST_ENCODING = 4  # bytes a character


class Layout(Struct, frozen=True, kw_only=True):
    """How a project's files are saved for its build. See languages/projects/."""

    entry: str  # The name under which the main text is saved.
    own_names: dict[str, str]  # What people call each file of code, by the name it is saved under.
    provided: tuple[str, ...] = ()  # Those of them that are the teacher's.
    spare_units: tuple[str, ...] = ()  # They seem unused, so a build that fails is tried without.
    c_units: tuple[str, ...] = ()  # In a C++ program, those to be compiled as C.
    main_classes: tuple[str, ...] = ()  # In Java, the entry's classes, with their package.
    data_files: dict[str, bytes] = {}  # What a run finds in its working folder.


class Source(Struct, frozen=True, kw_only=True):
    """What a compiler is given: a main text, and the files that go with it."""

    path: Path
    language: Language
    text: str
    beside: tuple[tuple[str, bytes], ...] = ()  # The other files, by name.
    units: tuple[str, ...] = ()  # Those of them that the compiler must be given.
    folder: Path | None = None  # Set where the program is a folder.
    driver: str | None = None  # The included file whose `text` this is, if not the submission's.
    notes: tuple[Message, ...] = ()  # How the file was read, if not as UTF-8.
    saved: bytes | None = None  # Its bytes, if they could build another program than `text` does.
    runtime: frozenset[str] = frozenset()  # Those beside it that are ours, and not the program's.
    allows_habits: bool = False  # It is built and run as docs/habits.md says.
    layout: Layout | None = None  # Set for a student's project.

    @property
    def other_texts(self) -> dict[str, str]:
        """Return a project's files of code, but for the main one, by their saved names."""
        names = self.layout.own_names if self.layout else ()
        return {n: data.decode(errors="surrogateescape") for n, data in self.beside if n in names}

    @property
    def all_text(self) -> str:
        """Return the main text, and that of the other files of code."""
        code = (".py", *HEADERS, *self.language.extensions)
        code += tuple(self.layout.own_names) if self.layout else ()
        others = (d for name, d in self.beside if name.endswith(code) and name not in self.runtime)
        return "\n".join([self.text, *(data.decode(errors="replace") for data in others)])

    def with_files(self, files: Mapping[str, bytes]) -> "Source":
        """Return it with these files beside it, in place of any others."""
        extensions = self.language.extensions if self.language.multi_file else ()
        units = tuple(name for name in files if name.endswith(extensions))
        return structs.replace(self, beside=tuple(files.items()), units=units)

    @property
    def data_files(self) -> dict[str, bytes]:
        """Return the files for its working folder. Of a folder's files, only those that its code
        names are given, since copying them all for each run would be slow."""
        if self.layout:
            return self.layout.data_files
        code = (".py", *HEADERS, *self.language.extensions)
        data = {
            name: content
            for name, content in self.beside
            if name not in self.runtime and (not name.endswith(code) or self._driver_opens(name))
        }
        if self.folder is None:
            return data
        texts = [
            self.text.encode(errors="surrogateescape"),
            *(content for name, content in self.beside if name not in data),
        ]
        named = (name for name in data if any(Path(name).name.encode() in text for text in texts))
        return {name: data[name] for name in named}

    def _driver_opens(self, name: str) -> bool:
        """Tell whether a driver may read this source as a file, as in `exec(open(...).read())`."""
        by_name_or_listing = rf"""["'](\./)?{re.escape(name)}["']|{_LISTS_A_FOLDER}"""
        return bool(self.driver and re.search(by_name_or_listing, self.text))

    @property
    def name(self) -> str:
        return path_text((self.folder or self.path).name)


def language_named(name: str, languages: Mapping[str, Language]) -> Language:
    if name == ANSWERS.key:  # A stored submission names it, and config.yaml does not.
        return ANSWERS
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
    path: Path, languages: Mapping[str, Language], chosen: Language | None, limit_kib: int
) -> Source:
    return source_from(read_bytes(path, limit_kib), path, languages, chosen, limit_kib)


def read_bytes(path: Path, limit_kib: int) -> bytes | None:
    """Read a source file, or return None if it is over the limit in any encoding."""
    return read_small_file(path, (limit_kib * KIB + 1) * _WIDEST_ENCODING)


def source_from(
    data: bytes | None,
    path: Path,
    languages: Mapping[str, Language],
    chosen: Language | None,
    limit_kib: int,
) -> Source:
    """Find a source's language and check its size. `data` is None if it was too large to read."""
    language = chosen or language_of(path, languages)
    if language is None:
        known = " ".join(each.extensions[0] for each in languages.values() if each.extensions)
        raise InputError(
            msg(
                "{path}: no language has the extension '{extension}'. Rename the file to end in "
                "one of {known}, or pass --language.",
                path=path,
                extension=path.suffix,
                known=known,
            )
        )
    # The limit is on the clean text, so that the editor's encoding does not decide.
    source = None if data is None else decode_source(data, path, language)
    if source is None or len(source.text.encode()) > limit_kib * KIB:
        raise InputError(
            msg(
                "{path} is larger than the size limit of {size} KiB for a source. To allow it, "
                "raise 'code' under 'limits' in problem.yaml.",
                path=path,
                size=limit_kib,
            )
        )
    if not chosen and path.suffix == ".C" and _CPP_ONLY.search(source.text):
        # To Unix, .C is C++; to a Windows student, it is C in capitals.
        return structs.replace(source, language=languages.get("cpp", language))
    return source


def decode_source(data: bytes, path: Path, language: Language) -> Source:
    """Read a source's bytes. Its text is given to the compiler in UTF-8, whatever they were."""
    text, encoding = decoded(data)
    text, name, differs = tidied(text), encoding.name, False
    is_damaged = encoding.damaged
    coding = _CODING_LINE.match(text) if language.source.endswith(".py") else None
    if coding and not (encoding.marked or data.isascii()):
        with contextlib.suppress(LookupError, UnicodeError):
            declared = tidied(data.decode(coding[2])).encode().decode()  # No lone surrogates.
            if name == UTF_8 and not is_damaged:
                # Editors save in UTF-8 and leave an old coding line, so both readings are tried.
                differs = declared != text
            else:
                text, name, is_damaged = declared, coding[2], False
    if coding:
        text = _CODING_LINE.sub(r"\1utf-8", text)
    if language.source.endswith(_STRINGS_ARE_BYTES) and (name == CP1252 or is_damaged):
        differs = bool(_ACCENT_IN_QUOTES.search(text))
    notes = _notes(name, is_damaged=is_damaged)
    saved = data.rstrip(b"\x1a") if differs else None
    return Source(path=path, language=language, text=text, notes=notes, saved=saved)


def _notes(encoding: str, *, is_damaged: bool) -> tuple[Message, ...]:
    if is_damaged:
        return (msg("Some bytes of the source are not text, and were replaced. Save it as UTF-8."),)
    if encoding == UTF_8:
        return ()
    name = encoding.replace("utf_", "UTF-")
    return (msg("The source is not in UTF-8, and was read as {encoding}.", encoding=name),)
