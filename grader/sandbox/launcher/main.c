/* Usage: launcher TIER TEMPORARY_FOLDER, with the judge's socket on standard input. */
#include "zygote.h"

#if CAN_ISOLATE
#include <sys/personality.h>
#include <sys/prctl.h>
#endif

static int child_ended_writer; /* a signal handler takes no argument */

static void note_child_ended(int signal_number) {
    (void)signal_number;
    int saved = errno;
    ssize_t ignored = write(child_ended_writer, "", 1);
    (void)ignored;
    errno = saved;
}

static void take_signals(struct launcher *self) {
    int ends[2];
    open_pipe(self, ends);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    self->child_ended = ends[0];
    child_ended_writer = ends[1];
    struct sigaction action = {.sa_handler = note_child_ended, .sa_flags = SA_RESTART};
    MUST(self, sigaction(SIGCHLD, &action, NULL), "sigaction");
}

/* Ignored and blocked signals pass through exec, and would reach the programs. */
static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_IGN);
}

/* A soft limit of the shell that started us is no limit of the problem's. */
static void lift_soft_limits(void) {
    static const int resources[] = {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_NPROC};
    for (size_t i = 0; i < COUNT(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit)) continue;
        limit.rlim_cur = limit.rlim_max;
        setrlimit(resources[i], &limit);
    }
}

/* `has_files` says that the judge has put some in the scratch folder for this run. */
static void prepare_run(struct launcher *self, const struct request *request, bool has_files) {
    (void)self, (void)request, (void)has_files;
#if CAN_ISOLATE
    if (self->tier == NAMESPACES) mount_view(self, request);
#endif
#if CAN_FORK_RUNS
    choose_zygote(self, request, !has_files);
#endif
}

static void serve(struct launcher *self) {
    take_signals(self);
    bool has_files = false;
    send_line(self, self->scratch, "ready");
    struct request request;
    while (receive_request(self, &request)) {
        if (!strcmp(request.action, "run")) {
            struct outcome outcome;
            prepare_run(self, &request, has_files);
            supervise_run(self, &request, &outcome);
            has_files = request.keep;
            if (!request.keep) MUST(self, empty_folder(self->scratch), "empty the scratch folder");
            send_outcome(self, &outcome);
        } else if (!strcmp(request.action, "prepare")) { /* so that the judge can put files there */
            prepare_run(self, &request, has_files);
            has_files = true;
            send_line(self, -1, "prepared");
        } else if (!strcmp(request.action, "wipe")) {
            MUST(self, empty_folder(self->scratch), "empty the scratch folder");
            has_files = false;
            send_line(self, -1, "wiped");
        } /* Anything else is a "stop" that arrived after its run had ended. */
        release_request(&request);
    }
}

static void prepare_tier(struct launcher *self) {
#if CAN_ISOLATE
    /* With the same addresses on every run, a program that reads stray pointers has one verdict.
     * Docker refuses this, and nothing else depends on it. */
    personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    if (self->tier == NAMESPACES) {
        enter_namespaces(self);
        return;
    }
    if (self->tier == LANDLOCK) MUST(self, self->landlock_abi = landlock_abi(), "Landlock");
    MUST(self, prctl(PR_SET_CHILD_SUBREAPER, 1), "become a subreaper");
#else
    errno = ENOSYS;
    if (self->tier != NONE) fail(self, "isolation needs Linux on x86-64 or ARM64");
#endif
    self->scratch = open(self->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    MUST(self, self->scratch, "open the scratch folder");
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    struct launcher self = {.scratch = -1};
    self.tier = !strcmp(argv[1], "none") ? NONE : !strcmp(argv[1], "landlock") ? LANDLOCK : NAMESPACES;
    self.judge = fcntl(0, F_DUPFD_CLOEXEC, 3);
    reset_signals();
    lift_soft_limits();
    umask(022);
    MUST(&self, self.null = open("/dev/null", O_RDWR | O_CLOEXEC), "open /dev/null");
    dup2(self.null, 0);
    snprintf(self.folder, sizeof self.folder, "%s/grader-XXXXXX", argv[2]);
    if (!mkdtemp(self.folder)) fail(&self, argv[2]);
    send_line(&self, -1, "folder %s", self.folder);
    prepare_tier(&self);
#if CAN_ISOLATE
    self.reads_callers = self.tier != NONE && can_read_callers();
#endif
#if CAN_FORK_RUNS
    if (!(self.zygote = calloc(1, sizeof *self.zygote))) fail(&self, "calloc");
#endif
    serve(&self);
#if CAN_FORK_RUNS
    end_zygote(self.zygote);
#endif
    if (self.tier != NAMESPACES && !empty_folder(self.scratch)) rmdir(self.folder);
    return 0;
}
