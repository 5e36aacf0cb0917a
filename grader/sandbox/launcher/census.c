/* What a running program uses, read from /proc. Its processes are those of its session. */
#include "launcher.h"

#if CAN_ISOLATE
#include <dirent.h>

#define MOST_WALKED_KIB (8 << 20) /* more would keep us from watching for too long */

bool read_text(char *text, size_t size, const char *format, pid_t pid, pid_t thread) {
    char path[64];
    snprintf(path, sizeof path, format, pid, thread);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    ssize_t got = read(fd, text, size - 1);
    close(fd);
    text[got > 0 ? got : 0] = 0;
    return got > 0;
}

static DIR *open_listing(const char *format, pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, format, pid);
    return opendir(path);
}

/* The next entry whose name is a number; at the end, closes the listing and returns -1. */
static int next_number(DIR *listing) {
    if (!listing) return -1;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (*entry->d_name >= '0' && *entry->d_name <= '9') return atoi(entry->d_name);
    closedir(listing);
    return -1;
}

int64_t field(const char *status, const char *name) {
    const char *line = strstr(status, name);
    return line ? atoll(line + strlen(name)) : 0;
}

void visit_processes(const struct child *child, visitor *each, void *total) {
    if (!child->has_family) {
        each(child->pid, total);
        return;
    }
    DIR *processes = opendir("/proc");
    for (pid_t pid; (pid = next_number(processes)) >= 0;)
        if (getsid(pid) == child->pid) each(pid, total);
}

void visit_threads(pid_t pid, visitor *each, void *total) {
    DIR *threads = open_listing("/proc/%d/task", pid);
    for (pid_t thread; (thread = next_number(threads)) >= 0;) each(thread, total);
}

/* Returns false if they cannot be listed. */
bool visit_descriptors(pid_t pid, visitor *each, void *total) {
    DIR *descriptors = open_listing("/proc/%d/fd", pid);
    if (!descriptors) return false;
    for (int fd; (fd = next_number(descriptors)) >= 0;) each(fd, total);
    return true;
}

void add_memory(pid_t pid, void *total) {
    struct usage *usage = total;
    char status[8192];
    bool found = false;
    /* Any thread will do, but the first may have exited, and then it shows no memory. */
    DIR *threads = open_listing("/proc/%d/task", pid);
    for (pid_t thread; (thread = next_number(threads)) >= 0; usage->tasks++) {
        if (found || !read_text(status, sizeof status, "/proc/%d/task/%d/status", pid, thread)) continue;
        if (!(found = strstr(status, "\nVmRSS:"))) continue;
        /* Page tables are 0.2% of honest memory, but reading a vast sparse mapping makes only them. */
        int64_t resident = field(status, "\nVmRSS:") + field(status, "\nVmSwap:");
        int64_t tables = field(status, "\nVmPTE:");
        usage->memory_kib += tables > resident ? tables : resident;
    }
}

static void add_time(pid_t pid, void *total) {
    struct usage *usage = total;
    clockid_t clock;
    if (!clock_getcpuclockid(pid, &clock)) usage->cpu_us += clock_us(clock);
    char stat[1024], *after_name;
    long long user, system; /* of the children that it has reaped */
    if (read_text(stat, sizeof stat, "/proc/%d/stat", pid, 0) && (after_name = strrchr(stat, ')')) &&
        sscanf(after_name, ") %*c %*d %*d %*d %*d %*d %*u %*u %*u %*u %*u %*u %*u %lld %lld", &user, &system) == 2)
        usage->cpu_us += (user + system) * 1000000 / sysconf(_SC_CLK_TCK);
}

/* After dup or fork, several descriptors lead to one file. */
static bool is_new_file(struct usage *usage, ino_t inode) {
    for (int i = 0; i < usage->unlinked.count; i++)
        if (usage->unlinked.of[i] == inode) return false;
    if (usage->unlinked.count < (int)COUNT(usage->unlinked.of)) usage->unlinked.of[usage->unlinked.count++] = inode;
    return true;
}

static void add_unlinked_files(pid_t pid, void *total) {
    struct usage *usage = total;
    DIR *descriptors = open_listing("/proc/%d/fd", pid);
    for (int fd; (fd = next_number(descriptors)) >= 0;) {
        char name[16];
        struct stat facts;
        snprintf(name, sizeof name, "%d", fd);
        /* The test's input is such a file too, but not the program's. */
        if (!fstatat(dirfd(descriptors), name, &facts, 0) && S_ISREG(facts.st_mode) && !facts.st_nlink) {
            const struct stat *input = usage->input;
            if ((facts.st_dev != input->st_dev || facts.st_ino != input->st_ino) && is_new_file(usage, facts.st_ino))
                usage->unlinked_bytes += facts.st_blocks * INT64_C(512);
        }
    }
}

static void add_usage(pid_t pid, void *total) {
    struct usage *usage = total;
    usage->processes++;
    add_memory(pid, usage);
    add_time(pid, usage);
    if (usage->input) add_unlinked_files(pid, usage);
}

struct usage take_census(const struct launcher *self, const struct request *request, const struct child *child) {
    struct stat input;
    /* A tmpfs caps its unlinked files by itself. */
    struct usage usage = {.input = self->tier == LANDLOCK && !fstat(request->input, &input) ? &input : NULL};
    visit_processes(child, add_usage, &usage);
    usage.input = NULL;
    /* Finding the shares walks every page, so it is done only where it could change the verdict. */
    if (request->forks && usage.processes > 1 && usage.memory_kib > request->memory / 1024 &&
        usage.memory_kib <= MOST_WALKED_KIB)
        usage.memory_kib = memory_without_repeats(request, child);
    return usage;
}

static void add_clock(pid_t pid, void *total) {
    struct clocks *clocks = total;
    clockid_t clock;
    if (clocks->count == COUNT(clocks->of) || clock_getcpuclockid(pid, &clock)) return;
    clocks->of[clocks->count].pid = pid;
    if ((clocks->of[clocks->count].us = clock_us(clock))) clocks->count++;
}

/* The kernel forgets the time of a process whose parent ignores SIGCHLD, so we keep our own sum. */
void sample_clocks(struct child *child) {
    struct clocks now = {0}, *before = &child->clocks;
    visit_processes(child, add_clock, &now);
    for (int i = 0; i < now.count; i++) {
        child->sampled_us += now.of[i].us;
        for (int j = 0; j < before->count; j++)
            if (before->of[j].pid == now.of[i].pid && before->of[j].us <= now.of[i].us)
                child->sampled_us -= before->of[j].us;
    }
    *before = now;
}

static void keep_longest_wait(pid_t pid, void *total) {
    int64_t *longest = total;
    DIR *threads = open_listing("/proc/%d/task", pid);
    for (pid_t thread; (thread = next_number(threads)) >= 0;) {
        char text[128];
        long long waited_ns;
        if (read_text(text, sizeof text, "/proc/%d/task/%d/schedstat", pid, thread) &&
            sscanf(text, "%*s %lld", &waited_ns) == 1 && waited_ns / 1000 > *longest)
            *longest = waited_ns / 1000;
    }
}

/* The longest that any of its threads has been ready to run with no core free. */
int64_t queued_us(const struct child *child) {
    int64_t longest = 0;
    visit_processes(child, keep_longest_wait, &longest);
    return longest;
}

/* The same for the launcher, over its whole life: a program at the gate waits for it. */
int64_t own_queued_us(void) {
    static int file = -1; /* It stays open, since every run asks. */
    if (file < 0) file = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
    char text[128] = {0};
    long long waited_ns;
    bool found = pread(file, text, sizeof text - 1, 0) > 0 && sscanf(text, "%*s %lld", &waited_ns) == 1;
    return found ? waited_ns / 1000 : 0;
}

struct search {
    const char *states;
    bool found;
};

static void find_state(pid_t pid, void *total) {
    struct search *search = total;
    char stat[1024], *after_name;
    if (read_text(stat, sizeof stat, "/proc/%d/stat", pid, 0) && (after_name = strrchr(stat, ')')))
        search->found |= after_name[2] && strchr(search->states, after_name[2]);
}

/* Whether any of its processes is stopped by a signal or a debugger, or waits for the disk. */
bool is_held_up(const struct request *request, const struct child *child) {
    /* A parent that waits in vfork looks like one that waits for the disk, for as long as it likes. */
    struct search search = {request->forks && child->has_family ? "Tt" : "TtD", false};
    /* A traced thread stops for us all the time. */
    if (child->traced && !child->was_stopped) search.states = child->has_family ? "T" : "TD";
    visit_processes(child, find_state, &search);
    return search.found;
}

static bool lists_signals(pid_t pid, const char *name, uint64_t mask) {
    char status[8192], *line;
    return read_text(status, sizeof status, "/proc/%d/status", pid, 0) && (line = strstr(status, name)) &&
           (strtoull(line + strlen(name), NULL, 16) & mask) == mask;
}

bool ignores_signals(pid_t pid, uint64_t mask) { return lists_signals(pid, "\nSigIgn:", mask); }
bool handles_signal(pid_t pid, int number) { return lists_signals(pid, "\nSigCgt:", UINT64_C(1) << (number - 1)); }

void kill_orphans(void) {
    DIR *processes = opendir("/proc");
    for (pid_t pid; (pid = next_number(processes)) >= 0;) {
        char status[8192];
        if (read_text(status, sizeof status, "/proc/%d/status", pid, 0) && field(status, "\nPPid:") == getpid())
            kill(pid, SIGKILL);
    }
}
#endif
