"""Decides whether an output is right, since a test may have several right answers."""

from checker import Case, Tokens, validate


def check(case: Case) -> None:
    n = case.input.integer()
    values = case.input.integers(n)

    # One function reads both texts. A fault in the student's output is a wrong answer, and one in
    # the reference's answer is a judge error. Give bounds to all that a student prints.
    def chosen_value(text: Tokens) -> int:
        return values[text.integer(1, n, "the position") - 1]

    best = chosen_value(case.answer)
    found = chosen_value(case.output)
    if found > best:
        case.beats_jury(f"{found} is more than {best}")
    # On a secret test, only you see the message. Add team="..." to tell the student something.
    case.output.require(found == best, f"it chose {found}, but the largest is {best}")
    # Reaching the end accepts the output, unless it has words left over.


if __name__ == "__main__":
    validate(check)
