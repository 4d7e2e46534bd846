#include "honest.h"

static volatile sig_atomic_t count;
static void heard(int signal) { count += signal == SIGUSR1; }

int main(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = heard}, NULL);
    CHECK(raise(SIGUSR1) == 0 && kill(getpid(), SIGUSR1) == 0 && kill(0, SIGUSR1) == 0 && count == 3);
    pid_t child = fork();
    if (child == 0) abort();
    CHECK(WTERMSIG(status_of(child)) == SIGABRT);
    OK;
}
