"""Magical Forest Exploration, by the rules."""

import sys

Cell = tuple[int, int]
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]

rows, columns, _, *golems = map(int, sys.stdin.read().split())
owner: dict[Cell, int] = {}
exits: list[Cell] = []
bottoms: list[int] = []


def fits(r: int, c: int) -> bool:
    inside = r < rows and 1 < c < columns
    return inside and all((r + dr, c + dc) not in owner for dr, dc in STEPS)


def drop(c: int, d: int) -> tuple[int, int, int]:
    r = -1
    while True:
        if fits(r + 1, c):
            r += 1
        elif fits(r, c - 1) and fits(r + 1, c - 1):
            r, c, d = r + 1, c - 1, (d - 1) % 4
        elif fits(r, c + 1) and fits(r + 1, c + 1):
            r, c, d = r + 1, c + 1, (d + 1) % 4
        else:
            return r, c, d


def neighbours(golem: int) -> set[int]:
    r, c = exits[golem]
    return {owner.get((r + dr, c + dc), golem) for dr, dc in STEPS}


def deepest(start: int) -> int:
    seen, pending = {start}, [start]
    while pending:
        fresh = neighbours(pending.pop()) - seen
        seen |= fresh
        pending += fresh
    return max(bottoms[golem] for golem in seen)


total = 0
for number, (column, direction) in enumerate(zip(golems[::2], golems[1::2])):
    r, c, d = drop(column, direction)
    exits.append((r + STEPS[d][0], c + STEPS[d][1]))
    bottoms.append(r + 1)
    if r < 2:
        owner.clear()
        continue
    for dr, dc in [*STEPS, (0, 0)]:
        owner[r + dr, c + dc] = number
    total += deepest(number)
print(total)
