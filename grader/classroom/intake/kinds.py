"""What a file is, where its name gives no language."""

import html
import re
from collections.abc import Mapping
from pathlib import Path, PurePath

from grader.classroom.handed_in import Leftover
from grader.classroom.intake.walking import Kind
from grader.languages.sources import HEADERS
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.storage.archive import MAX_DEPTH
from grader.storage.text import clean_text

UNKNOWN_LANGUAGE = msg("Its name gives no known language. If it is a source, give its language.")
UNREADABLE = msg("It cannot be read. Check its owner and mode.")
NOT_FILES = {
    Kind.LINK: (
        msg("It is a link, and not to a file of the student's own. Copy the file in."),
        True,
    ),
    Kind.SPECIAL: (msg("It is not a regular file."), True),
    Kind.TOOL_FOLDER: (msg("It is a folder of git's, an editor's or a compiler's."), False),
    Kind.EMPTY_FOLDER: (msg("It is empty."), False),
    Kind.CLOSED_FOLDER: (UNREADABLE, True),
    Kind.DEEP_FOLDER: (msg("It is over {depth} folders deep. Move it up.", depth=MAX_DEPTH), True),
}
_BUILT = ".exe .o .obj .class .pyc .dll .so .a .ppu .pdb .ilk .gch"
_PROJECT = (
    ".md .in .out .ans .sol .dat .log .csv .tsv .xlsx .json .xml .yaml .yml .toml .ini .cfg .lock"
    " .mod .sum .iml .cbp .depend .layout .dev .win .sln .vcxproj .filters .user .lpi .lps .nix"
    " .properties .gradle .cmake .mf .swp .code-workspace"
)
_DOCUMENTS = ".pdf .doc .docx .odt .rtf .pages .ppt .pptx .png .jpg .jpeg .heic .gif .webp .bmp"
_ARCHIVES = ".rar .7z .tar .gz .tgz .bz2 .xz .jar"
_EXECUTABLE = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_CHORES = re.compile(r"(?i)makefile.*|cmakelists\.txt|licen[sc]e.*|dockerfile|gradlew.*|mvnw.*")
_SIGNS = (
    ("cpp", r"#\s*include\s*<(\w+|bits/stdc\+\+\.h)>|using\s+namespace\s+std"),
    ("c", r"#\s*include\s*<\w+\.h>"),
    ("java", r"static\s+void\s+main\b"),
    ("go", r"^package main\b"),
    ("rust", r"\bfn\s+main\s*\("),
    ("pascal", r"(?i:\bbegin\b[\s\S]*\bend\.)"),
    ("javascript", r"console\.log\s*\("),
    ("python", r"^[^\n;{]{0,200}\b(print|input|stdout\.write)\("),
)


def why_not_judged(name: str, start: bytes) -> tuple[Message, bool]:
    """And whether it might earn points. `start` is the file's first bytes."""
    ending = PurePath(name.strip().lower()).suffix
    if ending in _DOCUMENTS.split():
        return msg("It is a document or a picture. Ask for the source, or grade it yourself."), True
    if ending in _ARCHIVES.split():
        return msg("Only zips are opened. Unpack it yourself, into the student's folder."), True
    if ending in HEADERS:
        return msg(
            "It is a header, and each source is judged alone. Paste it into the source."
        ), True
    if ending in _BUILT.split() or start.startswith(_EXECUTABLE):
        return msg("It is a compiled file."), False
    if not start.strip():
        return msg("It is empty."), False
    is_chore = name.startswith(".") or name.endswith("~") or _CHORES.fullmatch(name)
    is_prose = ending in ("", ".txt") and not looks_like_code(clean_text(start))
    is_readme = name.lower().startswith(("readme", "leia"))
    if ending == ".md" and not is_readme and looks_like_code(clean_text(start)):
        return UNKNOWN_LANGUAGE, True
    if is_chore or ending in _PROJECT.split() or (is_prose and not start.startswith(b"PK")):
        return msg("It is not a source."), False
    return UNKNOWN_LANGUAGE, True


def is_never_a_source(leftover: Leftover) -> bool:
    """Whether no problem or language could make it one."""
    if any(leftover.why == why for why, _ in NOT_FILES.values()):
        return True
    return PurePath(leftover.path.lower()).suffix in (
        *f"{_DOCUMENTS} {_ARCHIVES} .zip".split(),
        *HEADERS,
    )


def looks_like_code(text: str) -> bool:
    signs = (
        r"[;{}]\s*$|\w\(.*\)|\w\s*(?:=|<-)\s*\S|#\s*include|(?i:\b(?:print|puts|fimalgoritmo)\b)"
    )
    return any(re.search(signs, line[:300]) for line in text.splitlines())


def guessed_language(text: str, languages: Mapping[str, Language]) -> Language | None:
    keys = (key for key, sign in _SIGNS if re.search(sign, text[:20_000], re.MULTILINE))
    return languages.get(next(keys, ""))


def pasted_text(file: Path) -> str:
    """What a student typed into the LMS's editor, which saved it as HTML."""
    with file.open("rb") as stream:
        page = clean_text(stream.read(1 << 20))
    page = re.sub(r"(?is)\A.*?<body[^<>]*>", "", page)
    # Canvas heads it with the assignment's and the student's names.
    page = re.sub(r"(?is)\A\s*<h1>[^<]*</h1>", "", page)
    page = re.sub(r"(?i)(<br\s*/?>|</(p|div|li|pre|h\d)>)\n?", "\n", page)
    text = html.unescape(re.sub(r"<[^<>]*>", "", page)).replace("\xa0", " ")
    return text.strip() + "\n"
