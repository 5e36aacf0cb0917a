/* Usage: bare PROGRAM OUTPUT INPUT...   The least that any judge must do: vfork, exec and wait. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    for (int i = 3; i < argc; i++) {
        int in = open(argv[i], O_RDONLY), out = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC, 0600), status;
        if (!vfork()) {
            dup2(in, 0), dup2(out, 1);
            execve(argv[1], (char *[]){argv[1], 0}, (char *[]){0});
            _exit(127);
        }
        wait(&status);
        close(in), close(out);
        if (status) return 1;
    }
}
