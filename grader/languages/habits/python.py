"""Beginners' habits in Python. The modules in runtime/ see to them as the program runs."""

import re

from grader.languages.habits.adaptation import FOLDER, RUNTIME, Adaptation
from grader.languages.sources import Source

_EDITS_FOR_MSVCRT = {
    r"^([ \t]*import +(?:\w+ *, *)*)msvcrt\b(?! +as\b)": r"\1grader_msvcrt as msvcrt",
    r"^([ \t]*(?:from|import) +)msvcrt\b": r"\1grader_msvcrt",
    # A test holds no key for a pause, which must therefore take nothing from the input.
    r"^([ \t]*)(?:msvcrt\.)?getw?che?\(\)(?=[ \t]*(?:#|$))": r"\1pass",
}


def adapt(source: Source) -> Adaptation:
    modules, text = ["usercustomize.py", "grader_pauses.py"], source.text
    if re.search("multiprocessing|ProcessPool", source.all_text):
        modules.append("grader_processes.py")
        if "Manager" in source.all_text:
            modules.append("grader_managers.py")
    if re.search(r"\bmsvcrt\b", text):
        modules.append("grader_msvcrt.py")
        for pattern, new in _EDITS_FOR_MSVCRT.items():
            text = re.sub(pattern, new, text, flags=re.MULTILINE)
    return Adaptation(
        text=text if text != source.text else None,
        run_files={f"{FOLDER}/{name}": (RUNTIME / name).read_bytes() for name in modules},
    )
