/* The system calls that wait for our answer: new tasks, shared memory, vast mappings, some calls on
 * files, and those that we refuse but want to know of. Each answer is a result, a negative error,
 * or PROCEED. */
#include "zygote.h"

#if CAN_ISOLATE
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

int64_t refuse(const struct call *call, const char *what, int error) {
    call->child->refused = what;
    return -error;
}

/* RLIMIT_NPROC cannot do this: it counts all of a user's processes, and none of root's. */
int64_t admit_task(const struct call *call) {
    struct child *child = call->child;
    if (child->tasks >= MAX_TASKS) child->tasks = take_census(call->launcher, call->request, child).tasks;
    if (child->tasks >= MAX_TASKS) return refuse(call, "threads", EAGAIN);
    child->tasks++;
    return PROCEED;
}

/* Beginners call system("pause") and go on unharmed, so that is told apart from other new
 * processes: system() ignores both of these signals while it waits. */
static int64_t admit_process(const struct call *call) {
    if (call->request->children) return admit_task(call);
    if (call->request->forks) return admit_fork(call);
    if (!ignores_signals(call->child->pid, 1 << (SIGINT - 1) | 1 << (SIGQUIT - 1)))
        return refuse(call, "process", EAGAIN);
    call->child->called_system = true;
    return -EAGAIN;
}

static int64_t admit_mapping(const struct call *call, uint64_t size, int flags) {
    if (flags & MAP_SHARED) {
        /* Shared pages outlive their mapping and leave the resident set, so they count as granted. */
        if (size <= (uint64_t)(call->request->memory - call->child->shared)) {
            call->child->shared += size;
            return PROCEED;
        }
        call->seen->allocation_refused = true;
        return -ENOMEM;
    }
    /* The kernel decides. Asking it the same tells us why a C program is about to use a null pointer. */
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (flags & MAP_NORESERVE), -1, 0);
    if (trial == MAP_FAILED) call->seen->allocation_refused = true;
    else munmap(trial, size);
    return PROCEED;
}

/* The C library tries such a socket to look up a user's name, and does without. */
static int64_t refuse_socket(const struct call *call, int family, int type) {
    return family == AF_UNIX && type & SOCK_NONBLOCK ? -EPERM : refuse(call, "network", EPERM);
}

static int64_t answer(const struct call *call) {
    const __u64 *a = call->notice.data.args;
    if (is_forbidden(call->notice.data.nr)) {
        call->child->made_forbidden_call = true;
        return -EPERM;
    }
    switch (call->notice.data.nr) {
    case SYS_mmap: return admit_mapping(call, a[1], a[3]);
    case SYS_set_tid_address: return call->child->thread_id_at = a[0], PROCEED;
    case SYS_prlimit64: return (pid_t)a[0] == call->child->pid ? PROCEED : -EPERM;
    case SYS_clone:
        if (a[0] & CLONE_PARENT) return -EPERM; /* Only fork.c may make this call. */
        return a[0] & CLONE_THREAD ? admit_task(call) : admit_process(call);
#ifdef __x86_64__
    case SYS_fork: case SYS_vfork: return admit_process(call);
    case SYS_alarm: return admit_timer(call);
    case SYS_mknod:
#endif
    case SYS_mknodat: case SYS_shmget: case SYS_semget: case SYS_msgget: case SYS_mq_open: case SYS_memfd_create:
        return refuse(call, "sharing", ENOSYS);
    case SYS_socket: return refuse_socket(call, a[0], a[1]);
    case SYS_socketpair: return admit_socket_pair(call);
    case SYS_kill: case SYS_tkill: case SYS_rt_sigqueueinfo: return admit_signal(call, a[0], a[1]);
    case SYS_tgkill: case SYS_rt_tgsigqueueinfo: return admit_signal(call, a[0], a[2]);
    case SYS_setitimer: case SYS_timer_settime: return admit_timer(call);
    case SYS_rt_sigaction: return admit_child_action(call, a[1]);
    case SYS_nanosleep: return skip_sleep(call, CLOCK_MONOTONIC, 0, a[0]);
    case SYS_clock_nanosleep: return skip_sleep(call, a[0], a[1], a[2]);
    default: return answer_file_call(call);
    }
}

void answer_gate(const struct launcher *self, const struct request *request, struct child *child,
                 struct outcome *seen) {
    struct call call = {.launcher = self, .request = request, .child = child, .seen = seen};
    if (ioctl(child->gate, SECCOMP_IOCTL_NOTIF_RECV, &call.notice)) return; /* the caller has gone */
#if CAN_FORK_RUNS
    if (request->becomes && is_at_fork_point(&call)) {
        take_snapshot(request->becomes, &call);
        return;
    }
#endif
    int64_t result = answer(&call);
    struct seccomp_notif_resp response = {.id = call.notice.id};
    if (result == PROCEED) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (result < 0) response.error = result;
    else response.val = result;
    ioctl(child->gate, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

/* The refusal that is likeliest to explain a failure, or "". */
const char *refusal_of(const struct child *child) {
    if (child->refused) return child->refused;
    if (child->last_open && *child->last_open) return child->last_open;
    if (child->made_forbidden_call) return "other";
    return child->called_system ? "command" : "";
}
#endif
