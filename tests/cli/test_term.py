"""`grader term`, on folders whose sources print their own scores."""

from pathlib import Path

import openpyxl
from graded_downloads import graded
from msgspec import structs

from grader.classroom.bundle import write_bundle
from grader.grading.policy import Policy
from support import run, write


def folder(name, scores, moodle_from=0, **options):
    """Moodle numbers its participants anew for each assignment."""
    files = {
        f"{who}_{moodle_from + n}_assignsubmission_file/soma.py" if moodle_from else f"{who}/soma.py": score
        for n, (who, score) in enumerate(scores.items())
    }  # fmt: skip
    return bundled(name, files, **options)


def bundled(name, files, **options):
    book = structs.replace(
        graded(files, **options), result_of=lambda _: None, texts_of=lambda _: {}
    )
    Path(name).mkdir()
    write_bundle(book, Policy(), Path(name))
    return name


def term(*arguments):
    done = run("term", *arguments)
    assert done.returncode == 0, done.stderr
    return Path("term.csv").read_text().splitlines()[1:], done


def test_folders_are_averaged_with_weights_and_the_lowest_dropped():
    lists = (
        folder("l1", {"Ana Sá": 100, "Bia Luz": 20}, 1),
        folder("l2", {"Bia Luz": 60, "Ana Sá": 50}, 1, policy="scale: 10"),
        folder("prova", {"ANA SA": 80}, 7),
    )
    assert term(*lists)[0] == ["Ana Sá,,100,5,80,7.67", "Bia Luz,,20,6,0,2.67"]
    write("final.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Bia Luz,,100\n")
    rows, done = term(*lists, "--weight=prova/=2,0", "--drop-lowest=1", "--gradebook=final.csv")
    assert [row.split(",")[-1] for row in rows] == ["8.67", "4"]
    assert "Bia Luz,40.00" in Path("term-moodle.csv").read_text()
    assert "no row for: Ana Sá" in done.stderr
    notes = [row[-1] for row in openpyxl.load_workbook("term.xlsx").active.values]
    assert notes[1:] == ["l2: dropped", "prova: handed in nothing; prova: dropped"]


def test_an_absence_is_no_zero_while_a_stranger_may_be_that_student():
    lists = folder("l1", {"Ana": 100, "Bia Luz": 80}), folder("l2", {"Ana": 100, "bibi": 60})
    rows, done = term(*lists)
    assert rows == ["Ana,,100,100,10", "Bia Luz,,80,,", "bibi,,,60,"]
    assert "may be there as: bibi" in " ".join(done.stdout.split())
    write("turma.csv", "name\nAna\nBia Luz\nbibi\n=Caio\n")
    assert term(*lists, "--roster=turma.csv")[0] == [
        "'=Caio,,0,0,0", "Ana,,100,100,10", "Bia Luz,,80,0,4", "bibi,,0,60,3",
    ]  # fmt: skip


def test_each_mistake_is_named_and_nothing_is_written():
    folder("l1", {"Ana": 100})
    write("old/results.sqlite", "")
    write("cut/marking.zip", Path("l1/marking.zip").read_bytes()[:-30])
    for arguments, said in (
        (["l1", "none"], "none is not a folder of grades"),
        (["l1", "old"], "Run the same 'grader class'"),
        (["cut"], "is damaged"),
        (["l1", "./l1"], "given twice"),
        (["l1", "--weight=l11=2"], "Did you mean 'l1'?"),
        (["l1", "--weight=2"], "must be like"),
        (["l1", "--drop-lowest=1"], "No list would be left"),
        (["l1", "--scale=nan"], "above 0"),
    ):
        done = run("term", *arguments)
        assert (done.returncode, said in " ".join(done.stderr.split())) == (2, True), done.stderr
    assert not Path("term.csv").exists()


def test_canvas_s_glued_names_find_the_real_ones_and_its_ids_keep_namesakes_apart():
    first = bundled("c1", {"saana_11_901_soma.py": 100, "luzbia_12_902_soma.py": 20})
    second = bundled("c2", {"saana_11_903_soma.py": 50, "luzbia_13_904_soma.py": 60})
    assert term(first, second)[0] == ["luzbia,,20,0,1", "luzbia,,0,60,3", "saana,,100,50,7.5"]
    named = folder("l1", {"Ana Sá": 80, "Bia Luz": 40})
    assert term(first, named)[0] == ["Ana Sá,,100,80,9", "Bia Luz,,20,40,3"]
