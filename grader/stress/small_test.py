"""A test that a search made."""

from pathlib import Path

from msgspec import Struct, structs

from grader.model.limits import KIB
from grader.problem.cases import SAMPLE, TestCase
from grader.problem.package import Problem
from grader.storage.files import digest

# A longer input is kept only where a plain call of its generator makes it again.
MOST_EDITED_BYTES = 64 * KIB


class SmallTest(Struct, frozen=True, kw_only=True):
    """A new input with its answer. Each source of inputs has its own subclass."""

    input: bytes = b""
    answer: bytes = b""
    written: tuple[bytes, ...] = ()  # The answers for the files that the program must write.
    as_call: str = ""  # Where it is one call of a function, that call as Python spells it.
    is_unconfirmed: bool = False  # No other accepted program backs the reference on it.

    def like(self, problem: Problem) -> TestCase:
        """Return a test that is run and checked as this one is. Its files do not matter."""
        raise NotImplementedError

    @property
    def shown(self) -> bytes:
        """The test as a person reads it."""
        return self.input

    @property
    def spelling(self) -> bytes:
        """The test as its source of inputs writes it, for comparing it with the secret tests."""
        return self.input

    @property
    def generator_call(self) -> tuple[Path, tuple[str, ...] | None] | None:
        """The generator that it comes from, if any, with arguments if those alone make it again."""
        return None


def as_case(test: SmallTest, problem: Problem, stem: Path) -> TestCase:
    """Write the test's files at `stem`. The case is named as a sample, since it has no score."""
    like, given, answer = test.like(problem), stem.with_suffix(".in"), stem.with_suffix(".ans")
    given.write_bytes(test.input)
    answer.write_bytes(test.answer)
    writes = tuple((name, f"{stem}.{n}.written") for n, (name, _) in enumerate(like.writes))
    for (_, path), content in zip(writes, test.written, strict=False):
        Path(path).write_bytes(content)
    return structs.replace(
        like,
        name=f"{SAMPLE}/{stem.name}",
        title="",
        input=str(given),
        answer=str(answer),
        writes=writes,
        worth=None,
        needs_full_score=True,
    )


def fingerprint(given: bytes) -> str:
    """Return a digest that is the same for inputs that differ only in their spacing."""
    return digest(b" ".join(given.split()))
