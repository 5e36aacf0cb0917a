/* The `namespaces` tier. The launcher is PID 1 of its own PID namespace, so the kernel ends
 * everything with it, and it lives inside the view of the files that its programs get. */
#include "launcher.h"

#if CAN_ISOLATE
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#ifndef SYS_mount_setattr
#define SYS_mount_setattr 442
#endif
#define WITH_SUBMOUNTS 0x8000 /* AT_RECURSIVE */
#define READ_ONLY_NO_SUID 3   /* MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID */

static void write_setting(const struct launcher *self, const char *path, const char *format, int id) {
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0 || dprintf(fd, format, id) < 0) fail(self, path);
    close(fd);
}

void enter_namespaces(struct launcher *self) {
    int user = geteuid(), group = getegid();
    MUST(self, unshare(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS),
         "create a user namespace");
    write_setting(self, "/proc/self/setgroups", "deny", 0);
    write_setting(self, "/proc/self/uid_map", "1000 %d 1", user);
    write_setting(self, "/proc/self/gid_map", "1000 %d 1", group);
    pid_t first = fork();
    MUST(self, first, "fork");
    if (first) { /* This half stays among the host's mounts, to remove our folder at the end. */
        close(self->judge);
        waitpid(first, NULL, 0);
        rmdir(self->folder);
        exit(0);
    }
    MUST(self, prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
    MUST(self, unshare(CLONE_NEWNS), "create a mount namespace");
    MUST(self, mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "make the mounts private");
    MUST(self, sethostname("sandbox", 7), "sethostname");
    MUST(self, mount("tmpfs", self->folder, "tmpfs", MS_NOSUID | MS_NODEV, "size=4k"), "mount a tmpfs");
    MUST(self, chdir(self->folder) | mkdir("root", 0755) | mkdir("scratch", 0755), self->folder);
    char options[64];
    snprintf(options, sizeof options, "size=4k,nr_inodes=%d,mode=700", MAX_SCRATCH_FILES);
    MUST(self, mount("tmpfs", "scratch", "tmpfs", MS_NOSUID | MS_NODEV, options), "mount a tmpfs");
    MUST(self, self->scratch = open("scratch", O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open the tmpfs");
    MUST(self, self->host_mounts = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC), "/proc/self/ns/mnt");
}

/* Writes into `place` where `path` is in the view being built, and makes the folders above it. */
static void place_of(const struct launcher *self, const char *path, char place[PATH_MAX]) {
    errno = ENAMETOOLONG;
    if (snprintf(place, PATH_MAX, "root%s", path) >= PATH_MAX) fail(self, path);
    for (char *slash = place + strlen("root/"); (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = 0;
        mkdir(place, 0755);
    }
}

static void bind(const struct launcher *self, const char *source, const char *path) {
    char place[PATH_MAX];
    struct stat facts;
    place_of(self, path, place);
    MUST(self, stat(source, &facts), source);
    if (S_ISDIR(facts.st_mode)) mkdir(place, 0755);
    else mknod(place, S_IFREG | 0644, 0);
    MUST(self, mount(source, place, NULL, MS_BIND | MS_REC, NULL), source);
}

static void link_to(const struct launcher *self, const char *target, const char *path) {
    char place[PATH_MAX];
    place_of(self, path, place);
    if (symlink(target, place) && errno != EEXIST) fail(self, path);
}

static void apply_rule(const struct launcher *self, char kind, const char *path) {
    char other[PATH_MAX] = {0};
    if (kind == 'r' || kind == 'w') bind(self, path, path);
    if (kind == 'p') bind(self, path, "/program");
    if (kind == 'i') bind(self, path, "/library");
    if (kind == 's') {
        MUST(self, readlink(path, other, sizeof other - 1), path);
        link_to(self, other, path);
    }
    struct stat facts;
    if (kind == 'h' && !stat(path, &facts) && !S_ISDIR(facts.st_mode)) {
        bind(self, "/dev/null", path);
    } else if (kind == 'h') {
        place_of(self, path, other);
        MUST(self, mount("tmpfs", other, "tmpfs", 0, "size=4k,mode=755"), path);
    }
}

static void build_view(const struct launcher *self, char **rules) {
    MUST(self, unshare(CLONE_NEWNS), "create a mount namespace");
    MUST(self, mount("tmpfs", "root", "tmpfs", 0, "size=1m,mode=755"), "mount a tmpfs");
    for (; *rules; rules++) apply_rule(self, **rules, *rules + 1);
    link_to(self, "/proc/self/fd", "/dev/fd");
    link_to(self, "/proc/self/fd/0", "/dev/stdin");
    link_to(self, "/proc/self/fd/1", "/dev/stdout");
    link_to(self, "/proc/self/fd/2", "/dev/stderr");
    link_to(self, "/scratch", "/tmp");
    link_to(self, "/scratch", "/dev/shm");
    MUST(self, mkdir("root/proc", 0755) | mkdir("root/scratch", 0755), "mkdir");
    MUST(self, mount("proc", "root/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, "subset=pid,hidepid=ptraceable"),
         "mount /proc");
    uint64_t attributes[4] = {READ_ONLY_NO_SUID};
    MUST(self, syscall(SYS_mount_setattr, AT_FDCWD, "root", WITH_SUBMOUNTS, attributes, sizeof attributes),
         "make the view read-only");
    MUST(self, mount("scratch", "root/scratch", NULL, MS_BIND, NULL), "mount the scratch folder");
    MUST(self, chdir("root"), "chdir");
    MUST(self, syscall(SYS_pivot_root, ".", "."), "pivot_root");
    MUST(self, umount2(".", MNT_DETACH), "detach the host's files");
    MUST(self, chdir("/"), "chdir");
}

static char *joined(const struct launcher *self, char **rules) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) fail(self, "open_memstream");
    for (; *rules; rules++) fprintf(stream, "%zu:%s", strlen(*rules), *rules);
    MUST(self, fclose(stream), "open_memstream");
    return text;
}

/* A view is read-only, so the runs of one program can share it. */
void mount_view(struct launcher *self, const struct request *request) {
    char *wanted = joined(self, request->rules), size[64];
    bool same = self->view && !strcmp(self->view, wanted) && self->scratch_size == request->scratch;
    free(self->view);
    self->view = wanted;
    if (same) return;
    MUST(self, setns(self->host_mounts, CLONE_NEWNS), "setns");
    MUST(self, chdir(self->folder), self->folder);
    snprintf(size, sizeof size, "size=%lld", (long long)(self->scratch_size = request->scratch));
    MUST(self, mount(NULL, "scratch", NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, size), "resize the tmpfs");
    build_view(self, request->rules);
}
#endif
