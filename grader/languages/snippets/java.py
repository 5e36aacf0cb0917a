"""Java: each snippet is a method, of the class whose members it names or else of a new one."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec import structs

from grader.languages.c_text import edited
from grader.languages.commands import Program
from grader.languages.jvm import code_only
from grader.languages.library.java import WRAPPER, Declaration, JavaFile, compilable
from grader.languages.snippets.base import (
    RUNTIME,
    SNIPPET_NAME,
    Linked,
    SnippetLanguage,
    label_of,
)
from grader.languages.sources import Source
from grader.storage.text import clean_text, path_text

_ENTRY = ""  # Stands for the main file, among the names of the others.
_RUNNER_CLASS, _RUNNER_FILE = "grader.snippets.Runner", "grader/snippets/Runner.java"
_OWN_HOST = "Tests$"
_IMPORT = re.compile(r"(?m)^[ \t]*import\s[\w\s.*]+;")
_FROM_JAVA_UTIL = re.compile(
    r"(?<![\w.])(?:Arrays|(?:Array|Linked)?List|(?:Hash|Tree|LinkedHash)?(?:Map|Set)|Collections?"
    r"|(?:Array)?Deque|(?:Priority)?Queue|Stack|Iterator|Comparator|Optional|Objects|Scanner"
    r"|Random|Locale|NoSuchElementException)\b"
)
_PLACE_IN_LOG = re.compile(r"(?m)^(\S.*?):(\d+): (?=error|warning)")
_FRAME = re.compile(r"(?m)^\tat (.*)\(([^():\n]*)(?::(\d+))?\)\n")


class JavaSnippets(SnippetLanguage):
    compiles_snippets = True
    missing_name = r"^ +symbol: +(?:method|class|variable) ([\w$]+)"

    def link(self, source: Source, snippets: Mapping[int, str], others: Sequence[str]) -> Linked:
        beside, every = dict(source.beside), code_only("\n".join(others))
        texts = {n: clean_text(beside[n]) for n in source.units} | {_ENTRY: source.text}
        files = {name: JavaFile(compilable(texts[name])) for name in sorted(texts)}
        name, host, needs_instance = _host_for(files, every)
        file, packages = files[name], {each.package for each in files.values()}
        imports = [f"import {each}.*;" for each in sorted(packages - {"", file.package})]
        imports += ["import java.util.*;"] if _FROM_JAVA_UTIL.search(every) else []
        imports += [
            " ".join(i.split()) for code in snippets.values() for i in _IMPORT.findall(code)
        ]
        host_name = (host and host.type_name) or _OWN_HOST
        at = host.end if host else len(file.text)
        added, lines = "\n" if host else f"\nclass {_OWN_HOST} {{\n", {}
        for number, code in snippets.items():
            first = file.text.count("\n", 0, at) + added.count("\n") + 1
            added += (method := _method(number, code, host_name if needs_instance else None))
            lines[number] = range(first, first + method.count("\n"))
        added = (added if host else added + "}\n") if snippets else ""
        texts = {each: files[each].text for each in files}
        texts[name] = edited(file.text, [(file.head, file.head, "".join(imports)), (at, at, added)])
        runner = (RUNTIME / "Runner.java").read_text()
        texts[_RUNNER_FILE] = runner.replace("HOST", f"{file.package}.{host_name}".lstrip("."))
        linked = structs.replace(
            source,
            text=texts.pop(_ENTRY),
            beside=tuple((beside | {n: text.encode() for n, text in texts.items()}).items()),
            units=(*source.units, _RUNNER_FILE),
        )
        return Linked(source=linked, host=name, lines=lines)

    def runner(self, program: Program, linked: Linked) -> Program:
        added = _added_lines(linked)
        blanks = {
            "main_class": _RUNNER_CLASS,
            "snippets_file": PurePosixPath(linked.host or program.blanks["source"]).name,
            "snippets_lines": f"{added.start} {added.stop}",
        }
        return structs.replace(program, blanks=program.blanks | blanks)

    def readable_log(self, log: str, linked: Linked) -> str:
        source = linked.source
        name = linked.host or source.driver or path_text(source.path.name)
        if layout := source.layout:
            name = layout.own_names.get(linked.host or layout.entry, name)
        host = PurePosixPath(name).name

        def place(found: re.Match[str]) -> str:
            if PurePosixPath(found[1]).name != host:
                return found[0]
            line = int(found[2])
            for number, lines in linked.lines.items():
                if line in lines:
                    return f"{label_of(number)}:{line - lines.start}: "
            return f"{found[1]}:{_own_line(line, _added_lines(linked))}: "

        log = _PLACE_IN_LOG.sub(place, log).replace(f"class {WRAPPER} {{ ", "")
        return re.sub(r"(?m)^ +location: class \S*\$\n", "", log)

    def readable(self, text: str, program: Program) -> str:
        added = range(*map(int, program.blanks["snippets_lines"].split()))

        def frame(found: re.Match[str]) -> str:
            if _RUNNER_CLASS in found[1] or ".reflect." in found[1]:
                return ""
            if found[2] != program.blanks["snippets_file"] or not found[3]:
                return found[0]
            if (line := int(found[3])) in added:
                return f"\tat {SNIPPET_NAME}\n"
            return f"\tat {found[1]}({found[2]}:{_own_line(line, added)})\n"

        return _FRAME.sub(frame, text).replace(f"{WRAPPER}.", "")

    def error_of(self, log: str, number: int) -> str:
        # The quoted line comes first, and the details are indented.
        error = rf"(?m)^{label_of(number)}:\d+: error.*\n.*\n(?:[ \t].*\n)*"
        return "".join(re.findall(error, log))


def _host_for(files: Mapping[str, JavaFile], code: str) -> tuple[str, Declaration | None, bool]:
    """Choose the file for the snippets, and the class in it, if they name members without one.
    Also tell whether those need an instance."""
    names = set(re.findall(r"(?<![\w$.])[\w$]+", code))
    calls = set(re.findall(r"(?<![\w$.])(?<!new )([\w$]+)\s*\(", code))
    variables = names - set(re.findall(r"[\w>\]]\s+([\w$]+)\s*[=;:,)]", code))
    choices: list[tuple[tuple[int, int], str, Declaration | None, bool]] = []
    for name, file in files.items():
        types = sum(each.type_name in names for each in file.declarations)
        choices.append(((0, types), name, None, False))
        for owner in (each for each in file.declarations if each.has("class")):
            used = [
                each
                for each in file.members_of(owner)
                if each.type_name in names
                or (each.method_name in calls and each.method_name != owner.type_name)
                or (each.field_name in variables and each.has("static"))
            ]
            is_wrapper = owner.type_name == WRAPPER
            if used or is_wrapper:
                needs_instance = is_wrapper or not all(each.has("static") for each in used)
                choices.append(((1 + len(used), types), name, owner, needs_instance))
    return max(choices, key=lambda choice: choice[0])[1:]


def _method(number: int, code: str, instance_of: str | None) -> str:
    """Write a snippet's method. Its header takes one line."""
    header = f"static void grader$run{number}() throws Throwable {{"
    if instance_of:
        own = f"grader$test{number}()"
        header += f" new {instance_of}().{own}; }} void {own} throws Throwable {{"
    code = _IMPORT.sub(lambda found: "\n" * found[0].count("\n"), code).rstrip()
    end = "" if code_only(code).rstrip().endswith((";", "}")) else ";"
    return f"{header}\n{code}\n{end}}}\n"


def _added_lines(linked: Linked) -> range:
    lines = [*linked.lines.values()]
    return range(lines[0].start, lines[-1].stop) if lines else range(0)


def _own_line(line: int, added: range) -> int:
    """Give a line's number in the file as the student wrote it."""
    return line - len(added) - 1 if added and line >= added.stop else line


JAVA = JavaSnippets()
