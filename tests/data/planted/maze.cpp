#include <cstdio>
#include <vector>
int walls[100];
const int down[4] = {-1, 1, 0, 0}, right[4] = {0, 0, -1, 1};
int main() {
    int rows, columns;
    scanf("%d %d", &rows, &columns);
    for (int i = 0; i < rows * columns; i++) scanf("%d", &walls[i]);
    std::vector<int> steps(rows * columns, -1), queue{0};
    steps[0] = 0;
    size_t head = 0;
    while (head < queue.size()) {
        int at = queue[head];
        head++; // ends the loop
        int row = at / columns, column = at % columns;
        for (int d = 0; d < 4; d++) {
            int r = row + down[d], c = column + right[d], to = r * columns + c;
            if (r < 0 || r >= rows || c < 0 || c >= columns) continue;
            if (walls[to] == 0 && steps[to] < 0) {
                steps[to] = steps[at] + 1;
                queue.push_back(to);
            }
        }
    }
    printf("%d\n", steps.back());
}
