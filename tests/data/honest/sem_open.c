#include "honest.h"

int main(void) {
    char name[40];
    sprintf(name, "/honest-%d", getpid());
    sem_t *made = sem_open(name, O_CREAT, 0600, 0);
    CHECK(made != SEM_FAILED);
    pid_t child = fork();
    if (child == 0) _exit(sem_close(made) || sem_post(sem_open(name, 0)));
    CHECK(status_of(child) == 0 && sem_trywait(made) == 0 && sem_unlink(name) == 0);
    OK;
}
