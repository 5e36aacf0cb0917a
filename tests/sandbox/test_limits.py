"""The measures are the program's own, and what they would miss is capped."""

import statistics
from pathlib import Path

import pytest

from support import C_SUM, c_program, edit, judge_text, make_problem

BURN = (
    "static void *burn(void *ms) { struct timespec t;"
    " do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);"
    " while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)ms); return 0; }"
)
TOUCH = (
    "static void *touch(void *mib) { volatile char *p = malloc((long)mib << 20);"
    " for (long i = 0; i < (long)mib << 20; i += 4096) p[i] = 1; return 0; }"
)


def judge_c(problem, tier, body, **options):
    return judge_text(problem, "c", c_program(body, BURN + TOUCH), isolation=tier, **options)


@pytest.fixture
def nine_tests(tmp_path):
    return make_problem(tmp_path / "nine", {f"secret/{n}": ("1 2\n", "3\n") for n in range(9)})


def test_time_is_within_2_ms_of_the_program_s_own_clock(tier, nine_tests):
    result = judge_c(nine_tests, tier, f"while (clock() < 30000) {{}} {C_SUM}")
    assert 0.029 <= statistics.median(test.cpu_s for test in result.tests) <= 0.0315


@pytest.mark.parametrize("mib", [0, 100])
def test_memory_is_within_2_mib(mib, tier, problem):
    ballast = bytearray(b"x") * (150 << 20)  # A child of this process would inherit its peak.
    [test] = judge_c(problem, tier, f"touch((void *){mib}); {C_SUM}").tests
    assert mib * 1024 < test.memory_kib <= (mib + 2) * 1024 < len(ballast) // 1024


def test_the_time_of_all_threads_counts(tier, problem):
    body = (
        "pthread_t t[4]; for (int i = 0; i < 4; i++) pthread_create(t + i, 0, burn, (void *)150);"
        f"for (int i = 0; i < 4; i++) pthread_join(t[i], 0); {C_SUM}"
    )
    assert judge_c(problem, tier, body, time_limit=0.3).verdict == "TLE"


def test_a_busy_program_is_stopped_soon_after_its_limit(tier, problem):
    body = f"{C_SUM} fclose(stdout); signal(SIGXCPU, SIG_IGN); burn((void *)20000);"
    [test] = judge_c(problem, tier, body, time_limit=0.1).tests
    assert test.verdict == "TLE"
    assert test.cpu_s < 1


def test_a_sleeping_program_meets_the_wall_limit(tier, problem):
    result = judge_c(problem, tier, "sleep(30);", time_limit=0.1)
    assert result.verdict == "TLE"
    assert "sleeping" in str(result.message)


def test_a_growing_program_is_stopped_near_its_limit(tier, problem):
    [test] = judge_c(problem, tier, "touch((void *)1500);", memory_limit=32).tests
    assert test.verdict == "MLE"
    assert test.memory_kib < 1000 * 1024


def test_a_peak_between_two_looks_counts(tier, problem):
    assert judge_c(problem, tier, f"touch((void *)5); {C_SUM}", memory_limit=4).verdict == "MLE"


def test_memory_is_watched_after_the_first_thread_exits(isolating_tier, problem):
    body = "pthread_t t; pthread_create(&t, 0, touch, (void *)1500); pthread_exit(0);"
    [test] = judge_c(problem, isolating_tier, body, memory_limit=32).tests
    assert test.verdict == "MLE"
    assert test.memory_kib < 1000 * 1024


def test_children_count_where_they_are_allowed(problem):
    hog = f"if (!fork()) {{ touch((void *)200); sleep(9); }} wait(0); {C_SUM}"
    assert judge_c(problem, "none", hog, memory_limit=64).verdict == "MLE"
    busy = f"if (!fork()) {{ burn((void *)600); _exit(0); }} wait(0); {C_SUM}"
    assert judge_c(problem, "none", busy, time_limit=0.3).verdict == "TLE"


def test_shared_memory_that_leaves_the_resident_set_counts(isolating_tier, problem):
    body = (
        "for (int i = 0; i < 20; i++) {"
        " char *p = mmap(0, 16 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);"
        f" memset(p, 1, 16 << 20); madvise(p, 16 << 20, MADV_DONTNEED); }} {C_SUM}"
    )
    assert judge_c(problem, isolating_tier, body, memory_limit=64).verdict == "MLE"


def test_page_tables_count(isolating_tier, problem):
    body = (
        "volatile char *p = mmap(0, 1L << 37, 1, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);"
        "madvise((void *)p, 1L << 37, MADV_NOHUGEPAGE);"
        f"for (long i = 0; i < 1L << 37; i += 2 << 20) p[i]; usleep(100000); {C_SUM}"
    )
    assert judge_c(problem, isolating_tier, body, memory_limit=32).verdict == "MLE"


def test_threads_and_pipes_are_capped(isolating_tier, problem):
    body = (
        "int threads = 0, pipes = 0, ends[2]; pthread_t t;"
        "while (threads < 600 && !pthread_create(&t, 0, (void *(*)(void *))pause, 0)) threads++;"
        "while (pipes < 600 && !pipe(ends)) pipes++;"
        f"if (threads != 255 || pipes > 64) return 1; {C_SUM}"
    )
    assert judge_c(problem, isolating_tier, body).verdict == "AC"


def test_threads_that_have_ended_do_not_count(isolating_tier, problem):
    body = (
        "for (int i = 0; i < 600; i++) { pthread_t t;"
        f" if (pthread_create(&t, 0, burn, 0)) return 1; pthread_join(t, 0); }} {C_SUM}"
    )
    assert judge_c(problem, isolating_tier, body).verdict == "AC"


@pytest.mark.parametrize(
    "opening",
    [
        "if (i) name[0] = 0; else fd = creat(name, 0600);",
        "fd = creat(name, 0600);",
        "fd = creat(name, 0600); unlink(name);",
    ],
    ids=["one file", "many files", "unlinked files"],
)
def test_the_scratch_folder_is_capped(opening, isolating_tier, problem):
    body = (
        "static char block[8 << 20]; int fd;"
        f'for (int i = 0; i < 40; i++) {{ char name[9]; sprintf(name, "%d", i); {opening}'
        f" if (write(fd, block, sizeof block) < 0) return 1; usleep(5000); }} {C_SUM}"
    )
    assert judge_c(problem, isolating_tier, body).verdict in (
        "OLE",
        "RTE" if "unlink" in opening else "OLE",
    )


@pytest.mark.parametrize(("extra", "verdict"), [(0, "AC"), (1, "OLE")])
def test_the_output_limit_is_exact(extra, verdict, tier, problem):
    body = f"{C_SUM} for (int i = 2; i < (1 << 20) + {extra}; i++) putchar(' ');"
    assert judge_c(problem, tier, body).verdict == verdict


def test_stderr_keeps_its_end_and_never_fails_a_run(tier, problem):
    chatter = 'for (int i = 0; i < 50000; i++) fprintf(stderr, "%99d\\n", i);'
    assert judge_c(problem, tier, chatter + C_SUM).verdict == "AC"
    [test] = judge_c(problem, tier, chatter + "return 1;").tests
    assert test.stderr.split()[-3:] == ["49997", "49998", "49999"]


def test_abort_and_signals_work_as_usual(tier, problem):
    assert "aborted" in str(judge_c(problem, tier, f"{C_SUM} abort();").message)
    assert "signal 15" in str(judge_c(problem, tier, f"{C_SUM} raise(SIGTERM);").message)


@pytest.mark.parametrize(
    ("limit", "program", "words"),
    [
        ("compilation_memory: 64", '#include "/dev/urandom"\n' * 50, None),
        ("compilation_memory: 20", "#include <bits/stdc++.h>\nint main() {}", "memory limit"),
        ("compilation_memory: 12", "int main() {}", "memory limit"),  # It ends between two checks.
        ("compilation_time: 0.05", "#include <bits/stdc++.h>\nint main() {}", "time limit"),
        ("code: 1", 'asm(".data; .fill 300000000, 1, 1"); int main() {}', "output limit"),
    ],
    ids=["endless include", "memory", "short peak", "time", "output"],
)
def test_a_compiler_past_its_limits_is_ce(limit, program, words, isolating_tier, problem):
    edit(problem / "problem.yaml", "limits:", f"limits:\n  {limit}")
    result = judge_text(problem, "cpp", program, isolation=isolating_tier)
    assert result.verdict == "CE"
    assert words is None or words in str(result.message)


def test_a_run_near_the_limit_is_repeated(problem, tmp_path):
    def judged(first_ms, later_ms):
        log = Path(tmp_path, f"runs-{first_ms}-{later_ms}")
        body = (
            f'int first = access("{log}", F_OK); FILE *log = fopen("{log}", "a"); fputc(1, log);'
            f"fclose(log); burn((void *)(first ? {first_ms}L : {later_ms}L)); {C_SUM}"
        )
        return judge_c(problem, "none", body, time_limit=0.4).verdict, log.stat().st_size

    assert judged(420, 10) == ("AC", 2)
    assert judged(420, 420) == ("TLE", 3)
    assert judged(600, 10) == ("TLE", 1)
    assert judged(350, 350) == ("AC", 1)
