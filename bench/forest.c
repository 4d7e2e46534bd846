// Magical Forest Exploration, cell by cell, as a contestant would write it.
#include <stdio.h>
#include <string.h>

// Row r of the forest is row r + 3 here. A cell holds its golem's number, negative on the exit.
static int rows, columns, grid[76][73], seen[76][73];
static const int down[] = {-1, 0, 1, 0}, right[] = {0, 1, 0, -1};

static int empty(int r, int c) { return r <= rows + 3 && c >= 1 && c <= columns && !grid[r][c]; }

static int rolls(int r, int c, int side) {
    return empty(r - 1, c + side) && empty(r, c + 2 * side) && empty(r + 1, c + side) &&
           empty(r + 1, c + 2 * side) && empty(r + 2, c + side);
}

static int deepest(int r, int c, int walk) {
    int best = r, here = grid[r][c];
    seen[r][c] = walk;
    for (int d = 0; d < 4; d++) {
        int nr = r + down[d], nc = c + right[d], there = grid[nr][nc];
        if (!there || seen[nr][nc] == walk || (here > 0 && there != here && there != -here)) continue;
        int row = deepest(nr, nc, walk);
        if (row > best) best = row;
    }
    return best;
}

int main(void) {
    int golems, total = 0;
    if (scanf("%d %d %d", &rows, &columns, &golems) != 3) return 1;
    for (int id = 1; id <= golems; id++) {
        int r = 2, c, exit;
        if (scanf("%d %d", &c, &exit) != 2) return 1;
        for (;; r++) {
            if (empty(r + 1, c - 1) && empty(r + 2, c) && empty(r + 1, c + 1)) continue;
            int side = rolls(r, c, -1) ? -1 : rolls(r, c, 1);
            if (!side) break;
            c += side;
            exit = (exit + side + 4) % 4;
        }
        if (r < 5) {
            memset(grid, 0, sizeof grid);
            continue;
        }
        grid[r][c] = id;
        for (int d = 0; d < 4; d++) grid[r + down[d]][c + right[d]] = d == exit ? -id : id;
        total += deepest(r, c, id) - 3;
    }
    printf("%d\n", total);
}
