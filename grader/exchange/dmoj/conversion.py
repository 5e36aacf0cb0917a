"""Converting a whole DMOJ problem: its tests, checkers, graders and limits."""

import math
from collections.abc import Iterator, Sequence

from grader.exchange.dmoj.cases import DmojCase, read_items
from grader.exchange.dmoj.checks import DmojChecks
from grader.exchange.dmoj.config import read_init, unused_keys
from grader.exchange.dmoj.files import DmojFiles
from grader.exchange.dmoj.layout import groups_of
from grader.exchange.dmoj.linked import LANGUAGES, add_signature_grader
from grader.exchange.dmoj.missing_tests import all_tests
from grader.exchange.importing.adapting import output_limits
from grader.exchange.importing.draft import (
    Draft,
    ImportSource,
    as_yaml,
    problem_yaml,
    time_keys,
    uuid_for,
)
from grader.exchange.importing.scored_groups import add_groups
from grader.model.limits import MAX_MIB, MIB
from grader.model.messages import Message, joined, msg
from grader.problem.conduct import UNBUFFERED
from grader.problem.extras import EXTRAS, GRADER_YAML_FORMAT

_USUAL_OUTPUT_BYTES = 24 * MIB


def from_dmoj(origin: ImportSource) -> Draft:
    top, draft = read_init(origin.folder), Draft()
    top.refuse_unsupported()
    files, checks = DmojFiles(origin, top), DmojChecks(origin, top, draft)
    items = read_items(origin, top, files)
    cases = [case for item in items for case in item.cases]
    for case in cases:  # Before the generators, which may take long.
        case.scope.refuse_unsupported()
        checks.of(case.scope)
    limits = _limits(origin, draft) | output_limits(_output_mib(cases, draft))
    paths = all_tests(origin, files, cases)
    add_groups(draft, groups_of(items, checks, paths), top.own.node.path)
    checks.add_to_draft()
    kinds = ["scoring", *(["interactive"] if checks.is_interactive else [])]
    text = problem_yaml(uuid_for(f"dmoj {origin.name}"), {"en": origin.name}, kinds, limits)
    if checks.has_signature:
        add_signature_grader(top, files, draft)
        text += as_yaml({"languages": list(LANGUAGES)})
        flags = dict.fromkeys(LANGUAGES, "-DSIGNATURE_GRADER")
        draft.files[EXTRAS] = as_yaml({"format": GRADER_YAML_FORMAT, "flags": flags})
    if checks.is_interactive and top["unbuffered"].value:
        draft.files[EXTRAS] = as_yaml({"format": GRADER_YAML_FORMAT, UNBUFFERED: True})
    draft.files["problem.yaml"] = text
    draft.lost += _notes(cases, checks)
    return draft


def _limits(origin: ImportSource, draft: Draft) -> dict[str, float]:
    """Return the caller's limits, or else config.yaml's. DMOJ's site holds the real ones."""
    usual = origin.context.settings.limits
    seconds, mib = origin.time_limit or usual.time_limit, origin.memory_limit or usual.memory
    assumed = [] if origin.time_limit else [msg("{seconds} s (--time-limit)", seconds=seconds)]
    assumed += [] if origin.memory_limit else [msg("{mib} MiB (--memory-limit)", mib=mib)]
    if assumed:
        note = msg(
            "init.yml holds no limits, so these were assumed: {limits}. Copy the real ones from "
            "the problem's page into problem.yaml, or import again with those options.",
            limits=joined(assumed, ", "),
        )
        draft.lost.append(note)
    return time_keys(seconds) | {"memory": mib}


def _output_mib(cases: Sequence[DmojCase], draft: Draft) -> int:
    stated = (case.scope["output_limit_length"] for case in cases)
    sizes = {
        each.integer(0, MAX_MIB * MIB) if each.node else _USUAL_OUTPUT_BYTES for each in stated
    }
    mib = max(1, math.ceil(max(sizes) / MIB))
    if sizes != {mib * MIB}:
        draft.lost.append(msg("The output limit is {mib} MiB for every test.", mib=mib))
    return mib


def _notes(cases: Sequence[DmojCase], checks: DmojChecks) -> Iterator[Message]:
    yield msg(
        "The score is the sum of the tests' points. DMOJ's site scales it, and may give no partial "
        "points. The title and the statement are on the site too."
    )
    unanswered = ", ".join(
        str(case.number)
        for case in cases
        if not (case.scope["out"].value or case.scope["generator"].value)
        if checks.of(case.scope).kind not in ("bridged", "python")
    )
    if unanswered:
        yield msg("These tests have no 'out', so they expect no output: {names}.", names=unanswered)
    layers = {layer for case in cases for layer in case.scope.layers}
    if unused := sorted({key for layer in layers for key in unused_keys(layer)}):
        yield msg("These keys were ignored: {names}.", names=", ".join(unused))
