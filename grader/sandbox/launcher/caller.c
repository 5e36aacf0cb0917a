/* The memory and the paths of a thread whose system call waits at the gate. */
#include "launcher.h"

#if CAN_ISOLATE
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#define SYS_OPENAT2 437
#define STAY_BENEATH 0x0a /* RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS */

/* Some systems let no process read another's memory. That is found out once, on a child of our own:
 * a program can make its memory unreadable, and must gain nothing by it. */
bool can_read_callers(void) {
    pid_t pid = fork();
    if (!pid) _exit(sleep(60));
    if (pid < 0) return false;
    char byte = 0;
    struct iovec place = {&byte, 1};
    bool can = process_vm_readv(pid, &place, 1, &place, 1, 0) == 1;
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    return can;
}

int read_memory(const struct call *call, uint64_t address, void *into, size_t size) {
    struct iovec ours = {into, size}, theirs = {(void *)address, size};
    return process_vm_readv(call->notice.pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size ? 0 : -EFAULT;
}

int write_memory(const struct call *call, uint64_t address, void *from, size_t size) {
    struct iovec ours = {from, size}, theirs = {(void *)address, size};
    /* If the thread has gone, its number may be another's by now. */
    if (ioctl(call->child->gate, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->notice.id)) return -ESRCH;
    return process_vm_writev(call->notice.pid, &ours, 1, &theirs, 1, 0) == (ssize_t)size ? 0 : -EFAULT;
}

bool is_under(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (path[length] == '/' || !path[length]);
}

static const char *scratch_path(const struct launcher *self) {
    return self->tier == NAMESPACES ? "/scratch" : self->folder;
}

/* Whether a part of the toolchain, or the program itself, lies at `path` or below it. */
bool holds_what_is_shown(const struct launcher *self, const struct request *request, const char *path) {
    bool real_paths = self->tier == LANDLOCK;
    for (char **rule = request->rules; *rule; rule++)
        if ((!strchr("pi", **rule) || real_paths) && is_under(*rule + 1, path)) return true;
    return real_paths && is_under(self->folder, path);
}

/* /tmp and /dev/shm are other names for the scratch folder. Returns the rest of such a path. */
static const char *in_scratch(const struct call *call, char *text) {
    static const char *const aliases[] = {"/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT(aliases); i++) {
        if (!is_under(text, aliases[i])) continue;
        char *rest = text + strlen(aliases[i]);
        if (!*(rest += strspn(rest, "/"))) return ".";
        char *end = strchrnul(rest, '/'), after = *end;
        *end = 0;
        bool real = holds_what_is_shown(call->launcher, call->request, text);
        *end = after;
        return real ? NULL : rest;
    }
    return NULL;
}

/* An address of 0 gives the empty path, which stands for the descriptor `folder` itself. */
int read_path(const struct call *call, int folder, uint64_t address, struct path *path) {
    path->folder = folder;
    path->text[0] = 0;
    for (size_t got = 0, piece; address; got += piece) {
        if (got == PATH_MAX) return -ENAMETOOLONG;
        piece = 256 - (address + got) % 256; /* never across the end of a page */
        if (piece > PATH_MAX - got) piece = PATH_MAX - got;
        if (read_memory(call, address + got, path->text + got, piece)) return -EFAULT;
        if (memchr(path->text + got, 0, piece)) break;
    }
    path->redirected = redirects_paths(call->launcher, call->request) ? in_scratch(call, path->text) : NULL;
    return 0;
}

/* Returns a descriptor or a negative error. No link leads it out of the scratch folder. */
int open_in_scratch(const struct call *call, const char *name, int flags, int mode) {
    bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    uint64_t how[3] = {(unsigned)flags | O_CLOEXEC, creates ? mode & 0777 : 0, STAY_BENEATH};
    int scratch = open(scratch_path(call->launcher), O_PATH | O_CLOEXEC);
    int fd = RESULT(syscall(SYS_OPENAT2, scratch, name, how, sizeof how));
    close(scratch);
    return fd;
}

/* The caller's descriptor that a path names, as /dev/stdin does; or -1. */
int own_descriptor(const struct path *path) {
    static const char *const streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    int fd, end = 0;
    if (!*path->text) return path->folder < 0 ? -1 : path->folder;
    for (fd = 0; fd < 3; fd++)
        if (!strcmp(path->text, streams[fd])) return fd;
    bool named = sscanf(path->text, "/dev/fd/%9d%n", &fd, &end) == 1 ||
                 sscanf(path->text, "/proc/self/fd/%9d%n", &fd, &end) == 1;
    return named && !path->text[end] ? fd : -1;
}

/* Finds a file as the caller would. Returns an O_PATH descriptor, which pins the file while we
 * check it, or a negative error. `flags` may hold O_NOFOLLOW. */
int locate(const struct call *call, const struct path *path, int flags) {
    char name[PATH_MAX + 64];
    const char *text = path->text;
    int thread = call->notice.pid, own = *text && flags ? -1 : own_descriptor(path);
    if (path->redirected) return open_in_scratch(call, path->redirected, O_PATH | flags, 0);
    if (own >= 0) flags = 0, snprintf(name, sizeof name, "/proc/%d/fd/%d", thread, own);
    else if (is_under(text, "/proc/self")) snprintf(name, sizeof name, "/proc/%d%s", thread, text + 10);
    else if (*text == '/') snprintf(name, sizeof name, "%s", text);
    else if (path->folder == AT_FDCWD) snprintf(name, sizeof name, "/proc/%d/cwd/%s", thread, text);
    else snprintf(name, sizeof name, "/proc/%d/fd/%d/%s", thread, path->folder, text);
    int fd = RESULT(open(name, O_PATH | O_CLOEXEC | flags));
    return fd == -ENOENT && !*text ? -EBADF : fd;
}

/* The same for the folder that holds the path's last part. The path is cut, and `name` is that part. */
int locate_parent(const struct call *call, struct path *path, const char **name) {
    char *start = path->redirected ? (char *)path->redirected : path->text, *end = strchr(start, 0);
    while (end > start + 1 && end[-1] == '/') *--end = 0;
    char *slash = strrchr(start, '/');
    *name = slash ? slash + 1 : start;
    if (slash == start) return RESULT(open("/", O_PATH | O_CLOEXEC));
    if (slash) *slash = 0;
    struct path here = {path->folder, path->redirected ? "." : NULL, "."};
    return locate(call, slash ? path : &here, 0);
}

enum place place_of_path(const struct call *call, const char *path) {
    const char *scratch = scratch_path(call->launcher);
    if (is_under(path, scratch)) return strcmp(path, scratch) ? IN_SCRATCH : SCRATCH_ITSELF;
    bool is_built = call->launcher->tier == NAMESPACES && (is_under(path, "/program") || is_under(path, "/library"));
    if (is_built || is_under(path, "/proc")) return SHOWN;
    for (char **rule = call->request->rules; *rule; rule++)
        if (strchr("rpiw", **rule) && is_under(path, *rule + 1)) return SHOWN;
    return HIDDEN;
}

/* By the file's real path, whatever links led to it. */
enum place place_of_file(const struct call *call, int fd) {
    char real[PATH_MAX];
    ssize_t length = readlink(LINK_TO(fd), real, sizeof real);
    if (length <= 0 || length == sizeof real) return HIDDEN;
    real[length] = 0;
    return place_of_path(call, real);
}
#endif
