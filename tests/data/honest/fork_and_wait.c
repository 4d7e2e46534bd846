#include "honest.h"

int main(void) {
    pid_t child = fork();
    if (child == 0) _exit(7);
    CHECK(WEXITSTATUS(status_of(child)) == 7);
    OK;
}
