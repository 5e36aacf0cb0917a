"""Choosing the files of a project that count, within the limits."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from grader.languages.sources import language_of
from grader.model.errors import InputError, SourceTooLargeError, file_error
from grader.model.language import Language
from grader.model.limits import KIB, MIB
from grader.model.messages import msg
from grader.storage.files import is_os_metadata
from grader.storage.text import clean_text, path_text

MAX_FILES = 200
MAX_DEPTH = 16  # folders above a file
MAX_CODE_KIB = 1024  # all the code together, unless the problem allows more for one file
MAX_DATA_MIB = 8  # all the other files that the code names
_MAX_NAME_BYTES = 200
_MAX_MANIFEST_BYTES = 256 * KIB

C_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".tpp", ".ipp", ".inl")
_OTHER_CODE = (*C_HEADERS, ".mjs")
_NEVER_OWN = re.compile(
    r"(?i)\.(?!\.?$).*|node_modules|__pycache__|site-packages|dist-packages|CMakeFiles|venv"
    r"|cmake-build-.*|.*\.egg-info|.*\.dSYM|tempCodeRunnerFile\..*"
)
_MADE_BY_TOOLS = re.compile(r"(?i)build|target|dist|out|obj|docs?|javadoc|html|htmlcov|coverage")
_MANIFEST = re.compile(
    r"(?i)package\.json|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|project\.properties"
    r"|manifest\.mf|(?:GNU)?makefile(?:\.win)?|CMakeLists\.txt|.*\.(?:cbp|dev|vcxproj)"
    r"|requirements\.txt|pyproject\.toml"
)
_BUILT = (".exe", ".o", ".obj", ".class", ".jar", ".pyc", ".gch", ".dll", ".so", ".a", ".zip")
# A program that reads such a file where it exists must read the test instead.
_TRIAL = re.compile(r"(?i)(?:^|/)(?:in|out|input|output|entrada|sa[ií]da)\d*\.txt$|\.(?:in|out)$")
_COMPUTED_NAME = re.compile(r"""(?:["'`}]|%[sd])(\.[a-z]{2,4})["'`]""")
_LOADING_LINE = re.compile(r"(?m)^.{0,200}?\b(?:import|from|require|include)\b.{0,200}")


def is_never_own(name: str) -> bool:
    """Tell whether a file or folder of this name belongs to a tool, wherever it lies."""
    return bool(_NEVER_OWN.fullmatch(name)) or is_os_metadata(name)


def is_manifest(name: str) -> bool:
    """Tell whether it describes a build. Such a file is read for names, and never run."""
    return bool(_MANIFEST.fullmatch(name.rpartition("/")[2]))


def is_code(name: str, languages: Mapping[str, Language]) -> bool:
    return name.lower().endswith(_OTHER_CODE) or language_of(Path(name), languages) is not None


def select_files(
    path: Path, given: Mapping[str, bytes], languages: Mapping[str, Language], limit_kib: int
) -> dict[str, bytes]:
    """Return the code, the manifests and the files that the code names, without wrapper folders.

    No other file of `given` is read. `limit_kib` is for each file of code. Raises InputError.
    """
    names = _own_names(path, given)
    sources = [name for name in names if is_code(name, languages)]
    made = {name: folder for name in sources if (folder := _output_folder(name))}
    if len(made) == len(sources):
        made = {}
    code = _read_code(path, given, {n: names[n] for n in sources if n not in made}, limit_kib)
    if made:  # A student may call a package `build`.
        loaded = set(re.findall(r"\w+", " ".join(_LOADING_LINE.findall("\n".join(code.values())))))
        if any(folder in loaded for folder in made.values()):
            own = {n: names[n] for n in sources if n not in made or made[n] in loaded}
            code = _read_code(path, given, own, limit_kib)
    files = {name: given[names[name]] for name in code}
    others = sorted(names.keys() - set(sources))
    for name in [each for each in others if is_manifest(each) and not _output_folder(each)][:20]:
        if len(data := given[names[name]]) <= _MAX_MANIFEST_BYTES:
            files[name] = data
    others = [name for name in others if name not in files and not _TRIAL.search(name)]
    named = named_by(code.values(), others)
    _require_few(path, len(code) + len(named))
    left = MAX_DATA_MIB * MIB
    for name in named:
        files[name] = given[names[name]]
        if (left := left - len(files[name])) < 0:
            cause = msg(
                "with {name}, the files that its code names pass the limit of {size} MiB. Remove "
                "those that the program does not read.",
                name=name,
                size=MAX_DATA_MIB,
            )
            raise file_error(path, cause)
    # Files whose names the code may put together are no reason to refuse a project.
    endings = tuple({*_COMPUTED_NAME.findall("\n".join(code.values()))} - {*_BUILT})
    maybe = [n for n in others if n.endswith(endings) and n not in files and not _output_folder(n)]
    for name in maybe if len(code) + len(named) + len(maybe) <= MAX_FILES else ():
        if (left := left - len(data := given[names[name]])) < 0:
            break
        files[name] = data
    return _unwrapped(path, files)


def _own_names(path: Path, given: Iterable[str]) -> dict[str, str]:
    """Map each clean name to the given one, leaving out what tools keep."""
    names: dict[str, str] = {}
    for original in given:
        text = unicodedata.normalize("NFC", path_text(original)).replace("\\", "/")
        parts = [part for part in text.split("/") if part not in ("", ".")]
        if not parts or text.endswith("/") or any(map(is_never_own, parts)):
            continue
        if ".." in parts:
            cause = msg("'{name}' leads outside the archive, so it is refused.", name=text[:200])
            raise file_error(path, cause)
        name = re.sub(r"[\0-\x1f\x7f-\x9f]", "_", "/".join(parts))
        if names.setdefault(name, original) != original:
            raise _clash(path, name)
    environments = tuple(n.removesuffix("pyvenv.cfg") for n in names if n.endswith("/pyvenv.cfg"))
    tools = tuple(
        f"{folder}{inner}/"
        for folder in environments[:MAX_FILES]
        for inner in ("bin", "Scripts", "lib", "Lib", "include", "Include", "share")
    )
    return {name: names[name] for name in sorted(names) if not name.startswith(tools)}


def _output_folder(name: str) -> str | None:
    """Return the folder of a build's output that holds a file. None lies under src/."""
    folders = name.split("/")[:-1]
    above_src = folders[: folders.index("src")] if "src" in folders else folders
    return next(filter(_MADE_BY_TOOLS.fullmatch, above_src), None)


def _read_code(
    path: Path, given: Mapping[str, bytes], names: Mapping[str, str], limit_kib: int
) -> dict[str, str]:
    _require_few(path, len(names))
    texts, total_kib = {}, max(MAX_CODE_KIB, limit_kib)
    left = total_kib * KIB
    for name, original in names.items():
        # The limit is on the clean text, so that the editor's encoding does not decide.
        is_huge = len(data := given[original]) > 4 * (limit_kib * KIB + 1)
        texts[name] = "" if is_huge else clean_text(data)
        if is_huge or (size := len(texts[name].encode())) > limit_kib * KIB:
            raise SourceTooLargeError(
                msg(
                    "{path} is larger than the size limit of {size} KiB for a source. To allow it, "
                    "raise 'code' under 'limits' in problem.yaml.",
                    path=path / name,
                    size=limit_kib,
                )
            )
        if (left := left - size) < 0:
            cause = msg(
                "its code passes the limit of {size} KiB for a project. Remove what is not part "
                "of the program.",
                size=total_kib,
            )
            raise file_error(path, cause)
    return texts


def named_by(texts: Iterable[str], names: Iterable[str]) -> list[str]:
    """Find the files whose name ends a string in the code. `require` may leave out `.json`."""
    ends = re.findall(r"""["'`/\\]([^"'`/\\\n]{1,200})(?=["'`])""", "\n".join(texts))
    quoted = {end.casefold() for end in ends}
    return [
        name
        for name in names
        if "." in (base := name.rpartition("/")[2].casefold()) and not base.endswith(_BUILT)
        if base in quoted or base.removesuffix(".json") in quoted
    ]


def _require_few(path: Path, count: int) -> None:
    if count > MAX_FILES:
        cause = msg(
            "it has {count} files of code and data, and the limit is {most}. Remove what is not "
            "part of the program.",
            count=count,
            most=MAX_FILES,
        )
        raise file_error(path, cause)


def _unwrapped(path: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Take off the folders that hold everything, and check the names that are left."""
    folders = [name.split("/")[:-1] for name in files]
    shared = 0
    for level in zip(*folders, strict=False):
        if len(set(level)) > 1:
            break
        shared += 1
    short = {name.split("/", shared)[-1]: data for name, data in sorted(files.items())}
    for name in short:
        parts = name.split("/")
        if len(parts) > MAX_DEPTH + 1 or any(len(p.encode()) > _MAX_NAME_BYTES for p in parts):
            cause = msg(
                "'{name}' passes the limits of {depth} levels and {length} bytes a name.",
                name=name[:80],
                depth=MAX_DEPTH,
                length=_MAX_NAME_BYTES,
            )
            raise file_error(path, cause)
        if above := next((p for p in map(str, PurePosixPath(name).parents) if p in short), None):
            raise _clash(path, above)
    return short


def _clash(path: Path, name: str) -> InputError:
    return file_error(path, msg("it holds two things called '{name}'. Keep one.", name=name))
