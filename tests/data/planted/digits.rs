fn digit_sum(mut value: usize, base: usize) -> usize {
    let mut total = 0;
    while value > 0 {
        total += value % base;
        value = value / base; // ends the loop
    }
    total
}

fn root(value: usize) -> usize {
    let (mut low, mut high) = (0, 40000);
    while low < high {
        let middle = (low + high + 1) >> 1;
        if middle * middle <= value {
            low = middle; // ends the loop
        } else {
            high = middle - 1;
        }
    }
    low
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let all: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (count, base, values) = (all[0], all[1], &all[2..]);
    for i in 0..count {
        let total = digit_sum(values[i], base);
        println!("{total} {}", root(values[i]));
    }
}
