"""A problem with nothing wrong: the sum of a list, in two subtasks."""

from support import make_problem, run, write

PLAN = """\
groups:
  secret/1-small:
    settings: {max_score: 40, input_validator_args: [most=3]}
    tests:
      - {name: 01-least, input: "1\\n1"}  # by hand
      - {name: 02-most, generator: lists.py, args: [numbers, n=3, low=100], seed: 1}

  # The next subtask.
  secret/2-large:
    settings: {max_score: 60}
    include: [secret/1-small]
    tests:
      - name: 01-most
        generator: lists.py
        args: [numbers, n=50]
        seed: 2
"""
FILES = {
    "generators/plan.yaml": PLAN,
    "generators/lists.py": """\
from generators import generate
def numbers(rng, n: int, low: int = 1):
    return [[n], rng.integers(n, low, 100)]
generate(numbers)
""",
    "input_validators/validate.py": """\
from generators import validate
def check(reader, most: int = 50):
    n = reader.integer(1, most, "N")
    reader.newline()
    reader.integer_line(n, 1, 100, "a value")
validate(check)
""",
    "statement/problem.en.md": "Print the sum of $N$ numbers.\n",
    "data/invalid_input/zero.in": "0\n\n",
    "submissions/accepted/reference.py": "input()\nprint(sum(map(int, input().split())))\n",
}


def make_sound_problem(top):
    settings = "uuid: 0b0a5d1e-3c0e-4d0f-9a57-6f1f5c1b7e11\ntype: scoring\n"
    folder = make_problem(top / "total", {"sample/1": ("2\n1 2\n", "3\n")}, settings)
    for name, text in FILES.items():
        write(folder / name, text)
    assert run("generate", folder, cwd=top).returncode == 0
    return folder
