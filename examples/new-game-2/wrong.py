"""New Game 2, with one slip."""

from collections import defaultdict

RED, BLUE = 1, 2
STEPS = {1: (0, 1), 2: (0, -1), 3: (-1, 0), 4: (1, 0)}

side, count = map(int, input().split())
colours = {(r, c): int(colour) for r in range(1, side + 1) for c, colour in enumerate(input().split(), 1)}
starts = [[int(word) for word in input().split()] for _ in range(count)]
squares = [(r, c) for r, c, _ in starts]
steps = [STEPS[d] for _, _, d in starts]
stacks = defaultdict(list, {square: [piece] for piece, square in enumerate(squares)})


def ahead(piece: int) -> tuple[int, int]:
    return squares[piece][0] + steps[piece][0], squares[piece][1] + steps[piece][1]


def play() -> int:
    for turn in range(1, 1001):
        for piece in range(count):
            if colours.get(ahead(piece), BLUE) == BLUE:
                steps[piece] = (-steps[piece][0], -steps[piece][1])
            target = ahead(piece)
            if colours.get(target, BLUE) == BLUE:
                continue
            stack = stacks[squares[piece]]
            moved = stack[stack.index(piece) :]
            del stack[-len(moved) :]
            stacks[target] += moved[::-1] if colours[target] == RED else moved
            for other in moved:
                squares[other] = target
            if len(stacks[target]) == 4:
                return turn
    return -1


print(play())
