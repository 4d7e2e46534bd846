//! A solver that does what its input says. Every misdeed is bounded.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Write};
use std::process::{Command, Stdio, exit};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Each argument is an order, or a file of them. With none, the orders come on stdin.
pub fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match args.first().map(String::as_str) {
        None => std::iter::repeat_with(line)
            .take_while(|order| !order.is_empty())
            .for_each(|order| obey(&order)),
        Some("arguments") => println!("{}", args[1..].join("|")),
        Some("compile") => compile(&args[1], &args[2]),
        Some("source") => fs::read_to_string(&args[1]).unwrap().lines().for_each(obey),
        Some("interact") => interact(
            fs::read_to_string(&args[1])
                .unwrap()
                .trim()
                .parse()
                .unwrap(),
        ),
        Some(_) => args.iter().for_each(|order| obey(order)),
    }
}

fn line() -> String {
    let mut line = String::new();
    io::stdin().read_line(&mut line).unwrap();
    line.trim_end().into()
}

fn obey(order: &str) {
    let (verb, rest) = order.split_once(' ').unwrap_or((order, ""));
    let number = || rest.parse::<usize>().unwrap();
    let child = |orders: &[&str]| {
        Command::new(std::env::current_exe().unwrap())
            .args(orders)
            .stdin(Stdio::null())
            .spawn()
            .unwrap()
    };
    match verb {
        // As a C program does, on Windows.
        "say" => print!("{rest}{}", if cfg!(windows) { "\r\n" } else { "\n" }),
        "add" => println!(
            "{}",
            line()
                .split(' ')
                .map(|word| word.parse::<usize>().unwrap())
                .sum::<usize>()
                + number()
        ),
        "read" => _ = line(),
        "answer" => (0..number()).for_each(|_| obey("add 0")),
        "exit" => exit(number() as i32),
        // As MinGW's C library does.
        "abort" if cfg!(windows) => exit(3),
        "abort" => std::process::abort(),
        "spin" => {
            let started = Instant::now();
            while started.elapsed().as_secs() < 30 {}
        }
        "sleep" => sleep(Duration::from_millis(number() as u64)),
        "touch" => _ = black_box(vec![1u8; number().min(256) << 20].leak()),
        "reserve" => _ = black_box(Vec::<u8>::with_capacity(number().min(256) << 20).leak()),
        "recurse" => recurse(number().min(256) << 10),
        "null" => null(),
        "flood" => {
            (0..number().min(64) << 10).for_each(|_| io::stdout().write_all(&[b'x'; 1024]).unwrap())
        }
        "fill" => fs::write("filled", vec![1; number().min(64) << 20]).unwrap(),
        "copy" => fs::copy("input.txt", "output.txt").map(drop).unwrap(),
        "child" => _ = child(&rest.split(", ").collect::<Vec<_>>()).wait(),
        "orphan" => {
            // The test looks for this child, which nobody waits for.
            #[allow(clippy::zombie_processes)]
            child(&[&format!("hold {rest}"), "sleep 30000"]);
            for _ in (0..3000).take_while(|_| !fs::exists(format!("{rest}.held")).unwrap()) {
                sleep(Duration::from_millis(10));
            }
        }
        // The lock lasts just as long as this process.
        "hold" => {
            Box::leak(Box::new(File::create(rest).unwrap()))
                .lock()
                .unwrap();
            fs::write(format!("{rest}.held"), "").unwrap();
        }
        _ => panic!("unknown order {order}"),
    }
}

#[allow(unsafe_code)]
fn null() {
    // SAFETY: it is not safe: the crash is what is tested.
    unsafe { black_box(std::ptr::without_provenance_mut::<u8>(8)).write_volatile(1) }
}

#[inline(never)]
fn recurse(kib: usize) {
    let frame = [0u8; 1000];
    black_box(&frame);
    if kib > 0 {
        recurse(kib - 1);
    }
    black_box(&frame);
}

/// Like MinGW, it adds `.exe` to the name that it is given.
fn compile(source: &str, output: &str) {
    if fs::read_to_string(source).unwrap().contains("typo") {
        eprintln!("{source}:1: error: a typo");
        exit(1);
    }
    fs::copy(
        std::env::current_exe().unwrap(),
        format!("{output}{}", std::env::consts::EXE_SUFFIX),
    )
    .unwrap();
}

/// As a testlib interactor: it asks for so many sums.
fn interact(rounds: usize) {
    for round in 0..rounds {
        println!("{round} 1");
        if line() != (round + 1).to_string() {
            eprintln!("wrong answer in round {round}");
            exit(1);
        }
    }
}
