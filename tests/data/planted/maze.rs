fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let all: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (rows, columns, walls) = (all[0], all[1], &all[2..]);
    let mut steps = vec![-1; rows * columns];
    steps[0] = 0;
    let (mut queue, mut head) = (vec![0], 0);
    while head < queue.len() {
        let at: usize = queue[head];
        head += 1; // ends the loop
        let (row, column) = (at / columns, at % columns);
        for (r, c) in [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)] {
            if r < rows && c < columns {
                let to = r * columns + c;
                if walls[to] == 0 && steps[to] < 0 {
                    steps[to] = steps[at] + 1;
                    queue.push(to);
                }
            }
        }
    }
    println!("{}", steps.last().unwrap());
}
