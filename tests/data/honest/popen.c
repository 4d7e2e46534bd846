#include "honest.h"

int main(void) {
    char line[9];
    CHECK(system("echo 5 > five") == 0);
    FILE *output = popen("cat five", "r");
    CHECK(fgets(line, sizeof line, output) && atoi(line) == 5 && pclose(output) == 0);
    OK;
}
