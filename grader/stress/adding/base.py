"""What every place for new tests provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from grader.context import Context
from grader.model.errors import InputError, suggestion
from grader.model.messages import msg
from grader.problem.cases import SECRET, TestCase
from grader.problem.package import Problem
from grader.stress.small_test import SmallTest
from grader.stress.validators import Validators
from grader.testdata.generated import folder_to_write

_Group = TypeVar("_Group")


class Adder(ABC):
    """Making one raises InputError if no test can be added, so that no search is wasted."""

    def __init__(self, context: Context, problem: Problem) -> None:
        self._context, self._problem = context, problem

    def add(self, tests: Sequence[SmallTest]) -> list[str]:
        """Add the tests, and return their names. A failure is only a warning, so that the input is
        still shown. No snapshot of the problem may be open meanwhile."""
        names = self._add_all(tests)
        if names and any(test.is_unconfirmed for test in tests):
            self._context.progress.warn(
                msg(
                    "No other accepted program confirms the reference on what was added: {names}. "
                    "Check the input and the answer against the statement.",
                    names=", ".join(names),
                )
            )
        return names

    @abstractmethod
    def _add_all(self, tests: Sequence[SmallTest]) -> list[str]:
        """Add those that can be added, warn of the others, and return the new names."""

    def _require_writable(self, folder: Path) -> None:
        if folder_to_write(folder, self._context.cache) != folder:
            raise InputError(
                msg(
                    "{path} is read-only, so no test can be added. Use a copy: grader init DIR",
                    path=folder,
                )
            )

    def _group_for(
        self, test: SmallTest, models: Mapping[str, TestCase], validators: Validators
    ) -> str | None:
        """Return the first group under whose settings the test is valid, or warn."""
        for group, like in models.items():
            is_valid = partial(validators.accept, given=test.input, like=like)
            if self._context.pool.submit(is_valid).result():
                return group
        self._context.progress.warn(
            msg("The input is not valid in {group}, so it was not added.", group=", ".join(models))
        )
        return None


def groups_to_try(groups: Mapping[str, _Group], named: str | None, path: Path) -> dict[str, _Group]:
    """Return the groups that a new test may go in: the one `named`, or the secret ones."""
    if named is None:
        secret = {name: groups[name] for name in sorted(groups) if name.startswith(SECRET)}
        return secret or dict(groups)
    for name in (named, f"{SECRET}/{named}"):
        if name in groups:
            return {name: groups[name]}
    raise InputError(
        msg(
            "{path} has no group '{name}'.{hint} Its groups are: {known}.",
            path=path,
            name=named,
            hint=suggestion(named, groups),
            known=", ".join(groups),
        )
    )
