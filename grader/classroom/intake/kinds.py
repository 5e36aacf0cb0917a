"""Says what a file is, and whether it might earn points, where it is not simply a source."""

import re
from enum import Enum, auto
from pathlib import Path, PurePath

from grader.classroom.intake.matching import plain_words, stem_of
from grader.classroom.intake.walking import EntryKind
from grader.grading.doubts import SkippedFile
from grader.languages.sources import HEADERS
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.storage.archive import MAX_DEPTH
from grader.storage.text import clean_text, start_of

_USUAL_BYTES = 16_384


class MayScore(Enum):
    """Whether a file that is not judged might earn points."""

    NO = auto()
    IF_ALONE = auto()  # Beside a source it is an extra, like a report. Alone, it may be the work.
    YES = auto()


UNKNOWN_LANGUAGE = msg("Its name gives no known language. If it is a source, give its language.")
UNREADABLE = msg("It cannot be read. Check its owner and mode.")
NOT_A_SOURCE = msg("It is not a source.")
DOCUMENT = msg("It is a document or a picture. Ask for the source, or grade it yourself.")
DATA = msg("It is not code, and was given to the program that names it.")
UNKNOWN_LAYOUT = msg("The download's names do not show whose it is. Say whose, or give a --roster.")
SIMILAR_NAMES = msg("Names so alike may be one student's, or two students'. Say whose each is.")
OWNER_DOUBTS = (UNKNOWN_LAYOUT, SIMILAR_NAMES)
UNUSED = msg("The program that was judged does not use it.")
EMPTY = msg("It is empty.")
MAY_BE_DATA = (NOT_A_SOURCE, UNKNOWN_LANGUAGE, EMPTY)
NOT_FILES = {
    EntryKind.LINK: msg("It is a link, and not to a file of the student's own. Copy the file in."),
    EntryKind.SPECIAL: msg("It is not a regular file."),
    EntryKind.TOOL_FOLDER: msg("It is a folder of git's, an editor's or a compiler's."),
    EntryKind.EMPTY_FOLDER: EMPTY,
    EntryKind.CLOSED_FOLDER: UNREADABLE,
    EntryKind.DEEP_FOLDER: msg("It is over {depth} folders deep. Move it up.", depth=MAX_DEPTH),
}
_ARCHIVE = msg("Only zips are opened. Unpack it yourself, into the student's folder.")
_NOTEBOOK = msg("It is a notebook. Save its code as a source, or grade it yourself.")
_COMPILED = msg("It is a compiled file.")

_BUILT = ".exe .o .obj .class .pyc .pyd .dll .so .dylib .a .lib .ppu .pdb .ilk .gch .d .bin"
_PROJECT = (
    ".md .in .out .ans .sol .dat .log .csv .tsv .xlsx .json .xml .yaml .yml .toml .ini .cfg .lock"
    " .res .form .fxml .csproj .slnx .config .resx .settings .kotlin_module"
    " .mod .sum .iml .cbp .depend .layout .dev .win .sln .vcxproj .filters .user .lpi .lps .nix"
    " .properties .gradle .cmake .mf .code-workspace .ctxt .bluej .gcc .mk .diff .expected .err"
)
_AUXILIARY = ".sh .bat .cmd .ps1 .html .htm .css .jar .bak .swp .orig .tmp .kts .tex"
_DOCUMENTS = (
    ".pdf .doc .docx .odt .rtf .pages .ppt .pptx .png .jpg .jpeg .heic .gif .webp .bmp .tif .tiff"
)
_ARCHIVES = ".zip .rar .7z .tar .gz .tgz .bz2 .xz .zst"
_SIGNATURES = (
    (_COMPILED, (b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")),
    (DOCUMENT, (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff")),
    (_ARCHIVE, (b"PK\x03\x04", b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b")),
)
_TOOL_FILES = lazy_pattern(
    r"(?i)makefile.*|(cmakelists|cmakecache|requirements)\.txt|licen[sc]e.*|dockerfile|gradlew.*"
    r"|mvnw.*|\..*"
)
_ABOUT_THE_WORK = lazy_pattern(
    r"read|readme|leia|leiame|enunciados?|statement|instrucoes|instructions|roteiro|guiao|spec"
    r"|especificacao|descricao|description|handout|rubric|slides|relatorio|report"
)
_DATA = lazy_pattern(
    r"(entrada|saida|input|output|in|out|stdout|stderr|dados|data|log|esperad[ao])s?"
)


def read_start(file: Path, size: int) -> bytes:
    with open(file, "rb") as stream:
        # Asking for a megabyte that is not there takes longer than all the rest.
        data = stream.read(min(size + 1, _USUAL_BYTES))
        if len(data) == _USUAL_BYTES:
            data += stream.read(size + 1 - len(data))
    return start_of(data, size)


def real_kind(start: bytes) -> Message | None:
    """Say what a file really is, if its first bytes are not those of any source."""
    if re.match(rb'\s*\{\s*"(cells|nbformat)"\s*:', start):
        return _NOTEBOOK
    return next((why for why, starts in _SIGNATURES if start.startswith(starts)), None)


def why_not_judged(name: str, start: bytes | None) -> tuple[Message, MayScore]:
    """Explain a file whose name gives no language. `start` is its first bytes, if we have them."""
    ending, words = PurePath(name.strip().lower()).suffix, plain_words(stem_of(name))
    is_about = any(map(_ABOUT_THE_WORK.fullmatch, words))
    may_score = MayScore.IF_ALONE if is_about else MayScore.YES
    really = real_kind(start or b"")
    if start is not None and not start.strip():
        return EMPTY, MayScore.NO
    if ending in _DOCUMENTS.split():
        return DOCUMENT, may_score
    if ending in _ARCHIVES.split():
        return _ARCHIVE, MayScore.YES
    if ending == ".ipynb":
        return _NOTEBOOK, MayScore.YES
    if ending in HEADERS:
        is_program = re.search(rb"\bmain\s*\(", start or b"")
        why = msg("It is a header that no source includes.")
        return why, MayScore.YES if is_program else MayScore.IF_ALONE
    if ending in _BUILT.split() or really == _COMPILED or (start or b"").startswith(b"MZ"):
        return _COMPILED, MayScore.IF_ALONE  # The student may have sent it for its source.
    if _TOOL_FILES.fullmatch(name) or (ending in _PROJECT.split() and ending != ".md"):
        return NOT_A_SOURCE, MayScore.NO
    if ending in _AUXILIARY.split() or name.endswith("~"):
        return UNKNOWN_LANGUAGE, MayScore.IF_ALONE
    if really:
        return really, may_score
    if ending not in ("", ".txt", ".md"):
        return UNKNOWN_LANGUAGE, may_score
    if start is None:
        return NOT_A_SOURCE, may_score if ending == ".txt" else MayScore.IF_ALONE
    return _of_text(clean_text(start), ending, is_about, any(map(_DATA.fullmatch, words)))


def _of_text(text: str, ending: str, is_about: bool, is_data: bool) -> tuple[Message, MayScore]:
    if is_about and ending == ".md":  # A repository's README often has commands and links.
        has_program = re.search(r"\bmain\s*\(|\binput\s*\(", text)
        return (UNKNOWN_LANGUAGE, MayScore.IF_ALONE) if has_program else (NOT_A_SOURCE, MayScore.NO)
    if looks_like_code(text):
        return UNKNOWN_LANGUAGE, MayScore.IF_ALONE if is_about or is_data else MayScore.YES
    if "://" in text:
        return msg("It has a link, which may lead to the work."), MayScore.IF_ALONE
    return NOT_A_SOURCE, MayScore.NO


def is_never_a_source(skipped: SkippedFile) -> bool:
    """Tell whether no problem or language in the mapping could make a skipped file a source."""
    if skipped.why in OWNER_DOUBTS:
        return False
    reasons = (*NOT_FILES.values(), _COMPILED, DOCUMENT, _ARCHIVE, _NOTEBOOK)
    endings = (*_DOCUMENTS.split(), *_ARCHIVES.split(), *HEADERS)
    return skipped.why in reasons or PurePath(skipped.path.lower()).suffix in endings


def looks_like_code(text: str) -> bool:
    pattern = (
        r"[;{}]\s*$|\w\(.*\)|\w\s*(?:=|<-)\s*\S|#\s*include|(?i:\b(?:print|puts|fimalgoritmo)\b)"
    )
    lines = (re.sub(r"\w+://\S+", "", line[:300]) for line in text.splitlines())
    return any(re.search(pattern, line) for line in lines)
