#include "honest.h"

int main(void) {
    int ends[2];
    pid_t orphan;
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) setsid(), orphan = sleeper(), _exit(write(ends[1], &orphan, sizeof orphan) < 0);
    close(ends[1]);
    CHECK(status_of(child) == 0 && read(ends[0], &orphan, sizeof orphan) > 0);
    CHECK(kill(-child, SIGKILL) == 0 && read(ends[0], &orphan, 1) == 0);
    OK;
}
