/* Tracing, with ptrace, the processes of an exercise that handle signals or discard their children.
 *
 * A signal fails a call that waits at the gate with EINTR, even one that never fails so, such as
 * fork. A tracer can restart the call. It also sees the end of a child that nobody waits for.
 * Being traced costs time, so a process is traced only once a signal may come. Its new threads and
 * children then are too. Where ptrace is refused, the run goes on without it. */
#include "launcher.h"

#if CAN_ISOLATE
#include <setjmp.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#define OPTIONS (PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACESYSGOOD)
#define LONGEST_SEIZE_US 100000

static sigjmp_buf before_seize; /* a signal handler takes no argument */

static void abandon_seize(int signal_number) { siglongjmp(before_seize, signal_number); }

/* PTRACE_SEIZE waits for an exec to end, and an exec waits for us to reap the traced threads that it
 * kills. The kernel restarts the seize after any signal, so only a jump breaks that deadlock.
 * Returns whether the thread may now be traced. */
static bool seize(pid_t thread) {
    volatile bool seized = true;
    signal(SIGALRM, abandon_seize);
    if (!sigsetjmp(before_seize, true)) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = LONGEST_SEIZE_US}, NULL);
        seized = !ptrace(PTRACE_SEIZE, thread, 0L, (long)OPTIONS);
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    }
    return seized;
}

static bool is_traced(pid_t thread) {
    char status[8192];
    return read_text(status, sizeof status, "/proc/%d/status", thread, 0) && field(status, "\nTracerPid:");
}

static void trace_thread(pid_t thread, void *run) {
    struct child *child = run;
    if (getsid(thread) == child->pid && !is_traced(thread) && seize(thread)) child->traced = true;
}

static void trace_process(pid_t pid, void *run) { visit_threads(pid, trace_thread, run); }

int64_t admit_timer(const struct call *call) {
    trace_process(call->notice.pid, call->child);
    return PROCEED;
}

/* A new action for SIGCHLD. Some runtimes set one as they start, so tracing waits for a fork. */
int64_t admit_child_action(const struct call *call, uint64_t action_at) {
    struct child *child = call->child;
    struct { uint64_t handler, flags; } action;
    if (read_memory(call, action_at, &action, sizeof action)) return PROCEED;
    bool discards = action.handler == (uintptr_t)SIG_IGN || action.flags & SA_NOCLDWAIT;
    if (action.handler == (uintptr_t)SIG_DFL && !discards) return PROCEED;
    if (discards && !child->discards_children) {
        child->discards_children = true;
        if (child->has_family) {
            /* From here on the sampled time is the whole, so it must start from the whole. */
            sample_clocks(child);
            int64_t so_far = take_census(call->launcher, call->request, child).cpu_us + call->seen->cpu_us;
            if (child->sampled_us < so_far) child->sampled_us = so_far;
            visit_processes(child, trace_process, child);
        }
    }
    if (!CAN_RESTART_CALLS) return PROCEED;
    if (child->has_family) trace_process(call->notice.pid, child);
    else child->set_child_action = true;
    return PROCEED;
}

void trace_before_fork(const struct call *call) {
    struct child *child = call->child;
    if (child->set_child_action || child->discards_children) trace_process(call->notice.pid, child);
}

struct delivery {
    struct child *child;
    int number;
};

static void trace_if_it_handles(pid_t pid, void *what) {
    struct delivery *delivery = what;
    if (handles_signal(pid, delivery->number)) trace_process(pid, delivery->child);
}

/* `target` is a process, or else stands for all of them. */
void trace_before_signal(struct child *child, pid_t target, int number) {
    struct delivery delivery = {child, number};
    if (!CAN_RESTART_CALLS || number < 1 || number > 64) return;
    if (target > 0) trace_if_it_handles(target, &delivery);
    else visit_processes(child, trace_if_it_handles, &delivery);
}

/* Takes note of what wait4 reported, and lets a thread that has stopped for us go on. */
static void resume(struct child *child, pid_t thread, int status) {
    long event = status >> 16, number = WSTOPSIG(status);
    bool for_signal = WIFSTOPPED(status) && !event && number != STOPPED_AT_CALL, watched = false;
#if CAN_RESTART_CALLS
    watched = follow_write(child, thread, status) || (for_signal && restart_call(child, thread, number));
#endif
    if (!WIFSTOPPED(status)) return;
    if (event == PTRACE_EVENT_STOP && number != SIGTRAP) { /* It stays stopped until SIGCONT. */
        child->was_stopped = true;
        ptrace(PTRACE_LISTEN, thread, 0L, 0L);
    } else ptrace(watched ? PTRACE_SYSCALL : PTRACE_CONT, thread, 0L, for_signal ? number : 0L);
}

/* wait4 for a run that is traced. It resumes a thread that has stopped for us. The time in `used`
 * is only that of a child of our own: any other reaches us later, through its parent. */
pid_t wait_for_traced(struct child *child, pid_t which, int *status, int options, struct rusage *used) {
    siginfo_t next = {0};
    if (waitid(which == -1 ? P_ALL : which < 0 ? P_PGID : P_PID, abs(which), &next, WEXITED | WNOWAIT | options)) return -1;
    if (!next.si_pid) return 0;
    if (child->discards_children && next.si_code != CLD_TRAPPED) sample_clocks(child);
    struct rusage before, after;
    getrusage(RUSAGE_CHILDREN, &before);
    pid_t pid = wait4(next.si_pid, status, WNOHANG, used);
    /* It was killed or replaced in between, and will be reported again. */
    if (pid <= 0) return wait_for_traced(child, which, status, options, used);
    getrusage(RUSAGE_CHILDREN, &after);
    timersub(&after.ru_utime, &before.ru_utime, &used->ru_utime);
    timersub(&after.ru_stime, &before.ru_stime, &used->ru_stime);
    resume(child, pid, *status);
    return pid;
}
#endif
