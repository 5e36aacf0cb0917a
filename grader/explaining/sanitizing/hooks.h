/* Read before each source of a sanitized build. libstdc++'s checks abort, but reading v[v.size()]
 * is often harmless, and the crash that we are after comes later. So they report and go on. */
#if defined(__cplusplus) && defined(_GLIBCXX_ASSERTIONS) && defined(__has_builtin)
#if __has_builtin(__builtin_is_constant_evaluated) && __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
extern "C" void __grader_check_failed(const char *condition);
#undef __glibcxx_assert
#define __glibcxx_assert(condition)                                  \
    do {                                                             \
        if (!__builtin_is_constant_evaluated() && !bool(condition)) \
            __grader_check_failed(#condition);                       \
    } while (false)
#endif
#endif
