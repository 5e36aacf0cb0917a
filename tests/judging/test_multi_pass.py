"""Multi-pass problems. The validator is the manual's own."""

import re
from pathlib import Path

import pytest

import grader
from support import TESTS, edit, judge_text, make_problem, read_problem, run, run_json, write

[VALIDATOR] = re.findall(
    r"```python\n(.*?)```", (TESTS.parent / "docs/task-types.md").read_text(), re.S
)
RIGHT = """
step, value = input().split()
pair = "0123456789", "abcdefghij"
print(value.translate(str.maketrans(*(pair if step == "encode" else pair[::-1]))))
"""
REMEMBERS = """
import os
step, value = input().split()
places = "note", "/tmp/grader-test-note", "/dev/shm/grader-test-note"
for place in places[: 3 if os.getcwd() == "/scratch" else 1]:
    if step == "encode":
        open(place, "w").write(value)
    elif os.path.exists(place):
        print(open(place).read())
        exit()
print("x")
"""


def coding(validator=VALIDATOR, kind="multi-pass"):
    tests = {"secret/1": ("encode 12\n", "")}
    folder = make_problem(Path("coding"), tests, f"type: {kind}\n")
    write(folder / "output_validator/check.py", validator)
    return folder


def test_the_passes_are_shown_and_a_failure_names_its_own():
    crashes = RIGHT + "assert step == 'encode'"
    files = [write(f"{n}.py", text) for n, text in enumerate([RIGHT, "print(1)", crashes])]
    right, wrong, crashed = grader.judge_many(coding(), files, transcripts=True)
    assert right.tests[0].transcript == "<encode 12\n>bc\n---\n<decode bc\n>12\n"
    assert [(each.verdict, str(each.message)[:9]) for each in (right, wrong, crashed)] == [
        ("AC", ""),
        ("WA", "in pass 1"),
        ("RTE", "in pass 2"),
    ]


def test_no_file_reaches_the_next_pass(isolating_tier):
    result = judge_text(coding(), "python", REMEMBERS, isolation=isolating_tier)
    assert (result.verdict, str(result.message)[:9]) == ("WA", "in pass 2")


@pytest.mark.parametrize("isolating_tier", ["namespaces"], indirect=True)
def test_no_counter_reaches_the_next_pass(isolating_tier):
    counts = """
import os
step = input().split()[0]
for name in "abcdefghij" * 50:
    with open(name, "w") as file:
        inode = os.fstat(file.fileno()).st_ino
    os.remove(name)
    if step == "decode":
        break
print("x" if step == "encode" else 12 if inode > 500 else 0)
"""
    result = judge_text(coding(), "python", counts, isolation=isolating_tier)
    assert (result.verdict, str(result.message)[:9]) == ("WA", "in pass 2")


def test_each_pass_has_the_whole_time_limit():
    busy = "import time\nwhile time.process_time() < 0.3: pass\n" + RIGHT
    result = judge_text(coding(), "python", busy, time_limit=0.5)
    assert (result.verdict, 0.3 <= result.tests[0].cpu_s <= 0.5) == ("AC", True)


@pytest.mark.parametrize(
    ("ending", "kind", "said"),
    [
        ("exit(42)", "multi-pass", "more than 2 passes"),
        ("exit(43)", "multi-pass", "rejected the output, but wrote nextpass.in"),
        ("exit(42)", "pass-fail", "needs 'type: multi-pass'"),
    ],
)
def test_a_validator_s_misuse_is_no_verdict(ending, kind, said):
    validator = f"import sys\nopen(sys.argv[3] + 'nextpass.in', 'w')\n{ending}"
    result = judge_text(coding(validator, kind), "python", "pass")
    assert (result.verdict, said in str(result.message)) == ("JE", True)


def test_a_score_is_kept_with_the_feedback_folder_through_interactive_passes():
    validator = """
import sys
from pathlib import Path
number, feedback = int(Path(sys.argv[1]).read_text().split()[-1]), Path(sys.argv[3])
print(number, flush=True)
if input() != str(number):
    exit(43)
if number == 12:
    (feedback / "score_multiplier.txt").write_text("0.25")
    (feedback / "kept/empty").mkdir(parents=True)
assert (feedback / "kept/empty").is_dir() and not (feedback / "nextpass.in").exists()
if number < 14:
    (feedback / "nextpass.in").write_text(str(number + 1))
exit(42)
"""
    folder = coding(validator, "[scoring, multi-pass, interactive]")
    edit(folder / "problem.yaml", "limits:", "limits:\n  validation_passes: 3")
    files = [write("a.py", "print(input())"), write("b.py", "print(min(13, int(input())))")]
    results = grader.judge_many(folder, files)
    assert [(each.verdict, each.score) for each in results] == [("AC", 25), ("WA", 0)]


def test_verify_takes_a_request_for_a_pass_as_no_verdict_and_export_keeps_the_type():
    folder = coding(VALIDATOR.replace("len(words) != 1 or not words[0].isalpha()", "not words"))
    edit(folder / "output_validator/check.py", "stdin.read()", "stdin.buffer.read().hex()")
    edit(folder / "problem.yaml", "limits:", "limits:\n  validation_passes: 4")
    findings = run_json("verify", folder)["findings"]
    assert [each for each in findings if "output_validator" in each["message"]] == []
    assert run("export", folder, "--format=icpc", "--out=a.zip").returncode == 0
    exported = read_problem("a.zip")
    assert (exported.task.name, exported.most_passes) == ("multi-pass", 4)
    assert "a multi-pass problem" in run("export", folder, "--format=boca").stderr
