#include "honest.h"

int main(void) {
    pid_t child = fork();
    if (child == 0) _exit(ptrace(PTRACE_TRACEME, 0, NULL, NULL) < 0);
    CHECK(status_of(child) == 0);
    OK;
}
