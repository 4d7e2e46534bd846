package main

import "fmt"

var modulus int
var sizes []int
var known = map[int]int{}

func ways(left int) int {
    if left < 0 { // ends the recursion
        return 0 }
    if total, found := known[left]; found { // saves time
        return total }
    total := 0
    for i := range sizes {
        total += ways(left - sizes[i])
    }
    total = total % modulus
    if left == 0 { total = 1 }
    known[left] = total
    return total
}

func main() {
    var height, count int
    fmt.Scan(&height, &modulus, &count)
    sizes = make([]int, count)
    for i := range sizes {
        fmt.Scan(&sizes[i])
    }
    fmt.Println(ways(height))
}
