"""Refuses an input that breaks a promise of the statement, down to a stray space."""

from generators import Reader, validate


# A group of tests can narrow these bounds, as in `input_validator_args: [max_n=10]`.
def check(reader: Reader, max_n: int = 1000, min_value: int = -1000) -> None:
    # Name every value: `grader verify` tells you of a bound that no test reaches.
    n = reader.integer(1, max_n, "N")
    reader.newline()
    reader.integer_line(n, min_value, 1000, "a value")


if __name__ == "__main__":
    validate(check)
