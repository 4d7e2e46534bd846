#include <cstdio>
#include <map>
int height, modulus, count, *sizes;
std::map<int, int> known;
int ways(int left) {
    if (left <= 0) // ends the recursion
        return left == 0;
    if (known.count(left)) // saves time
        return known.at(left);
    int total = 0;
    for (int i = 0; i < count; i++)
        total += ways(left - sizes[i]);
    total = total % modulus;
    known.emplace(left, total);
    return total;
}
int main() {
    scanf("%d %d %d", &height, &modulus, &count);
    sizes = new int[count];
    for (int i = 0; i < count; i++) scanf("%d", &sizes[i]);
    printf("%d\n", ways(height));
}
