/* Measuring and emptying a folder where a program has been. No link is ever followed. */
#include "launcher.h"

#include <dirent.h>
#include <sys/statvfs.h>

#define TOO_MUCH (INT64_MAX / 4)
#define MAX_DEPTH 32

static DIR *open_below(int folder, const char *name) {
    int fd = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return fd < 0 ? NULL : fdopendir(fd);
}

static const char *next_name(DIR *listing) {
    for (struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..")) return entry->d_name;
    return NULL;
}

bool is_empty(int folder) {
    DIR *listing = open_below(folder, ".");
    if (!listing) return false;
    bool empty = !next_name(listing);
    closedir(listing);
    return empty;
}

/* Only after every process has ended. A loop, since the nesting is the program's choice. */
int empty_folder(int folder) {
    DIR *here = open_below(folder, ".");
    for (long depth = 0; here;) {
        int fd = dirfd(here);
        const char *name;
        while ((name = next_name(here)) && !(unlinkat(fd, name, 0) && unlinkat(fd, name, AT_REMOVEDIR))) {}
        if (name ? errno != ENOTEMPTY && errno != EEXIST : !depth) {
            closedir(here);
            return name ? -1 : 0;
        }
        if (name) fchmodat(fd, name, 0700, 0);
        depth += name ? 1 : -1;
        DIR *next = open_below(fd, name ? name : "..");
        closedir(here);
        here = next;
    }
    return -1;
}

static int64_t bytes_below(int folder, const char *name, int depth, int *files) {
    DIR *listing = depth < MAX_DEPTH ? open_below(folder, name) : NULL;
    /* What cannot be measured is over the cap, unless it has just been removed. */
    if (!listing) return depth < MAX_DEPTH && (errno == ENOENT || errno == ENOTDIR) ? 0 : TOO_MUCH;
    int64_t total = 0;
    for (const char *entry; total < TOO_MUCH && (entry = next_name(listing));) {
        struct stat facts;
        if (++*files > MAX_SCRATCH_FILES) total = TOO_MUCH;
        else if (fstatat(dirfd(listing), entry, &facts, AT_SYMLINK_NOFOLLOW)) total += errno == ENOENT ? 0 : TOO_MUCH;
        else if (!S_ISDIR(facts.st_mode)) total += facts.st_blocks * INT64_C(512);
        else {
            if (~facts.st_mode & 0500) fchmodat(dirfd(listing), entry, 0700, AT_SYMLINK_NOFOLLOW);
            total += bytes_below(dirfd(listing), entry, depth + 1, files);
        }
    }
    closedir(listing);
    return total < TOO_MUCH ? total : TOO_MUCH;
}

int64_t scratch_bytes(const struct launcher *self) {
    struct statvfs tmpfs;
    if (self->tier == NAMESPACES && !fstatvfs(self->scratch, &tmpfs))
        return tmpfs.f_ffree ? (int64_t)((tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_frsize) : self->scratch_size;
    int files = 0;
    return bytes_below(self->scratch, ".", 0, &files);
}

/* Of the disk that holds the scratch folder, which only under `namespaces` is one of our own. */
bool disk_is_full(const struct launcher *self) {
    struct statvfs disk;
    if (self->tier == NAMESPACES || fstatvfs(self->scratch, &disk)) return false;
    return (disk.f_blocks && (uint64_t)disk.f_bavail * disk.f_frsize < 1 << 20) || (disk.f_files && disk.f_favail < 16);
}
