"""The fit and its wording, on given times."""

import math
import random
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.explaining.data import ExplanationData
from grader.explaining.slowness.growth import Growth, fit, next_size
from grader.explaining.slowness.growth_words import growth_advice
from grader.explaining.slowness.scaling import Scaling
from grader.explaining.slowness.series import TimedSeries
from grader.explaining.slowness.timed_runs import TimedRuns
from grader.model.results import CaseResult, Verdict
from support import LANGUAGES, submission_of, write

FLOOR_S, CAP_S = 0.012, 0.7


def surveyed(seconds, largest, seed):
    """Choose sizes as a real survey does, with a tenth of noise."""
    rng, times = random.Random(seed), {2: 0.0}
    while size := next_size(times, largest, FLOOR_S, CAP_S):
        taken = seconds(size) * rng.uniform(0.95, 1.05) + rng.uniform(0, 0.001)
        times[size] = taken if taken < CAP_S else math.inf
    assert sum(min(each, CAP_S) for each in times.values()) < 6
    return fit(times, FLOOR_S)


@pytest.mark.parametrize(
    ("seconds", "largest", "is_exponential", "rate"),
    [
        (lambda n: n * 3e-6, 10**6, False, 1),
        (lambda n: n * 1e-9, 10**15, False, 1),
        (lambda n: n * math.log2(n) * 2e-7, 10**6, False, 1),
        (lambda n: n**0.5 * 1e-8, 10**18, False, 0.5),
        (lambda n: n**1.5 * 1e-7, 10**6, False, 1.5),
        (lambda n: n**2 * 4e-9, 10**5, False, 2),
        (lambda n: n**3 * 5e-8, 2000, False, 3),
        (lambda n: 1.618**n * 1e-7, 90, True, 1.618),
        (lambda n: 2**n * 1e-9, 60, True, 2),
    ],
)
def test_each_kind_of_growth_is_told_apart(seconds, largest, is_exponential, rate):
    for seed in range(20):
        growth = surveyed(seconds, largest, seed)
        assert (growth.is_exponential, growth.rate) == (is_exponential, pytest.approx(rate, 0.1))
        if not is_exponential:
            assert 0.5 < growth.seconds_at(largest) / seconds(largest) < 2


@pytest.mark.parametrize(
    "times",
    [
        {10: 0.1, 20: 0.4},
        {10: 0.3, 100: 0.31, 1000: 0.33, 10000: 0.4},
        {10: 0.02, 20: 0.5, 40: 0.1, 80: 0.9},
        {5: math.inf, 10: 0.02, 20: 0.08, 40: 0.32},
        {10: 0.02, 20: 0.08, 40: 0.32, 80: 0.001},
        {10: 0.02, 20: 0.08, 40: 0.32, 1000: 0.9},
        {10**18: 0.02, 10**18 + 1: 0.08, 10**18 + 2: 0.32},
    ],
)
def test_nothing_is_said_of_times_that_fit_nothing(times):
    assert fit(times, FLOOR_S) is None


@pytest.mark.parametrize(
    ("rate", "scaling", "expected"),
    [
        (2, {"largest": 10_000}, "Doubling N makes it about four times slower; the largest test would take about 40 s, and the limit is 1 s. Look for a method"),
        (1, {"largest": 3000}, "about 1.3 s, and the limit is 1 s. No method that reads the whole input"),
        (1, {"largest": 10**6, "input_grows": False}, "about 7 minutes, and the limit is 1 s. Look for a method"),
        (3, {"largest": 10**5, "passed_the_largest": True}, "eight times slower; an input as large as the largest test could take about 5 days"),
        (1.5, {"largest": 10**4, "is_in_bytes": True}, "length makes it about 2.8 times slower; the largest test would take about 10 s"),
        (1.62, {"largest": 1005}, "Each 1 added to N makes it about 1.6 times slower; the largest test would take about 5 s"),
        (1.62, {"largest": 1020}, "would take more than 6 minutes"),
        (1.62, {"largest": 10**400}, "would take more than a year"),
    ],
)  # fmt: skip
def test_the_forecast_is_rounded_honestly(rate, scaling, expected):
    growth = Growth(is_exponential=rate == 1.62, rate=rate, size=1000, seconds=0.42)
    advice = growth_advice(Scaling(growth=growth, start_up_s=0.01, **scaling), 1.0)
    assert expected in str(advice.text)


def test_growth_is_measured_where_the_problem_has_no_solution(session, stack, monkeypatch):
    for n in (3, 5, 40, 3000):
        write(f"tests/{n}.in", f"{n}\n{' '.join(str(i * i % 97) for i in range(n))}\n")
        write(f"tests/{n}.out", "1\n")
    data = ExplanationData(session, stack.enter_context(session.open(session.read(Path("tests")))))
    submission = submission_of("pass\n", LANGUAGES["python"])
    built = session.pool.submit(lambda box: data.judge.build(box, submission)).result()
    runs = TimedRuns(data, submission, built, 60, Path.cwd())

    def quadratic(case, cpu_s):
        seconds = 0.01 + (int(Path(case.input).read_text().split()[0]) / 1000) ** 2
        verdict = Verdict.AC if seconds < cpu_s else Verdict.TLE
        return SimpleNamespace(result=CaseResult(name=case.name, verdict=verdict, cpu_s=seconds))

    monkeypatch.setattr(runs, "run", quadratic)
    series = TimedSeries(runs, data.shape(), data.cases[-1])
    growth = series.measure(3, 3000)
    assert growth.rate == pytest.approx(2, 0.1)
    assert series.compare_with_reference(growth).growth is None
