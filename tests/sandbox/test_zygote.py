"""A run that is a fork of a zygote has what a new start would, and leaves nothing to the next."""

import os
import platform
import signal
import subprocess

import psutil
import pytest
from msgspec import structs

from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, Stop, Tier
from grader.storage.files import anonymous_file
from support import c_program, wait_for, write

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="Only x86-64 forks runs.")

# Its environment says what to do before the fork point, and its input what to do after it.
PROGRAM = c_program(
    r"""
    char before[16] = {0}, name[64], order[16] = {0}, byte = 0;
    strcpy(before, getenv("BEFORE"));
    pid_t first = getpid();
    pthread_t thread;
    int file = open(getenv("FILE"), O_RDONLY);
    lseek(file, 1, SEEK_SET);
    pthread_mutex_lock(&lock);
    pthread_create(&thread, 0, count, 0);
    if (!strcmp(before, "read")) read(0, &byte, 1);
    if (!strcmp(before, "print")) write(1, "!", 1);
    if (!strcmp(before, "write")) close(creat("left", 0600));
    if (!strcmp(before, "pipe")) pipe((int[2]){0});
    if (!strcmp(before, "share")) mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    close(open("/dev/null", O_RDONLY));
    scanf("%15s", order);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, 0);
    read(file, &byte, 1);
    printf("%s %d %c %d", order, runs, byte, access("made", F_OK));
    close(creat("made", 0600));
    fflush(stdout);
    if (!strcmp(order, "exit")) return 3;
    if (!strcmp(order, "abort")) abort();
    if (!strcmp(order, "spin")) for (time_t end = time(0) + 5; time(0) < end;) {}
    if (!strcmp(order, "grow")) for (int i = 0; i < 300; i++) memset(kept = malloc(1 << 20), 1, 1 << 20);
    if (!strcmp(order, "self")) return fscanf(fopen("/proc/self/stat", "r"), "%d", &first) != 1 || first != getpid();
    if (!strcmp(order, "child")) {
        FILE *own = fork() ? 0 : fopen("/proc/self/stat", "r");
        if (own) return fscanf(own, "%d", &first) != 1 || first != getpid();
        return wait(&first) > 0 && first;
    }
    if (!strcmp(order, "touch")) {
        struct rlimit none = {0, 0};
        sprintf(name, "/proc/%d/mem", first);
        return !kill(first, SIGKILL) + 2 * (open(name, O_WRONLY) >= 0) + 4 * !prlimit(first, RLIMIT_CORE, &none, 0)
            + 8 * (setsid() >= 0) + 16 * (syscall(SYS_clone, FORK_FLAGS, 0, 0, &first, 0) >= 0);
    }
    """,
    """
    #define FORK_FLAGS (CLONE_PARENT | CLONE_PTRACE | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD)
    int runs;
    void *volatile kept;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    void *count(void *_) { pthread_mutex_lock(&lock); runs++; return 0; }
    """,
)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zygote")
    write(folder / "text", "abc")
    source = write(folder / "main.c", PROGRAM)
    subprocess.run(["gcc", "-w", "-pthread", source, "-o", folder / "main"], check=True)
    return Command(
        argv=("{program}/main",),
        environment=(("BEFORE", ""), ("FILE", "{program}/text")),
        program=folder,
        cpu_s=0.2,
        wall_s=5,
        memory_bytes=64 << 20,
        output_bytes=1 << 20,
        scratch_bytes=1 << 20,
        fork_at="/dev/null",
    )


@pytest.fixture
def box(isolating_tier):
    sandbox = Sandbox(Tier(isolating_tier))
    yield sandbox
    sandbox.close()


def ran(box, command, order):
    with anonymous_file() as output:
        run_result = box.run(command, [order.encode()], output)
        output.seek(0)
        return run_result, output.read().decode()


def zygote_of(box):
    [zygote] = (p for p in psutil.Process(box.launcher_pid).children(True) if p.name() == "main")
    return zygote


def test_each_fork_has_its_own_input_memory_threads_and_files(box, command):
    for order, status, number, stopped in [
        ("first", 0, None, None),
        ("exit", 3, None, None),
        ("abort", None, signal.SIGABRT, None),
        ("spin", None, signal.SIGKILL, Stop.CPU),
        ("self", 0, None, None),
        ("last", 0, None, None),
    ]:
        run_result, printed = ran(box, command, order)
        assert printed == f"{order} 1 b -1"
        assert (run_result.exit_code, run_result.signal) == (status, number)
        assert run_result.stopped is stopped
        assert run_result.memory_kib >= run_result.zygote_kib > 0
        assert run_result.cpu_s > run_result.zygote_cpu_s > 0


def test_a_fork_s_child_is_not_shown_its_parent_as_itself(box, command):
    run_result, _ = ran(box, structs.replace(command, forks=True), "child")
    assert (run_result.exit_code, bool(run_result.zygote_kib)) == (0, True)


def test_a_fork_is_held_to_the_memory_limit(box, command):
    run_result, _ = ran(box, structs.replace(command, cpu_s=5), "grow")
    assert run_result.zygote_kib
    assert run_result.memory_kib > 64 << 10


def test_a_fork_cannot_reach_its_zygote_or_make_the_launcher_s_calls(box, command):
    assert ran(box, command, "touch")[0].exit_code == 0
    assert {os.readlink(f"/proc/{zygote_of(box).pid}/fd/{fd}") for fd in range(3)} == {"/dev/null"}
    assert ran(box, command, "next")[0].zygote_kib


@pytest.mark.parametrize("before", ["read", "print", "write", "pipe", "share"])
def test_a_start_that_a_fork_could_not_repeat_is_made_for_each_run(before, box, command):
    command = structs.replace(command, environment=(*command.environment, ("BEFORE", before)))
    expected = ran(box, structs.replace(command, fork_at=""), "test")[1]
    for _ in range(2):
        run_result, printed = ran(box, command, "test")
        assert (run_result.exit_code, run_result.zygote_kib, printed) == (0, 0, expected)


def test_a_zygote_that_is_killed_costs_no_run(box, command):
    ran(box, command, "first")
    zygote_of(box).kill()
    run_result, printed = ran(box, command, "second")
    assert (run_result.exit_code, printed) == (0, "second 1 b -1")


@pytest.mark.parametrize("end", ["another command", "close", "kill"])
def test_a_zygote_ends_with_its_command_or_its_launcher(end, box, command):
    ran(box, command, "first")
    zygote = zygote_of(box)
    if end == "another command":
        ran(box, structs.replace(command, fork_at=""), "second")
    elif end == "close":
        box.close()
    else:
        os.kill(box.launcher_pid, signal.SIGKILL)
    assert wait_for(lambda: not zygote.is_running() or zygote.status() == psutil.STATUS_ZOMBIE)
