#include "honest.h"

int main(void) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    if (fork() == 0) dup2(ends[1], 1), execlp("echo", "echo", "OK", NULL);
    close(ends[1]);
    dup2(ends[0], 0);
    return execlp("tr", "tr", "A-Z", "a-z", NULL);
}
