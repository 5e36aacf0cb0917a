/* Keeps a core busy, but outlives neither the harness nor ten minutes. */
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(600);
    for (volatile unsigned turns = 0;; turns++) {}
}
