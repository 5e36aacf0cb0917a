"""The shape of tests that call functions. An input is a call, as Python spells it."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import structs

from grader.problem.cases import TestCase
from grader.problem.functions.literals import Value
from grader.stress.shapes.base import Shape
from grader.stress.shapes.call_answers import AnswerKinds
from grader.stress.shapes.call_forms import CallForm
from grader.stress.shapes.values.arguments import ArgumentLists

CallsByForm = Mapping[CallForm, Sequence[list[Value]]]


class CallShape(Shape):
    """Calls of one or more functions. `no_input` is an empty file, for tests that have code."""

    def __init__(
        self,
        calls: CallsByForm,
        keywords: Collection[str] = (),
        answers: AnswerKinds | None = None,
        no_input: str = "",
    ) -> None:
        self._lists = {form: ArgumentLists(each, keywords) for form, each in calls.items()}
        self._answers, self._no_input = answers, no_input

    def draw(self, rng: random.Random, size: int, constants: Sequence[int] = ()) -> bytes:
        form = rng.choice([*self._lists])
        return _input_of(form, self._lists[form].draw(rng, size, constants))

    def admits(self, given: bytes) -> bool:
        return any(self._lists[form].admits(each) for form, each in self._readings(given))

    def simpler(self, given: bytes) -> Iterator[bytes]:
        seen = {given}
        for form, arguments in self._readings(given):
            for each in self._lists[form].simpler(arguments):
                if (text := _input_of(form, each)) not in seen:
                    seen.add(text)
                    yield text

    def size_of(self, given: bytes) -> int | None:
        sizes = (self._lists[form].size_of(each) for form, each in self._readings(given))
        return next(sizes, None) if len(self._lists) == 1 else None

    def of_size(self, rng: random.Random, size: int) -> bytes | None:
        # With several functions, it is not known which one's time is to be measured.
        (form, lists), *others = self._lists.items()
        arguments = None if others else lists.of_size(rng, size)
        return None if arguments is None else _input_of(form, arguments)

    def admits_answer(self, answer: bytes) -> bool:
        return self._answers is None or answer in self._answers

    def as_test(self, case: TestCase, given: bytes) -> TestCase:
        code = next((form.code_of(each) for form, each in self._readings(given)), "")
        return structs.replace(case, code=code, input=self._no_input) if code else case

    def call_in(self, given: bytes) -> str:
        return next(
            (form.text_of(each) for form, each in self._readings(given) if form.is_plain), ""
        )

    def _readings(self, given: bytes) -> Iterator[tuple[CallForm, list[Value]]]:
        text = given.decode(errors="replace")
        for form in self._lists:
            if (arguments := form.arguments_in(text)) is not None:
                yield form, arguments


def _input_of(form: CallForm, arguments: Sequence[Value]) -> bytes:
    return f"{form.text_of(arguments)}\n".encode(errors="replace")
