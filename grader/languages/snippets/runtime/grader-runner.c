/* Runs one of the snippets that were compiled with a student's code. See ../base.py.
 *
 * It is compiled with the program's own flags, as any standard of C or of C++. It makes system
 * calls itself, since a student may have defined a function called open, read or remove. */

#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" {
#endif
long syscall(long number, ...);
void grader_flush(void);
void grader_run(int number);
#ifdef __cplusplus
}
#endif

#define WORKING_FOLDER (-100L)
static char job[64];
static long mark_length;

static void say(char sign) {
    grader_flush();
    fflush(NULL);
    job[mark_length] = sign;
    syscall(SYS_write, 1L, job, mark_length + 1);
}

/* It runs before the constructors of the student's global objects. */
__attribute__((constructor(101))) static void read_job(void) {
    long file = syscall(SYS_openat, WORKING_FOLDER, ".grader-job", (long)O_RDONLY);
    syscall(SYS_read, file, job, sizeof job - 1);
    syscall(SYS_close, file);
    syscall(SYS_unlinkat, WORKING_FOLDER, ".grader-job", 0L);
    while (job[mark_length] > ' ') mark_length++;
}

int main(void) {
    int number = 0;
    const char *digit;
    for (digit = job + mark_length + 1; *digit >= '0'; digit++) number = 10 * number + *digit - '0';
    say('<');
    grader_run(number);
    say('>');
    return 0;
}
