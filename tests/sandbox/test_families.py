"""In an exercise a program may start processes. They are bounded, counted, confined and ended."""

import os
import subprocess
from pathlib import Path

import psutil
import pytest

from support import C_SUM, PYTHON_SUM, c_program, judge_text, make_exercise, write

SETTINGS = "limits: {time_limit: 0.3, memory: 128}\ntests: [{input: 1 2, output: 3}]\n"
TOUCH = "volatile char *p = malloc(60 << 20); for (int k = 0; k < 60 << 20; k += 4096) p[k] = 1;"
SPIN = "while (clock() < CLOCKS_PER_SEC / 8);"
WAIT = "while (wait(0) > 0);"


def judged(language, text, tier, time_limit=3):
    exercise = make_exercise(Path("ex"), SETTINGS.replace("0.3", str(time_limit)), None)
    return judge_text(exercise, language, text, isolation=tier)


def test_multiprocessing(tier):
    text = """
from multiprocessing import Pool, Process, Queue, Value
from concurrent.futures import ProcessPoolExecutor
with Pool() as pool: a, b = pool.map(int, input().split())
with ProcessPoolExecutor(2) as pool: a = pool.submit(abs, a).result()
queue, value = Queue(), Value("i", b)
child = Process(target=lambda: queue.put(a + value.value))
child.start(); print(queue.get()); child.join()
"""
    result = judged("python", text, tier)
    assert result.verdict == "AC", result.tests[0].stderr


@pytest.mark.parametrize("method", ["fork", "forkserver"])
def test_a_manager(method, tier):
    text = f"""
import multiprocessing as m
def put(shared, lock, number):
    with lock: shared.append([number] * 50000)
if __name__ == "__main__":
    m.set_start_method({method!r})
    with m.Manager() as manager, m.Pool(2) as pool:
        shared, lock = manager.list(), manager.Lock()
        pool.starmap(put, [(shared, lock, int(word)) for word in input().split()])
        print(sum(each[-1] for each in shared))
"""
    result = judged("python", text, tier)
    assert (result.verdict, result.tests[0].stderr) == ("AC", "")


@pytest.mark.parametrize("first", ["", "signal(SIGCHLD, SIG_IGN);"])
def test_the_time_of_all_is_added(first, isolating_tier):
    body = f"{first} for (int i = 0; i < 4; i++) if (fork()) wait(0); else {{ {SPIN} _exit(0); }}"
    assert judged("c", c_program(body + C_SUM), isolating_tier, 0.3).verdict == "TLE"


@pytest.mark.parametrize(
    "first",
    [
        "signal(SIGCHLD, SIG_IGN);",
        "sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, 0);",
        "if (fork()) { wait(0); return 0; } signal(SIGCHLD, SIG_IGN);",
    ],
)
def test_the_time_of_brief_children_that_are_discarded_is_added(first, isolating_tier):
    spin = "while (clock() < CLOCKS_PER_SEC / 1000);"
    body = f"{first} for (int i = 0; i < 300; i++) if (fork()) wait(0); else {{ {spin} _exit(0); }}"
    assert judged("c", c_program(body + C_SUM), isolating_tier).tests[0].cpu_s >= 0.3


@pytest.mark.parametrize("action", ["SIG_IGN", "(void (*)(int))getpid"])
def test_the_time_of_a_traced_child_counts_once(action, isolating_tier):
    body = (
        f"signal(SIGCHLD, {action}); if (!fork()) {{ if (!fork()) {{ {SPIN} }} {WAIT} _exit(0); }}"
    )
    assert (
        0.125 <= judged("c", c_program(body + WAIT + C_SUM), isolating_tier).tests[0].cpu_s < 0.24
    )


def test_an_unlinked_file_that_they_share_counts_once(isolating_tier):
    body = (
        "FILE *f = tmpfile(); static char block[1 << 20];"
        "for (int i = 0; i < 20; i++) write(fileno(f), block, sizeof block);"
        f"for (int i = 0; i < 9; i++) if (!fork()) {{ usleep(99999); _exit(0); }} {WAIT}"
    )
    assert judged("c", c_program(body + C_SUM), isolating_tier).verdict == "AC"


def test_the_memory_of_all_is_added(isolating_tier):
    body = f"for (int i = 0; i < 3; i++) if (!fork()) {{ {TOUCH} sleep(3); _exit(0); }} {WAIT}"
    assert judged("c", c_program(body + C_SUM), isolating_tier).verdict == "MLE"


def test_a_page_that_they_share_counts_once(isolating_tier):
    body = f"{TOUCH} for (int i = 0; i < 3; i++) if (!fork()) {{ usleep(99999); _exit(0); }} {WAIT}"
    assert judged("c", c_program(body + C_SUM), isolating_tier).verdict == "AC"


def test_memory_that_is_lent_by_vfork_counts_once(isolating_tier):
    body = f"{TOUCH} {{ {TOUCH} }} if (!vfork()) {{ usleep(99999); _exit(0); }} {WAIT}"
    assert judged("c", c_program(body + C_SUM), isolating_tier).verdict == "AC"


@pytest.mark.parametrize("first", ["", "signal(SIGCHLD, SIG_IGN);"], ids=["untraced", "traced"])
def test_their_number_is_bounded_and_none_is_left(first, isolating_tier):
    name = f"kin{os.getpid()}"
    body = (
        f'{first} prctl(PR_SET_NAME, "{name}"); int made = 0; for (int i = 0; i < 80; i++) {{'
        "int pid = fork(); if (!pid) { setsid(); sleep(20); _exit(0); } made += pid > 0; }"
        f"if (made == 63) {{ {C_SUM} }}"
    )
    assert judged("c", c_program(body), isolating_tier).verdict == "AC"
    assert not [each for each in psutil.process_iter(["name"]) if each.info["name"] == name]


def test_a_child_that_is_not_waited_for_may_answer(isolating_tier):
    body = f"if (!fork()) {{ while (getppid() == getsid(0)); {C_SUM} }}"
    assert judged("c", c_program(body), isolating_tier).verdict == "AC"


def test_a_child_is_confined_like_its_parent(isolating_tier):
    decoy = str(write(Path("sources/other.py").absolute(), "decoy"))
    with subprocess.Popen(["sleep", "30"]) as bystander:
        text = f"""
import os
if os.fork(): os.wait(); os._exit(0)
for attempt in ["open({decoy!r})", "os.stat({decoy!r})", "os.chmod({decoy!r}, 0o644)", "os.open({decoy!r}, os.O_PATH)",
                "os.kill({bystander.pid}, 0)", "os.setsid()", "os.setpgid(0, 0)"]:
    try: eval(attempt); print(attempt)
    except OSError: pass
os.kill(os.getpid(), 0); open("/tmp/own", "w")
{PYTHON_SUM}"""
        result = judged("python", text, isolating_tier)
        bystander.kill()
    assert result.verdict == "AC", result.message
