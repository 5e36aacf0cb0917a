/* Stopping a process at its fork point, and noting what a fork of it would lack. */
#include "zygote.h"

#if CAN_FORK_RUNS
#include <sys/ioctl.h>

#define OPTIONS (PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL)
#define SYSCALL_BYTES 2
#define FIRST_RESTART_CODE 512 /* The kernel's codes for a call that is to be made again. */
#define LAST_RESTART_CODE 516

bool is_at_fork_point(const struct call *call) {
    const struct seccomp_data *data = &call->notice.data;
    if (data->nr != SYS_openat && data->nr != SYS_open) return false;
    struct path path;
    return !read_path(call, AT_FDCWD, data->args[data->nr == SYS_openat], &path) &&
           !strcmp(path.text, call->request->fork_at);
}

struct stopping {
    struct zygote *zygote;
    bool failed;
};

static void interrupt_thread(pid_t id, void *progress) {
    struct stopping *stopping = progress;
    struct zygote *zygote = stopping->zygote;
    for (int i = 0; i < zygote->thread_count; i++)
        if (zygote->threads[i].id == id) return;
    if (zygote->thread_count == MOST_ZYGOTE_THREADS || ptrace(PTRACE_SEIZE, id, 0L, (long)OPTIONS) ||
        ptrace(PTRACE_INTERRUPT, id, 0L, 0L))
        stopping->failed = true;
    else zygote->threads[zygote->thread_count++].id = id;
}

static bool note_thread(struct zygote *zygote, struct stopped_thread *thread, const struct call *call) {
    struct user_regs_struct *registers = &thread->registers;
    struct iovec vectors = {thread->vector_registers, sizeof thread->vector_registers};
    if (next_stop(thread->id) != (PTRACE_EVENT_STOP << 8 | SIGTRAP) || ptrace(PTRACE_GETREGS, thread->id, 0L, registers) ||
        ptrace(PTRACE_GETREGSET, thread->id, (long)VECTOR_REGISTERS, &vectors) ||
        ptrace(PTRACE_GETSIGMASK, thread->id, sizeof thread->blocked_signals, &thread->blocked_signals))
        return false;
    thread->vector_size = vectors.iov_len;
    bool is_caller = thread->id == (pid_t)call->notice.pid;
    long error = -registers->rax, number = registers->orig_rax;
    if (number == SYS_restart_syscall) return false; /* Only the kernel knows which call that was. */
    if (is_caller || (number >= 0 && error >= FIRST_RESTART_CODE && error <= LAST_RESTART_CODE)) {
        registers->rip -= SYSCALL_BYTES;
        registers->rax = number;
    }
    registers->orig_rax = -1; /* or the kernel would restart the call in its own way too */
    if (is_caller) zygote->call_at = registers->rip;
    if (thread == zygote->threads) zygote->id_offset = call->child->thread_id_at - registers->fs_base;
    pid_t kept;
    return !read_memory(call, registers->fs_base + zygote->id_offset, &kept, sizeof kept) && kept == thread->id;
}

/* A thread may start another as it is stopped, so we look until there is no new one. */
static bool stop_threads(struct zygote *zygote, const struct call *call) {
    struct stopping stopping = {zygote, false};
    interrupt_thread(call->child->pid, &stopping);
    interrupt_thread(call->notice.pid, &stopping);
    struct seccomp_notif_resp leave = {.id = call->notice.id, .error = -EINTR};
    if (!stopping.failed) ioctl(call->child->gate, SECCOMP_IOCTL_NOTIF_SEND, &leave);
    for (int noted = 0; !stopping.failed && noted < zygote->thread_count;) {
        while (noted < zygote->thread_count)
            if (!note_thread(zygote, &zygote->threads[noted++], call)) return false;
        visit_threads(call->child->pid, interrupt_thread, &stopping);
    }
    return !stopping.failed;
}

/* Only a file that is open for reading can be opened again for each fork. */
static void note_file(int fd, void *progress) {
    struct stopping *stopping = progress;
    struct zygote *zygote = stopping->zygote;
    pid_t pid = zygote->threads[0].id;
    char name[64], info[512];
    struct stat facts;
    long long offset;
    unsigned flags;
    if (fd <= STDERR_FILENO) return;
    snprintf(name, sizeof name, "/proc/%d/fd/%d", pid, fd);
    if (stat(name, &facts) || !S_ISREG(facts.st_mode) || zygote->file_count == MOST_ZYGOTE_FILES ||
        !read_text(info, sizeof info, "/proc/%d/fdinfo/%d", pid, fd) ||
        sscanf(info, "pos: %lld flags: %o", &offset, &flags) != 2 || (flags & O_ACCMODE) != O_RDONLY)
        stopping->failed = true;
    else zygote->files[zygote->file_count++] = (typeof(*zygote->files)){fd, flags, offset};
}

static bool note_files(struct zygote *zygote) {
    struct stopping stopping = {zygote, false};
    return visit_descriptors(zygote->threads[0].id, note_file, &stopping) && !stopping.failed;
}

/* Makes the caller's process the zygote, if it can be one. Either way its run is over. */
void take_snapshot(struct zygote *zygote, const struct call *call) {
    struct child *child = call->child;
    int null = call->launcher->null;
    struct child as_it_was = *child;
    child->at_fork_point = true;
    /* A fork would share these with the zygote, or lack them. */
    if (child->has_family || child->traced || child->shared || !is_empty(call->launcher->scratch)) return;
    if (!child->thread_id_at || lseek(call->request->input, 0, SEEK_CUR)) return;
    /* Through /proc, one run could leave data for the next in a pipe that the zygote kept open. */
    if (!give_files(child->gate, call->notice.id, (struct gift[]){{0, null, 0}, {1, null, 0}, {2, null, 0}}, 3)) return;
    if (!stop_threads(zygote, call) || !note_files(zygote)) {
        kill_traced(child->pid);
        return;
    }
    struct usage used = take_census(call->launcher, call->request, child);
    zygote->cpu_us = used.cpu_us - child->setup_us;
    zygote->memory_kib = used.memory_kib;
    zygote->file_refused = call->seen->file_refused;
    zygote->child = as_it_was;
}
#endif
