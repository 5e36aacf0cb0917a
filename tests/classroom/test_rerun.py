"""A rerun of `grader class` gives what a first run would, and does only the work that changed."""

import os
import random
import re
import shutil
import time
import zipfile
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import msgspec
import pytest
from msgspec import structs

from grader import Progress
from grader.app.classroom import ClassOptions, grade_class
from grader.classroom import publishing
from grader.classroom.intake import times
from grader.classroom.pages.rendering import PageRenderer
from grader.similarity import remembering, tokenizer
from grader.storage import memos
from grader.storage.cache import cache_folder
from support import edit, files_under, make_exercise, make_problem, write

SEED = int(os.environ.get("RERUN_SEED", "1"))
OUT = Path("notas")
COPIED = """\
# adds both numbrs after checking every digit twice
def digits_of(number):
    return [int(each) for each in str(abs(number)) if each != "zebra"]
first, second = map(int, input().split())
checked = {place: digit for place, digit in enumerate(digits_of(first)) if digit > 73}
while checked and second < -915:
    checked.popitem()
print(sum([first, second]) + len(checked))
"""
SHORT = "a, b = map(int, input().split())\nprint(a + b)\n"
WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ana Exemplo,,10\n"
_MEASURED = re.compile(rb'\d+ (ms|MiB)\b|"(cpu|wall|memory|time)\w*": [\d.e-]+')


def source(student):
    return Path(
        f"turma/{student} Exemplo_{'ABCDE'.index(student[0]) + 1}_assignsubmission_file/soma.py"
    )


class Teacher:
    """Has a class, and a method for each kind of thing that may change between two runs."""

    def __init__(self, monkeypatch):
        self.patch, self.rng, self.numbers = monkeypatch, random.Random(SEED), count()
        self.options = ClassOptions(submissions=Path("turma"), problems=["soma"], out=OUT, jobs=1)
        make_problem(Path("soma"), {"sample/1": ("1 2\n", "3\n"), "secret/1": ("20 22\n", "42\n")})
        for student, text in {"Ana": COPIED, "Bia": COPIED, "Caio": SHORT}.items():
            write(source(student), text)

    def grade(self, **options):
        return grade_class(structs.replace(self.options, **options), Progress())

    def choose(self, **options):
        self.options = structs.replace(self.options, **options)

    def any_file(self, folder, pattern):
        return self.rng.choice(sorted(Path(folder).glob(pattern)))

    def edits_a_source_and_keeps_its_size_and_date(self):
        before = (file := source("Caio")).stat()
        edit(file, "a + b", "a - b")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def gets_a_late_copy(self):
        write(source("Davi"), COPIED.replace("first", "one"))

    def renames_a_student(self):
        source("Bia").parent.rename(source("Beatriz").parent)

    def gets_a_file_that_is_not_judged(self):
        write(source("Ana").with_name("notes.pdf"), "%PDF-1.4")

    def gives_a_roster(self):
        self.choose(roster=write("roster.csv", "name\nAna Exemplo\nEva Exemplo\n"))

    def gives_a_worksheet(self):
        self.choose(gradebook=write("sheet.csv", WORKSHEET))

    def ignores_a_file(self):
        write(OUT / "mapping.yaml", f"files: {{{source('Caio').relative_to('turma')}: ignore}}")

    def writes_a_note(self):
        self._add_policy("overrides: {Ana Exemplo: {note: Muito bem, adjust: -1}}")

    def sets_a_weight(self):
        self._add_policy("weights: {soma: 2}")

    def sees_the_deadline_pass(self):
        self._add_policy(f"late: {{deadline: {datetime.now() + timedelta(5):%F}, penalty: 20}}")
        self.grade()

        class Later(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + timedelta(9)

        self.patch.setattr(times, "datetime", Later)

    def runs_every_test(self):
        self.choose(run_all=True)

    def hands_out_the_code(self):
        self.choose(starters=[write("starter.py", COPIED[:130])])

    def switches_language(self):
        self.patch.setenv("LANGUAGE", "pt")

    def edits_an_answer(self):
        write("soma/data/secret/1.ans", "41\n")

    def writes_a_statement(self):
        write("soma/statement/problem.en.md", "Mind the zebra, and check every digit twice.")

    def retitles_the_problem(self):
        edit(Path("soma/problem.yaml"), "name: Sum", "name: Addition")

    def breaks_and_mends_the_toolchain(self):
        write("config.yaml", "languages: {python: {run: [no-such-python, main.py]}}")
        assert self.grade().faults
        Path("config.yaml").unlink()

    def upgrades_grader(self):
        pair = PageRenderer.pair
        self.patch.setattr(PageRenderer, "pair", lambda *given: pair(*given) + "new")
        self.patch.setattr(memos, "code_key", lambda: b"new")

    def deletes_an_output(self):
        self.any_file(OUT, "[fsr]*/*.html").unlink()

    def edits_an_output_and_keeps_its_size_and_date(self):
        before = (file := self.any_file(OUT, "**/*.html")).stat()
        file.write_bytes(file.read_bytes().replace(b"<main>", b"<MAIN>"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def damages_the_cache(self):
        for file in cache_folder().glob("memos/*/memo"):
            data = bytearray(file.read_bytes())
            data[self.rng.randrange(len(data))] ^= 1
            file.write_bytes(data)

    def interrupts_a_run_with_another_policy(self):
        with self.patch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(PageRenderer, "index", _interrupt)
            self.grade(policy=write("other.yaml", "scale: 7"))

    def _add_policy(self, line):
        write(OUT / "class.yaml", f"{(OUT / 'class.yaml').read_text()}\n{line}\n")


def _interrupt(*_):
    raise KeyboardInterrupt


def contents(folder):
    """Return every file, with zips unpacked, less what was measured or tells the time."""
    files = files_under(folder)
    for name in ("feedback.zip", "marking.zip", "grades.xlsx"):
        with zipfile.ZipFile(folder / name) as archive:
            files |= {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
        del files[name]
    for name in (each for each in [*files] if each.startswith("marking.zip/")):
        files[name] = msgspec.json.format(msgspec.json.encode(msgspec.msgpack.decode(files[name])))
    del files["results.sqlite"], files["grades.xlsx/docProps/core.xml"]
    return {name: _MEASURED.sub(b"", data) for name, data in files.items()}


@pytest.fixture
def teacher(monkeypatch):
    return Teacher(monkeypatch)


def test_after_any_change_a_rerun_gives_what_a_first_run_does(teacher):
    changes = [n for n in vars(Teacher) if n[0] != "_" and n not in ("grade", "choose", "any_file")]
    teacher.rng.shuffle(changes)
    assert teacher.grade().matches
    for change in changes:
        getattr(teacher, change)()
        (fresh := Path(change)).mkdir()
        for own in OUT.glob("*.yaml"):
            shutil.copy(own, fresh)
        again, first = teacher.grade(), teacher.grade(out=fresh)
        assert (contents(OUT), again.matches) == (contents(fresh), first.matches), change


@pytest.fixture
def work(monkeypatch):
    """Lists the costly steps that are taken."""
    steps = []

    def watch(owner, name):
        step = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: steps.append(name) or step(*given))

    watch(publishing.Publisher, "_write")
    watch(remembering, "find_matches")
    watch(tokenizer, "features_of")
    watch(PageRenderer, "student")
    watch(PageRenderer, "pair")
    return steps


def test_only_what_changed_is_made_again(teacher, work):
    shutil.rmtree("soma")
    make_exercise(Path("soma"), 'tests:\n  - {input: "1 2", name: Small}\n')
    teacher.choose(submissions=Path("turma.zip"))
    for change, steps in [
        (lambda: None, None),
        (lambda: None, []),
        (teacher.writes_a_note, ["_write", "pair", "student"]),
        (
            teacher.edits_a_source_and_keeps_its_size_and_date,
            ["_write", "features_of", "find_matches", "student"],
        ),
    ]:
        change()
        shutil.make_archive("turma", "zip", "turma")
        work.clear()
        teacher.grade()
        assert steps is None or sorted(work) == steps


def test_a_test_s_new_name_is_shown_with_no_judging(teacher):
    shutil.rmtree("soma")
    for name in ("Basico", "Básico"):
        make_exercise(Path("soma"), f'tests:\n  - {{input: "1 2", name: {name}}}\n')
        judged = teacher.grade().judged
        assert f"<bdi>{name}</bdi>" in (OUT / "feedback/ana-exemplo-1.html").read_text()
    assert judged == 0


def test_a_page_follows_the_time_zone(teacher, monkeypatch):
    shutil.rmtree("turma")
    write("turma/submission_1/soma.py", SHORT)
    write(
        "turma/submission_metadata.yml",
        "submission_1:\n  :submitters:\n  - :name: Ana\n  :created_at: 2020-05-10 12:00:00 Z\n",
    )
    for zone, shown in (("UTC0", "12:00"), ("BRT3", "09:00")):
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            teacher.grade()
        time.tzset()
        assert f"2020-05-10 {shown}" in (OUT / "feedback/ana.html").read_text()
