def digit_sum(value, base):
    total = 0
    while value > 0:
        total += value % base
        value = value // base  # ends the loop
    return total


def root(value):
    low, high = 0, 40000
    while low < high:
        middle = (low + high + 1) >> 1
        if middle * middle <= value:
            low = middle  # ends the loop
        else:
            high = middle - 1
    return low


count, base = map(int, input().split())
values = list(map(int, input().split()))
for i in range(count):
    total = digit_sum(values[i], base)
    print(total, root(values[i]))
