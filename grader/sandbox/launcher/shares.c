/* The memory of a family of processes, with each page counted once however many of them use it. */
#include "launcher.h"

#if CAN_ISOLATE
#include <linux/kcmp.h>
#include <sched.h>
#include <sys/syscall.h>

#define MOST_LOOKS 4

/* As it does from vfork until exec, in system() and Python's subprocess. */
static bool uses_memory_of_parent(pid_t pid) {
    char status[8192];
    if (!read_text(status, sizeof status, "/proc/%d/status", pid, 0)) return false;
    if (syscall(SYS_kcmp, pid, (pid_t)field(status, "\nPPid:"), KCMP_VM, 0, 0)) return false;
    /* Two processes whose first threads have exited compare as equal too. */
    return read_text(status, sizeof status, "/proc/%d/status", pid, 0) && strstr(status, "\nVmRSS:");
}

static void count_if_in_vfork(pid_t thread, void *count) {
    char text[8192];
    long number;
    unsigned long flags;
    if (!read_text(text, sizeof text, "/proc/%d/task/%d/syscall", thread, thread) ||
        sscanf(text, "%ld %lx", &number, &flags) != 2)
        return;
    bool lends = number == SYS_clone && flags & CLONE_VM && flags & CLONE_VFORK && !(flags & CLONE_THREAD);
#ifdef __x86_64__
    lends |= number == SYS_vfork;
#endif
    /* One that still waits at the gate has no child yet, and is in state S. */
    if (lends && read_text(text, sizeof text, "/proc/%d/status", thread, 0) && strstr(text, "\nState:\tD")) ++*(int *)count;
}

/* Each page is divided among the processes that share it, as they do after a fork. */
static int64_t share_of(pid_t pid) {
    char sizes[4096], status[8192];
    if (read_text(sizes, sizeof sizes, "/proc/%d/smaps_rollup", pid, 0) && strstr(sizes, "\nPss:") &&
        read_text(status, sizeof status, "/proc/%d/status", pid, 0))
        return field(sizes, "\nPss:") + field(sizes, "\nSwapPss:") + field(status, "\nVmPTE:");
    struct usage whole = {0};
    add_memory(pid, &whole);
    return whole.memory_kib;
}

static void add_unless_borrowed(pid_t pid, void *total) {
    if (!uses_memory_of_parent(pid)) *(int64_t *)total += share_of(pid);
}

/* Each child that a process waits for in vfork will add the same share again. */
static void add_less_what_is_lent(pid_t pid, void *total) {
    int borrowers = 0;
    visit_threads(pid, count_if_in_vfork, &borrowers);
    *(int64_t *)total += (1 - borrowers) * share_of(pid);
}

int64_t memory_without_repeats(const struct request *request, const struct child *child) {
    int64_t kib = 0;
    if (!syscall(SYS_kcmp, getpid(), getpid(), KCMP_VM, 0, 0)) {
        visit_processes(child, add_unless_borrowed, &kib);
        return kib;
    }
    /* Docker refuses kcmp, and some kernels lack it. A parent may not have begun to wait for its
     * child yet, so we look again; the gate lets no other vfork start meanwhile. */
    for (int look = 1;; look++, usleep(1000)) {
        kib = 0;
        visit_processes(child, add_less_what_is_lent, &kib);
        if (kib <= request->memory / 1024 || look == MOST_LOOKS) return kib;
    }
}
#endif
