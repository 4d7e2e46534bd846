#include "honest.h"

int main(void) {
    struct rlimit limit;
    pid_t child = sleeper();
    CHECK(setpriority(PRIO_PROCESS, child, 19) == 0 && getpriority(PRIO_PROCESS, child) == 19);
    CHECK(prlimit(child, RLIMIT_NOFILE, NULL, &limit) == 0 && nice(1) != -1);
    OK;
}
