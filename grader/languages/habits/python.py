"""Beginners' habits in Python. The modules in runtime/ see to them as the program runs."""

import re

from msgspec import structs

from grader.languages.habits.adaptation import FOLDER, RUNTIME, Adaptation, editing
from grader.languages.sources import Source

_MSVCRT = re.compile(r"\bmsvcrt\b")
_EDITS_FOR_MSVCRT = {
    r"^([ \t]*import +(?:\w+ *, *)*)msvcrt\b(?! +as\b)": r"\1grader_msvcrt as msvcrt",
    r"^([ \t]*(?:from|import) +)msvcrt\b": r"\1grader_msvcrt",
    # A test holds no key for a pause, which must therefore take nothing from the input.
    r"^([ \t]*)(?:msvcrt\.)?getw?che?\(\)(?=[ \t]*(?:#|$))": r"\1pass",
}


def adapt(source: Source) -> Adaptation:
    modules, edits = ["usercustomize.py", "grader_pauses.py"], Adaptation()
    if re.search("multiprocessing|ProcessPool", source.all_text):
        modules.append("grader_processes.py")
        if "Manager" in source.all_text:
            modules.append("grader_managers.py")
    if any(map(_MSVCRT.search, [source.text, *source.other_texts.values()])):
        modules.append("grader_msvcrt.py")
        edits = editing(source, _with_our_msvcrt)
    files = {f"{FOLDER}/{name}": (RUNTIME / name).read_bytes() for name in modules}
    return structs.replace(edits, run_files=files)


def _with_our_msvcrt(text: str) -> str:
    for pattern, new in _EDITS_FOR_MSVCRT.items() if _MSVCRT.search(text) else ():
        text = re.sub(pattern, new, text, flags=re.MULTILINE)
    return text
