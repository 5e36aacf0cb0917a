"""Between the exercise's form and its files, with no server."""

import ast
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.app.library.entries import LibraryEntry, entry_named
from grader.app.library.exercise_changes import ExerciseEdit
from grader.app.library.stored_exercise import stored_exercise
from grader.app.library.written import WrittenTest
from grader.app.library.written_tests import FieldError
from grader.app.serving.advice import IN_THE_FORM, REWORDED, for_browser
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.problem.exercises.misreadings import refuse_misreadings
from grader.workspace.folders import open_workspace
from grader.workspace.lists import exercises_in
from support import write

TEXTS = ["007", "no", "~", " a", "a ", "#", "a: b", "- 1", "\n", "\na", "a\n", "a\n\n", " a\nb"]
TEXTS += ["a\n  \n", "\ta\nb", "a\n# b\n- c", "1\\n2", "\xa0\u22124", "\x1b\x85\u2028", "“a”", "😀"]


def stored_in(entry, member=""):
    return stored_exercise(entry.workspace.settings.languages, entry, member)


def entry_with(folder, text):
    write(folder / "grader.yaml", text)
    return LibraryEntry(name="x", path=folder, workspace=open_workspace(folder, Progress()))


def rewritten(entry, member="", **values):
    stored = stored_in(entry, member)
    entry.write(ExerciseEdit(stored, structs.replace(stored.written, **values)).changes)
    refuse_misreadings((file := entry.path / "grader.yaml").read_text(), file)
    return stored_in(entry, member).written


@pytest.mark.parametrize(
    ("text", "member"),
    [
        ("tests: []", ""),
        ("{tests: [input: 1]}  # note", ""),
        ("---\ntests:\n-   input: 1\n", ""),
        ("exercises:\n    a:\n        tests:\n        - input: 1\n    b: {tests: []}\n", "a"),
        ("exercises: {a: {tests: []},\n  b: {tests: []}}", "b"),
    ],
)
def test_texts_come_back_as_they_were_typed(tmp_path, text, member):
    rows = tuple(WrittenTest(input=each, output=each) for each in TEXTS)
    tests = {"examples": rows[:2], "tests": rows}
    assert rewritten(entry_with(tmp_path, text), member, tests=tests).tests == tests
    assert (tmp_path / "grader.yaml").read_text().count("# note") == text.count("# note")


@pytest.mark.parametrize(
    ("returns", "answer"),
    [
        ("list[str]", "['007', 'a, b', 'x\\ny']"),
        ("dict[int, tuple[float, bool]]", "{1: (1.5, True)}"),
        ("set[int] | None", "None"),
        ("set[int]", "{1, 2}"),
        ("int", "raises ValueError"),
        ("None", "v = [2]"),
    ],
)
def test_a_functions_answer_keeps_its_type(tmp_path, returns, answer):
    entry = entry_with(tmp_path, f"function: 'f(v: list[int]) -> {returns}'\ntests: []")
    tests = {"examples": (), "tests": (WrittenTest(input="[1]", output=answer),)}
    assert rewritten(entry, tests=tests).tests == tests


def test_half_a_character_in_an_answer_is_a_fault_of_its_row(tmp_path):
    entry = entry_with(tmp_path, "function: 'f(a) -> str'\ntests: []")
    tests = {"examples": (), "tests": (WrittenTest(input="1", output=r"'\ud800'"),)}
    with pytest.raises(FieldError) as caught:
        rewritten(entry, tests=tests)
    assert caught.value.field == "tests-0"


def test_an_edit_changes_one_line_of_a_shipped_list(tmp_path):
    shipped = entry_named(open_workspace(tmp_path, Progress()), "lista1")
    shipped.copy_to(tmp_path)
    entry = structs.replace(shipped, path=tmp_path)
    for member in exercises_in(tmp_path).keys() - {"cartao"}:  # That one has unit tests.
        before = (tmp_path / "grader.yaml").read_text().split("\n")
        rewritten(entry, member, title="Changed")
        after = (tmp_path / "grader.yaml").read_text().split("\n")
        assert [line for line in after if line != "    title: Changed"] == [
            line for line in before if line != "    title: Changed"
        ]
        assert len(after) == len(before) + 1


@pytest.mark.parametrize("spelling", ["s/é.py", "./s/é.py", "s\\é.py", "s/e\u0301.py", "s/"])
def test_a_shared_solution_is_left_to_the_other_exercise(tmp_path, spelling):
    members = f"a: {{solution: s/é.py, tests: []}}, b: {{solution: '{spelling}', tests: []}}"
    entry = entry_with(tmp_path, f"exercises: {{{members}}}")
    write(shared := tmp_path / "s/é.py", "print(1)")
    assert rewritten(entry, "a", solution="print(2)").solution == "print(2)"
    assert shared.read_text() == "print(1)"


def test_what_a_form_cannot_hold_is_left_to_the_files(tmp_path):
    for text in ("tests: [&a {input: 1}, *a]", "unit_tests: t.py", "tests: [", "compare: words"):
        assert stored_in(entry_with(tmp_path, text)) is None
    assert stored_in(entry_with(tmp_path, 'tests: [{input: "a\\r\\nb"}]')) is None
    assert stored_in(entry_with(tmp_path, 'title: "a\\nb"\ntests: []')).written.title is None


def test_advice_names_no_option():
    cause = msg("it has no '{key}'. Add it, or pass {option}.", key="time", option="--time-limit")
    shown = for_browser(msg("{path}: {cause}", path="task.yaml", cause=cause)).render("en")
    assert shown == "task.yaml: it has no 'time'. Give the limits when you upload it."


def test_each_reworded_message_still_exists():
    sources = (p for p in Path(grader.__file__).parent.rglob("*.py") if p.name != "advice.py")
    wanted = (
        "--",
        "grader ",
        "{option}",
        "those options",
        ".cases",
        "apt ",
        "this test ",
        "tests' code",
    )
    texts = (text for path in sources if "msg(" in (text := path.read_text()))
    trees = (ast.parse(text) for text in texts if any(each in text for each in wanted))
    constants = (n.value for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Constant))
    everything = "\0".join(map(str, constants))
    assert [part for part in REWORDED | IN_THE_FORM if part not in everything] == []
