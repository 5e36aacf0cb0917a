/* The launcher: one long-lived process that starts every run of one worker.
 * docs/sandbox.md gives the design; grader/sandbox/connection.py is the other end. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

/* -DPORTABLE builds on Linux what other systems get: the `none` tier, from POSIX alone. */
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__)) && !defined(PORTABLE)
#define CAN_ISOLATE 1
#include <linux/seccomp.h>
#else
#define CAN_ISOLATE 0
#endif

#if CAN_ISOLATE && defined(__x86_64__)
#define CAN_RESTART_CALLS 1
#include <sys/user.h>
#else
#define CAN_RESTART_CALLS 0 /* ARM64 keeps an interrupted call's result where a tracer cannot change it. */
#endif

#define CAN_FORK_RUNS CAN_RESTART_CALLS /* Both need to set a process's registers. */

#define MAX_TASKS 256
#define MAX_PROCESSES 64 /* of a submission that forks */
#define MAX_DESCRIPTORS 128
#define MAX_SCRATCH_FILES 8192
#define STDERR_HALF 32768
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

enum tier { NAMESPACES, LANDLOCK, NONE };

struct launcher {
    enum tier tier;
    int judge;              /* the socket */
    int child_ended;        /* readable after SIGCHLD */
    int null;               /* /dev/null, kept on 0, 1 and 2 between runs */
    int scratch;            /* the folder in which programs start */
    char folder[PATH_MAX];  /* our own folder on the host */
    int host_mounts;        /* namespaces: the mount namespace from which views are cut */
    char *view;             /* namespaces: the rules of the view that is mounted now */
    int64_t scratch_size;   /* namespaces: the size of the tmpfs now */
    int landlock_abi;
    bool gate_refused;      /* the kernel gives no seccomp listener here */
    bool reads_callers;     /* we may read a program's memory, and so answer its calls on files */
    struct zygote *zygote;  /* see zygote.h for this and the next */
    bool forks_refused;
};

struct request {
    char *text;
    const char *action;
    const char *command; /* `text` from the first argument on: all that a start depends on */
    size_t command_size;
    const char *fork_at; /* the path before whose opening a start is the same for all tests, or "" */
    struct zygote *becomes; /* set for the run that goes only so far */
    char **argv, **envp;
    char **rules; /* what the program may see: a letter (see view.py), then a path */
    int64_t cpu_us, wall_us, memory, output, scratch;
    int64_t skipped_sleep_us; /* so much of its sleeping may be left out */
    int64_t sleep_wall_us;    /* more wall time, for sleeps that cannot be left out */
    bool children, keep;
    bool forks;  /* it may start a few processes and, unlike with `children`, loses no other guard */
    bool shell;  /* its forks are counted afterwards: a signal fails one that waits at the gate */
    bool direct; /* the sink is a pipe to another program, and the program writes to it itself */
    bool on_terminal; /* the input and the sink are one terminal, which is stderr too */
    int input, sink;
};

struct outcome {
    int status;
    int64_t cpu_us, wall_us, memory_kib, output;
    const char *stopped; /* the limit for which we killed it, or "" */
    const char *refused; /* what the sandbox would not do for it (see RefusedCall in command.py), or "" */
    int64_t paused_us;   /* time for which the launcher or the whole machine stood still */
    int64_t zygote_us, zygote_kib; /* of a fork: what its zygote used. The other figures leave that out. */
    bool allocation_refused, scratch_full, wrote_files, disk_full, killed_from_outside, file_refused;
    char errors[2 * STDERR_HALF]; /* the start of stderr, then a ring that holds its end */
    int64_t errors_seen;
};

/* The processor time of each process at one census. */
struct clocks {
    int count;
    struct { pid_t pid; int64_t us; } of[2 * MAX_PROCESSES];
};

#if CAN_RESTART_CALLS
/* A write that a traced thread is about to finish; see restart.c. */
struct short_write {
    pid_t thread;
    bool begun;                        /* the call that writes the rest */
    struct user_regs_struct registers; /* as the first part left them */
};
#endif

struct child {
    pid_t pid;
    int gate;         /* the seccomp listener, or -1 */
    int64_t setup_us; /* CPU time that was ours, before exec */
    int tasks;        /* at least the number of its live threads */
    int processes;    /* the same for its processes, where it `forks` */
    int socket_pairs; /* made so far, where it `forks` */
    bool has_family;  /* it may have more than one process */
    bool traced;      /* some of its threads are; see trace.c for this and the next three */
    bool set_child_action, discards_children, was_stopped;
#if CAN_RESTART_CALLS
    struct { int count; struct short_write of[MAX_PROCESSES]; } short_writes;
#endif
    int lifeline[2];  /* a pipe whose closing kills its processes, or -1 */
    int64_t shared;   /* bytes of shared memory granted */
    int64_t skipped_sleep_us;
    bool overslept;       /* it asked for more sleep than is for effect */
    struct clocks clocks; /* at the last census */
    int64_t sampled_us;   /* all the processor time that any census has seen */
    const char *refused, *last_open;
    bool called_system, made_forbidden_call, signalled_itself;
    const char *failed_step;
    int failed_errno;
    uint64_t thread_id_at; /* where the C library keeps the first thread's number */
    bool at_fork_point, is_fork;
};

struct usage {
    int64_t cpu_us, memory_kib, unlinked_bytes;
    int tasks, processes;
    const struct stat *input; /* while counting unlinked files: the one to leave out */
    struct { int count; ino_t of[MAX_DESCRIPTORS]; } unlinked; /* those counted already */
};

static inline int64_t clock_us(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) ? 0 : now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000;
}

/* The kernel's own limit on processor time, for processes that would outlive a killed launcher. */
static inline rlim_t backstop_s(const struct request *request) { return request->cpu_us / 1000000 + 2; }

static inline bool can_fork(const struct launcher *self) {
    return CAN_FORK_RUNS && self->reads_callers && !self->gate_refused && !self->forks_refused;
}

/* protocol.c */
bool receive_request(const struct launcher *, struct request *);
void release_request(struct request *);
void send_line(const struct launcher *, int fd, const char *format, ...);
void send_outcome(const struct launcher *, const struct outcome *);
_Noreturn void fail(const struct launcher *, const char *step);
#define MUST(launcher, call, step) ((call) < 0 ? fail(launcher, step) : (void)0)

/* spawn.c */
void spawn(struct launcher *, const struct request *, int out, int err, struct child *);

/* watch.c */
void supervise_run(struct launcher *, const struct request *, struct outcome *);

/* streams.c */
void open_pipe(const struct launcher *, int ends[2]);
int64_t drain_output(int pipe, const struct request *, struct outcome *);
int64_t drain_errors(int pipe, struct outcome *);

/* scratch.c */
int empty_folder(int folder);
bool is_empty(int folder);
int64_t scratch_bytes(const struct launcher *);
bool disk_is_full(const struct launcher *);

#if CAN_ISOLATE
/* namespaces.c */
void enter_namespaces(struct launcher *);
void mount_view(struct launcher *, const struct request *);

/* landlock.c */
int landlock_abi(void);
bool is_own_proc_file(const char *path);
int restrict_files(const struct launcher *, const struct request *);

/* seccomp.c */
int restrict_calls(struct launcher *, const struct request *, struct child *);
bool is_forbidden(int number);
bool may_wait_at_gate(int number);

/* A system call that waits at the gate. */
struct call {
    const struct launcher *launcher;
    const struct request *request;
    struct child *child;
    struct outcome *seen;
    struct seccomp_notif notice;
};
#define PROCEED INT64_MIN /* the answer that leaves a call to the kernel */
#define RESULT(call) ({ long result_ = (call); result_ < 0 ? -errno : result_; })

/* gate.c */
int64_t refuse(const struct call *, const char *what, int error);
int64_t admit_task(const struct call *);
void answer_gate(const struct launcher *, const struct request *, struct child *, struct outcome *);
const char *refusal_of(const struct child *);

/* family.c */
void tie_to_launcher(const struct launcher *, struct child *);
void untie_from_launcher(struct child *);
int64_t admit_fork(const struct call *);
int64_t admit_socket_pair(const struct call *);
int64_t admit_signal(const struct call *, pid_t target, int number);

/* trace.c */
int64_t admit_timer(const struct call *);
int64_t admit_child_action(const struct call *, uint64_t action_at);
void trace_before_fork(const struct call *);
void trace_before_signal(struct child *, pid_t target, int number);
pid_t wait_for_traced(struct child *, pid_t which, int *status, int options, struct rusage *);

/* restart.c. Each returns whether the thread must stop at its next system call. */
#define STOPPED_AT_CALL (SIGTRAP | 0x80)
#if CAN_RESTART_CALLS
bool restart_call(struct child *, pid_t thread, int signal);
bool follow_write(struct child *, pid_t thread, int status);
#endif

/* sleep.c */
int64_t skip_sleep(const struct call *, clockid_t, int flags, uint64_t time_at);

/* files.c */
bool redirects_paths(const struct launcher *, const struct request *);
static inline bool confines_truncate(const struct launcher *self) { return self->tier == NAMESPACES || self->landlock_abi >= 3; }
int64_t answer_file_call(const struct call *);

/* caller.c */
struct path {
    int folder;             /* the caller's descriptor at which a relative path starts */
    const char *redirected; /* its name within the scratch folder, if it starts with /tmp or /dev/shm */
    char text[PATH_MAX];
};
enum place { HIDDEN, SHOWN, SCRATCH_ITSELF, IN_SCRATCH };
static inline const char *link_to_descriptor(char *name, int fd) { return sprintf(name, "/proc/self/fd/%d", fd), name; }
#define LINK_TO(fd) link_to_descriptor((char[32]){0}, fd)
bool can_read_callers(void);
int read_memory(const struct call *, uint64_t address, void *into, size_t size);
int write_memory(const struct call *, uint64_t address, void *from, size_t size);
int read_path(const struct call *, int folder, uint64_t address, struct path *);
bool is_under(const char *path, const char *folder);
bool holds_what_is_shown(const struct launcher *, const struct request *, const char *path);
int open_in_scratch(const struct call *, const char *name, int flags, int mode);
int own_descriptor(const struct path *);
int locate(const struct call *, const struct path *, int flags);
int locate_parent(const struct call *, struct path *, const char **name);
enum place place_of_path(const struct call *, const char *path);
enum place place_of_file(const struct call *, int fd);

/* census.c */
typedef void visitor(pid_t pid, void *total);
bool read_text(char *text, size_t size, const char *format, pid_t, pid_t thread);
int64_t field(const char *status, const char *name);
void add_memory(pid_t, void *usage);
void visit_processes(const struct child *, visitor *, void *total);
void visit_threads(pid_t, visitor *, void *total);
bool visit_descriptors(pid_t, visitor *, void *total);
struct usage take_census(const struct launcher *, const struct request *, const struct child *);
void sample_clocks(struct child *);
int64_t queued_us(const struct child *);
int64_t own_queued_us(void);
bool is_held_up(const struct request *, const struct child *);
bool ignores_signals(pid_t, uint64_t mask);
bool handles_signal(pid_t, int number);
void kill_orphans(void);

/* shares.c */
int64_t memory_without_repeats(const struct request *, const struct child *);
#endif
