"""Converting a whole Polygon package: its programs, tests, solutions and statements."""

import math

from grader.exchange.importing.draft import Draft, ImportSource, problem_yaml, time_keys, uuid_for
from grader.exchange.polygon.adapters import add_input_validators, add_output_validator
from grader.exchange.polygon.descriptor import Descriptor, number_in, read_descriptor
from grader.exchange.polygon.generators import add_generators
from grader.exchange.polygon.layout import add_tests
from grader.exchange.polygon.missing_tests import with_all_tests
from grader.exchange.polygon.solutions import add_solutions
from grader.exchange.polygon.statements import add_statements
from grader.model.limits import MAX_MIB, MAX_SECONDS, MIB, MIN_SECONDS
from grader.model.messages import msg

_OUTPUT_PER_ANSWER = 4
_USUAL_OUTPUT_MIB = 8


def from_polygon(origin: ImportSource) -> Draft:
    descriptor, draft = read_descriptor(origin.folder), Draft()
    limits = _limits(origin, descriptor)
    check = add_output_validator(descriptor, draft)
    add_input_validators(descriptor, draft)
    add_generators(descriptor, draft)
    descriptor = with_all_tests(origin, descriptor, check.interactor)
    layout = add_tests(descriptor, check, draft)
    add_solutions(descriptor, layout, draft, partial=check.gives_points)
    titles = add_statements(descriptor, layout.samples, draft)
    # Polygon states no limit on the output. The adapter makes a copy of it.
    largest = max(test.answer.stat().st_size for test in descriptor.tests)
    limits["output"] = max(_USUAL_OUTPUT_MIB, math.ceil(_OUTPUT_PER_ANSWER * largest / MIB))
    if check.flags is None:
        limits["validation_output"] = limits["output"] + _USUAL_OUTPUT_MIB
    root = descriptor.root
    uuid = uuid_for(root.get("url") or root.get("short-name") or origin.name)
    kinds = ["scoring", *check.task_types] if layout.scoring else [*check.task_types]
    draft.files["problem.yaml"] = problem_yaml(uuid, titles, kinds or None, limits)
    draft.add_file_names(descriptor.file_names)
    _note_what_is_left_out(descriptor, draft)
    return draft


def _limits(origin: ImportSource, descriptor: Descriptor) -> dict[str, float]:
    def stated(key: str, unit: int, low: float, high: float) -> float:
        text = descriptor.testset.findtext(key)
        if not low <= (value := float(number_in(descriptor.path, key, text) / unit)) <= high:
            cause = msg("'{key}' cannot be {found}. Pass --{key}.", key=key, found=text)
            raise descriptor.error(cause)
        return value

    seconds = origin.time_limit or stated("time-limit", 1000, MIN_SECONDS, MAX_SECONDS)
    mib = origin.memory_limit or math.ceil(stated("memory-limit", MIB, 1, MAX_MIB))
    return time_keys(seconds) | {"memory": mib}


def _note_what_is_left_out(descriptor: Descriptor, draft: Draft) -> None:
    root = descriptor.root
    for other in root.findall("judging/testset"):
        if other is not descriptor.testset:
            draft.lost.append(msg("The testset '{name}' was left out.", name=other.get("name")))
    if root.find("stresses/list/stress") is not None:
        draft.lost.append(msg("The stress tests were left out."))
    for extra in (*root.findall("files/attachments/*"), *root.findall("materials/*")):
        name = extra.get("path") or extra.get("name") or extra.tag
        draft.lost.append(msg("The attachment {name} was left out.", name=name))
