/* Starting an interpreter once for all the tests of one program.
 *
 * The command is run as usual, but on no test, and is stopped for good as it is about to open the
 * path `fork_at`. That process, the zygote, runs no instruction of its own again. Each run is a fork
 * of it, which we give the test's streams and let go on from that same system call. So a run has the
 * memory that a new start would have, and the zygote's filter, Landlock rules and limits. */
#include "launcher.h"

#if CAN_FORK_RUNS
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define OPTIONS (PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL)
#define SYSCALL_BYTES 2

bool may_fork(const struct launcher *self, const struct request *request) {
    return *request->fork_at && self->reads_callers && !self->gate_refused && !self->forks_refused &&
           !request->children && !request->direct && !request->on_terminal;
}

/* A fork would share these with the zygote, or lack them. */
static bool holds_only_memory(const struct call *call) {
    const struct child *child = call->child;
    if (child->tasks > 1 || child->has_family || child->traced || child->shared) return false;
    return !call->seen->wrote_files && count_descriptors(child->pid) == 3;
}

bool is_at_fork_point(const struct call *call) {
    const struct seccomp_data *data = &call->notice.data;
    if (data->nr != SYS_openat && data->nr != SYS_open) return false;
    struct path path;
    return !read_path(call, AT_FDCWD, data->args[data->nr == SYS_openat], &path) &&
           !strcmp(path.text, call->request->fork_at);
}

/* Stops the caller, if it can be a zygote. Either way its run is over. */
void stop_at_fork_point(struct zygote *zygote, const struct call *call) {
    struct child *child = call->child;
    int null = call->launcher->null;
    child->at_fork_point = true;
    if (!child->thread_id_at || !holds_only_memory(call) || lseek(call->request->input, 0, SEEK_CUR)) return;
    /* Through /proc, one run could leave data for the next in a pipe that the zygote kept open. */
    if (!give_streams(child->gate, call->notice.id, (int[]){null, null, null})) return;
    if (ptrace(PTRACE_SEIZE, child->pid, 0L, (long)OPTIONS)) return;
    struct seccomp_notif_resp leave = {.id = call->notice.id, .error = -EINTR};
    ptrace(PTRACE_INTERRUPT, child->pid, 0L, 0L);
    ioctl(child->gate, SECCOMP_IOCTL_NOTIF_SEND, &leave);
    struct user_regs_struct *registers = &zygote->registers;
    if (next_stop(child->pid) >> 8 != PTRACE_EVENT_STOP || ptrace(PTRACE_GETREGS, child->pid, 0L, registers)) return;
    registers->rip -= SYSCALL_BYTES;
    registers->rax = call->notice.data.nr;
    registers->orig_rax = -1; /* or the kernel would restart the call in its own way */
    struct usage used = take_census(call->launcher, call->request, child);
    zygote->cpu_us = used.cpu_us - child->setup_us;
    zygote->memory_kib = used.memory_kib;
    zygote->file_refused = call->seen->file_refused;
    zygote->child = *child;
    zygote->child.at_fork_point = false;
}

static void kill_and_reap(pid_t pid) {
    kill(pid, SIGKILL);
    while (next_stop(pid) >= 0) {}
}

/* The request stays known, so that no second zygote is tried for it. */
void end_zygote(struct zygote *zygote) {
    if (!zygote->child.pid) return;
    kill_and_reap(zygote->child.pid);
    close(zygote->child.gate);
    zygote->child.pid = 0;
}

static void start_zygote(struct launcher *self, const struct request *request) {
    /* An interpreter looks at the kinds of its streams as it starts. The byte shows whether it read. */
    struct request trial = *request;
    MUST(self, trial.input = syscall(SYS_memfd_create, "input", MFD_CLOEXEC), "memfd_create");
    MUST(self, pwrite(trial.input, "\n", 1, 0), "write to a memfd");
    trial.sink = self->null;
    trial.becomes = self->zygote;
    struct outcome seen;
    supervise_run(self, &trial, &seen);
    close(trial.input);
    if (seen.output || seen.errors_seen) end_zygote(self->zygote); /* Each run would have printed that. */
    MUST(self, empty_folder(self->scratch), "empty the scratch folder");
}

/* Makes the zygote that of this request, or ends it. `may_start` needs an empty scratch folder. */
void choose_zygote(struct launcher *self, const struct request *request, bool may_start) {
    struct zygote *zygote = self->zygote;
    if (zygote->size == request->command_size && !memcmp(zygote->command, request->command, zygote->size)) return;
    end_zygote(zygote);
    free(zygote->command);
    *zygote = (struct zygote){0};
    if (!may_start || !may_fork(self, request) || !(zygote->command = malloc(request->command_size))) return;
    memcpy(zygote->command, request->command, zygote->size = request->command_size);
    start_zygote(self, request);
}

static bool release_fork(struct launcher *self, const int streams[3], struct child *child) {
    const struct zygote *zygote = self->zygote;
    struct user_regs_struct call = zygote->registers;
    call.rax = SYS_setsid;
    /* It is traced from its birth, and first stops for a SIGSTOP or an event, which is dropped. */
    if (next_stop(child->pid) < 0 || inject_call(child->gate, child->pid, call, streams) != child->pid) return false;
    tie_to_launcher(self, child); /* A fork does not inherit the request to die with its parent. */
    return !ptrace(PTRACE_SETREGS, child->pid, 0L, &zygote->registers) && !ptrace(PTRACE_DETACH, child->pid, 0L, 0L);
}

/* Starts a run as a fork of the zygote. Returns false if it must be started in the usual way. */
bool fork_run(struct launcher *self, const int streams[3], struct child *child) {
    struct zygote *zygote = self->zygote;
    struct stat input;
    if (!zygote->child.pid) return false;
    if (!fstat(streams[0], &input) && S_ISREG(input.st_mode)) {
        struct user_regs_struct call = zygote->registers;
        call.rax = SYS_clone, call.rdi = FORK_FLAGS, call.rsi = 0, call.r10 = zygote->child.thread_id_at;
        *child = zygote->child;
        child->pid = inject_call(child->gate, zygote->child.pid, call, NULL);
        child->is_fork = true;
        child->setup_us = 0;
        if (child->pid > 0 && release_fork(self, streams, child)) return true;
        self->forks_refused = true;
        if (child->pid > 0) kill_and_reap(child->pid);
        untie_from_launcher(child);
    }
    end_zygote(zygote);
    /* A fork whose number we never learnt is our child too. */
    for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;)
        if (!pid) kill_orphans(), usleep(1000);
    return false;
}
#endif
