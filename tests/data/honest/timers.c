#include "honest.h"

int main(void) {
    sigset_t wanted;
    timer_t timer;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGALRM);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 5000}}, NULL) == 0);
    CHECK(sigwaitinfo(&wanted, NULL) == SIGALRM && timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 5000}}, NULL) == 0);
    CHECK(sigwaitinfo(&wanted, NULL) == SIGALRM);
    OK;
}
