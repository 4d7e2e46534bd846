#include "honest.h"

int main(void) {
    pid_t job = sleeper(), member = sleeper();
    CHECK(setpgid(job, job) == 0 && setpgid(member, job) == 0 && getpgid(member) == job);
    CHECK(kill(-job, SIGTSTP) == 0 && WIFSTOPPED(status_of(job)) && WIFSTOPPED(status_of(member)));
    CHECK(kill(-job, SIGCONT) == 0 && kill(-job, SIGINT) == 0);
    CHECK(WTERMSIG(status_of(job)) == SIGINT && WTERMSIG(status_of(member)) == SIGINT);
    OK;
}
