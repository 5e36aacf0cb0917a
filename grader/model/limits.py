"""What a program may use."""

from msgspec import Struct

KIB = 1 << 10
MIB = 1 << 20
MIN_SECONDS = 0.001
MAX_SECONDS = 86_400
MAX_MIB = 1 << 20


class Limits(Struct, frozen=True, kw_only=True):
    """A problem's limits. The names and units are those of `limits` in problem.yaml."""

    time_limit: float
    memory: int
    output: int
    code: int
    compilation_time: float
    compilation_memory: int
    validation_time: float
    validation_memory: int
    validation_output: int


class Allowance(Struct, frozen=True, kw_only=True):
    """What a problem grants to one language beyond its limits."""

    time_factor: float = 1.0
    extra_time_s: float = 0.0
    extra_memory_mib: int = 0


class RunLimits(Struct, frozen=True, kw_only=True):
    """The limits in force for one submission, with its language's allowance."""

    time_s: float
    memory_mib: int


def with_allowance(limits: Limits, allowance: Allowance | None) -> RunLimits:
    extra = allowance or Allowance()
    return RunLimits(
        time_s=round(limits.time_limit * extra.time_factor + extra.extra_time_s, 6),
        memory_mib=limits.memory + extra.extra_memory_mib,
    )
