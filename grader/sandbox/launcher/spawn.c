/* From the launcher to the program's first instruction. */
#include "zygote.h"

#if CAN_ISOLATE
#include <linux/capability.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#define GATE_SET_FLAGS SECCOMP_IOW(4, __u64)
#define GATE_ON_ONE_CORE 1UL
#else
#include <sys/mman.h>
#endif

#define STACK_STRETCH 16

struct start {
    struct launcher *launcher;
    const struct request *request;
    struct child *child;
};

/* Never above what we were given: raising a hard limit takes privileges. */
static int set_limit(int resource, rlim_t soft, rlim_t hard) {
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return -1;
    if (hard < limit.rlim_max) limit.rlim_max = hard;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    return setrlimit(resource, &limit);
}

/* Well past the memory limit, so that a stack of large frames, which skip pages, meets that limit
 * first. But glibc reserves as much for each thread, which fails beyond the machine's memory. */
static rlim_t stack_size(const struct request *request) {
    rlim_t wanted = STACK_STRETCH * request->memory;
    rlim_t possible = (rlim_t)sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE);
    return wanted < possible ? wanted : possible;
}

static int set_limits(const struct request *request) {
    rlim_t backstop = backstop_s(request), files = request->children ? 1024 : MAX_DESCRIPTORS;
    /* This limit makes a program's own clock() tick in steps of 4 ms, so it is only for processes
     * that would outlive a killed launcher. */
    if ((request->children || !CAN_ISOLATE) && set_limit(RLIMIT_CPU, backstop, backstop)) return -1;
    /* The hard stack limit stays: students raise their own, and the stack is resident memory.
     * A core limit of 1 also stops dumps that are piped to a crash reporter; 0 does not. */
    return set_limit(RLIMIT_STACK, stack_size(request), RLIM_INFINITY) || set_limit(RLIMIT_CORE, 1, 1) ||
           set_limit(RLIMIT_FSIZE, request->scratch, request->scratch) ||
           set_limit(RLIMIT_NOFILE, files, files);
}

#define STEP(name, failed)                 \
    if (failed) {                          \
        start->child->failed_errno = errno; \
        start->child->failed_step = name;  \
        _exit(127);                        \
    }

static int become_program(void *argument) {
    struct start *start = argument;
    struct launcher *self = start->launcher;
    const struct request *request = start->request;
    signal(SIGPIPE, SIG_DFL);
    STEP("setsid", setsid() < 0);
    STEP("enter the scratch folder", self->tier == NAMESPACES ? chdir("/scratch") : fchdir(self->scratch));
    STEP("set resource limits", set_limits(request));
#if CAN_ISOLATE
    if (self->tier != NONE) {
        struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
        struct __user_cap_data_struct nothing[2] = {{0}};
        STEP("drop capabilities", syscall(SYS_capset, &header, nothing));
        STEP("set no_new_privs", prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    }
    STEP("ask to die with the launcher", prctl(PR_SET_PDEATHSIG, SIGKILL));
    STEP("apply Landlock", self->tier == LANDLOCK && restrict_files(self, request));
    STEP("apply seccomp", self->tier != NONE && restrict_calls(self, request, start->child));
#endif
    start->child->setup_us = clock_us(CLOCK_THREAD_CPUTIME_ID);
    STEP(request->argv[0], execve(request->argv[0], request->argv, request->envp));
    return 127;
}

#if CAN_ISOLATE
/* Until exec the child shares our memory and descriptors: that is how its set-up error and its
 * seccomp listener reach us. */
static pid_t start_child(struct start *start) {
    _Alignas(16) char stack[1 << 16];
    return clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, start);
}
#else
static pid_t start_child(struct start *start) {
    struct child *ours = start->child;
    start->child = mmap(NULL, sizeof *ours, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (start->child == MAP_FAILED) return -1;
    *start->child = *ours;
    int closed_by_exec[2];
    open_pipe(start->launcher, closed_by_exec);
    fcntl(closed_by_exec[0], F_SETFL, 0);
    pid_t pid = fork();
    if (!pid) become_program(start);
    close(closed_by_exec[1]);
    for (char byte; read(closed_by_exec[0], &byte, 1) < 0 && errno == EINTR;) {}
    close(closed_by_exec[0]);
    *ours = *start->child;
    munmap(start->child, sizeof *ours);
    return pid;
}
#endif

void spawn(struct launcher *self, const struct request *request, int out, int err, struct child *child) {
    int streams[] = {request->input, out, err};
#if CAN_FORK_RUNS
    if (fork_run(self, streams, child)) return;
#endif
    *child = (struct child){.gate = -1, .lifeline = {-1, -1}, .tasks = 1, .processes = 1, .has_family = request->children};
    for (int fd = 0; fd < 3; fd++) MUST(self, dup2(streams[fd], fd), "dup2");
    pid_t pid = start_child(&(struct start){self, request, child});
    MUST(self, child->pid = pid, "start a process");
    for (int fd = 0; fd < 3; fd++) dup2(self->null, fd);
    errno = child->failed_errno;
    if (child->failed_step) fail(self, child->failed_step);
#if CAN_ISOLATE
    if (request->children) tie_to_launcher(self, child);
    /* From Linux 6.6, the caller and we take turns on one core, which makes the gate much quicker. */
    if (child->gate >= 0) ioctl(child->gate, GATE_SET_FLAGS, GATE_ON_ONE_CORE);
#endif
}
