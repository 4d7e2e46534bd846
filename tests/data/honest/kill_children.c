#include "honest.h"

static void heard(int signal) { (void)signal; }

int main(void) {
    pid_t children[20];
    signal(SIGCHLD, heard);
    for (int i = 0; i < 20; i++) children[i] = sleeper();
    for (int i = 0; i < 20; i++) CHECK(kill(children[i], SIGKILL) == 0);
    for (int i = 0; i < 20; i++) CHECK(WTERMSIG(status_of(children[i])) == SIGKILL);
    OK;
}
