/* Linked into a C, C++ or Rust solver. It notes the calls in progress every few milliseconds. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { DEPTH = 48, STATE_BYTES = 1 << 20 };

static int notes;
static unsigned long bias, base;

static void note(int signal, siginfo_t *info, void *context) {
    void *calls[DEPTH];
    char line[20 * (DEPTH + 1)];
    int count = backtrace(calls, DEPTH), length = 0, nth;
    /* The kernel has put the registers on the stack, so this is all of the state but globals and heap. */
    unsigned long at = (unsigned long)context, hash = 0;
    if (at < base && base - at < STATE_BYTES) {
        for (; at < base; at += sizeof hash) hash = (hash ^ *(unsigned long *)at) * 1000003 + (hash >> 17);
        length = sprintf(line, "%lx", hash);
    }
    /* The first two are this handler's. Those after the third are return addresses, just past their calls. */
    for (nth = 2; nth < count; nth++) {
        length += sprintf(line + length, "\t0x%lx", (unsigned long)calls[nth] - bias - (nth > 2));
    }
    line[length++] = '\n';
    if (write(notes, line, length) < 0) return;
}

static int first_object(struct dl_phdr_info *object, size_t size, void *unused) {
    bias = object->dlpi_addr;
    return 1;
}

__attribute__((constructor)) static void begin(void) {
    struct itimerval every = {{0, HARNESS_IDLE ? 200000 : 5000}, {0, HARNESS_IDLE ? 200000 : 5000}};
    struct sigaction action;
    void *call;
    /* The first call loads a library, which a handler must not do. */
    backtrace(&call, 1);
    base = (unsigned long)&call;
    dl_iterate_phdr(first_object, 0);
    notes = open("harness-notes.txt", O_WRONLY | O_CREAT | O_APPEND, 0600);
    memset(&action, 0, sizeof action);
    action.sa_sigaction = note;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(HARNESS_IDLE ? SIGALRM : SIGPROF, &action, 0);
    setitimer(HARNESS_IDLE ? ITIMER_REAL : ITIMER_PROF, &every, 0);
}
