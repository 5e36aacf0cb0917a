"""Checks of the options that several commands share."""

import os
from pathlib import Path

from msgspec import structs

from grader.model.errors import InputError, not_among
from grader.model.explanation import BUDGET_S
from grader.model.limits import MAX_MIB, MAX_SECONDS, MIN_SECONDS
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.sandbox.command import ISOLATION_CHOICES, Tier
from grader.workspace.folders import Workspace

PathLike = str | os.PathLike[str]


def with_limits(problem: Problem, seconds: float | None, mib: int | None) -> Problem:
    limits = problem.limits
    if seconds is not None:
        require_between("--time-limit", seconds, MIN_SECONDS, MAX_SECONDS)
        limits = structs.replace(limits, time_limit=float(seconds))
    if mib is not None:
        require_between("--memory-limit", mib, 1, MAX_MIB)
        limits = structs.replace(limits, memory=int(mib))
    given = {key for key, value in (("time_limit", seconds), ("memory", mib)) if value is not None}
    return structs.replace(problem, limits=limits, unstated=problem.unstated - given)


def explaining_budget(explain: bool, seconds: float | None) -> float:
    if seconds is None:
        return BUDGET_S
    if not explain:
        raise InputError(
            msg("--budget is for use with --explain or --repair. Add one, or remove it.")
        )
    require_between("--budget", seconds, MIN_SECONDS, MAX_SECONDS)
    return seconds


def require_cluster_for(keys: Path | None, cluster: str | None) -> None:
    if keys and not cluster:
        raise InputError(msg("--keys is for use with --cluster. Add that, or remove it."))


def wanted_tier(workspace: Workspace, isolation: str | None) -> Tier | None:
    if isolation is None:
        return workspace.settings.isolation
    if isolation not in ISOLATION_CHOICES:
        raise InputError(not_among(ISOLATION_CHOICES, "isolation", isolation))
    return None if isolation == "auto" else Tier(isolation)


def require_between(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:  # Written so that it refuses NaN too.
        raise InputError(
            msg(
                "{name} must be from {low} to {high}, not {found}.",
                name=name,
                low=str(low),
                high=str(high),
                found=str(value),
            )
        )
