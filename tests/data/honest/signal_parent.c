#include "honest.h"

int main(void) {
    sigset_t wanted;
    siginfo_t heard;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    pid_t child = fork();
    if (child == 0) _exit(sigqueue(getppid(), SIGUSR1, (union sigval){.sival_int = 5}));
    CHECK(status_of(child) == 0 && sigwaitinfo(&wanted, &heard) == SIGUSR1);
    CHECK(heard.si_pid == child && heard.si_value.sival_int == 5);
    OK;
}
