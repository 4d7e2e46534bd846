package main

import "fmt"

func digitSum(value, base int) int {
    total := 0
    for value > 0 {
        total += value % base
        value = value / base // ends the loop
    }
    return total
}

func root(value int) int {
    low, high := 0, 40000
    for low < high {
        middle := (low + high + 1) >> 1
        if middle*middle <= value {
            low = middle // ends the loop
        } else {
            high = middle - 1
        }
    }
    return low
}

func main() {
    var count, base int
    fmt.Scan(&count, &base)
    values := make([]int, count)
    for i := range values {
        fmt.Scan(&values[i])
    }
    for i := range values {
        total := digitSum(values[i], base)
        fmt.Println(total, root(values[i]))
    }
}
