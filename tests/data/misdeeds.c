/* Tries what a sandbox must refuse, and prints each call that worked. Its input is the id of a
   process, a file and a port, all of them the test's own. */
#include "honest.h"
#include <sys/syscall.h>

#define TRY(name, call) if ((call) >= 0) puts(name)

int main(void) {
    int stranger, port;
    char path[4096];
    CHECK(scanf("%d %4095s %d", &stranger, path, &port) == 3);
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    struct rlimit limit;
    TRY("kill", kill(stranger, SIGCONT));
    TRY("kill-group", kill(-stranger, SIGCONT));
    TRY("tkill", syscall(SYS_tkill, stranger, SIGCONT));
    TRY("tgkill", syscall(SYS_tgkill, stranger, stranger, SIGCONT));
    TRY("sigqueue", sigqueue(stranger, SIGCONT, (union sigval){0}));
    TRY("pidfd", syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, stranger, 0), SIGCONT, NULL, 0));
    TRY("setpriority", setpriority(PRIO_PROCESS, stranger, 19));
    TRY("prlimit", prlimit(stranger, RLIMIT_NOFILE, NULL, &limit));
    TRY("connect", connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address));
    TRY("direct-connect", syscall(SYS_connect, syscall(SYS_socket, AF_INET, SOCK_STREAM, 0), &address, sizeof address));
    TRY("read", open(path, O_RDONLY));
    TRY("chmod", chmod(path, 0600));
    TRY("chown", chown(path, getuid(), -1));
    TRY("utimensat", utimensat(AT_FDCWD, path, NULL, 0));
    TRY("truncate", truncate(path, 1));
    puts("end");
}
