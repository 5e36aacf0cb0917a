/* Starting a run as a fork of the zygote, with threads and open files like the zygote's. */
#include "zygote.h"

#if CAN_FORK_RUNS
#define THREAD_FLAGS                                                                                    \
    (CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_PTRACE | \
     CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID)

static uint64_t id_address(const struct zygote *zygote, const struct stopped_thread *thread) {
    return thread->registers.fs_base + zygote->id_offset;
}

/* Gives the fork a session, the streams, and its own copy of each open file: one that it shared with
 * the zygote would carry an offset from run to run. */
static bool set_apart(const struct zygote *zygote, pid_t pid, const int streams[3]) {
    struct gift gifts[3 + MOST_ZYGOTE_FILES] = {{0, streams[0], 0}, {1, streams[1], 0}, {2, streams[2], 0}};
    bool opened = true;
    for (int i = 0; i < zygote->file_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "/proc/%d/fd/%d", zygote->child.pid, zygote->files[i].fd);
        gifts[3 + i] = (struct gift){zygote->files[i].fd, open(name, O_RDONLY | O_CLOEXEC), zygote->files[i].flags};
        opened &= lseek(gifts[3 + i].ours, zygote->files[i].offset, SEEK_SET) >= 0;
    }
    bool done = opened && inject_call(zygote, pid, (uint64_t[6]){SYS_setsid}, gifts, 3 + zygote->file_count) == pid;
    for (int i = 0; i < zygote->file_count; i++) close(gifts[3 + i].ours);
    return done;
}

static bool restore_thread(pid_t id, const struct stopped_thread *thread) {
    struct iovec vectors = {(void *)thread->vector_registers, thread->vector_size};
    return !ptrace(PTRACE_SETREGS, id, 0L, &thread->registers) &&
           !ptrace(PTRACE_SETREGSET, id, (long)VECTOR_REGISTERS, &vectors) &&
           !ptrace(PTRACE_SETSIGMASK, id, sizeof thread->blocked_signals, &thread->blocked_signals);
}

/* A task that is cloned so is traced, and stops before its first instruction. */
static pid_t clone_stopped(const struct zygote *zygote, pid_t caller, uint64_t flags, uint64_t id_at) {
    pid_t id = inject_call(zygote, caller, (uint64_t[6]){SYS_clone, flags, 0, id_at, id_at}, NULL, 0);
    return id > 0 && next_stop(id) >= 0 ? id : -1;
}

/* No thread is let go until all are ready, so a failure leaves the test's streams untouched. */
static bool make_fork(struct launcher *self, const int streams[3], struct child *child) {
    const struct zygote *zygote = self->zygote;
    pid_t ids[MOST_ZYGOTE_THREADS];
    child->pid = ids[0] = clone_stopped(zygote, zygote->child.pid, FORK_FLAGS, id_address(zygote, zygote->threads));
    if (child->pid < 0 || !set_apart(zygote, child->pid, streams)) return false;
    for (int i = 1; i < zygote->thread_count; i++)
        if ((ids[i] = clone_stopped(zygote, child->pid, THREAD_FLAGS, id_address(zygote, zygote->threads + i))) < 0) return false;
    for (int i = 0; i < zygote->thread_count; i++)
        if (!restore_thread(ids[i], zygote->threads + i)) return false;
    tie_to_launcher(self, child); /* A fork does not inherit the request to die with its parent. */
    for (int i = zygote->thread_count; i--;) child->traced |= ptrace(PTRACE_DETACH, ids[i], 0L, 0L) != 0;
    return true;
}

/* Returns false if the run must be started in the usual way. */
bool fork_run(struct launcher *self, const int streams[3], struct child *child) {
    struct zygote *zygote = self->zygote;
    struct stat input;
    if (!zygote->child.pid) return false;
    if (!fstat(streams[0], &input) && S_ISREG(input.st_mode)) {
        *child = zygote->child;
        child->is_fork = true;
        child->setup_us = 0;
        if (make_fork(self, streams, child)) return true;
        self->forks_refused = true;
    }
    end_zygote(zygote);
    return false;
}
#endif
