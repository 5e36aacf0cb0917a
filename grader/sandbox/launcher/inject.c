/* Making a stopped thread run a system call of our choice, with ptrace. Each such call is one that
 * the filter sends to the gate, where we let it pass. */
#include "zygote.h"

#if CAN_FORK_RUNS
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#define LONGEST_WAIT_S 2

/* Returns the signal and the event of a traced thread's next stop, or -1 if it will have none. */
int next_stop(pid_t thread) {
    /* A leader that is killed is not reported until its other threads are reaped, so a plain wait for
     * it could last for ever. We wait for the signal that comes with any news instead. */
    sigset_t news, before;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    sigprocmask(SIG_BLOCK, &news, &before);
    int status;
    pid_t found;
    while (!(found = waitpid(thread, &status, WNOHANG | __WALL)) &&
           (sigtimedwait(&news, NULL, &(struct timespec){.tv_sec = LONGEST_WAIT_S}) > 0 || errno == EINTR)) {}
    sigprocmask(SIG_SETMASK, &before, NULL);
    return found == thread && WIFSTOPPED(status) ? status >> 8 : -1;
}

/* Sets descriptors of a process, one of whose threads waits at the gate. */
bool give_files(int gate, uint64_t notice, const struct gift *gifts, int count) {
    for (const struct gift *gift = gifts; gift < gifts + count; gift++) {
        struct seccomp_notif_addfd added = {.id = notice, .flags = SECCOMP_ADDFD_FLAG_SETFD, .srcfd = gift->ours,
                                            .newfd = gift->theirs, .newfd_flags = gift->flags & O_CLOEXEC};
        if (ioctl(gate, SECCOMP_IOCTL_NOTIF_ADDFD, &added) != gift->theirs) return false;
    }
    return true;
}

static bool await_call(int gate, pid_t thread, int number, struct seccomp_notif *notice) {
    struct pollfd event = {gate, POLLIN, 0};
    int ready;
    while ((ready = poll(&event, 1, LONGEST_WAIT_S * 1000)) < 0 && errno == EINTR) {}
    if (ready != 1 || !(event.revents & POLLIN) || ioctl(gate, SECCOMP_IOCTL_NOTIF_RECV, notice)) return false;
    return (pid_t)notice->pid == thread && notice->data.nr == number;
}

/* Has a leader, the zygote's or a fork's, make a call: its number, then its arguments. The gifts are
 * given on the way. Returns the call's result, or a negative number with the thread in any state. */
long inject_call(const struct zygote *zygote, pid_t thread, const uint64_t call[6], const struct gift *gifts, int count) {
    int gate = zygote->child.gate;
    struct user_regs_struct r = zygote->threads[0].registers;
    r.rip = zygote->call_at;
    r.rax = call[0], r.rdi = call[1], r.rsi = call[2], r.rdx = call[3], r.r10 = call[4], r.r8 = call[5];
    if (ptrace(PTRACE_SETREGS, thread, 0L, &r) || ptrace(PTRACE_SYSCALL, thread, 0L, 0L)) return -1;
    if (next_stop(thread) != STOPPED_AT_CALL || ptrace(PTRACE_SYSCALL, thread, 0L, 0L)) return -1;
    struct seccomp_notif notice = {0};
    if (!await_call(gate, thread, call[0], &notice) || !give_files(gate, notice.id, gifts, count)) return -1;
    struct seccomp_notif_resp proceed = {.id = notice.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(gate, SECCOMP_IOCTL_NOTIF_SEND, &proceed) || next_stop(thread) != STOPPED_AT_CALL) return -1;
    return ptrace(PTRACE_GETREGS, thread, 0L, &r) ? -1 : (long)r.rax;
}
#endif
