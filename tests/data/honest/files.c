#include "honest.h"

int main(void) {
    struct stat found;
    int file = creat("a", 0600);
    CHECK(write(file, "abc", 3) == 3 && flock(file, LOCK_EX) == 0 && truncate("a", 2) == 0);
    CHECK(chmod("a", 0640) == 0 && chown("a", getuid(), getgid()) == 0);
    CHECK(utimensat(AT_FDCWD, "a", (struct timespec[]){{5, 0}, {7, 0}}, 0) == 0 && stat("a", &found) == 0);
    CHECK(found.st_size == 2 && (found.st_mode & 0777) == 0640 && found.st_mtime == 7);
    OK;
}
