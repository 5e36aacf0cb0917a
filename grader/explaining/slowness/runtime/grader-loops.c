/* Counts the turns of a program's loops, and reports them as loop_reports.py describes.
 * It is compiled with the student's flags, as C or as C++. System calls are made by number, since
 * students have variables called `open` and `write`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SLOTS 4096
#define TICK_US 40000
#define SIGNALS_A_TICK 4
#define TURNS_A_CHECK 16384
#define WATCHED_TURNS 20000
#define WATCHED_BYTES (48L << 20)
#define SETTLING_TURNS 4
#define READS_AT_THE_END 200

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long __attribute__((may_alias)) word;
extern char __data_start[], _end[], _DYNAMIC[] __attribute__((weak));
extern void *__libc_stack_end;

struct loop {
    const char *file;
    long line, entries, turns;
    long old_entries, old_turns; /* At the last tick. */
};

/* Kept apart from the program's own memory, which is searched for a repeat. */
static volatile struct counts {
    struct loop loops[SLOTS];
    long report, ticks, watched, looks, bytes, reads_at_the_end;
    long last_tick_ms, is_checking;
    struct timespec now;
    word stack, rest;
    char *heap;
} *all;

static void say(const char *event, long slot) {
    char text[400];
    volatile struct loop *loop = &all->loops[slot];
    int size = snprintf(text, sizeof text, "@%s %ld %ld %ld %ld %.200s\n", event, slot,
                        loop->entries, loop->turns, loop->line, loop->file);
    syscall(SYS_write, all->report, text, size);
}

static void tick(void) {
    long slot, ticks = ++all->ticks;
    for (slot = 0; slot < SLOTS; slot++) {
        volatile struct loop *loop = &all->loops[slot];
        if (!loop->file || loop->turns == loop->old_turns) continue;
        say("loop", slot);
        if (loop->entries == loop->old_entries && all->watched < 0 && !(ticks & (ticks - 1))) {
            all->looks = all->bytes = all->reads_at_the_end = 0;
            all->watched = slot;
        }
        loop->old_entries = loop->entries;
        loop->old_turns = loop->turns;
    }
    syscall(SYS_write, all->report, "@tick\n", 6);
}

/* Tick if it is time. The timer only samples the CPU time, and on a busy machine can miss most of
 * it. So the exact clock decides, and quick loops read it without waiting for the signal. */
__attribute__((noinline)) static void check_clock(int unused) {
    long now_ms;
    (void)unused;
    if (all->is_checking) return;
    all->is_checking = 1;
    syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &all->now);
    now_ms = all->now.tv_sec * 1000 + all->now.tv_nsec / 1000000;
    if (now_ms - all->last_tick_ms >= TICK_US / 1000) {
        all->last_tick_ms = now_ms;
        tick();
    }
    all->is_checking = 0;
}

static word hash(word sum, const void *from, const void *to) {
    const word *at = (const word *)((word)from & ~(sizeof(word) - 1));
    all->bytes += (const char *)to - (const char *)from;
    if (from > to || all->bytes > WATCHED_BYTES) {
        all->watched = -1;
        return 0;
    }
    for (; at < (const word *)to; at++) {
        sum = (sum ^ *at) * 0x9E3779B97F4A7C15UL;
        sum ^= sum >> 29;
    }
    return sum;
}

static word hash_of_the_rest(void) {
    /* A shared library's variables and a large allocation lie elsewhere. */
    if (_DYNAMIC || mallinfo().hblks) all->watched = -1;
    return hash(hash(syscall(SYS_lseek, 0, 0, SEEK_CUR), __data_start, _end), all->heap, sbrk(0));
}

static void conclude(const char *event, long slot) {
    say(event, slot);
    syscall(SYS_exit_group, 0);
}

/* Clear the end-of-file flag, to see whether each turn sets it again. If one does not, put it back. */
static int may_be_reading_at_the_end(long slot) {
    if (all->looks) return 0;
    if (!feof(stdin)) {
        if (all->reads_at_the_end) stdin->_flags |= _IO_EOF_SEEN;
        return 0;
    }
    if (++all->reads_at_the_end == READS_AT_THE_END) conclude("end-of-input", slot);
    clearerr(stdin);
    return 1;
}

__attribute__((noinline)) static void compare(long slot) {
    word stack;
    if (may_be_reading_at_the_end(slot)) return;
    __fpurge(stdout); /* What it has printed is no part of its state. */
    if (++all->looks < SETTLING_TURNS) return;
    stack = hash(0, __builtin_frame_address(0), __libc_stack_end);
    if (all->looks == SETTLING_TURNS) {
        all->stack = stack;
        all->rest = hash_of_the_rest();
    } else if (stack == all->stack && hash_of_the_rest() == all->rest && all->watched == slot) {
        conclude("repeats", slot);
    }
    if (all->looks > WATCHED_TURNS) all->watched = -1;
}

__attribute__((noinline)) static int look(long slot) {
    __builtin_unwind_init(); /* Puts the registers on the stack. */
    compare(slot);
    __asm__ volatile("" ::: "memory"); /* They must stay there during the call. */
    return 0;
}

int __grader_count_entry(int slot, const char *file, int line) {
    volatile struct loop *loop = &all->loops[slot &= SLOTS - 1];
    loop->line = line;
    loop->file = file;
    loop->entries++;
    if (all->watched == slot) all->watched = -1;
    return 0;
}

int __grader_count_turn(int slot) {
    long turns = ++all->loops[slot &= SLOTS - 1].turns;
    if (all->watched == slot) return look(slot);
    if (turns % TURNS_A_CHECK == 0) check_clock(0);
    return 0;
}

__attribute__((constructor(101))) static void start(void) {
    struct itimerval every = {{0, TICK_US / SIGNALS_A_TICK}, {0, TICK_US / SIGNALS_A_TICK}};
    struct sigaction action;
    long nowhere = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
    all = (struct counts *)mmap(0, sizeof *all, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    all->watched = -1;
    all->heap = (char *)sbrk(0) - mallinfo().arena;
    all->report = syscall(SYS_dup, 2);
    /* Endless printing must neither end the run nor bury the report. */
    syscall(SYS_dup3, nowhere, 1, 0);
    syscall(SYS_dup3, nowhere, 2, 0);
    memset(&action, 0, sizeof action);
    action.sa_handler = check_clock;
    action.sa_flags = SA_RESTART;
    sigaction(SIGPROF, &action, 0);
    setitimer(ITIMER_PROF, &every, 0);
}

#ifdef __cplusplus
}
#endif
