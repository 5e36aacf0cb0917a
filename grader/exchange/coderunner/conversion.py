"""One of CodeRunner's questions, as an entry of a list of exercises."""

import json
import math
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from grader.exchange.coderunner.questions import Question, text_in
from grader.exchange.coderunner.statement import add_statement
from grader.exchange.coderunner.templates import TEST_CODE, QuestionType, runner_of
from grader.exchange.coderunner.variants import one_variant
from grader.exchange.importing.draft import Draft
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.exercises.model import ALL_OR_NOTHING, PER_TEST

_DEFAULT_SECONDS = 5  # This and the flags are those of Jobe, which runs CodeRunner's programs.
_FLAGS = {"c": ["-Wall", "-Werror", "-std=c99"], "cpp": ["-Wall", "-Werror"]}
_MOST_MIB = 2048  # It limits addresses, not memory, so teachers write sizes that no machine has.
_REGEX = "RegexGrader"
_COMPARISONS = {"EqualityGrader": "exact", "NearEqualityGrader": "near-exact", _REGEX: "exact"}
_HARMLESS_PARAMETERS = ("numprocs", "disklimit", "streamsize", "sourcefilename", "walltime")
_ONLY_IN_PCRE = re.compile(r"\[:\^?[a-z]+:\]|\\[Zv]|\{,\d*\}")
_PRECHECK_SELECTED, _ONLY_IN_PRECHECK = "3", "1"
_SHOWN_ON_FAILURE = ("SHOW", "HIDE_IF_SUCCEED")
_COMMENT = re.compile(r"\s*(?:(?:#|//).*)?")
_FILE_NAME = re.compile(r"\w[\w .+-]{0,59}")
_INLINE_CHARACTERS = 400
# In a list, a backslash or a curly quote is taken for a mistake, so such a text gets a file.
_SAFE_IN_YAML = re.compile(r"[\n -\[\]-~À-ÿ]*")
# How to tell the language of an answer, where the student chooses it. The first that fits counts.
_SIGNS = {
    "go": r"^package main\b",
    "csharp": r"\bConsole\.Write",
    "java": r"\bstatic\s+void\s+main\b",
    "cpp": r"#include\s*<[\w/+]+>|\bstd::|\bnamespace\b",
    "c": r"#include",
    "javascript": r"console\.log|process\.stdout",
    "python": r"\bprint\(|sys\.stdout",
}


def convert(
    question: Question, name: str, languages: Mapping[str, Language]
) -> tuple[dict[str, object], Draft]:
    """Return the exercise's keys and its files. Raises InputError, with the reason, if it would be
    graded by other rules here."""
    if (kind := question.element.get("type")) != "coderunner":
        raise InputError(msg("it is a {type} question, not one of CodeRunner's.", type=kind))
    runner, draft = runner_of(question), Draft()
    _graded_cases(question)  # Its causes say more than a fault in the Twig would.
    question = one_variant(question, draft)
    cases = _graded_cases(question)
    if (grader := question.option("grader") or "EqualityGrader") not in _COMPARISONS:
        raise InputError(msg("it is graded by {name}, which cannot be run here.", name=grader))
    if question.option("attachmentsrequired") not in ("", "0"):
        raise InputError(msg("it asks the student to attach files."))
    if runner.lacking:
        draft.lost.append(msg("it cannot be answered in {names}.", names=", ".join(runner.lacking)))
    entry: dict[str, object] = {"statement": add_statement(draft, question, name)}
    if solution := _add_solution(draft, question, name, runner, languages):
        entry["solution"] = solution
    entry |= {"languages": list(runner.languages), "compare": _COMPARISONS[grader]}
    entry["credit"] = PER_TEST if question.option("allornothing") == "0" else ALL_OR_NOTHING
    if runner.echoes_input:
        entry["echo_input"] = True
    entry |= _limits_and_flags(question, runner)
    if support := _add_support_files(draft, question, name):
        entry["support_files"] = support
    if runner.prelude:
        entry["prelude"] = runner.prelude
    if starter := _add_starter(draft, question, name, runner, languages):
        entry["starter"] = starter
    return entry | _tests(draft, cases, name, runner, is_regex=grader == _REGEX), draft


def _add_starter(
    draft: Draft,
    question: Question,
    name: str,
    runner: QuestionType,
    languages: Mapping[str, Language],
) -> str:
    """Add the answer box's preload. Return its name, unless its language cannot be told."""
    if not question.option("answerpreload"):
        return ""
    known = (languages[key].extensions for key in runner.languages if key in languages)
    endings = [each[0] for each in known if each]
    file = f"{name}/starter{endings[0] if len(endings) == 1 else '.txt'}"
    draft.files[file] = question.element.findtext("answerpreload", "").encode()
    if len(endings) == 1:
        return file
    draft.lost.append(msg("its starter code is in {path}. Hand it out yourself.", path=file))
    return ""


def _code(case: Element, runner: QuestionType) -> str:
    """Return what a test runs after the student's code. Empty where it runs the whole program."""
    code = text_in(case, "testcode").replace("\r\n", "\n").strip("\n").rstrip()
    if runner.runs_extra and (extra := text_in(case, "extra").strip()):
        code = f"{extra}\n;\n{code}"
    if runner.has_own_main:
        return code or ";"
    if not runner.code or all(map(_COMMENT.fullmatch, code.splitlines())):
        return ""
    if "__student_answer__" in code:
        raise InputError(msg("one of its tests reads the student's source. Use 'rules' for that."))
    return runner.code.replace(TEST_CODE, code)


def _graded_cases(question: Question) -> list[Element]:
    cases = question.element.findall("testcases/testcase")
    if question.option("precheck") == _PRECHECK_SELECTED:
        cases = [case for case in cases if case.get("testtype") != _ONLY_IN_PRECHECK]
    if not any(map(_mark, cases)):
        raise InputError(msg("it has no test that is worth a mark."))
    return cases


def _mark(case: Element) -> float:
    return _number("mark", case.get("mark", "1"))


def _number(key: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InputError(msg("its '{key}' is not a number from 0 up.", key=key))
    return int(number) if number.is_integer() else number


def _tests(
    draft: Draft, cases: list[Element], name: str, runner: QuestionType, *, is_regex: bool
) -> dict[str, object]:
    def content(text: str, file: str) -> object:
        if len(text) <= _INLINE_CHARACTERS and _SAFE_IN_YAML.fullmatch(text):
            return text
        draft.files[file] = (text if text.endswith("\n") else f"{text}\n").encode()
        return {"file": file}

    examples, tests, may_be_hidden = [], [], False
    for number, case in enumerate(cases, 1):
        expected = text_in(case, "expected" if case.find("output") is None else "output")
        test = {"input": content(text_in(case, "stdin"), f"{name}/{number}.in")}
        if code := _code(case, runner):
            test = {"code": code} | (test if test["input"] else {})
        if is_regex and (found := _ONLY_IN_PCRE.search(expected)):
            raise InputError(msg("'{text}' means something else in a regex here.", text=found[0]))
        if is_regex:
            test["regex"] = f"(?ms){expected.rstrip()}"
        else:
            test["output"] = content(expected, f"{name}/{number}.out")
        is_shown = text_in(case, "display") in _SHOWN_ON_FAILURE and not may_be_hidden
        if case.get("useasexample") == "1" or (code and is_shown):
            examples.append(test)  # There it earns its mark too, so it is both.
        may_be_hidden |= case.get("hiderestiffail") == "1"
        tests.append(test | ({} if _mark(case) == 1 else {"points": _mark(case)}))
    return ({"examples": examples} if examples else {}) | {"tests": tests}


def _add_solution(
    draft: Draft,
    question: Question,
    name: str,
    runner: QuestionType,
    languages: Mapping[str, Language],
) -> str:
    answer, keys = question.element.findtext("answer", ""), runner.languages
    if keys[1:]:
        signs = (key for key, sign in _SIGNS.items() if re.search(sign, answer, re.MULTILINE))
        keys = tuple(key for key in signs if key in runner.languages)
    if not (answer.strip() and keys and keys[0] in languages):
        draft.lost.append(msg("it has no answer that can be run, so its tests were not tried."))
        return ""
    file = name + languages[keys[0]].extensions[0]
    draft.files[file] = (answer.rstrip("\n") + "\n").encode()
    return file


def _limits_and_flags(question: Question, runner: QuestionType) -> dict[str, object]:
    try:
        given = json.loads(question.option("sandboxparams") or "{}")
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise InputError(msg("its sandbox parameters are not valid JSON."))
    seconds, mib = given.pop("cputime", _DEFAULT_SECONDS), given.pop("memorylimit", 0)
    limits = {"time_limit": _number("cputime", question.option("cputimelimitsecs") or seconds)}
    if 0 < (mib := int(_number("memorylimit", question.option("memlimitmb") or mib))) < _MOST_MIB:
        limits["memory"] = mib
    flags = {key: _FLAGS[key] for key in runner.languages if key in _FLAGS}
    if len(flags) == len(runner.languages) and isinstance(given.get("compileargs"), list):
        words = " ".join(map(str, given.pop("compileargs"))).replace("-x c", "").split()
        flags = dict.fromkeys(flags, words) if words else {}
    if given.get("linkargs") == ["-lm"]:  # We always link it.
        del given["linkargs"]
    for key in (key for key, value in given.items() if value and key not in _HARMLESS_PARAMETERS):
        raise InputError(msg("its sandbox parameter '{key}' cannot be kept.", key=key))
    return {"limits": limits} | ({"flags": flags} if flags else {})


def _add_support_files(draft: Draft, question: Question, name: str) -> list[str]:
    files = question.support_files()
    for file in files:
        if not _FILE_NAME.fullmatch(file) or file.lower().startswith("main."):
            raise InputError(msg("a support file cannot be called '{name}' here.", name=file[:100]))
    placed = {f"{name}/support/{file}": data for file, data in files.items()}
    draft.files |= placed
    return list(placed)
