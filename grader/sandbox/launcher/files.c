/* The calls on files that the launcher makes for a program, where the kernel has no rule for them.
 *
 * Landlock does not guard stat, chmod or utime, and cannot give a program a /tmp of its own. The
 * caller may change a path after we have read it, so a call goes on to the kernel (PROCEED) only
 * where the kernel confines it anyway. */
#include "launcher.h"

#if CAN_ISOLATE
#include <sys/ioctl.h>
#include <sys/syscall.h>

#define CWD ((uint64_t)AT_FDCWD)

/* In the `namespaces` tier two links do this, unless a toolchain is mounted where they would be. */
bool redirects_paths(const struct launcher *self, const struct request *request) {
    return !request->children && (self->tier == LANDLOCK || holds_what_is_shown(self, request, "/tmp") ||
                                  holds_what_is_shown(self, request, "/dev/shm"));
}

/* Libraries look for optional files here, and do without them. */
static bool is_a_system_path(const char *path) {
    static const char *const folders[] = {"/proc", "/sys", "/usr", "/lib", "/lib64", "/nix", "/etc/localtime"};
    for (size_t i = 0; i < COUNT(folders); i++)
        if (is_under(path, folders[i])) return true;
    return false;
}

/* Why an open is about to fail, or "". It only serves to explain a crash. */
static const char *obstacle_to_opening(const struct call *call, struct path *path, int flags) {
    bool writes = (flags & O_ACCMODE) != O_RDONLY;
    if (own_descriptor(path) >= 0 || !strcmp(path->text, "/dev/null")) return "";
    if (!writes && is_a_system_path(path->text)) return "";
    enum place named = *path->text == '/' ? place_of_path(call, path->text) : IN_SCRATCH;
    bool local = named >= SCRATCH_ITSELF || is_under(path->text, "/tmp");
    const char *name;
    int fd = locate(call, path, 0);
    if (fd == -ENOENT && flags & O_CREAT) fd = locate_parent(call, path, &name);
    if (fd < 0) return local ? "missing" : named == SHOWN && !writes ? "" : "file";
    enum place place = place_of_file(call, fd);
    close(fd);
    return place == HIDDEN || (place == SHOWN && writes) ? "file" : "";
}

static void note_refused_file(const struct call *call) {
    call->child->last_open = "file";
    call->seen->file_refused = true;
}

/* Leaves a call on a folder to the kernel, and notes if its path is out of the program's reach. */
static int64_t proceed_with(const struct call *call, struct path *path, int flags) {
    if (!strcmp(obstacle_to_opening(call, path, flags), "file")) note_refused_file(call);
    return PROCEED;
}

/* The lowest free number is always given, so the highest is the last to be taken. */
static bool has_no_free_descriptor(const struct call *call) {
    char name[64];
    struct stat link;
    snprintf(name, sizeof name, "/proc/%d/fd/%d", call->notice.pid, MAX_DESCRIPTORS - 1);
    return !lstat(name, &link);
}

static int64_t give_descriptor(const struct call *call, int fd, int flags) {
    struct seccomp_notif_addfd gift = {.id = call->notice.id, .srcfd = fd, .newfd_flags = flags & O_CLOEXEC};
    return RESULT(ioctl(call->child->gate, SECCOMP_IOCTL_NOTIF_ADDFD, &gift));
}

static bool is_in_first_process(const struct call *call) {
    return !syscall(SYS_tgkill, call->child->pid, call->notice.pid, 0);
}

/* A fork has its zygote's Landlock rules, in which /proc/self is the zygote. */
static int64_t open_own_proc_file(const struct call *call, const char *path, int flags) {
    char name[64];
    snprintf(name, sizeof name, "/proc/%d/%s", call->child->pid, strrchr(path, '/') + 1);
    int fd = RESULT(open(name, O_RDONLY | O_CLOEXEC));
    if (fd < 0) return fd;
    int theirs = give_descriptor(call, fd, flags);
    close(fd);
    return theirs;
}

static int64_t open_file(const struct call *call, struct path *path, int flags, int mode) {
    call->seen->wrote_files |= (flags & O_ACCMODE) != O_RDONLY;
    if (has_no_free_descriptor(call)) call->child->refused = "descriptors";
    /* Landlock would refuse /dev/stdin where it leads to a terminal, which the program has already. */
    int own = call->request->on_terminal && *path->text ? own_descriptor(path) : -1;
    if (own >= 0 && own <= STDERR_FILENO && call->launcher->tier == LANDLOCK)
        return give_descriptor(call, call->request->input, flags);
    bool reads = (flags & O_ACCMODE) == O_RDONLY;
    if (call->child->is_fork && call->launcher->tier == LANDLOCK && reads && is_own_proc_file(path->text) &&
        is_in_first_process(call))
        return open_own_proc_file(call, path->text, flags);
    if (!path->redirected) {
        call->child->last_open = obstacle_to_opening(call, path, flags);
        call->seen->file_refused |= !strcmp(call->child->last_open, "file");
        return PROCEED;
    }
    int fd = open_in_scratch(call, path->redirected, flags, mode);
    call->child->last_open = fd == -ENOENT ? "missing" : "";
    if (fd < 0) return fd;
    int theirs = give_descriptor(call, fd, flags);
    close(fd);
    return theirs;
}

/* A hidden file does not exist. A hidden folder does, since paths lead through it, but has no size.
 * `mask` is that of statx, or -1 for a plain stat. */
static int64_t describe_file(const struct call *call, struct path *path, int flags, int64_t mask, uint64_t into) {
    if (call->launcher->tier == NAMESPACES && !path->redirected) return PROCEED;
    if (!*path->text && !(flags & AT_EMPTY_PATH)) return -ENOENT;
    int fd = locate(call, path, flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0);
    if (fd < 0) return fd;
    struct stat plain;
    struct statx extended;
    bool hidden = own_descriptor(path) < 0 && place_of_file(call, fd) == HIDDEN;
    int result = RESULT(fstat(fd, &plain));
    if (!result && mask >= 0) result = RESULT(syscall(SYS_statx, fd, "", AT_EMPTY_PATH, (unsigned)mask, &extended));
    close(fd);
    if (result) return result;
    if (hidden && S_ISREG(plain.st_mode)) return -ENOENT;
    if (hidden && S_ISDIR(plain.st_mode)) {
        plain.st_size = plain.st_blocks = extended.stx_size = extended.stx_blocks = 0;
        plain.st_nlink = extended.stx_nlink = 1;
    }
    return mask < 0 ? write_memory(call, into, &plain, sizeof plain) : write_memory(call, into, &extended, sizeof extended);
}

/* Sets the mode or, if that is -1, the times: only of what is inside the scratch folder. */
static int64_t change_file(const struct call *call, struct path *path, int flags, int mode, uint64_t times_at) {
    if (call->launcher->tier == NAMESPACES && !path->redirected) return PROCEED;
    struct timespec times[2];
    if (times_at && read_memory(call, times_at, times, sizeof times)) return -EFAULT;
    int fd = locate(call, path, flags & AT_SYMLINK_NOFOLLOW ? O_NOFOLLOW : 0), result;
    if (fd < 0) return fd;
    struct stat facts;
    if (place_of_file(call, fd) != IN_SCRATCH || fstat(fd, &facts)) result = -EPERM;
    else if (S_ISLNK(facts.st_mode)) result = 0;
    else if (mode >= 0) result = RESULT(chmod(LINK_TO(fd), mode));
    else result = RESULT(utimensat(AT_FDCWD, LINK_TO(fd), times_at ? times : NULL, 0));
    close(fd);
    return result;
}

static int64_t check_access(const struct call *call, struct path *path, int mode) {
    if (!path->redirected) return PROCEED;
    int fd = locate(call, path, 0);
    if (fd < 0) return fd;
    int result = RESULT(access(LINK_TO(fd), mode));
    close(fd);
    return result;
}

static int64_t resize_file(const struct call *call, struct path *path, int64_t size) {
    if (!path->redirected && confines_truncate(call->launcher)) return PROCEED;
    if (size > call->request->scratch) return -EFBIG; /* The program's limit does not bind us. */
    int fd = locate(call, path, 0);
    if (fd < 0) return fd;
    int result = place_of_file(call, fd) == IN_SCRATCH ? RESULT(truncate(LINK_TO(fd), size)) : -EPERM;
    close(fd);
    return result;
}

static int64_t read_link(const struct call *call, struct path *path, uint64_t into, int room) {
    if (!path->redirected || room <= 0) return PROCEED;
    char target[PATH_MAX];
    int fd = locate(call, path, O_NOFOLLOW);
    if (fd < 0) return fd;
    ssize_t length = readlinkat(fd, "", target, room < PATH_MAX ? room : PATH_MAX);
    close(fd);
    if (length < 0) return -EINVAL; /* It is no link. */
    return write_memory(call, into, target, length) ?: length;
}

/* We cannot move a program, but one that asks for /tmp is usually there already. */
static int64_t enter_folder(const struct call *call, struct path *path) {
    if (!path->redirected) return proceed_with(call, path, O_RDONLY);
    int wanted = locate(call, path, O_DIRECTORY);
    if (wanted < 0) return wanted;
    char working[64];
    struct stat to, from;
    snprintf(working, sizeof working, "/proc/%d/cwd", call->notice.pid);
    bool there = !fstat(wanted, &to) && !stat(working, &from) && to.st_dev == from.st_dev && to.st_ino == from.st_ino;
    close(wanted);
    return there ? 0 : refuse(call, "chdir", EPERM);
}

static int parent_in_scratch(const struct call *call, struct path *path, const char **name) {
    int fd = locate_parent(call, path, name);
    if (fd < 0 || place_of_file(call, fd) >= SCRATCH_ITSELF) return fd;
    close(fd);
    return -EXDEV;
}

/* mkdirat or unlinkat */
static int64_t change_folder(const struct call *call, int number, struct path *path, int argument) {
    if (!path->redirected) return proceed_with(call, path, O_WRONLY | O_CREAT);
    const char *name;
    int folder = parent_in_scratch(call, path, &name);
    if (folder < 0) return folder;
    int result = RESULT(syscall(number, folder, name, argument));
    close(folder);
    return result;
}

static int64_t make_symlink(const struct call *call, struct path *path, uint64_t target_at) {
    if (!path->redirected) return proceed_with(call, path, O_WRONLY | O_CREAT);
    struct path target;
    const char *name;
    int folder = read_path(call, AT_FDCWD, target_at, &target) ?: parent_in_scratch(call, path, &name);
    if (folder < 0) return folder;
    int result = RESULT(symlinkat(target.text, folder, name));
    close(folder);
    return result;
}

/* linkat or renameat2 */
static int64_t give_name(const struct call *call, int number, struct path *old, const uint64_t *a, int flags) {
    struct path new;
    int result = read_path(call, a[2], a[3], &new);
    if (result) return result;
    if (!old->redirected && !new.redirected) {
        proceed_with(call, old, O_WRONLY);
        return proceed_with(call, &new, O_WRONLY | O_CREAT);
    }
    const char *old_name, *new_name;
    int from = parent_in_scratch(call, old, &old_name), to = parent_in_scratch(call, &new, &new_name);
    result = from < 0 ? from : to < 0 ? to : RESULT(syscall(number, from, old_name, to, new_name, flags));
    if (from >= 0) close(from);
    if (to >= 0) close(to);
    return result;
}

/* Each of these calls starts with a folder's descriptor and a path. */
static int64_t answer(const struct call *call, int number, const uint64_t *a) {
    struct path path;
    int result = read_path(call, a[0], a[1], &path);
    if (result) return result;
    switch (number) {
    case SYS_openat: return open_file(call, &path, a[2], a[3]);
    case SYS_newfstatat: return describe_file(call, &path, a[3], -1, a[2]);
    case SYS_statx: return describe_file(call, &path, a[2], (uint32_t)a[3], a[4]);
    case SYS_fchmodat: return change_file(call, &path, 0, a[2] & 0777, 0);
    case SYS_utimensat: return change_file(call, &path, a[3], -1, a[2]);
    case SYS_faccessat: return check_access(call, &path, a[2]);
    case SYS_truncate: return resize_file(call, &path, a[2]);
    case SYS_readlinkat: return read_link(call, &path, a[2], a[3]);
    case SYS_chdir: return enter_folder(call, &path);
    case SYS_mkdirat: return change_folder(call, number, &path, a[2] & 0777);
    case SYS_unlinkat: return change_folder(call, number, &path, a[2]);
    case SYS_symlinkat: return make_symlink(call, &path, a[2]);
    case SYS_linkat: return give_name(call, number, &path, a, 0);
    case SYS_renameat2: return give_name(call, number, &path, a, a[4] & (RENAME_NOREPLACE | RENAME_EXCHANGE));
    default: return -ENOSYS;
    }
}

#define AS(number, ...) answer(call, number, (uint64_t[6]){__VA_ARGS__})

static int64_t answer_any_spelling(const struct call *call) {
    const __u64 *a = call->notice.data.args;
    switch (call->notice.data.nr) {
    case SYS_fchmod: return AS(SYS_fchmodat, a[0], 0, a[1]);
    case SYS_truncate: case SYS_chdir: return AS(call->notice.data.nr, CWD, a[0], a[1]);
    case SYS_symlinkat: return AS(SYS_symlinkat, a[1], a[2], a[0]);
    case SYS_renameat: return AS(SYS_renameat2, a[0], a[1], a[2], a[3]);
#ifdef __x86_64__
    case SYS_open: return AS(SYS_openat, CWD, a[0], a[1], a[2]);
    case SYS_creat: return AS(SYS_openat, CWD, a[0], O_CREAT | O_WRONLY | O_TRUNC, a[1]);
    case SYS_stat: return AS(SYS_newfstatat, CWD, a[0], a[1]);
    case SYS_lstat: return AS(SYS_newfstatat, CWD, a[0], a[1], AT_SYMLINK_NOFOLLOW);
    case SYS_chmod: return AS(SYS_fchmodat, CWD, a[0], a[1]);
    case SYS_access: return AS(SYS_faccessat, CWD, a[0], a[1]);
    case SYS_readlink: return AS(SYS_readlinkat, CWD, a[0], a[1], a[2]);
    case SYS_mkdir: return AS(SYS_mkdirat, CWD, a[0], a[1]);
    case SYS_rmdir: return AS(SYS_unlinkat, CWD, a[0], AT_REMOVEDIR);
    case SYS_unlink: return AS(SYS_unlinkat, CWD, a[0]);
    case SYS_symlink: return AS(SYS_symlinkat, CWD, a[1], a[0]);
    case SYS_link: return AS(SYS_linkat, CWD, a[0], CWD, a[1]);
    case SYS_rename: return AS(SYS_renameat2, CWD, a[0], CWD, a[1]);
#endif
    default: return AS(call->notice.data.nr, a[0], a[1], a[2], a[3], a[4]);
    }
}

int64_t answer_file_call(const struct call *call) {
    int64_t result = answer_any_spelling(call);
    /* We give these two errors for a path that leads out of the scratch folder. */
    if (result == -EXDEV || (result == -EPERM && call->notice.data.nr != SYS_chdir)) note_refused_file(call);
    return result;
}
#endif
