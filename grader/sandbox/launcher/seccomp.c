/* The system-call filter, the same in both isolating tiers so that verdicts are the same. */
#include "zygote.h"

#if CAN_ISOLATE
#include "calls.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <sched.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#ifdef __x86_64__
#define NATIVE_ABI AUDIT_ARCH_X86_64
#else
#define NATIVE_ABI AUDIT_ARCH_AARCH64
#endif
#define CALLS 448 /* from here up all fail, the x32 ABI's among them */
/* WAIT_KILLABLE_RECV, from Linux 5.19: no signal restarts a call that we have begun to make. */
#define FINISH_ANSWERED_CALLS (1 << 5)
#define ALLOW SECCOMP_RET_ALLOW
#define REFUSE(error) (SECCOMP_RET_ERRNO | (error))
#define LOW(n) (offsetof(struct seccomp_data, args) + 8 * (n))
#define HIGH(n) (LOW(n) + 4)
#define NEW_NAMESPACES                                                                            \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | \
     CLONE_NEWNET)

/* BPF jumps only forward, so the filter is written from its end: each function below puts an
 * instruction in front of those that it leads to, and returns its place. */
struct filter {
    struct sock_filter code[512];
    int first;
};

static int put(struct filter *f, struct sock_filter instruction) {
    if (!f->first) abort();
    f->code[--f->first] = instruction;
    return f->first;
}

static int give(struct filter *f, uint32_t action) { return put(f, (struct sock_filter)BPF_STMT(BPF_RET, action)); }

static int branch(struct filter *f, int test, uint32_t value, int yes, int no) {
    if (yes - f->first > 255 || no - f->first > 255) abort();
    return put(f, (struct sock_filter)BPF_JUMP(BPF_JMP | test, value, yes - f->first, no - f->first));
}

static int load(struct filter *f, uint32_t offset) {
    return put(f, (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset));
}

static int when(struct filter *f, uint32_t offset, int test, uint32_t value, int yes, int no) {
    branch(f, test, value, yes, no);
    return load(f, offset);
}

static int when_among(struct filter *f, uint32_t offset, const uint32_t *values, size_t count, int yes, int no) {
    while (count--) no = branch(f, BPF_JEQ, values[count], yes, no);
    return load(f, offset);
}
#define AMONG(f, offset, yes, no, ...) \
    when_among(f, offset, (uint32_t[]){__VA_ARGS__}, COUNT(((uint32_t[]){__VA_ARGS__})), yes, no)

/* A binary search over runs of calls that lead to the same place. */
static int dispatch(struct filter *f, const int *starts, int count, const int *places) {
    if (count == 1) return places[*starts];
    int half = count / 2, above = dispatch(f, starts + half, count - half, places);
    return branch(f, BPF_JGE, starts[half], above, dispatch(f, starts, half, places));
}

#define SEND(calls, place) \
    for (size_t i = 0, target = (place); i < COUNT(calls); i++) to[calls[i]] = target

/* `to` holds the place that each call leads to. `ask` is the gate, or `allow` where there is none. */
static void guard_files(struct filter *f, const struct launcher *self, const struct request *request, int *to,
                        int allow, int forbid, int ask) {
    bool answered = ask != allow && self->reads_callers, redirected = answered && redirects_paths(self, request);
    if (redirected) SEND(LOOKUP_CALLS, ask);
    if (answered && !request->children) SEND(FOLDER_CALLS, ask);
    SEND(METADATA_CALLS, self->tier == NAMESPACES && !redirected ? allow : answered ? ask : forbid);
    to[SYS_truncate] = redirected ? ask : confines_truncate(self) ? allow : forbid;

    int opening = answered && !request->children ? ask : allow;
    for (int flags = 1; flags <= 2; flags++) {
        /* Before its third version, Landlock lets O_TRUNC empty a file that may only be read. */
        int reading = when(f, LOW(flags), BPF_JSET, O_TRUNC, forbid, opening);
        /* Landlock lets any file be opened for neither reading nor writing, as O_PATH and
         * O_WRONLY | O_RDWR do. fstat or lseek would then give its size. */
        int writing = when(f, LOW(flags), BPF_JSET, O_RDWR, forbid, opening);
        int checked = when(f, LOW(flags), BPF_JSET, O_WRONLY, writing,
                           when(f, LOW(flags), BPF_JSET, O_RDWR, opening, reading));
        if (!request->children) checked = when(f, LOW(flags), BPF_JSET, O_PATH, forbid, checked);
        if (flags == 2) to[SYS_openat] = checked;
#ifdef __x86_64__
        else to[SYS_open] = checked, to[SYS_creat] = opening;
#endif
    }
}

#if CAN_FORK_RUNS
/* A zygote's filter serves its forks too, so the gate decides whether a process names itself. It
 * also gets the calls that fork.c needs. */
static void fit_to_forks(struct filter *f, int *to, int allow, int ask) {
    to[SYS_kill] = to[SYS_tkill] = to[SYS_tgkill] = to[SYS_rt_sigqueueinfo] = to[SYS_rt_tgsigqueueinfo] = ask;
    to[SYS_prlimit64] = when(f, LOW(0), BPF_JEQ, 0, allow, ask);
    to[SYS_set_tid_address] = ask;
    to[SYS_clone] = when(f, LOW(0), BPF_JEQ, FORK_FLAGS, ask, to[SYS_clone]);
}
#endif

static void build(struct filter *f, const struct launcher *self, const struct request *request, bool gated) {
    f->first = COUNT(f->code);
    int allow = give(f, ALLOW), forbid = give(f, REFUSE(EPERM)), unknown = give(f, REFUSE(ENOSYS));
    int no_memory = give(f, REFUSE(ENOMEM)), no_process = give(f, REFUSE(EAGAIN));
    int ask = gated ? give(f, SECCOMP_RET_USER_NOTIF) : allow, to[CALLS + 1];
    for (int call = 0; call <= CALLS; call++) to[call] = unknown;
    SEND(FREE_CALLS, allow);
    SEND(FORBIDDEN_CALLS, gated && !request->children ? ask : forbid);
    SEND(IGNORED_CALLS, give(f, REFUSE(0)));
    SEND(UNSUPPORTED_CALLS, give(f, REFUSE(EOPNOTSUPP)));
    SEND(SHARING_CALLS, gated ? ask : unknown);
    to[SYS_socket] = gated && !request->shell ? ask : forbid;

    /* A thread must share the descriptor table, which caps the pipes. */
    int process = request->shell ? allow : gated || request->children ? ask : no_process;
    int thread = when(f, LOW(0), BPF_JSET, CLONE_FILES, ask, forbid);
    int task = when(f, LOW(0), BPF_JSET, CLONE_THREAD, thread, process);
    uint32_t escapes = NEW_NAMESPACES | CLONE_PARENT | (request->forks ? CLONE_UNTRACED : 0);
    to[SYS_clone] = when(f, LOW(0), BPF_JSET, escapes, forbid, task);

    uint32_t vast = request->memory < UINT32_MAX ? request->memory : UINT32_MAX;
    int sized = when(f, HIGH(1), BPF_JEQ, 0, when(f, LOW(1), BPF_JGT, vast, ask, allow), ask);
    int private = when(f, LOW(2), BPF_JSET, PROT_WRITE, sized, allow);
    int anonymous = when(f, LOW(3), BPF_JSET, MAP_SHARED, gated ? ask : no_memory, private);
    int ordinary = when(f, LOW(3), BPF_JSET, MAP_ANONYMOUS, anonymous, allow);
    to[SYS_mmap] = when(f, LOW(3), BPF_JSET, MAP_HUGETLB, no_memory, ordinary);

    /* A family of processes may signal at will where the kernel confines its signals. */
    bool confined = self->tier == NAMESPACES || self->landlock_abi >= 6;
    for (int number = 1; number <= 2; number++) { /* the argument that holds the signal */
        int noted = request->children ? allow : AMONG(f, LOW(number), ask, allow, SIGKILL, SIGTERM, SIGSTOP);
        int other = request->forks && gated ? ask : forbid;
        int own = request->children && confined ? allow : AMONG(f, LOW(0), noted, other, 0, getpid());
        if (number == 1) to[SYS_kill] = to[SYS_tkill] = to[SYS_rt_sigqueueinfo] = own;
        else to[SYS_tgkill] = to[SYS_rt_tgsigqueueinfo] = own;
    }
    if (request->forks && gated && self->reads_callers) { /* trace.c must know of a signal before it can come. */
        if (CAN_RESTART_CALLS) {
            to[SYS_kill] = to[SYS_rt_sigqueueinfo] = ask;
            SEND(TIMER_CALLS, ask);
        }
        int sets = when(f, LOW(1), BPF_JEQ, 0, when(f, HIGH(1), BPF_JEQ, 0, allow, ask), ask);
        to[SYS_rt_sigaction] = when(f, LOW(0), BPF_JEQ, SIGCHLD, sets, allow);
    }
    to[SYS_prlimit64] = AMONG(f, LOW(0), allow, forbid, 0, getpid());
#if CAN_FORK_RUNS
    if (request->becomes && gated) fit_to_forks(f, to, allow, ask);
#endif
    to[SYS_prctl] = AMONG(f, LOW(0), allow, forbid, PR_SET_NAME, PR_GET_NAME, PR_GET_DUMPABLE);
    to[SYS_fcntl] = AMONG(f, LOW(1), allow, forbid, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL,
                          F_SETFL, F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW,
                          F_GETPIPE_SZ);
    to[SYS_ioctl] = AMONG(f, LOW(1), allow, give(f, REFUSE(ENOTTY)), FIONREAD, FIONBIO, FIOCLEX, FIONCLEX);

    /* A datagram socket could send to any address, even when it is one of a pair. */
    int connected = when(f, LOW(1), BPF_JSET, 0xf & ~SOCK_SEQPACKET, forbid, request->forks ? ask : allow);
    to[SYS_socketpair] = when(f, LOW(0), BPF_JEQ, AF_UNIX, connected, forbid);

    if (request->skipped_sleep_us && self->reads_callers) to[SYS_nanosleep] = to[SYS_clock_nanosleep] = ask;

    guard_files(f, self, request, to, allow, forbid, ask);
#ifdef __x86_64__
    to[SYS_fork] = to[SYS_vfork] = process;
#endif

    int starts[CALLS + 1], runs = 0;
    for (int call = 0; call <= CALLS; call++)
        if (!call || to[call] != to[call - 1]) starts[runs++] = call;
    dispatch(f, starts, runs, to);
    int native = load(f, offsetof(struct seccomp_data, nr));
    when(f, offsetof(struct seccomp_data, arch), BPF_JEQ, NATIVE_ABI, native, give(f, SECCOMP_RET_KILL_PROCESS));
}

static bool is_listed(int number, const short *calls, size_t count) {
    while (count--)
        if (calls[count] == number) return true;
    return false;
}
#define IS_IN(calls) is_listed(number, calls, COUNT(calls))

bool is_forbidden(int number) { return IS_IN(FORBIDDEN_CALLS); }

bool may_wait_at_gate(int number) {
    return IS_IN(FORBIDDEN_CALLS) || IS_IN(SHARING_CALLS) || IS_IN(METADATA_CALLS) || IS_IN(LOOKUP_CALLS) ||
           IS_IN(FOLDER_CALLS) || IS_IN(TIMER_CALLS) || IS_IN(OTHER_GATED_CALLS);
}

/* Runs in the child. There is one listener to a chain of filters, and WSL2 and some containers hold
 * it already; the census then caps the tasks, and shared memory is refused. */
int restrict_calls(struct launcher *self, const struct request *request, struct child *child) {
    struct filter filter;
    bool gated = !self->gate_refused;
    build(&filter, self, request, gated);
    struct sock_fprog program = {COUNT(filter.code) - filter.first, filter.code + filter.first};
    /* Without SPEC_ALLOW, kernels before 5.16 slow a filtered program down. */
    int flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW | (gated ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
    if (!gated) return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    child->gate = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | FINISH_ANSWERED_CALLS, &program);
    if (child->gate < 0 && errno == EINVAL) child->gate = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    if (child->gate >= 0) return 0;
    self->gate_refused = true;
    return restrict_calls(self, request, child);
}
#endif
