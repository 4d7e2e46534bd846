#include "honest.h"

int main(void) {
    int names = 0;
    CHECK(mkdir("d", 0700) == 0 && creat("a", 0600) >= 0 && link("a", "d/b") == 0);
    CHECK(rename("a", "d/a") == 0 && symlink("a", "d/c") == 0);
    for (DIR *folder = opendir("d"); readdir(folder);) names++;
    CHECK(names == 5);
    OK;
}
