use std::collections::HashMap;

fn ways(left: i64, sizes: &Vec<usize>, modulus: usize, known: &mut HashMap<i64, usize>) -> usize {
    if left <= 0 { // ends the recursion
        return usize::from(left == 0); }
    if let Some(&total) = known.get(&left) { // saves time
        return total; }
    let mut total = 0;
    for i in 0..sizes.len() {
        total += ways(left - sizes[i] as i64, sizes, modulus, known);
    }
    total = total % modulus;
    known.insert(left, total);
    total
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let all: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{}", ways(all[0] as i64, &all[3..].to_vec(), all[1], &mut HashMap::new()));
}
