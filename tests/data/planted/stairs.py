height, modulus, count = map(int, input().split())
sizes = list(map(int, input().split()))
known = {}


def ways(left):
    if left <= 0:  # ends the recursion
        return 1 if left == 0 else 0
    if left in known:  # saves time
        return known.get(left)
    total = 0
    for i in range(count):
        total += ways(left - sizes[i])
    total = total % modulus
    known.update({left: total})
    return total


print(ways(height))
