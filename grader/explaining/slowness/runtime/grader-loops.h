/* Read before each source of a build that counts the turns of its loops. */
#ifdef __cplusplus
extern "C" {
#endif
/* They change nothing of the student's. Told so, the compiler treats a loop as it did in judging. */
__attribute__((pure)) int __grader_count_entry(int slot, const char *file, int line);
__attribute__((pure)) int __grader_count_turn(int slot);
#ifdef __cplusplus
}
#endif

/* The empty assembly keeps those calls from being moved or left out. */
static __inline__ int __grader_enter(int slot, const char *file, int line) {
    __asm__ __volatile__("" : "+r"(slot));
    __asm__ __volatile__("" : : "r"(__grader_count_entry(slot, file, line)));
    return 0;
}

static __inline__ int __grader_turn(int slot) {
    __asm__ __volatile__("" : "+r"(slot));
    __asm__ __volatile__("" : : "r"(__grader_count_turn(slot)));
    return 0;
}

/* A constexpr function may have loops too. */
#if defined(__cplusplus) && __GNUC__ >= 9
#define __GRADER_RUNS (!__builtin_is_constant_evaluated())
#else
#define __GRADER_RUNS 1
#endif

/* They go before a loop and before its body. Each `if` has its `else`, so that none takes the
 * student's. In a macro such as rep(i, n), each use is a loop of its own, with its own line. */
#define __GRADER_ENTER(first) \
    if (__GRADER_RUNS && __grader_enter(first + __COUNTER__, __FILE__, __LINE__)) {} else
#define __GRADER_TURN(first) if (__GRADER_RUNS && __grader_turn(first + __COUNTER__ - 1)) {} else
