"""Adding an input that a search found to the problem's plan, as a new test."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.context import Context
from grader.model.errors import InputError, suggestion
from grader.model.messages import msg
from grader.problem.cases import SECRET
from grader.problem.package import Problem
from grader.storage.locks import FolderLock
from grader.storage.yamlfile import Node
from grader.stress.generated.source import InputSource
from grader.stress.small_test import SmallTest
from grader.testdata.generated import folder_to_write
from grader.testdata.generation import generate
from grader.testdata.plan import PLAN, Plan
from grader.testdata.plan_edit import add_test, entry_for, next_name


def groups_to_try(
    folder: Path, cache: Path, plan: Plan, named: str | None
) -> dict[str, Sequence[Node]]:
    """Return the groups that a new test may go in, with their settings: the one `named`, or the
    secret ones. Raises InputError for a read-only problem."""
    if folder_to_write(folder, cache) != folder:
        raise InputError(
            msg(
                "{path} is read-only, so no test can be added. Use a copy: grader init DIR",
                path=folder,
            )
        )
    groups = {case.group: case.settings for case in plan.cases}
    if named is None:
        return {name: groups[name] for name in sorted(groups) if name.startswith(SECRET)} or groups
    for name in (named, f"{SECRET}/{named}"):
        if name in groups:
            return {name: groups[name]}
    raise InputError(
        msg(
            "{path} has no group '{name}'.{hint} Its groups are: {known}.",
            path=folder / PLAN,
            name=named,
            hint=suggestion(named, groups),
            known=", ".join(groups),
        )
    )


def add_found(
    context: Context,
    problem: Problem,
    plan: Plan,
    input_source: InputSource,
    test: SmallTest,
    groups: dict[str, Sequence[Node]],
) -> str | None:
    """Add the test to the first group in which it is valid, and return its name. A failure is only
    a warning, so that the input is still shown."""
    folder = problem.folder
    for group, settings in groups.items():
        is_valid = partial(input_source.oracle.is_valid, test=test, settings=settings)
        if context.pool.submit(is_valid).result():
            name = next_name(folder, plan, group)
            generator = str(test.pattern.generator.relative_to(folder / "generators"))
            added, args = None, test.args if test.plain else None
            try:
                with FolderLock(folder, context.cache, context.progress) as lock:
                    lock.hold(exclusive=True)
                    add_test(folder, group, entry_for(name, test.input, generator, args))
                added = f"{group}/{name}"
                generate(context, problem)
            except InputError as error:
                context.progress.warn(error.message)
            return added
    context.progress.warn(
        msg("The input is not valid in {group}, so it was not added.", group=", ".join(groups))
    )
    return None
