"""What a fetch keeps, and what is sent of a fetched folder, to which problem."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.model.errors import InputError
from grader.remote.fetching import _save
from grader.remote.schema import ApiFile, ApiMaterials
from grader.remote.sources import fetched_for, files_at
from grader.remote.submitting import problem_among
from support import LANGUAGES, files_under, write

GIVEN = {
    "statement.pdf": "old",
    "examples/1.in": "1",
    "examples/2.in": "2",
    "tool.py": "print(input())\n",
    "lib.py": "SIZE = 3\n",
    "provided.py": "A = 1\n",
    "examples/provided.py": "A = 1\n",
}
STARTERS = {"python": ApiFile("soma.py", "# Olá\nx = input()\n"), "c": ApiFile("soma.c", "int x;")}


def fetch(given=GIVEN, name="soma"):
    materials = ApiMaterials([ApiFile(*each) for each in given.items()], STARTERS, True)
    return _save(Path("week", name), materials, None, ("http://localhost", 1, name))


def sent(*names, **options):
    paths = [*map(Path, names)]
    return sorted(files_at(paths, LANGUAGES, fetched_for(paths), **options))


def test_a_fetch_renews_what_is_untouched_and_keeps_the_rest():
    fetch()
    for name in ("statement.pdf", "examples/2.in", "starters/soma.c"):
        write(f"week/soma/{name}", "mine")
    assert fetch({"statement.pdf": "new", "lib.py": "new"}) == ["statement.pdf"]
    found = files_under(Path("week/soma"))
    assert {found[e] for e in ("statement.pdf", "examples/2.in", "starters/soma.c")} == {b"mine"}
    assert (found["lib.py"], "examples/1.in" in found) == (b"new", False)


def test_only_the_students_code_and_what_it_imports_is_sent():
    fetch()
    Path("week/soma/soma.py").write_bytes("# Olá\r\nx = input()".encode("cp1252"))
    for untouched in ("week/soma", "week/soma/soma.py"):
        with pytest.raises(InputError, match="nothing in it has changed"):
            sent(untouched)
    assert sent("week/soma/soma.py", is_trial=True) == ["soma.py"]
    write("week/soma/mine.py", "import lib, provided\nsoma = tool = 1")
    assert sent("week/soma") == ["lib.py", "mine.py"]
    assert sent(*Path("week/soma").glob("*.py")) == ["lib.py", "mine.py"]
    assert sent(shutil.make_archive("packed", "zip", "week", "soma")) == ["lib.py", "mine.py"]


def test_a_starter_is_sent_from_where_it_was_edited():
    fetch()
    write("week/soma/starters/soma.c", "int main(void) {}")
    assert sent("week/soma") == ["soma.c"]


def test_answers_are_sent_without_the_program_that_made_them():
    fetch()
    for name in ("solver.py", "1.in", "1.out"):
        write(f"week/soma/{name}", "1")
    assert sent("week/soma", takes_answers=True) == ["1.out"]


def test_two_problems_are_not_one_submission():
    fetch(), fetch(name="media")
    for names in (["week"], ["week/soma/lib.py", "week/media/lib.py"]):
        with pytest.raises(InputError, match="several problems"):
            sent(*names)


@pytest.mark.parametrize(
    ("lists", "given"), [([["soma"], ["week:soma"]], "soma"), ([["icpc:B", "icpc:C"]], "B")]
)
def test_a_name_that_may_mean_two_problems_is_refused(lists, given):
    def each(path, _):
        names = lists[int(path.split("/")[1])]
        return [SimpleNamespace(name=name, letter="AB"[at]) for at, name in enumerate(names)]

    contests = [SimpleNamespace(id=at) for at in range(len(lists))]
    with pytest.raises(InputError, match="just one problem"):
        problem_among(SimpleNamespace(each=each), contests, given)
