/* One run, from its start until the last of its processes is reaped. */
#include "zygote.h"

#include <poll.h>
#include <sys/wait.h>

#define TICK_US 10000
#define COMPILER_TICK_US 50000 /* Its census walks /proc, and its figures are no part of a result. */
#define GRACE_US 250000 /* for the processes that a submission did not wait for */
#define MOST_REAPED 16  /* in a row: traced threads can stop without end, and the limits must be checked */
#define SMALL_READ 32768
#define MAX_WALL_STRETCH 10
#define PAUSE_US 250000 /* we look every tick, so a longer gap means that we were not running */
#ifdef CLOCK_BOOTTIME
#define WALL_CLOCK CLOCK_BOOTTIME /* It goes on while a laptop sleeps, so we notice that. */
#else
#define WALL_CLOCK CLOCK_MONOTONIC
#endif

struct watch {
    struct launcher *launcher;
    const struct request *request;
    struct outcome *seen;
    struct child child;
    int out, err;
    int64_t looked_at_us, elapsed_us; /* `elapsed_us` leaves out our pauses */
    int64_t checked_us;               /* its value when the limits were last checked */
    int64_t queued_us, held_up_us;    /* parts of it that were the machine's doing */
    int64_t own_queued_us;            /* the launcher's wait for a core, before this run */
    int64_t ended_us;                 /* `elapsed_us` when its first process ended */
    bool ended;
};

static int64_t elapsed_us(struct watch *watch) {
    int64_t now = clock_us(WALL_CLOCK), gap = now - watch->looked_at_us;
    watch->looked_at_us = now;
    if (gap > PAUSE_US) watch->seen->paused_us += gap;
    return watch->elapsed_us += gap > PAUSE_US ? TICK_US : gap;
}

static int64_t cpu_us(const struct rusage *used) {
    return (used->ru_utime.tv_sec + used->ru_stime.tv_sec) * INT64_C(1000000) +
           used->ru_utime.tv_usec + used->ru_stime.tv_usec;
}

static void note_memory(struct outcome *seen, int64_t kib) {
    if (kib > seen->memory_kib) seen->memory_kib = kib;
}

/* Returns what wait4 returns. Orphans come to us too, so their time is counted. */
static pid_t reap(struct watch *watch, pid_t which, int options) {
    int status;
    struct rusage used;
#if CAN_ISOLATE
    pid_t pid = watch->child.traced ? wait_for_traced(&watch->child, which, &status, options, &used)
                                    : wait4(which, &status, options, &used);
#else
    pid_t pid = wait4(which, &status, options, &used);
#endif
    if (pid <= 0 || WIFSTOPPED(status)) return pid;
    watch->seen->cpu_us += cpu_us(&used);
#ifdef __APPLE__
    used.ru_maxrss /= 1024;
#endif
    note_memory(watch->seen, used.ru_maxrss);
    if (pid == watch->child.pid) {
        watch->seen->status = status;
        /* After a kill we wait here for its memory to be freed, which is no pause. */
        watch->seen->wall_us = (*watch->seen->stopped ? watch->elapsed_us : elapsed_us(watch)) - watch->held_up_us;
        watch->ended_us = watch->elapsed_us;
        watch->ended = true;
    }
    return pid;
}

/* What to wait for: any child of ours, but for a zygote. */
static pid_t any_of_run(const struct watch *watch) { return watch->child.is_fork ? -watch->child.pid : -1; }

/* Under isolation nothing can leave the process group; without it, orphans are hunted down. */
static void end_everything(struct watch *watch) {
    if (watch->ended && reap(watch, any_of_run(watch), WNOHANG) < 0 && CAN_ISOLATE) return;
    kill(-watch->child.pid, SIGKILL);
    /* A process is not reported until its traced threads have been reaped. */
    while (!watch->ended && !watch->child.traced && reap(watch, watch->child.pid, 0) > 0) {}
    while (reap(watch, -watch->child.pid, 0) > 0) {}
#if CAN_ISOLATE
    for (pid_t pid; (pid = reap(watch, any_of_run(watch), WNOHANG)) >= 0;)
        if (!pid) kill_orphans(), usleep(1000);
#endif
}

static int64_t drain(struct watch *watch, bool out, bool err) {
    int64_t moved = out ? drain_output(watch->out, watch->request, watch->seen) : 0;
    if (moved < 0) {
        int cause = errno;
        end_everything(watch);
        errno = cause;
        fail(watch->launcher, "store the output");
    }
    return moved + (err ? drain_errors(watch->err, watch->seen) : 0);
}

/* The name of a limit that has been passed, or "". In the `none` tier the judge watches the
 * processor time and memory, and tells us when to stop. */
static const char *passed_limit(struct watch *watch, int64_t elapsed_us) {
    const struct request *request = watch->request;
    int64_t wall_us = request->wall_us + (watch->child.overslept ? 0 : request->sleep_wall_us);
    int64_t stored = scratch_bytes(watch->launcher);
    if (watch->seen->wrote_files) watch->seen->disk_full |= disk_is_full(watch->launcher);
#if CAN_ISOLATE
    if (watch->launcher->tier != NONE) {
        struct usage now = take_census(watch->launcher, request, &watch->child);
        if (request->forks && watch->child.has_family) sample_clocks(&watch->child);
        if (watch->child.sampled_us - watch->child.setup_us > request->cpu_us) return "cpu";
        if (now.cpu_us + watch->seen->cpu_us - watch->child.setup_us > request->cpu_us) return "cpu";
        if (watch->child.has_family || now.memory_kib > request->memory / 1024) note_memory(watch->seen, now.memory_kib);
        if (now.memory_kib > request->memory / 1024) return "memory";
        if (now.tasks > 2 * MAX_TASKS || (request->forks && now.processes > 2 * MAX_PROCESSES)) return "tasks";
        stored += now.unlinked_bytes;
    }
    /* Being stopped, or waiting for the disk or a free core, is not on the program's clock. */
    if (!watch->child.signalled_itself && is_held_up(request, &watch->child))
        watch->held_up_us += elapsed_us - watch->checked_us;
    watch->checked_us = elapsed_us;
    if (elapsed_us - watch->held_up_us - watch->queued_us > wall_us) {
        int64_t queued = queued_us(&watch->child) + own_queued_us() - watch->own_queued_us;
        if (queued > watch->queued_us) watch->queued_us = queued;
    }
#endif
    /* Twice the cap: at the cap itself a write fails, and the program may cope with that. */
    if (stored > 2 * request->scratch) return "scratch";
    if (elapsed_us - watch->held_up_us - watch->queued_us > wall_us) return "wall";
    return elapsed_us > MAX_WALL_STRETCH * wall_us ? "starved" : "";
}

/* A parent that forgets to wait still has its children's output, if that comes soon. */
static bool is_over(const struct watch *watch) {
    if (*watch->seen->stopped || watch->child.at_fork_point) return true;
    if (!watch->ended || !watch->request->forks) return watch->ended;
    siginfo_t any;
    return watch->elapsed_us - watch->ended_us > GRACE_US ||
           waitid(watch->child.is_fork ? P_PGID : P_ALL, watch->child.pid, &any, WEXITED | WNOHANG | WNOWAIT);
}

static void supervise(struct watch *watch) {
    struct launcher *self = watch->launcher;
    struct outcome *seen = watch->seen;
    enum { JUDGE, ENDED, GATE, OUT, ERR, ALL };
    /* Where runs are queued, what the judge sends during a run is the next one; only a hang-up matters. */
    bool stoppable = self->tier == NONE || watch->request->direct;
    struct pollfd events[ALL] = {{self->judge, stoppable ? POLLIN : 0, 0}, {self->child_ended, POLLIN, 0},
                                 {watch->child.gate, POLLIN, 0}, {watch->out, POLLIN, 0},
                                 {watch->err, POLLIN, 0}};
    /* After a small read we look away from the pipes for a millisecond. Waking us at each line
     * would be charged to a program that flushes often. The shortest runs end within the first rest. */
    bool resting = true;
    int64_t tick_us = watch->request->children && !watch->request->shell ? COMPILER_TICK_US : TICK_US;
    for (int64_t now = elapsed_us(watch), tick = now + tick_us; !is_over(watch);) {
        for (int i = 0; i < ALL; i++) events[i].revents = 0;
        poll(events, resting ? OUT : ALL, resting ? 1 : (tick - now) / 1000 + 1);
        if (events[JUDGE].revents) seen->stopped = "asked";
#if CAN_ISOLATE
        if (events[GATE].revents & POLLIN) answer_gate(self, watch->request, &watch->child, seen);
#endif
        int64_t moved = drain(watch, events[OUT].revents & POLLIN, events[ERR].revents & POLLIN);
        resting = moved && moved < SMALL_READ;
        if (seen->output > watch->request->output) seen->stopped = "output";
        if (events[GATE].revents & POLLHUP) events[GATE].fd = -1;
        if (events[ENDED].revents) {
            for (char bytes[64]; read(self->child_ended, bytes, sizeof bytes) == sizeof bytes;) {}
            int left = MOST_REAPED;
            while (!is_over(watch) && reap(watch, any_of_run(watch), WNOHANG) > 0 && --left) {}
            if (!left) raise(SIGCHLD); /* to come back for the rest */
        }
        if ((now = elapsed_us(watch)) >= tick && !is_over(watch)) {
            seen->stopped = passed_limit(watch, now);
            tick = (now = elapsed_us(watch)) + tick_us;
        }
    }
}

#if CAN_ISOLATE
/* As by a machine that is short of memory, or is shutting down. Only the gate can tell. */
static bool was_killed_from_outside(const struct watch *watch) {
    int status = watch->seen->status;
    if (watch->child.gate < 0 || watch->request->children || watch->child.signalled_itself) return false;
    return !*watch->seen->stopped && WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
}
#endif

/* Whether the run's process and its gate stay, as the zygote. */
static bool outlives_run(const struct watch *watch) {
#if CAN_FORK_RUNS
    return watch->launcher->zygote->child.pid == watch->child.pid;
#else
    return (void)watch, false;
#endif
}

void supervise_run(struct launcher *self, const struct request *request, struct outcome *seen) {
    *seen = (struct outcome){.stopped = "", .refused = ""};
    /* We keep the writing ends open too: a program may close its own, or reopen them. */
    int out[2], err[2];
    open_pipe(self, out);
    open_pipe(self, err);
#ifdef F_SETPIPE_SZ
    fcntl(out[0], F_SETPIPE_SZ, 1 << 20);
#endif
    struct watch watch = {self, request, seen, .out = out[0], .err = err[0]};
#if CAN_ISOLATE
    watch.own_queued_us = own_queued_us();
#endif
    watch.looked_at_us = clock_us(WALL_CLOCK);
    int output = request->direct ? request->sink : out[1];
    spawn(self, request, output, request->on_terminal ? output : err[1], &watch.child);
#if CAN_FORK_RUNS
    if (watch.child.is_fork) {
        seen->zygote_us = self->zygote->cpu_us;
        seen->zygote_kib = self->zygote->memory_kib;
        seen->file_refused = self->zygote->file_refused;
    }
#endif
    if (request->direct) { /* so that its reader learns when the program closes it */
        dup2(self->null, request->sink);
        fcntl(request->sink, F_SETFD, FD_CLOEXEC);
    }
    if (self->tier == NONE) send_line(self, -1, "started");
    supervise(&watch);
    if (!outlives_run(&watch)) end_everything(&watch);
    for (int round = 0; round < 4 && drain(&watch, true, true); round++) {}
    if (seen->cpu_us < watch.child.sampled_us) seen->cpu_us = watch.child.sampled_us;
    seen->cpu_us = seen->cpu_us > watch.child.setup_us ? seen->cpu_us - watch.child.setup_us : 0;
    if (seen->status) seen->scratch_full = scratch_bytes(self) >= request->scratch;
    if (seen->status || seen->wrote_files) seen->disk_full |= disk_is_full(self);
#if CAN_ISOLATE
    seen->refused = refusal_of(&watch.child);
    seen->killed_from_outside = was_killed_from_outside(&watch);
    if (self->tier == NAMESPACES) { /* The program may have changed these of the folder itself. */
        fchmod(self->scratch, 0700);
        futimens(self->scratch, NULL);
    }
    untie_from_launcher(&watch.child);
#endif
    int used[] = {out[0], out[1], err[0], err[1], watch.child.is_fork || outlives_run(&watch) ? -1 : watch.child.gate};
    for (size_t i = 0; i < COUNT(used); i++)
        if (used[i] >= 0) close(used[i]);
}
