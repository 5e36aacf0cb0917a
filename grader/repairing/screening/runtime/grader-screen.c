/* Runs the variants of a C or C++ program, in the sandbox, each in a new process. It is linked with
 * -Wl,--wrap=main,--wrap=system. ../worker.py has the protocol.
 *
 * It makes its system calls by number, since a student's program may define `read` or `write`. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MOST_PROBES 65536
#define TICK_US 1000
#define MOST_IDLE_TICKS 300 /* on which it has used no time, as when it waits for ever */

static unsigned char before_main[MOST_PROBES];
int grader_variant;
unsigned char *grader_lines = before_main;
int __real_main(int count, char **arguments, char **environment);
/* Runs a whole copy of the program, if the variant is one. */
int grader_run_copy(int variant, char **arguments) __attribute__((weak));

static int requests, replies;
static long limit_us;
static unsigned char *timed_out; /* shared with the candidate's process */
static char buffer[1 << 16], signal_stack[1 << 16];
static size_t unread_at, unread_end;

/* As for system("pause"): a shell would take longer than the run. */
int __wrap_system(const char *command) { return 0; }

static void leave(int status) { syscall(SYS_exit_group, status); }

static int opened(const char *name, int flags) { return syscall(SYS_openat, AT_FDCWD, name, flags, 0600); }

static void send_all(int fd, const char *data, long size) {
    for (long sent; size > 0; data += sent, size -= sent)
        if ((sent = syscall(SYS_write, fd, data, size)) < 0) leave(1);
}

static size_t unread(void) {
    if (unread_at == unread_end) {
        long got = syscall(SYS_read, requests, buffer, sizeof buffer);
        if (got <= 0) leave(0);
        unread_at = 0, unread_end = got;
    }
    return unread_end - unread_at;
}

static void put(const char *name, size_t size) {
    int fd = opened(name, O_WRONLY | O_CREAT | O_TRUNC);
    for (size_t piece; size; size -= piece, unread_at += piece) {
        piece = unread() < size ? unread() : size;
        send_all(fd, buffer + unread_at, piece);
    }
    syscall(SYS_close, fd);
}

/* A timer of processor time would tick only every 4 ms, so a real one looks at that clock. */
static void on_tick(int number) {
    static long last_us, idle_ticks;
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &now);
    long used_us = now.tv_sec * 1000000 + now.tv_nsec / 1000;
    idle_ticks = used_us - last_us < TICK_US / 10 ? idle_ticks + 1 : 0;
    last_us = used_us;
    if (used_us > limit_us || idle_ticks > MOST_IDLE_TICKS) leave(*timed_out = 1);
}

/* The runner's frames would otherwise be what an unset variable holds. */
static int run_main(char **arguments, char **environment) {
    void *skipped = __builtin_alloca(0x4000);
    int status = grader_variant < 0 ? grader_run_copy(grader_variant, arguments) : __real_main(1, arguments, environment);
    __asm__ __volatile__("" : : "r"(skipped) : "memory");
    return status;
}

static void become_candidate(const char *input, int output, long most_bytes) {
    struct rlimit size = {most_bytes, most_bytes};
    struct itimerval ticks = {{0, TICK_US}, {limit_us / 1000000, limit_us % 1000000}};
    syscall(SYS_close, requests);
    syscall(SYS_close, replies);
    syscall(SYS_close, 0);
    opened(input, O_RDONLY);
    syscall(SYS_dup3, output, 1, 0);
    setrlimit(RLIMIT_FSIZE, &size);
    setitimer(ITIMER_REAL, &ticks, NULL);
}

static const char *ending_of(int status) {
    if (WIFEXITED(status)) return !WEXITSTATUS(status) ? "returned" : *timed_out ? "timeout" : "exited";
    return WTERMSIG(status) == SIGXFSZ ? "flooded" : "crashed";
}

static long cpu_us(const struct rusage *used) {
    return (used->ru_utime.tv_sec + used->ru_stime.tv_sec) * 1000000 + used->ru_utime.tv_usec + used->ru_stime.tv_usec;
}

/* What a run that does nothing costs. It grows with the build, as each copy's globals are destroyed. */
static long overhead_us(void) {
    struct rusage used = {0};
    int child = fork();
    if (!child) {
        limit_us = 1000000;
        become_candidate("/dev/null", 2, 0);
        exit(0);
    }
    syscall(SYS_wait4, child, NULL, 0, &used);
    return cpu_us(&used);
}

static void report(int child, int output, int covers) {
    static char line[100], reached[7 * MOST_PROBES], piece[1 << 16];
    int status = 0, listed = 0;
    struct rusage used;
    syscall(SYS_wait4, child, &status, 0, &used);
    for (int probe = 0; covers && probe < MOST_PROBES; probe++)
        if (grader_lines[probe]) listed += sprintf(reached + listed, "%d ", probe);
    if (covers) reached[listed++] = ' ';
    long size = syscall(SYS_lseek, output, 0L, SEEK_END);
    send_all(replies, line, sprintf(line, "%s %ld %ld %d\n", ending_of(status), cpu_us(&used), size, listed));
    for (long at = 0, got; at < size; at += got) {
        if ((got = syscall(SYS_pread64, output, piece, sizeof piece, at)) <= 0) leave(1);
        send_all(replies, piece, got < size - at ? got : size - at);
    }
    send_all(replies, reached, listed);
}

int __wrap_main(int count, char **arguments, char **environment) {
    static char line[400], name[200];
    stack_t own = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigaltstack(&own, NULL);
    sigaction(SIGALRM, &action, NULL);
    requests = syscall(SYS_dup, 0), replies = syscall(SYS_dup, 1);
    syscall(SYS_dup3, opened("/dev/null", O_WRONLY), 2, 0);
    /* What is written here outlives a crash. */
    int shared = opened(".lines", O_RDWR | O_CREAT);
    syscall(SYS_ftruncate, shared, MOST_PROBES + 1L);
    grader_lines = mmap(NULL, MOST_PROBES + 1, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0);
    timed_out = grader_lines + MOST_PROBES;
    long spare_us = 2 * overhead_us();
    for (;;) {
        size_t length = 0;
        long size;
        int covers;
        while (unread() && (line[length] = buffer[unread_at++]) != '\n' && length + 1 < sizeof line) length++;
        line[length] = 0;
        if (sscanf(line, "put %199s %ld", name, &size) == 2) {
            put(name, size);
            continue;
        }
        if (sscanf(line, "run %*s %d %199s %ld %ld %d", &grader_variant, name, &limit_us, &size, &covers) != 5) return 1;
        if (covers) memcpy(grader_lines, before_main, MOST_PROBES);
        *timed_out = 0;
        limit_us += spare_us;
        int output = opened(".output", O_RDWR | O_CREAT | O_TRUNC), child = fork();
        if (child < 0) return 1;
        if (!child) {
            become_candidate(name, output, size);
            return run_main(arguments, environment);
        }
        report(child, output, covers);
        syscall(SYS_close, output);
    }
}
