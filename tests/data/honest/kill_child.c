#include "honest.h"

int main(void) {
    pid_t child = sleeper();
    CHECK(kill(child, 0) == 0 && kill(child, SIGTERM) == 0);
    CHECK(WTERMSIG(status_of(child)) == SIGTERM);
    CHECK(kill(child, 0) < 0 && errno == ESRCH);
    OK;
}
