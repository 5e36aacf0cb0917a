/* Usage: refuse WHAT COMMAND...   Runs a command as on a machine that lacks something.
 * WHAT holds letters: n user namespaces, m mounts, l Landlock, k kcmp, p ptrace, g the seccomp listener. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define REFUSE(letter, call)                                           \
    BPF_JUMP(BPF_JMP | BPF_JEQ, strchr(argv[1], letter) ? call : -1, 0, 1), \
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM)

int main(int argc, char **argv) {
    struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), REFUSE('n', SYS_unshare),
                                 REFUSE('m', SYS_mount), REFUSE('l', 444),
                                 REFUSE('k', SYS_kcmp), REFUSE('p', SYS_ptrace),
                                 BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    int flags = strchr(argv[1], 'g') ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0, status;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (argc < 3 || syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter) < 0) return 99;
    if (!fork()) execvp(argv[2], argv + 2);
    wait(&status); /* staying, to hold the listener */
    return WEXITSTATUS(status);
}
