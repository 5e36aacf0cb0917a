/* Messages in both directions: a native 32-bit length, then that many bytes. A request is a series of
 * NUL-ended `key=value` fields. A reply is one line, then any bytes. Descriptors ride on the length. */
#include "launcher.h"

#include <inttypes.h>
#include <stdarg.h>
#include <sys/socket.h>

union descriptors {
    struct cmsghdr aligned;
    char space[CMSG_SPACE(2 * sizeof(int))];
};

static bool read_all(int fd, char *into, size_t size) {
    while (size) {
        ssize_t got = read(fd, into, size);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return false;
        into += got, size -= got;
    }
    return true;
}

static void read_field(struct request *request, char *field, size_t counts[3]) {
    char *value = strchr(field, '=');
    if (!value) return;
    *value++ = 0;
    if (!strcmp(field, "arg")) request->argv[counts[0]++] = value;
    else if (!strcmp(field, "env")) request->envp[counts[1]++] = value;
    else if (!strcmp(field, "rule")) request->rules[counts[2]++] = value;
    else if (!strcmp(field, "action")) request->action = value;
    else if (!strcmp(field, "fork_at")) request->fork_at = value;
    else if (!strcmp(field, "cpu_us")) request->cpu_us = atoll(value);
    else if (!strcmp(field, "wall_us")) request->wall_us = atoll(value);
    else if (!strcmp(field, "memory")) request->memory = atoll(value);
    else if (!strcmp(field, "output")) request->output = atoll(value);
    else if (!strcmp(field, "scratch")) request->scratch = atoll(value);
    else if (!strcmp(field, "children")) request->children = atoi(value);
    else if (!strcmp(field, "forks")) request->forks = atoi(value);
    else if (!strcmp(field, "skipped_sleep_us")) request->skipped_sleep_us = atoll(value);
    else if (!strcmp(field, "sleep_wall_us")) request->sleep_wall_us = atoll(value);
    else if (!strcmp(field, "shell")) request->shell = atoi(value);
    else if (!strcmp(field, "direct")) request->direct = atoi(value);
    else if (!strcmp(field, "on_terminal")) request->on_terminal = atoi(value);
    else if (!strcmp(field, "keep")) request->keep = atoi(value);
}

bool receive_request(const struct launcher *self, struct request *request) {
    *request = (struct request){.action = "", .command = "", .fork_at = "", .input = -1, .sink = -1};
    uint32_t size;
    union descriptors control;
    struct iovec part = {&size, sizeof size};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    if (recvmsg(self->judge, &message, MSG_WAITALL) != sizeof size) return false;
    struct cmsghdr *passed = CMSG_FIRSTHDR(&message);
    if (passed && passed->cmsg_len == CMSG_LEN(2 * sizeof(int))) {
        int fds[2];
        memcpy(fds, CMSG_DATA(passed), sizeof fds);
        fcntl(request->input = fds[0], F_SETFD, FD_CLOEXEC);
        fcntl(request->sink = fds[1], F_SETFD, FD_CLOEXEC);
    }
    char *text = request->text = calloc(1, size + 1);
    if (!text || !read_all(self->judge, text, size)) return false;
    size_t room = 1, counts[3] = {0};
    for (uint32_t at = 0; at < size; at++) room += !text[at];
    if (!(request->argv = calloc(3 * room, sizeof(char *)))) fail(self, "calloc");
    request->envp = request->argv + room;
    request->rules = request->envp + room;
    for (char *field = text, *next; field < text + size; field = next) {
        next = field + strlen(field) + 1;
        if (!request->command_size && !strncmp(field, "arg=", 4)) request->command_size = text + size - (request->command = field);
        read_field(request, field, counts);
    }
    return true;
}

void release_request(struct request *request) {
    if (request->input >= 0) close(request->input), close(request->sink);
    free(request->argv);
    free(request->text);
}

/* parts[0] is left free for the length. A judge that is gone is noticed at the next read. */
static void send_parts(const struct launcher *self, int fd, struct iovec *parts, int count) {
    uint32_t size = 0;
    for (int i = 1; i < count; i++) size += parts[i].iov_len;
    parts[0] = (struct iovec){&size, sizeof size};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
    union descriptors control = {0};
    if (fd >= 0) {
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(sizeof fd);
        struct cmsghdr *passed = CMSG_FIRSTHDR(&message);
        passed->cmsg_level = SOL_SOCKET;
        passed->cmsg_type = SCM_RIGHTS;
        passed->cmsg_len = CMSG_LEN(sizeof fd);
        memcpy(CMSG_DATA(passed), &fd, sizeof fd);
    }
    sendmsg(self->judge, &message, 0);
}

void send_line(const struct launcher *self, int fd, const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    struct iovec parts[] = {{0}, {line, strlen(line)}};
    send_parts(self, fd, parts, COUNT(parts));
}

void send_outcome(const struct launcher *self, const struct outcome *seen) {
    char line[256], *start = (char *)seen->errors, *ring = start + STDERR_HALF;
    snprintf(line, sizeof line, "done %d %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64
             " %d %d %d %d %d %d %s %s\n",
             seen->status, seen->cpu_us, seen->wall_us, seen->memory_kib, seen->output, seen->paused_us,
             seen->zygote_us, seen->zygote_kib, seen->allocation_refused, seen->scratch_full, seen->disk_full,
             seen->killed_from_outside, seen->file_refused, can_fork(self), seen->refused, seen->stopped);
    if (seen->errors_seen <= 2 * STDERR_HALF) {
        struct iovec parts[] = {{0}, {line, strlen(line)}, {start, seen->errors_seen}};
        send_parts(self, -1, parts, COUNT(parts));
        return;
    }
    size_t oldest = seen->errors_seen % STDERR_HALF;
    struct iovec parts[] = {{0}, {line, strlen(line)}, {start, STDERR_HALF}, {"\n[...]\n", 7},
                            {ring + oldest, STDERR_HALF - oldest}, {ring, oldest}};
    send_parts(self, -1, parts, COUNT(parts));
}

/* Set-up errors travel on the socket, where no program can imitate them. */
_Noreturn void fail(const struct launcher *self, const char *step) {
    send_line(self, -1, "error %s: %s", step, strerror(errno));
    exit(1);
}
