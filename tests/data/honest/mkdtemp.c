#include "honest.h"

int main(void) {
    char name[] = "/tmp/honest-XXXXXX";
    CHECK(mkdtemp(name) && chdir(name) == 0 && creat("a", 0600) >= 0 && unlink("a") == 0 && rmdir(name) == 0);
    OK;
}
