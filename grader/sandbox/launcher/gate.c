/* The few system calls that wait for our answer: new tasks, shared memory and vast mappings. */
#include "launcher.h"

#if CAN_ISOLATE
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* RLIMIT_NPROC cannot do this: it counts all of a user's processes, and none of root's. */
static int admit_task(const struct launcher *self, const struct request *request, struct child *child) {
    if (child->tasks >= MAX_TASKS) child->tasks = take_census(self, request, child->pid).tasks;
    if (child->tasks >= MAX_TASKS) return EAGAIN;
    child->tasks++;
    return 0;
}

static int admit_mapping(const struct request *request, struct child *child, struct outcome *seen,
                         uint64_t size, int flags) {
    if (flags & MAP_SHARED) {
        /* Shared pages outlive their mapping and leave the resident set, so they count as granted. */
        if (size <= (uint64_t)(request->memory - child->shared)) {
            child->shared += size;
            return 0;
        }
        seen->allocation_refused = true;
        return ENOMEM;
    }
    /* The kernel decides. Asking it the same tells us why a C program is about to use a null pointer. */
    void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (flags & MAP_NORESERVE), -1, 0);
    if (trial == MAP_FAILED) seen->allocation_refused = true;
    else munmap(trial, size);
    return 0;
}

void answer_gate(const struct launcher *self, const struct request *request, struct child *child,
                 struct outcome *seen) {
    struct seccomp_notif call = {0};
    if (ioctl(child->gate, SECCOMP_IOCTL_NOTIF_RECV, &call)) return; /* the caller has gone */
    int refusal = call.data.nr == SYS_mmap
                      ? admit_mapping(request, child, seen, call.data.args[1], call.data.args[3])
                      : admit_task(self, request, child);
    struct seccomp_notif_resp answer = {
        .id = call.id, .error = -refusal, .flags = refusal ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(child->gate, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}
#endif
