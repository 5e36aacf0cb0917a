"""Problems with `input_file` and `output_file`, and graders that are linked with the submission."""

from pathlib import Path

import pytest

import grader
from support import PYTHON_SUM, edit, judge_text, make_problem, read_problem, run, write

BOTH = "input_file: in.txt\noutput_file: out.txt\n"
SUM = "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'w'))\n"


def test_each_way_to_miss_the_files(problem):
    write(problem / "grader.yaml", BOTH)
    programs = {
        SUM + "print('debugging')": ("AC", ""),
        "print(3)": ("WA", "printed its output, but must write it to the file out.txt"),
        "import os; os.symlink('in.txt', 'out.txt')": ("WA", "did not write the file out.txt"),
        "open('out.txt', 'w').write('4')": ("WA", 'expected "3"'),
        "open('out.txt', 'w').write('3' + ' ' * 2**20)": ("OLE", "too much"),
        PYTHON_SUM: ("RTE", "The input is in the file in.txt"),
    }
    files = [write(f"{number}.py", text) for number, text in enumerate(programs)]
    for result, (verdict, said) in zip(
        grader.judge_many(problem, files), programs.values(), strict=True
    ):
        assert (result.verdict, said in str(result.message)) == (verdict, True), result.message


def test_an_input_file_alone_in_a_plain_folder_and_its_import():
    write("plain/1.in", "\ufeff1 2\r\n")
    write("plain/1.out", "3\n")
    write("plain/grader.yaml", "input_file: in.txt\n")
    program = "print(sum(map(int, open('in.txt').read().split())))"
    assert judge_text("plain", "python", program).verdict == "AC"
    assert run("import", "plain", "package").returncode == 0
    assert read_problem("package").file_names.input == "in.txt"


def test_a_plan_s_reference_and_stress_use_the_files(tmp_path):
    folder = make_problem(tmp_path / "planned", tests={})
    write(folder / "grader.yaml", BOTH)
    write(
        folder / "generators/plan.yaml",
        "format: 1\ngroups: {secret: {tests: [{name: a, input: 20 22}]}}",
    )
    reference = write(folder / "submissions/accepted/reference.py", SUM + "print(0)")
    assert run("generate", folder).returncode == 0
    assert [path.read_text() for path in folder.glob("data/secret/*.ans")] == ["42\n"]
    write(folder / "generators/two.py", "import sys; print(sys.argv[-1][-1], 2)")
    edit(folder / "generators/plan.yaml", "22}", "22}, {name: b, generator: two.py, seed: 1}")
    found = run("stress", folder, write("prints.py", "print(eval(open('in.txt').read()[0]) + 2)"))
    assert "must write it to the file out.txt" in " ".join(found.stdout.split()), found
    edit(reference, SUM, "")
    assert "did not write the file out.txt" in " ".join(run("generate", folder).stderr.split())


@pytest.mark.parametrize(
    ("keys", "kind", "said"),
    [
        ("input_file: ../in.txt", "", "no folder"),
        ("infile: in.txt", "", "must be written 'input_file'"),
        ("input_file: a\noutput_file: a", "", "the same file"),
        ("output_file: a", "type: multi-pass\n", "cannot be used in a multi-pass problem"),
    ],
)
def test_mistakes_in_the_keys(keys, kind, said):
    write(make_problem(Path("p"), settings=kind) / "grader.yaml", keys)
    with pytest.raises(grader.InputError, match=said):
        read_problem("p")


def test_a_pascal_grader_reaches_the_submission_through_its_own_unit(problem):
    write(problem / "include/pascal/grader.pas", "uses GraderLib, Math; begin Run end.")
    write(
        problem / "include/pascal/graderlib.pas",
        "unit graderlib; interface procedure Run; function Next: longint;\n"
        "implementation { it uses nothing else; } uses Soma;\n"
        "function Next: longint; begin read(Next) end;\n"
        "procedure Run; begin writeln(Total) end; end.",
    )
    unit = (
        "unit soma; interface function Total: longint; implementation uses graderlib;\n"
        "function Total: longint; begin Total := Next + Next end; end."
    )
    assert judge_text(problem, "pascal", unit).verdict == "AC"
