//! Solvers that share no code with the engines: `misread forest|game [MISREADING|SLIP...]`.
//! The engines know each misreading, and no slip.

use std::collections::{HashMap, HashSet};
use std::io::Read;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let bug = |name: &str| args.iter().any(|arg| arg == name);
    let answer = if bug("forest") { forest(&numbers, &bug) } else { game(&numbers, &bug) };
    println!("{answer}");
}

fn forest(numbers: &[i32], bug: &dyn Fn(&str) -> bool) -> i32 {
    let (rows, columns) = (numbers[0], numbers[1]);
    let arms = if bug("east-west-swapped") { [(-1, 0), (0, -1), (1, 0), (0, 1)] } else { [(-1, 0), (0, 1), (1, 0), (0, -1)] };
    // A golem's number, negative on its exit.
    let mut grid: HashMap<(i32, i32), i32> = HashMap::new();
    let (mut scores, mut total) = (HashMap::new(), 0);
    for (golem, id) in numbers[3..].chunks(2).zip(1..) {
        let (mut r, mut c, mut d) = (if bug("starts-at-row-zero") { 0 } else { -1 }, golem[0], golem[1]);
        let free = |r: i32, c: i32| r <= rows && c >= 1 && c <= columns && !grid.contains_key(&(r, c));
        let falls = |r: i32, c: i32| free(r + 1, c - 1) && free(r + 2, c) && (bug("slip-fall") || free(r + 1, c + 1));
        let rolls = |r: i32, c: i32, s: i32| {
            !(bug("slip-no-east") && s > 0) && !(bug("slip-narrow") && c + s < 3) && free(r - 1, c + s) && free(r, c + 2 * s) && free(r + 1, c + s) && free(r + 2, c + s) && (bug("shallow-roll") || free(r + 1, c + 2 * s))
        };
        let spin = if bug("no-rotation") { 0 } else if bug("rotation-swapped") { 3 } else { 1 };
        let sides = if bug("east-first") { [1, -1] } else { [-1, 1] };
        if bug("no-loop") {
            while falls(r, c) {
                r += 1;
            }
            for s in sides {
                while rolls(r, c, s) {
                    (r, c, d) = (r + 1, c + s, d + s * spin);
                }
            }
        }
        while !bug("no-loop") {
            match sides.into_iter().find(|&s| rolls(r, c, s)) {
                _ if falls(r, c) => r += 1,
                Some(s) => (r, c, d) = (r + 1, c + s, d + if bug("slip-one-way") { 1 } else { s * spin }),
                None => break,
            }
        }
        let out = r < if bug("row-one-fits") { 1 } else if bug("row-two-overflows") { 3 } else { 2 };
        if out && !bug("no-clear") {
            grid.clear();
        }
        let door = (r + arms[d.rem_euclid(4) as usize].0, c + arms[d.rem_euclid(4) as usize].1);
        if !out || bug("overflow-stays") {
            grid.extend(arms.iter().chain(&[(0, 0)]).map(|arm| ((r + arm.0, c + arm.1), id)));
            grid.insert(door, -id);
        }
        if out {
            total += i32::from(bug("slip-overflow-scores")) * (r + 1).max(1);
            continue;
        }
        let mut best = r + 1;
        if bug("cached-depth") {
            let beside = arms.iter().filter_map(|arm| grid.get(&(door.0 + arm.0, door.1 + arm.1)));
            best = beside.filter_map(|other| scores.get(&other.abs()).copied()).fold(best, i32::max);
        } else if bug("slip-first-depth") {
            let mut beside = arms.iter().filter_map(|arm| grid.get(&(door.0 + arm.0, door.1 + arm.1)));
            best = best.max(beside.find_map(|other| scores.get(&other.abs()).copied()).unwrap_or(0));
        } else {
            let most_hops = if bug("no-hop") { 0 } else if bug("one-hop") { 1 } else { i32::MAX };
            let (mut seen, mut queue) = (HashSet::from([(r, c)]), std::collections::VecDeque::from([((r, c), 0)]));
            let mut entered = HashSet::new();
            while let Some((at, hops)) = queue.pop_front() {
                best = best.max(at.0);
                for to in arms.map(|arm| (at.0 + arm.0, at.1 + arm.1)) {
                    let (here, Some(&there)) = (grid[&at], grid.get(&to)) else { continue };
                    let hop = here.abs() != there.abs();
                    let barred = if there < 0 { bug("never-onto-exit") } else { bug("exit-to-exit") } || bug("slip-never-up") && to.0 < at.0;
                    // An exit that the spirit has just stepped onto counts as a plain cell.
                    let barred = barred || bug("slip-exit-entered") && entered.contains(&at);
                    if (!hop || (here < 0 || bug("any-neighbour")) && hops < most_hops && !barred) && seen.insert(to) {
                        entered.extend(hop.then_some(to));
                        queue.push_back((to, hops + i32::from(hop)));
                    }
                }
            }
        }
        scores.insert(id, best);
        total += best;
    }
    total
}

fn game(numbers: &[i32], bug: &dyn Fn(&str) -> bool) -> i32 {
    let n = numbers[0];
    let colour = |(r, c): (i32, i32)| if r < 1 || c < 1 || r > n || c > n { 2 } else { numbers[(2 + (r - 1) * n + c - 1) as usize] };
    let starts: Vec<_> = numbers[(2 + n * n) as usize..].chunks(3).collect();
    let mut at: Vec<_> = starts.iter().map(|piece| (piece[0], piece[1])).collect();
    let mut way: Vec<_> = starts.iter().map(|piece| [(0, 1), (0, -1), (-1, 0), (1, 0)][piece[2] as usize - 1]).collect();
    let mut stacks: HashMap<_, _> = at.iter().enumerate().map(|(piece, &square)| (square, vec![piece])).collect();
    let [bottom_only, alone, no_step, flips_back, flips_carried, then_white] =
        ["bottom-only", "moves-alone", "blue-no-step", "blue-flips-back", "blue-flips-carried", "blue-then-white"].map(bug);
    let [overwrites, no_reverse, reverses_all, late, exactly] =
        ["red-overwrites-direction", "red-no-reverse", "red-reverses-all", "end-of-turn-check", "exactly-four"].map(bug);
    let [under, three, wall, always_flips, red_under] = ["slip-under", "slip-three", "slip-wall", "slip-flips", "slip-red-under"].map(bug);
    let ends = |stack: &Vec<usize>| three && stack.len() == 3 || stack.len() == 4 || stack.len() > 4 && !exactly;
    for turn in 1..=1000 {
        for piece in 0..at.len() {
            let source = stacks.get_mut(&at[piece]).unwrap();
            let low = source.iter().position(|&other| other == piece).unwrap();
            if low > 0 && bottom_only {
                continue;
            }
            let high = if alone { low + 1 } else { source.len() };
            let before = way[piece];
            let ahead = (at[piece].0 + before.0, at[piece].1 + before.1);
            let bounces = colour(ahead) == 2 && !(wall && ahead.1 > n);
            if bounces {
                for &other in &source[low..if flips_carried { high } else { low + 1 }] {
                    way[other] = (-way[other].0, -way[other].1);
                }
            }
            let to = (at[piece].0 + way[piece].0, at[piece].1 + way[piece].1);
            if colour(to) == 2 && flips_back {
                way[piece] = before;
            }
            if colour(to) == 2 || bounces && no_step {
                continue;
            }
            let mut moved: Vec<_> = source.drain(low..high).collect();
            let red = colour(to) == 1 && !(bounces && then_white);
            for &other in &moved {
                at[other] = to;
                if red && overwrites {
                    way[other] = way[piece];
                }
            }
            if red && !no_reverse && !reverses_all || always_flips {
                moved.reverse();
            }
            let target = stacks.entry(to).or_default();
            let place = if under || red && red_under { 0 } else { target.len() };
            target.splice(place..place, moved);
            if red && reverses_all {
                target.reverse();
            }
            if !late && ends(target) {
                return turn;
            }
        }
        if late && stacks.values().any(ends) {
            return turn;
        }
    }
    -1
}
