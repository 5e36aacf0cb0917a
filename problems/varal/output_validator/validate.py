"""Checks an output of Varal. The right K with a worse order earns a part of the points."""

from __future__ import annotations

from checker import Case, Tokens, validate

FOR_K_ALONE = 0.4


def read_line(text: Tokens, shirts: list[int]) -> tuple[int, int]:
    """The clashes that it claims, and those that its order has."""
    claimed = text.integer(0, len(shirts) - 1, "K")
    order = text.integers(len(shirts), 1, 100, "a colour")
    text.require(sorted(order) == sorted(shirts), "the shirts are not those of the input")
    return claimed, sum(left == right for left, right in zip(order, order[1:]))


def check(case: Case) -> None:
    shirts = case.input.integers(case.input.integer())
    fewest, clashes = read_line(case.answer, shirts)
    case.answer.require(clashes == fewest, f"K is {fewest}, but the order has {clashes} clashes")

    claimed, clashes = read_line(case.output, shirts)
    if clashes < fewest:
        case.beats_jury(f"{clashes} clashes, against {fewest}")
    case.output.require(claimed == fewest, f"K is {claimed}, but should be {fewest}")
    if clashes > fewest:
        case.note(f"K is right, but the order has {clashes} clashes, not {fewest}")
        case.give_fraction(FOR_K_ALONE)


if __name__ == "__main__":
    validate(check)
