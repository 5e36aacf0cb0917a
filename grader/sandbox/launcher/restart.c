/* Taking up again the system call that a signal cut short in a traced thread, where outside the
 * sandbox it would have gone on. */
#include "launcher.h"

#if CAN_RESTART_CALLS
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { RESTART_IF_ASKED = 512, RESTART_ALWAYS, RESTART_IF_UNHANDLED }; /* the kernel's ERESTART codes */

/* A signal that is ignored wakes a traced thread too, and a write that waits for room in a pipe then
 * returns what it has done so far. So we have the thread write the rest, and add up the two counts. */
static bool write_the_rest(struct child *child, pid_t thread, int signal, struct user_regs_struct *registers) {
    long number = registers->orig_rax, written = registers->rax;
    if ((number != SYS_write && number != SYS_sendto) || written <= 0 || (uint64_t)written >= registers->rdx) return false;
    /* The write itself raises the first two, and would again. */
    if (signal == SIGPIPE || signal == SIGXFSZ || handles_signal(thread, signal)) return false;
    if (child->short_writes.count == COUNT(child->short_writes.of)) return false;
    child->short_writes.of[child->short_writes.count++] = (struct short_write){thread, false, *registers};
    registers->rsi += written;
    registers->rdx -= written;
    registers->rax = -RESTART_ALWAYS;
    return true;
}

bool restart_call(struct child *child, pid_t thread, int signal) {
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, thread, 0L, &registers)) return false;
    long number = registers.orig_rax, result = registers.rax;
    /* These would fail after a signal that is ignored. */
    bool waits = number == SYS_epoll_wait || number == SYS_epoll_pwait || number == SYS_rt_sigtimedwait;
    bool writes = write_the_rest(child, thread, signal, &registers);
    if (result == -RESTART_IF_ASKED && may_wait_at_gate(number)) registers.rax = -RESTART_ALWAYS;
    else if (result == -EINTR && waits) registers.rax = -RESTART_IF_UNHANDLED;
    else if (!writes) return false;
    ptrace(PTRACE_SETREGS, thread, 0L, &registers);
    return writes;
}

bool follow_write(struct child *child, pid_t thread, int status) {
    struct short_write *write = child->short_writes.of, *end = write + child->short_writes.count;
    while (write < end && write->thread != thread) write++;
    if (write == end) return false;
    bool at_call = WIFSTOPPED(status) && WSTOPSIG(status) == STOPPED_AT_CALL;
    if (at_call && !write->begun) return write->begun = true;
    /* The rest is written, or something came first. A thread that calls exec takes the first one's
     * number, so the stack tells whether this is still the same thread. */
    struct user_regs_struct now;
    if (WIFSTOPPED(status) && !ptrace(PTRACE_GETREGS, thread, 0L, &now) && now.rsp == write->registers.rsp) {
        if (at_call && (long)now.rax > 0) write->registers.rax += now.rax;
        ptrace(PTRACE_SETREGS, thread, 0L, &write->registers);
    }
    *write = child->short_writes.of[--child->short_writes.count];
    return false;
}
#endif
