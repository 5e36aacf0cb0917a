"""Which kind of project a language has, and a project read from its files."""

from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec import structs

from grader.languages.projects.base import Project, safe_path, suffix_of
from grader.languages.projects.c_family import CProject
from grader.languages.projects.go import GoProject
from grader.languages.projects.java import JavaProject
from grader.languages.projects.javascript import JavaScriptProject
from grader.languages.projects.other import OtherProject
from grader.languages.projects.python import PythonProject
from grader.languages.projects.rust import RustProject
from grader.languages.projects.selection import C_HEADERS, is_manifest, named_by
from grader.languages.sources import Source, decode_source
from grader.model.language import Language

# By the source's extension, so that they also hold for a teacher's own entry in config.yaml.
_KINDS: dict[str, type[Project]] = {
    ".c": CProject,
    ".cpp": CProject,
    ".java": JavaProject,
    ".py": PythonProject,
    ".js": JavaScriptProject,
    ".rs": RustProject,
    ".go": GoProject,
}
_OTHER_ENDINGS = {
    ".c": C_HEADERS,
    ".cpp": (".c", *C_HEADERS),
    ".js": (".mjs",),
    ".py": (".py3",),
}


def is_code_in(language: Language, name: str) -> bool:
    """Tell whether a file may be part of a program in this language."""
    own = suffix_of(language.source)
    return suffix_of(name) in (own, *language.extensions, *_OTHER_ENDINGS.get(own, ()))


def project_of(
    files: Mapping[str, bytes],
    language: Language,
    provided: Collection[str] = (),
    *,
    as_saved: bool = False,
) -> Project:
    """Read the files that are code in this language. `provided` names the teacher's among them."""
    texts = {}
    for name in (each for each in files if is_code_in(language, each)):
        source = decode_source(files[name], Path(name), language)
        is_raw = as_saved and source.saved
        texts[name] = (
            files[name].rstrip(b"\x1a").decode(errors="surrogateescape") if is_raw else source.text
        )
    others = {name: data for name, data in files.items() if name not in texts}
    return _KINDS.get(suffix_of(language.source), OtherProject)(texts, others, provided)


def source_of(project: Project, entry: str, language: Language, main: Source) -> Source:
    """Return what the compiler is given. `main` is the student's main file, read alone."""
    arranged = project.arrange(entry, language)
    layout, others = arranged.layout, project.others
    code = {name: text.encode(errors="surrogateescape") for name, text in arranged.texts.items()}
    data = {
        safe_path(arranged.prefix + n): each for n, each in others.items() if not is_manifest(n)
    }
    beside = {name: each for name, each in (data | code).items() if name != layout.entry}
    provided = (new for new, own in layout.own_names.items() if own in project.provided)
    return structs.replace(
        main,
        language=arranged.language,
        text=arranged.texts[layout.entry],
        beside=tuple(beside.items()),
        units=arranged.units,
        layout=structs.replace(
            layout, provided=tuple(provided), data_files=_working_files(project, entry)
        ),
    )


def _working_files(project: Project, entry: str) -> dict[str, bytes]:
    """Return what a run finds in its working folder. The student may have run the program from
    the project's folder or from the entry's, so a file is put where either would have it."""
    chosen = {
        name: data
        for name, data in project.others.items()
        if name in project.provided or not (is_manifest(name) or name in project.texts)
    }
    if isinstance(project, PythonProject):  # As in exec(open("menu.py").read()).
        named = named_by(project.texts.values(), project.texts)
        chosen |= {name: project.texts[name].encode(errors="replace") for name in named}
    folder = entry.rpartition("/")[0] + "/"
    folders = {parent.as_posix() for name in chosen for parent in Path(name).parents}
    from_entry = {name.removeprefix(folder): data for name, data in chosen.items()}
    return {
        name: data
        for name, data in from_entry.items()
        if name not in folders and name.partition("/")[0] not in chosen
    } | chosen
