/* Each program here is right, and prints "ok". */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(holds) ((holds) ? (void)0 : (perror(#holds), exit(1)))
#define OK return puts("ok") < 0

/* A child that waits to be signalled, though not for ever. */
static inline pid_t sleeper(void) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) _exit(sleep(20));
    return child;
}

static inline int status_of(pid_t child) {
    int status;
    while (waitpid(child, &status, WUNTRACED) < 0) CHECK(errno == EINTR);
    return status;
}

static inline void passes_a_byte(int from, int to) {
    char byte = 0;
    CHECK(write(from, "x", 1) == 1 && read(to, &byte, 1) == 1 && byte == 'x');
}
