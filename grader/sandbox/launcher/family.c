/* The gate's answers about a submission's processes: how many it has, and which it may signal. */
#include "launcher.h"

#if CAN_ISOLATE
/* Their buffers are no process's memory, and each process has descriptors of its own to hold them. */
#define MAX_SOCKET_PAIRS 256

/* Only the first process dies with the launcher, unless they share a PID namespace. When one end
 * of a pipe closes, the kernel signals the other's owner: here with SIGKILL, the whole group. */
void tie_to_launcher(const struct launcher *self, struct child *child) {
    if (self->tier != LANDLOCK || child->lifeline[0] >= 0) return;
    open_pipe(self, child->lifeline);
    for (int end = 0; end < 2; end++) {
        int fd = child->lifeline[end];
        MUST(self, fcntl(fd, F_SETOWN, -child->pid) | fcntl(fd, F_SETSIG, SIGKILL) | fcntl(fd, F_SETFL, O_ASYNC), "fcntl");
    }
}

void untie_from_launcher(struct child *child) {
    if (child->lifeline[0] >= 0) close(child->lifeline[0]), close(child->lifeline[1]);
}

int64_t admit_fork(const struct call *call) {
    struct child *child = call->child;
    trace_before_fork(call);
    if (!child->has_family) {
        tie_to_launcher(call->launcher, child);
        child->has_family = true;
    }
    if (child->processes >= MAX_PROCESSES) child->processes = take_census(call->launcher, call->request, child).processes;
    if (child->processes >= MAX_PROCESSES) return refuse(call, "family", EAGAIN);
    child->processes++;
    return admit_task(call);
}

int64_t admit_socket_pair(const struct call *call) {
    if (!call->child->has_family || call->child->socket_pairs++ < MAX_SOCKET_PAIRS) return PROCEED;
    return refuse(call, "descriptors", EMFILE);
}

/* A program's processes are those of its session, which none can leave or join. */
int64_t admit_signal(const struct call *call, pid_t target, int number) {
    pid_t leader = call->child->pid;
    if (target && target != -leader) {
        pid_t session = target > 0 ? getsid(target) : 0;
        if (session != leader) return session < 0 ? -ESRCH : -EPERM;
    }
    /* If a program is stopped or killed and did not do this, the machine did. */
    call->child->signalled_itself |= number == SIGKILL || number == SIGTERM || number == SIGSTOP;
    if (call->request->forks) trace_before_signal(call->child, target, number);
    return PROCEED;
}
#endif
