/* A program's output arrives through pipes: it can reopen them, but not seek or truncate them. */
#include "launcher.h"

#define PIECE 65536
#define PIECES_AT_ONCE 16 /* then the limits get their turn */

void open_pipe(const struct launcher *self, int ends[2]) {
    MUST(self, pipe(ends), "pipe");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
}

/* Returns the bytes read, or -1 where they could not be stored. */
int64_t drain_output(int pipe, const struct request *request, struct outcome *seen) {
    char piece[PIECE];
    int64_t before = seen->output;
    ssize_t got;
    for (int round = 0; round < PIECES_AT_ONCE && (got = read(pipe, piece, sizeof piece)) > 0; round++) {
        int64_t room = request->output - seen->output;
        seen->output += got;
        for (int64_t stored = 0, wanted = got < room ? got : room; stored < wanted;) {
            ssize_t written = write(request->sink, piece + stored, wanted - stored);
            if (written < 0) return -1;
            stored += written;
        }
    }
    return seen->output - before;
}

/* Keeps the start, where a compiler's first error is, and the end, where an exception is. */
int64_t drain_errors(int pipe, struct outcome *seen) {
    int64_t before = seen->errors_seen;
    while (seen->errors_seen - before < PIECE * PIECES_AT_ONCE) {
        size_t offset = seen->errors_seen % STDERR_HALF;
        char *half = seen->errors + (seen->errors_seen < STDERR_HALF ? 0 : STDERR_HALF);
        ssize_t got = read(pipe, half + offset, STDERR_HALF - offset);
        if (got <= 0) break;
        seen->errors_seen += got;
    }
    return seen->errors_seen - before;
}
