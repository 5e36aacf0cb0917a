"""Telling the questions that run the student's program as it is from those that do more."""

import re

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
_IN_THE_MENU = _LANGUAGES | {"javascript": "javascript", "golang": "go"}
_WHOLE_MENU = "c,cpp,java,python3,perl,php,ruby,javascript,c#,golang"
_PROGRAM_TYPES = {
    **{f"{name}_program": name for name in ("c", "cpp", "java", "pascal")},
    **{"python3": "python3", "python3_w_input": "python3", "nodejs": "nodejs"},
}
_C_SHARP = ("cs", "csharp", "c#")
_FOR_FUNCTIONS = ("_function", "_method", "_class")
FUNCTIONS = msg("its tests call a function or a class, and only whole programs are imported.")

_TWIG_SPACES = re.compile(r"(?<=\{[{%]) | (?=[}%]\})| (?=\|)|(?<=\|) ")
_ECHO = re.compile(
    r"(\w+) ?= ?input\ndef input\((\w+) ?= ?(?:''|\"\")\):\n"
    r" (\w+) ?= ?\1\(\2\)\n print\(\3\)\n return \3\n"
)
_ANSWER = "{{STUDENT_ANSWER}}\n"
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
    runs_test_code: bool = False


def runner_of(question: Question) -> QuestionType:
    """Raises InputError, with the reason, unless the question runs whole programs."""
    kind, template = question.option("coderunnertype"), question.option("template")
    if kind.endswith(_FOR_FUNCTIONS):
        raise InputError(FUNCTIONS)
    if kind == "multilanguage" and not template:
        menu = re.findall(r"[\w#+]+", question.option("acelang").lower() or _WHOLE_MENU)
        if ours := tuple(_IN_THE_MENU[name] for name in menu if name in _IN_THE_MENU):
            return QuestionType(
                languages=ours, lacking=tuple(n for n in menu if n not in _IN_THE_MENU)
            )
    if question.option("acelang").lower() in _C_SHARP:  # A template in Python compiles it.
        raise InputError(msg("its language, {name}, cannot be judged here.", name="C#"))
    if kind not in _PROGRAM_TYPES and not template:
        cause = msg("its type, {type}, is not one that is known to run a whole program.", type=kind)
        raise InputError(cause)
    echoes, runs_code = kind == "python3_w_input", not kind.endswith("_program")
    if template:
        echoes, runs_code = _echoes(template), "TEST.testcode" in template
    named = question.option("language").lower() or _PROGRAM_TYPES.get(kind, kind)
    if named not in _LANGUAGES:
        raise InputError(msg("its language, {name}, cannot be judged here.", name=named))
    return QuestionType(
        languages=(_LANGUAGES[named],), echoes_input=echoes, runs_test_code=runs_code
    )


def _echoes(template: str) -> bool:
    """Tell whether a template echoes the input. Raises InputError if it does anything else."""
    lines = (re.sub(r"\s+", " ", line.rstrip()) for line in template.splitlines())
    text = _TWIG_SPACES.sub("", "".join(f"{line}\n" for line in lines if line))
    before, answer, after = text.partition(_ANSWER)
    if not answer or _IDLE.sub("", after) or (before and not _ECHO.fullmatch(before)):
        raise InputError(msg("it has a template of its own, which may change what is graded."))
    return bool(before)
