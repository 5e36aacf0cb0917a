"""Telling how a question's template runs the student's code, and refusing one that does more."""

import re
from collections import Counter
from functools import partial

from msgspec import Struct

from grader.exchange.coderunner.questions import Question
from grader.model.errors import InputError
from grader.model.messages import msg

# Ours, by the names that CodeRunner gives them under `language`.
_LANGUAGES = {
    "c": "c",
    "cpp": "cpp",
    "java": "java",
    "nodejs": "javascript",
    "pascal": "pascal",
    "python3": "python",
}
_IN_THE_MENU = _LANGUAGES | {"javascript": "javascript", "golang": "go", "c#": "csharp"}
_WHOLE_MENU = "c,cpp,java,python3,perl,php,ruby,javascript,c#,golang"
_PROGRAM_TYPES = {
    **{f"{name}_program": name for name in ("c", "cpp", "java", "pascal")},
    **{"python3": "python3", "python3_w_input": "python3", "nodejs": "nodejs"},
}
_C_SHARP = ("cs", "csharp", "c#")
_OWN_TEMPLATE = msg("it has a template of its own, which may change what is graded.")

_TWIG_SPACES = re.compile(r"(?<=\{[{%]) | (?=[}%]\})| (?=\|)|(?<=\|) ")
_ECHO = re.compile(
    r"(\w+) ?= ?input\ndef input\((\w+) ?= ?(?:''|\"\")\):\n"
    r" (\w+) ?= ?\1\(\2\)\n print\(\3\)\n return \3\n"
)
_ANSWER, TEST_CODE = "{{STUDENT_ANSWER}}\n", "{{TEST.testcode}}"
_PRINTS_THE_CODE = re.compile(
    r"(?m)^(?:print|console\.log)\((?:\{\{TEST\.testcode\}\}|repr\(\{\{TEST\.testcode\}\}\))\);?$"
)
# What may follow the student's program, and does nothing in a test that has no code.
_IDLE = re.compile(
    r"""(?:
      \{\{TEST\.testcode\}\};?
    | __student_answer__\ =\ \"{3}\{\{(?:ESCAPED_STUDENT_ANSWER|STUDENT_ANSWER\|e\('py'\))\}\}\"{3}
    | (?:var\ )?SEPARATOR\ =\ "[^"\n]*";?
    | \{%for\ TEST\ in\ TESTCASES%\} | \{%endfor%\}
    | \{%if\ not\ loop\.last%\}\n(?:print|console\.log)\(SEPARATOR\);?\n\{%endif%\}
    )\n""",
    re.VERBOSE,
)


class QuestionType(Struct, frozen=True, kw_only=True):
    """How a question runs a program."""

    languages: tuple[str, ...]
    lacking: tuple[str, ...] = ()  # Those of its menu that we do not have.
    echoes_input: bool = False  # Python's input() prints the line that it reads.
    code: str = ""  # What a test runs, with TEST_CODE for its own code. Empty where it is ignored.
    has_own_main: bool = False  # The template starts the program, even for a test with no code.
    runs_extra: bool = False  # A test's `extra` is code too, which runs first.
    prelude: str = ""


def _includes(headers: str) -> str:
    return "".join(f"#include <{header}>\n" for header in headers.split())


_for_functions = partial(QuestionType, code=TEST_CODE, has_own_main=True)
_FUNCTION_TYPES = {
    "c_function": _for_functions(
        languages=("c",), prelude=_includes("stdio.h stdlib.h ctype.h string.h stdbool.h math.h")
    ),
    "cpp_function": _for_functions(
        languages=("cpp",),
        runs_extra=True,
        prelude=_includes("iostream fstream string cmath vector algorithm")
        + "using namespace std;\n",
    ),
    "java_method": _for_functions(languages=("java",)),
    "java_class": _for_functions(languages=("java",)),
}


def runner_of(question: Question) -> QuestionType:
    """Raises InputError, with the reason, if its template does more than run the code."""
    kind, template = question.option("coderunnertype"), question.option("template")
    if kind in _FUNCTION_TYPES and not template:
        return _FUNCTION_TYPES[kind]
    if kind == "multilanguage" and not template:
        menu = re.findall(r"[\w#+]+", question.option("acelang").lower() or _WHOLE_MENU)
        if ours := tuple(_IN_THE_MENU[name] for name in menu if name in _IN_THE_MENU):
            return QuestionType(
                languages=ours, lacking=tuple(n for n in menu if n not in _IN_THE_MENU)
            )
    if question.option("acelang").lower() in _C_SHARP and template:
        if not _only_runs_mono(template):
            raise InputError(_OWN_TEMPLATE)
        return QuestionType(languages=("csharp", "mono"))
    if kind not in _PROGRAM_TYPES and not template:
        cause = msg("its type, {type}, is not one that can be imported.", type=kind)
        raise InputError(cause)
    echoes, code = kind == "python3_w_input", "" if kind.endswith("_program") else TEST_CODE
    if template:
        echoes, code = _read_template(template)
    named = question.option("language").lower() or _PROGRAM_TYPES.get(kind, kind)
    if named not in _LANGUAGES:
        raise InputError(msg("its language, {name}, cannot be judged here.", name=named))
    return QuestionType(languages=(_LANGUAGES[named],), echoes_input=echoes, code=code)


def _only_runs_mono(template: str) -> bool:
    """Recognise a template in Python that saves the answer, compiles it and runs it on the input.
    One that looks at the answer again, or at more of a test, may grade something else."""
    code = re.sub(r'(?s)\A\s*""".*?"""|#[^\n]*', "", template)
    commands = re.findall(r"""subprocess\.\w+\(\s*\[['"](\w+)['"], *['"][\w./]+['"]\]""", code)
    uses = Counter(re.findall(r"(?<![\w.])(?:student_answer|testcode|TEST\.\w+|QUESTION)\b", code))
    usual = Counter(["student_answer"] * 2 + ["testcode", "TEST.testcode", "TEST.stdin"])
    return commands == ["mcs", "mono"] and uses <= usual


def _read_template(template: str) -> tuple[bool, str]:
    """Tell whether a template echoes the input, and what it runs for a test's code. Raises
    InputError if it does anything else."""
    lines = (re.sub(r"\s+", " ", line.rstrip()) for line in template.splitlines())
    text = _TWIG_SPACES.sub("", "".join(f"{line}\n" for line in lines if line))
    before, answer, after = text.partition(_ANSWER)
    printing = _PRINTS_THE_CODE.search(after)
    rest = _IDLE.sub("", _PRINTS_THE_CODE.sub(TEST_CODE, after))
    if not answer or rest or after.count(TEST_CODE) > 1 or (before and not _ECHO.fullmatch(before)):
        raise InputError(_OWN_TEMPLATE)
    return bool(before), printing[0] if printing else TEST_CODE if TEST_CODE in after else ""
