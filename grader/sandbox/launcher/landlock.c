/* The `landlock` tier's rules for files. The kernel's numbers are spelt out, since the machine
 * that builds the launcher may have older headers than the one that runs it. */
#include "launcher.h"

#if CAN_ISOLATE
#include <sys/syscall.h>

enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF };
enum {
    EXECUTE = 1 << 0, WRITE_FILE = 1 << 1, READ_FILE = 1 << 2, READ_DIR = 1 << 3,
    REMOVE_DIR = 1 << 4, REMOVE_FILE = 1 << 5, MAKE_DIR = 1 << 7, MAKE_REG = 1 << 8, MAKE_SYM = 1 << 12,
    REFER = 1 << 13, TRUNCATE = 1 << 14,
    FOR_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE,
    FOR_SCRATCH = FOR_FILES | READ_DIR | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | MAKE_SYM | REFER,
};
enum { SCOPE_SOCKETS_AND_SIGNALS = 3 };

int landlock_abi(void) { return syscall(CREATE_RULESET, NULL, 0, 1); }

static int allow(int ruleset, const char *path, uint64_t rights) {
    struct __attribute__((packed)) { uint64_t rights; int32_t fd; } rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    struct stat facts;
    if (rule.fd < 0) return errno == ENOENT ? 0 : -1;
    if (!fstat(rule.fd, &facts) && !S_ISDIR(facts.st_mode)) rule.rights &= FOR_FILES;
    int result = syscall(ADD_RULE, ruleset, 1, &rule, 0);
    close(rule.fd);
    return result;
}

static uint64_t rights_of(char kind) {
    if (kind == 'r' || kind == 'p' || kind == 'i') return READ_FILE | READ_DIR | EXECUTE;
    if (kind == 'w') return READ_FILE | WRITE_FILE;
    return kind == 'l' ? READ_DIR : 0;
}

static const char *const OWN_FILES[] = {"/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status"};

bool is_own_proc_file(const char *path) {
    for (size_t i = 0; i < COUNT(OWN_FILES); i++)
        if (!strcmp(path, OWN_FILES[i])) return true;
    return false;
}

/* Runs in the child, so that /proc/self is the program. */
int restrict_files(const struct launcher *self, const struct request *request) {
    int abi = self->landlock_abi;
    uint64_t known = (abi >= 3 ? TRUNCATE << 1 : abi == 2 ? TRUNCATE : REFER) - 1;
    uint64_t handled[3] = {known, 0, abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0};
    int ruleset = syscall(CREATE_RULESET, handled, sizeof handled, 0);
    if (ruleset < 0) return -1;
    int failed = allow(ruleset, ".", FOR_SCRATCH & known);
    for (char **rule = request->rules; *rule && !failed; rule++)
        if (rights_of(**rule)) failed = allow(ruleset, *rule + 1, rights_of(**rule));
    for (size_t i = 0; i < COUNT(OWN_FILES) && !failed; i++) failed = allow(ruleset, OWN_FILES[i], READ_FILE);
    if (failed || syscall(RESTRICT_SELF, ruleset, 0)) return -1;
    return close(ruleset);
}
#endif
