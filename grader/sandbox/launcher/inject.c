/* Making a stopped process run a system call of our choice, with ptrace. Each such call is one that
 * the filter sends to the gate, where it would be refused if the process made it itself. */
#include "launcher.h"

#if CAN_FORK_RUNS
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#define LONGEST_WAIT_MS 2000

/* Returns the signal and the event of a traced process's next stop, or -1 if it has ended. */
int next_stop(pid_t pid) {
    int status;
    return waitpid(pid, &status, __WALL) == pid && WIFSTOPPED(status) ? status >> 8 : -1;
}

/* Replaces the standard streams of a process that waits at the gate. */
bool give_streams(int gate, uint64_t notice, const int streams[3]) {
    for (int fd = 0; fd < 3; fd++) {
        struct seccomp_notif_addfd gift = {
            .id = notice, .flags = SECCOMP_ADDFD_FLAG_SETFD, .srcfd = streams[fd], .newfd = fd};
        if (ioctl(gate, SECCOMP_IOCTL_NOTIF_ADDFD, &gift) != fd) return false;
    }
    return true;
}

static bool await_call(int gate, pid_t pid, long number, struct seccomp_notif *notice) {
    struct pollfd event = {gate, POLLIN, 0};
    int ready;
    while ((ready = poll(&event, 1, LONGEST_WAIT_MS)) < 0 && errno == EINTR) {}
    if (ready != 1 || !(event.revents & POLLIN) || ioctl(gate, SECCOMP_IOCTL_NOTIF_RECV, notice)) return false;
    return (pid_t)notice->pid == pid && notice->data.nr == number;
}

/* `registers` point at a `syscall` instruction, and hold the call. `streams` may be null. Returns
 * the call's result, or -1 with the process in any state. */
long inject_call(int gate, pid_t pid, struct user_regs_struct registers, const int *streams) {
    struct seccomp_notif notice = {0};
    if (ptrace(PTRACE_SETREGS, pid, 0L, &registers) || ptrace(PTRACE_SYSCALL, pid, 0L, 0L)) return -1;
    if (next_stop(pid) != STOPPED_AT_CALL || ptrace(PTRACE_SYSCALL, pid, 0L, 0L)) return -1;
    if (!await_call(gate, pid, registers.rax, &notice)) return -1;
    if (streams && !give_streams(gate, notice.id, streams)) return -1;
    struct seccomp_notif_resp proceed = {.id = notice.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(gate, SECCOMP_IOCTL_NOTIF_SEND, &proceed) || next_stop(pid) != STOPPED_AT_CALL) return -1;
    return ptrace(PTRACE_GETREGS, pid, 0L, &registers) ? -1 : (long)registers.rax;
}
#endif
