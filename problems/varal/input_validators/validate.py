"""Checks an input of Varal."""

from generators import Reader, validate


def check(reader: Reader, max_colour: int = 100) -> None:
    n = reader.integer(1, 1000, "N")
    reader.newline()
    reader.integer_line(n, 1, max_colour, "a colour")


if __name__ == "__main__":
    validate(check)
