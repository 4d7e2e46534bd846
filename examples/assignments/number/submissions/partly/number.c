#include <stdio.h>

static void number(FILE *file) {
    int line = 0;
    for (int letter, last = '\n'; (letter = getc(file)) != EOF; last = letter) {
        if (last == '\n') printf("%d ", ++line);
        putchar(letter);
    }
}

int main(int argc, char **argv) {
    if (argc == 1) number(stdin);
    for (int nth = 1; nth < argc; nth++) {
        FILE *file = fopen(argv[nth], "r");
        if (!file) {
            fprintf(stderr, "number: cannot open %s\n", argv[nth]);
            return 1;
        }
        number(file);
    }
    return 0;
}
