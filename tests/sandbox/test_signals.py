"""In an exercise, signals work as they do outside the sandbox, and fail no call that it watches."""

import platform
from pathlib import Path

import pytest

from support import C_SUM, PYTHON_SUM, c_program, judge_text, make_exercise

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="calls are not restarted")

HANDLER = """
#include <sys/epoll.h>
#include <sys/time.h>
volatile int seen;
void note(int number) { seen = 1; }
void handle(int number) { sigaction(number, &(struct sigaction){.sa_handler = note}, 0); }
"""
CALLS = """
for (int i = 0; i < 300; i++) {
    int pid = fork(), fd = open("file", O_CREAT | O_WRONLY, 0600);
    if (!pid) _exit(0);
    if (pid < 0 || fd < 0 || close(fd) || kill(getpid(), 0)) abort();
    if (i % 8 == 7) for (int k = 0; k < 8; k++) while (wait(0) < 0);
}
"""
SOURCES = {
    "children": "handle(SIGCHLD);",
    "a timer": "handle(SIGALRM); ualarm(500, 500);",
    "another process": "handle(SIGUSR1); int parent = getpid();"
    "if (!fork()) for (int i = 0; i < 5000 && !kill(parent, SIGUSR1); i++) usleep(200);",
}


def judged(language, text, tier, time_limit=5):
    settings = f"limits: {{time_limit: {time_limit}}}\ntests: [{{input: 1 2, output: 3}}]\n"
    return judge_text(make_exercise(Path("ex"), settings, None), language, text, isolation=tier)


@pytest.mark.parametrize("source", SOURCES)
def test_a_signal_fails_no_call(source, isolating_tier):
    body = f"{SOURCES[source]} {CALLS} if (seen) {{ {C_SUM} }}"
    assert judged("c", c_program(body, HANDLER), isolating_tier).verdict == "AC"


def test_pipelines_threads_and_a_python_handler(isolating_tier):
    text = f"""
import os, signal, subprocess, threading
signal.signal(signal.SIGCHLD, lambda *_: None)
def work():
    for _ in range(15): subprocess.run("true | true | true | true > f", shell=True, check=True)
    os.stat("f"); done.append(1)
done, threads = [], [threading.Thread(target=work) for _ in range(2)]
for each in threads: each.start()
for each in threads: each.join()
assert len(done) == 2
{PYTHON_SUM}"""
    result = judged("python", text, isolating_tier)
    assert result.verdict == "AC", result.tests[0].stderr


@pytest.mark.parametrize(
    "check",
    [
        "handle(SIGALRM); ualarm(9999, 9999); int p[2]; pipe(p); ok = read(p[0], &ok, 1) < 0;",
        "alarm(9); if (!fork()) { usleep(9999); _exit(0); } struct epoll_event e;"
        "ok = !epoll_wait(epoll_create(1), &e, 1, 50);",
        "handle(SIGCHLD); int s, pid = fork(); if (!pid) { raise(SIGSTOP); _exit(7); }"
        "while (waitpid(pid, &s, WUNTRACED) < 0); usleep(20000);"
        "ok = WIFSTOPPED(s) && !waitpid(pid, &s, WNOHANG); kill(pid, SIGCONT);"
        "while (wait(&s) < 0); ok &= WEXITSTATUS(s) == 7;",
    ],
    ids=["a read is interrupted", "an ignored signal is not felt", "a child stops and goes on"],
)
def test_tracing_changes_nothing_else(check, isolating_tier):
    body = f"int ok; {check} if (ok) {{ {C_SUM} }}"
    assert judged("c", c_program(body, HANDLER), isolating_tier).verdict == "AC"


@pytest.mark.parametrize(
    ("ending", "verdict"), [("for (;;) raise(SIGUSR1);", "TLE"), ("abort();", "RTE")]
)
def test_a_traced_program_with_threads_is_ended(ending, verdict, isolating_tier):
    body = "handle(SIGUSR1); alarm(60); pthread_t t; pthread_create(&t, 0, (void *(*)(void *))pause, 0);"
    assert judged("c", c_program(body + ending, HANDLER), isolating_tier, 0.2).verdict == verdict


# The reader lets three children end, one after another, while the writer waits for room.
LARGE_WRITE = """
static unsigned char data[1 << 20];
int ends[2], turns[2], status;
for (int i = 0; i < sizeof data; i++) data[i] = i % 251;
{channel}; pipe(turns);
for (int i = 0; i < 3; i++) if (!fork()) {{ close(ends[0]); read(turns[0], data, 1); _exit(0); }}
int reader = fork();
if (!reader) {{
    close(ends[1]);
    for (int got = 0, count; got < {wanted}; got += count) {{
        unsigned char part[1 << 16];
        if ((count = read(ends[0], part, sizeof part)) <= 0 || memcmp(part, data + got, count)) abort();
        if (got < 3 << 16) {{ usleep(9999); write(turns[1], "", 1); usleep(9999); }}
    }}
    _exit(0);
}}
close(ends[0]);
long written = {call};
if (written {expected} sizeof data && written > 0 && waitpid(reader, &status, 0) && !status)
"""
WHOLE = {
    "channel": "pipe(ends)",
    "call": "write(ends[1], data, sizeof data)",
    "wanted": "sizeof data",
    "expected": "==",
}
WRITES = {
    "a pipe": ("alarm(60);", {}),
    "a socket": ("alarm(60);", {"channel": "socketpair(AF_UNIX, SOCK_STREAM, 0, ends)",
                                "call": "send(ends[1], data, sizeof data, 0)"}),
    "the reader leaves": ("alarm(60); signal(SIGPIPE, SIG_IGN);", {"wanted": "4 << 16", "expected": "<"}),
    "a handler cuts it short": ("handle(SIGCHLD);", {"wanted": "1", "expected": "<"}),
}  # fmt: skip


@pytest.mark.parametrize("name", WRITES)
def test_a_large_write_while_children_end(name, isolating_tier):
    first, changes = WRITES[name]
    body = f"{first} {LARGE_WRITE.format_map(WHOLE | changes)} {{ {C_SUM} }}"
    source = c_program(body, "#include <sys/socket.h>" + HANDLER)
    assert judged("c", source, isolating_tier).verdict == "AC"


def test_a_signal_to_a_process_with_threads_that_calls_exec(isolating_tier):
    body = f"""
    handle(SIGWINCH);
    for (int round = 0; round < 30; round++) {{
        int pid = fork();
        if (!pid) {{
            pthread_t t;
            for (int i = 0; i < 8; i++) pthread_create(&t, 0, idle, 0);
            usleep(round * 100);
            execlp("true", "true", NULL);
            abort();
        }}
        while (!waitpid(pid, 0, WNOHANG)) kill(pid, SIGWINCH), usleep(50);
    }}
    {C_SUM}"""
    idle = "void *idle(void *_) { for (;;) pause(); }"
    assert judged("c", c_program(body, HANDLER + idle), isolating_tier).verdict == "AC"
