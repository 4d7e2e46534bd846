// The floor: `floor WORKERS SOLVER INPUT...` spawns and waits, with no limit and no check.
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int workers = atoi(argv[1]), status, failed = 0;
    char *words[] = {argv[2], NULL}, *env[] = {NULL};
    for (int worker = 0; worker < workers; worker++) {
        if (fork()) continue;
        dup2(open("/dev/null", O_WRONLY), 1);
        for (int nth = 3 + worker; nth < argc; nth += workers) {
            pid_t pid;
            close(0);
            if (open(argv[nth], O_RDONLY) || posix_spawn(&pid, argv[2], NULL, NULL, words, env)) return 1;
            if (waitpid(pid, &status, 0) < 0 || status) return 1;
        }
        return 0;
    }
    while (wait(&status) > 0) failed |= status;
    return failed != 0;
}
