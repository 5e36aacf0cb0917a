"""A whole Polygon package."""

import math

from grader.exchange.importing.draft import Draft, Origin, problem_yaml, time_keys
from grader.exchange.polygon.adapters import add_input_validators, add_output_validator
from grader.exchange.polygon.descriptor import Descriptor, number_in, read_descriptor
from grader.exchange.polygon.generators import add_generators
from grader.exchange.polygon.layout import add_tests
from grader.exchange.polygon.making import with_all_tests
from grader.exchange.polygon.solutions import add_solutions
from grader.exchange.polygon.statements import add_statements
from grader.model.limits import MAX_MIB, MAX_SECONDS, MIB, MIN_SECONDS
from grader.model.messages import msg

_OUTPUT_PER_ANSWER = 4
_USUAL_OUTPUT_MIB = 8


def from_polygon(origin: Origin) -> Draft:
    descriptor, draft = read_descriptor(origin.folder), Draft()
    limits = _limits(origin, descriptor)
    checking = add_output_validator(descriptor, draft)
    add_input_validators(descriptor, draft)
    add_generators(descriptor, draft)
    descriptor = with_all_tests(origin, descriptor, checking.interactor)
    layout = add_tests(descriptor, checking, draft)
    add_solutions(descriptor, layout, draft, partial=checking.gives_points)
    titles = add_statements(descriptor, layout.samples, draft)
    # Polygon states no limit on the output. The adapter makes a copy of it.
    largest = max(test.answer.stat().st_size for test in descriptor.tests)
    limits["output"] = max(_USUAL_OUTPUT_MIB, math.ceil(_OUTPUT_PER_ANSWER * largest / MIB))
    if checking.flags is None:
        limits["validation_output"] = limits["output"] + _USUAL_OUTPUT_MIB
    root = descriptor.root
    draft.files["problem.yaml"] = problem_yaml(
        root.get("url") or root.get("short-name") or origin.name,
        titles,
        ["scoring"] * layout.scoring + ["interactive"] * bool(checking.interactor),
        limits,
    )
    _tell_of_the_rest(descriptor, draft)
    return draft


def _limits(origin: Origin, descriptor: Descriptor) -> dict[str, float]:
    def stated(key: str, unit: int, low: float, high: float) -> float:
        text = descriptor.testset.findtext(key)
        if not low <= (value := float(number_in(descriptor.path, key, text) / unit)) <= high:
            cause = msg("'{key}' cannot be {found}. Pass --{key}.", key=key, found=text)
            raise descriptor.error(cause)
        return value

    seconds = origin.time_limit or stated("time-limit", 1000, MIN_SECONDS, MAX_SECONDS)
    mib = origin.memory_limit or math.ceil(stated("memory-limit", MIB, 1, MAX_MIB))
    return time_keys(seconds) | {"memory": mib}


def _tell_of_the_rest(descriptor: Descriptor, draft: Draft) -> None:
    root = descriptor.root
    for other in root.findall("judging/testset"):
        if other is not descriptor.testset:
            draft.lost.append(msg("The testset '{name}' was left out.", name=other.get("name")))
    if root.find("stresses/list/stress") is not None:
        draft.lost.append(msg("The stress tests were left out."))
    for extra in (*root.findall("files/attachments/*"), *root.findall("materials/*")):
        name = extra.get("path") or extra.get("name") or extra.tag
        draft.lost.append(msg("The attachment {name} was left out.", name=name))
