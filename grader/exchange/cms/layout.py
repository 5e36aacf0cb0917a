"""Laying out data/secret, with a group for each subtask."""

from collections.abc import Sequence
from pathlib import Path

from grader.exchange.cms.score_types import MUL, SUM, THRESHOLD, CmsScoring, CmsSubtask, codename
from grader.exchange.cms.task import CmsTask
from grader.exchange.importing.draft import Draft, script
from grader.exchange.importing.scored_groups import (
    PASS_FAIL,
    GroupedTest,
    ScoredGroup,
    add_groups,
    add_tests,
)
from grader.model.messages import msg

TaskPaths = Sequence[tuple[Path, Path]]  # Each test's input and answer.


def needs_products(task: CmsTask, scoring: CmsScoring) -> bool:
    """Tell whether partial outcomes are multiplied, which only the legacy format can state."""
    has_points = any(subtask.points for subtask in scoring.subtasks)
    return scoring.kind == MUL and bool(task.checker or task.manager) and has_points


def add_subtasks(task: CmsTask, scoring: CmsScoring, paths: TaskPaths, draft: Draft) -> None:
    is_partial = bool(task.checker or task.manager) and scoring.kind != THRESHOLD

    def group(subtask: CmsSubtask) -> ScoredGroup:
        args = (f"threshold={subtask.threshold!r}",) if scoring.kind == THRESHOLD else ()
        aggregation = PASS_FAIL
        if is_partial and subtask.points:
            args, aggregation = ("score=share",), "min"
        return ScoredGroup(
            name="tests" if scoring.kind == SUM else "subtask",
            tests=tuple(GroupedTest(codename(each), *paths[each], args) for each in subtask.tests),
            points=subtask.points,
            aggregation="sum" if scoring.kind == SUM else aggregation,
        )

    groups, source = [*map(group, scoring.subtasks)], task.settings.node.path
    used = {number for subtask in scoring.subtasks for number in subtask.tests}
    if names := ", ".join(codename(each) for each in range(scoring.count) if each not in used):
        note = msg("These tests are in no subtask, and were left out: {names}.", names=names)
        draft.lost.append(note)
    if needs_products(task, scoring):
        _add_products(draft, groups, source)
    else:
        add_groups(draft, groups, source)


def _add_products(draft: Draft, groups: Sequence[ScoredGroup], source: Path) -> None:
    """Write the groups with testdata.yaml files, and a grader that multiplies their scores."""
    for folder, group in zip(add_tests(draft, groups, source), groups, strict=True):
        points = repr(float(group.points))
        settings = {
            "on_reject": "break",
            "grading": "custom",
            "grader_flags": points,
            "range": f"0 {points}",
            "output_validator_flags": "score=outcome",
        }
        draft.add_settings(f"{folder}/testdata", settings)
    draft.add_settings("secret/testdata", {"on_reject": "continue", "grader_flags": "first_error"})
    draft.files["graders/product.py"] = script("adapters", "cms_product.py")
