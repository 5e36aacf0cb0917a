"""The rows of the report."""

from collections.abc import Callable
from dataclasses import astuple, dataclass

HEADING = (
    "| section | work | grader | baseline | ratio | target | result |\n"
    "| --- | --- | ---: | ---: | ---: | ---: | --- |"
)


@dataclass(frozen=True)
class Row:
    work: str
    ours: str = ""
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    result: str = ""


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def mebibytes(kib: float) -> str:
    return f"{kib / 1024:.1f} MiB"


def outcome(met: bool) -> str:
    return "met" if met else "**missed**"


def compare(
    work: str,
    ours: float,
    baseline: float,
    target: float | None = None,
    show: Callable[[float], str] = duration,
) -> Row:
    if min(ours, baseline) <= 0:  # a difference of two times can be
        return Row(work, result="lost in the noise")
    ratio = ours / baseline
    judged = () if target is None else (f"{target:.3g}", outcome(ratio <= target))
    return Row(work, show(ours), show(baseline), f"{ratio:.2f}", *judged)


def line(section: str, row: Row) -> str:
    return f"| {' | '.join((section, *astuple(row)))} |"
