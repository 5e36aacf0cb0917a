"""Converting a whole CMS task: its tests, checker, graders, limits and statement."""

from collections.abc import Iterator

from grader.exchange.cms.gen_file import read_gen
from grader.exchange.cms.layout import add_subtasks, needs_products
from grader.exchange.cms.missing_tests import all_tests
from grader.exchange.cms.score_types import SUM, CmsScoring, read_scoring
from grader.exchange.cms.solutions import add_solutions
from grader.exchange.cms.statements import add_attachments, add_statements
from grader.exchange.cms.task import CmsTask, read_task
from grader.exchange.importing.adapting import add_adapter, add_program, output_limits, room_for
from grader.exchange.importing.draft import (
    Draft,
    ImportSource,
    as_yaml,
    problem_yaml,
    time_keys,
    uuid_for,
)
from grader.model.limits import MAX_MIB, MAX_SECONDS, MIN_SECONDS
from grader.model.messages import Message, msg
from grader.problem.extras import EXTRAS, GRADER_YAML_FORMAT

_USUAL_OUTPUT_MIB = 64
# Programs written for CMS open their files under `#ifdef EVAL`, or `#ifndef ONLINE_JUDGE`.
_FLAGS = "-DEVAL -UONLINE_JUDGE"


def from_cms(origin: ImportSource) -> Draft:
    task, draft = read_task(origin.folder), Draft()
    limits = {} if task.output_only else _limits(origin, task)
    gen = read_gen(origin.folder)
    scoring = read_scoring(origin, task, gen)
    languages = add_solutions(origin, task, draft)
    paths = all_tests(origin, task, gen, scoring.count, draft)
    add_subtasks(task, scoring, paths, draft)
    programs = {"checker": task.checker, "manager": task.manager}
    settings = {role: add_program(draft, role, each) for role, each in programs.items() if each}
    add_adapter(draft, ["cms"], settings)
    add_attachments(task, draft)
    limits |= output_limits(max(_USUAL_OUTPUT_MIB, room_for(answer for _, answer in paths)))
    titles = add_statements(task, draft)
    kinds = ["scoring", *(["interactive"] if task.manager else [])]
    kinds += ["submit-answer"] if task.output_only else []
    text = problem_yaml(uuid_for(f"cms {task.name} {[*titles.values()]}"), titles, kinds, limits)
    if needs_products(task, scoring):
        text = text.replace(b"version: 2025-09", b"version: legacy", 1)
        text += as_yaml({"validation": "custom score"})
    draft.files["problem.yaml"] = text + (as_yaml({"languages": languages}) if languages else b"")
    if not task.output_only:
        draft.files[EXTRAS] = _extras(origin, task)
    draft.lost += [*scoring.notes, *_notes(task, scoring)]
    return draft


def _limits(origin: ImportSource, task: CmsTask) -> dict[str, float]:
    time = task.settings.first("time_limit", "timeout")
    memory = task.settings.first("memory_limit", "memlimit")
    for given, stated, option in (
        (origin.time_limit, time, "--time-limit"),
        (origin.memory_limit, memory, "--memory-limit"),
    ):
        if not (given or stated.node):
            key = stated.node.key
            raise stated.error(
                msg("it has no '{key}'. Add it, or pass {option}.", key=key, option=option)
            )
    seconds = origin.time_limit or time.number(MIN_SECONDS, MAX_SECONDS)
    return time_keys(seconds) | {"memory": origin.memory_limit or memory.integer(1, MAX_MIB)}


def _extras(origin: ImportSource, task: CmsTask) -> bytes:
    files = {"input_file": task.input_file, "output_file": task.output_file}
    flags = {key: _FLAGS for key in ("c", "cpp") if key in origin.context.languages}
    settings = {"format": GRADER_YAML_FORMAT, **files, "flags": flags}
    return as_yaml({key: value for key, value in settings.items() if value})


def _notes(task: CmsTask, scoring: CmsScoring) -> Iterator[Message]:
    settings = task.settings
    for key, name in (("infile", task.input_file), ("outfile", task.output_file)):
        if name and key not in settings:
            yield msg(
                "task.yaml has no '{key}', so programs must use the file {name}, as in CMS.",
                key=key,
                name=name,
            )
    if settings.first("public_testcases", "risultati").value not in (None, ""):
        yield msg("The public tests are secret here too: CMS shows their outcomes, not their data.")
    if settings["score_mode"].value == "max_subtask":
        yield msg(
            "CMS adds up each subtask's best score over all submissions. Here each submission "
            "stands alone."
        )
    shares = scoring.count if scoring.kind == SUM else 1
    is_whole = all((subtask.points / shares).denominator == 1 for subtask in scoring.subtasks)
    if task.checker or task.manager or not is_whole:
        yield msg("CMS rounds the total to 'score_precision'. Here it is not rounded.")
