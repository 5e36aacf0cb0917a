/* Starting a runtime once for all the runs of one command; docs/sandbox.md gives the design.
 *
 * The command is run as usual, but on no test, and is stopped for good as it is about to open the
 * path `fork_at`. That process, the zygote, runs no instruction of its own again. Each run is a fork
 * of it, which is given the test's streams and goes on from that same system call. So a run has the
 * memory that a new start would have, and the zygote's filter, Landlock rules and limits. */
#pragma once
#include "launcher.h"

#if CAN_FORK_RUNS
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#define MOST_ZYGOTE_THREADS 32
#define MOST_ZYGOTE_FILES 32
#define VECTOR_REGISTERS 0x202 /* NT_X86_XSTATE */
/* As glibc's fork, but that the child is the launcher's, which traces it. */
#define FORK_FLAGS (CLONE_PARENT | CLONE_PTRACE | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD)

struct stopped_thread {
    pid_t id;
    struct user_regs_struct registers; /* with which it makes again any call that it was in */
    uint64_t blocked_signals;
    size_t vector_size;
    char vector_registers[12288];
};

/* A descriptor of a process, and one of ours for what it is to hold. */
struct gift { int theirs, ours, flags; };

struct zygote {
    char *command; /* of the request that it was last tried for */
    size_t command_size;
    struct child child; /* as it was when it stopped. Its pid is 0 if there is none. */
    int64_t cpu_us, memory_kib;
    bool file_refused;
    uint64_t call_at;   /* the address of a `syscall` instruction */
    uint64_t id_offset; /* from a thread's pointer to where the C library keeps its number */
    int thread_count, file_count;
    struct { int fd, flags; off_t offset; } files[MOST_ZYGOTE_FILES]; /* but for the streams */
    struct stopped_thread threads[MOST_ZYGOTE_THREADS];               /* the first is the leader */
};

/* zygote.c */
void choose_zygote(struct launcher *, const struct request *, bool may_start);
void end_zygote(struct zygote *);
void kill_traced(pid_t);

/* snapshot.c */
bool is_at_fork_point(const struct call *);
void take_snapshot(struct zygote *, const struct call *);

/* fork.c */
bool fork_run(struct launcher *, const int streams[3], struct child *);

/* inject.c */
int next_stop(pid_t thread);
bool give_files(int gate, uint64_t notice, const struct gift *, int count);
long inject_call(const struct zygote *, pid_t thread, const uint64_t call[6], const struct gift *, int count);
#endif
