/* The life of a launcher's one zygote, which lasts for as long as it is asked to run the same command. */
#include "zygote.h"

#if CAN_FORK_RUNS
#include <sys/mman.h>
#include <sys/wait.h>

#define LONGEST_START_US 5000000 /* The limits of the request are for a fork. */

static bool may_fork(const struct launcher *self, const struct request *request) {
    return *request->fork_at && can_fork(self) && !request->children && !request->direct && !request->on_terminal;
}

/* Kills a process and reaps it, with its traced threads and any fork that was left half made. */
void kill_traced(pid_t pid) {
    kill(pid, SIGKILL);
    siginfo_t any;
    while (!waitid(P_PID, pid, &any, WEXITED | WNOHANG | WNOWAIT | __WALL) && waitpid(-1, NULL, __WALL) > 0) {}
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;)
        if (!ended) kill_orphans(), usleep(1000);
}

/* Its command stays known, so that no second zygote is tried for that. */
void end_zygote(struct zygote *zygote) {
    if (!zygote->child.pid) return;
    kill_traced(zygote->child.pid);
    close(zygote->child.gate);
    zygote->child.pid = 0;
}

static void start_zygote(struct launcher *self, const struct request *request) {
    /* A runtime looks at the kinds of its streams as it starts. The byte shows whether it read. */
    struct request trial = *request;
    if ((trial.input = syscall(SYS_memfd_create, "input", MFD_CLOEXEC)) < 0) return;
    trial.sink = self->null;
    trial.cpu_us = trial.wall_us = LONGEST_START_US;
    trial.becomes = self->zygote;
    struct outcome seen;
    if (pwrite(trial.input, "\n", 1, 0) == 1) {
        supervise_run(self, &trial, &seen);
        if (seen.output || seen.errors_seen) end_zygote(self->zygote); /* Each run would have printed that. */
    }
    close(trial.input);
    MUST(self, empty_folder(self->scratch), "empty the scratch folder");
}

/* Makes the zygote that of this request, or ends it. `may_start` needs an empty scratch folder. */
void choose_zygote(struct launcher *self, const struct request *request, bool may_start) {
    struct zygote *zygote = self->zygote;
    size_t size = request->command_size;
    if (zygote->command_size == size && !memcmp(zygote->command, request->command, size)) return;
    end_zygote(zygote);
    free(zygote->command);
    zygote->command_size = zygote->thread_count = zygote->file_count = 0;
    if (!(zygote->command = may_start && may_fork(self, request) ? malloc(size) : NULL)) return;
    memcpy(zygote->command, request->command, zygote->command_size = size);
    start_zygote(self, request);
}
#endif
