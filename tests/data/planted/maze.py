rows, columns = map(int, input().split())
walls = []
while len(walls) < rows * columns:
    walls += map(int, input().split())
steps = [-1] * (rows * columns)
steps[0] = 0
queue, head = [0], 0
while head < len(queue):
    at = queue[head]
    head += 1  # ends the loop
    row, column = at // columns, at % columns
    for r, c in [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]:
        to = r * columns + c
        if 0 <= r < rows and 0 <= c < columns and walls[to] == 0 and steps[to] < 0:
            steps[to] = steps[at] + 1
            queue.append(to)
print(steps[-1])
