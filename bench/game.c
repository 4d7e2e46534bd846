// New Game 2, move by move, as a contestant would write it.
#include <stdio.h>

enum { WHITE, RED, BLUE };
static int size, colour[14][14], stack[14][14][10], height[14][14], row[10], column[10], way[10];
static const int down[] = {0, 0, -1, 1}, right[] = {1, -1, 0, 0};

static int ahead(int piece) {
    int r = row[piece] + down[way[piece]], c = column[piece] + right[way[piece]];
    return r < 1 || c < 1 || r > size || c > size ? BLUE : colour[r][c];
}

// Gives the height of the stack that the piece lands on.
static int move(int piece) {
    if (ahead(piece) == BLUE) way[piece] ^= 1;
    if (ahead(piece) == BLUE) return 0;
    int r = row[piece], c = column[piece], nr = r + down[way[piece]], nc = c + right[way[piece]];
    int bottom = 0, top = height[r][c];
    while (stack[r][c][bottom] != piece) bottom++;
    for (int nth = bottom; nth < top; nth++) {
        int carried = stack[r][c][colour[nr][nc] == RED ? top - 1 - nth + bottom : nth];
        stack[nr][nc][height[nr][nc]++] = carried;
        row[carried] = nr, column[carried] = nc;
    }
    height[r][c] = bottom;
    return height[nr][nc];
}

int main(void) {
    int pieces;
    if (scanf("%d %d", &size, &pieces) != 2) return 1;
    for (int nth = 0; nth < size * size; nth++)
        if (scanf("%d", &colour[nth / size + 1][nth % size + 1]) != 1) return 1;
    for (int piece = 0; piece < pieces; piece++) {
        if (scanf("%d %d %d", &row[piece], &column[piece], &way[piece]) != 3) return 1;
        way[piece]--;
        stack[row[piece]][column[piece]][height[row[piece]][column[piece]]++] = piece;
    }
    for (int turn = 1; turn <= 1000; turn++)
        for (int piece = 0; piece < pieces; piece++)
            if (move(piece) >= 4) return !printf("%d\n", turn);
    puts("-1");
}
