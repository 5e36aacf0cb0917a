"""How far reported time and memory are from what a program measures of itself.

Usage: python benchmarks/accuracy.py
"""

import statistics
import tempfile
from pathlib import Path

import grader

RUNS = 21
# It fails on purpose, since only a failed test keeps its stderr.
PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main(void) {
    volatile char *memory = malloc((MIB << 20) + 1);
    for (long at = 0; at < MIB << 20; at += 4096) memory[at] = 1;
    char line[256];
    long kib = 0;
    for (FILE *status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
        sscanf(line, "VmHWM: %ld", &kib);
    free((void *)memory);
    struct timespec used;
    do clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < MS);
    fprintf(stderr, "%f %ld", used.tv_sec + used.tv_nsec / 1e9, kib);
}
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        problem, source = Path(temporary, "problem"), Path(temporary, "probe.c")
        (problem / "data/secret").mkdir(parents=True)
        (problem / "problem.yaml").write_text("limits: {time_limit: 5, memory: 512}\n")
        for number in range(RUNS):
            (problem / f"data/secret/{number}.in").touch()
            (problem / f"data/secret/{number}.ans").write_text("never printed\n")
        print("tier        program            time error, ms    memory error, KiB  (median, worst)")
        for tier in ("namespaces", "landlock", "none"):
            for milliseconds, mib in ((0, 0), (500, 0), (0, 200)):
                source.write_text(f"#define MS {milliseconds}\n#define MIB {mib}L\n{PROGRAM}")
                tests = grader.judge(problem, source, run_all=True, jobs=1, isolation=tier).tests
                time = [abs(t.cpu_s - float(t.stderr.split()[0])) * 1000 for t in tests]
                memory = [abs(t.memory_kib - int(t.stderr.split()[1])) for t in tests]
                print(
                    f"{tier:11} {milliseconds:3} ms, {mib:3} MiB"
                    f"{statistics.median(time):10.2f} {max(time):5.2f}"
                    f"{statistics.median(memory):14} {max(memory):5}"
                )


if __name__ == "__main__":
    main()
