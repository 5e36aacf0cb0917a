/* Linked into a sanitized build. It is compiled with the student's flags, as C or as C++. */
#include <execinfo.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unwind.h>

#define STACK_BYTES (512UL << 20)
#define PLACES 16
#define DEPTH 6
#define FOR_BOTH "stack_trace_format=\"@frame %s:%l\":print_summary=0:color=never:"

#ifdef __cplusplus
extern "C" {
#endif

void __sanitizer_print_stack_trace(void);
void __sanitizer_symbolize_pc(void *address, const char *format, char *text, size_t size);
const char *__asan_get_report_description(void);
int __asan_get_report_access_type(void);

/* Not ASAN_OPTIONS: the sanitizers read that from /proc/self/environ, which Landlock refuses.
 * The search for leaks needs ptrace, and a leak or a mismatched delete crashes nothing. */
const char *__asan_default_options(void) {
    return FOR_BOTH "halt_on_error=0:handle_abort=1:handle_sigill=1:detect_leaks=0:"
           "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_stack_use_after_return=0:"
           "allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=64:print_legend=0";
}

const char *__ubsan_default_options(void) { return FOR_BOTH "print_stacktrace=1"; }

/* An endless recursion must meet the stack's end, which is reported, before the memory limit. */
__attribute__((constructor(101))) static void bound_the_stack(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur <= STACK_BYTES) return;
    limit.rlim_cur = STACK_BYTES;
    setrlimit(RLIMIT_STACK, &limit);
}

static void say(const char *text) {
    struct iovec piece;
    piece.iov_base = (void *)text;
    piece.iov_len = strlen(text);
    writev(2, &piece, 1); /* Students have variables called `write`. */
}

static _Unwind_Reason_Code say_frame(struct _Unwind_Context *frame, void *frames_left) {
    char text[512];
    __sanitizer_symbolize_pc((void *)_Unwind_GetIP(frame), "@frame %s:%l\n", text, sizeof text);
    say(text);
    return --*(int *)frames_left ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* scanf("%s") is checked after it has written. By then the outer frames may be gone, and the
 * sanitizer dies in reading them. So this gives the inner ones first, each as soon as it is found. */
void __asan_on_error(void) {
    int frames_left = 2 * DEPTH;
    if (!strstr(__asan_get_report_description(), "stack-buffer") || !__asan_get_report_access_type())
        return;
    say("\nERROR: AddressSanitizer: stack-buffer-overflow\nWRITE of size unknown\n");
    _Unwind_Backtrace(say_frame, &frames_left);
}

/* See hooks.h. Once for each place, or a loop would spend the time on reports. */
void __grader_check_failed(const char *condition) {
    static void *seen[PLACES][DEPTH];
    static int count;
    void *here[DEPTH] = {0};
    int i;
    if (count >= PLACES) return;
    backtrace(here, DEPTH);
    for (i = 0; i < count; i++)
        if (!memcmp(seen[i], here, sizeof here)) return;
    memcpy(seen[count++ % PLACES], here, sizeof here);
    say("\nlibrary check failed: ");
    say(condition);
    say("\n");
    __sanitizer_print_stack_trace();
}

#ifdef __cplusplus
}
#endif
