package main

import "fmt"

func main() {
    var rows, columns int
    fmt.Scan(&rows, &columns)
    walls, steps := make([]int, rows*columns), make([]int, rows*columns)
    for i := range walls {
        fmt.Scan(&walls[i])
        steps[i] = -1
    }
    steps[0] = 0
    queue, head := []int{0}, 0
    down, right := []int{-1, 1, 0, 0}, []int{0, 0, -1, 1}
    for head < len(queue) {
        at := queue[head]
        head++ // ends the loop
        row, column := at / columns, at % columns
        for d := 0; d < 4; d++ {
            r, c := row+down[d], column+right[d]
            to := r*columns + c
            if r >= 0 && r < rows && c >= 0 && c < columns && walls[to] == 0 && steps[to] < 0 {
                steps[to] = steps[at] + 1
                queue = append(queue, to)
            }
        }
    }
    fmt.Println(steps[len(steps)-1])
}
