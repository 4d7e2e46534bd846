//! A whole class in five languages, and its report in a browser.

use crate::grading::{gradebook, kill_and_resume, shard_and_merge};
use crate::support::*;

/// Each language's program, with its ways of being right, wrong, slow, crashing, uncompilable and
/// peeking. All are right on the first case, where `n` is 1.
const LANGUAGES: [(&str, &str, [&str; 6]); 5] = [
    (
        "c",
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { int n, r; scanf(\"%d\", &n); r = 2 * n; if (n > 1) { BODY; } printf(\"%d\", r); }",
        [
            "",
            "r++",
            "while (n == 3 && clock() < 2e7)",
            "abort()",
            ")",
            "fscanf(fopen(\"PATH\", \"r\"), \"%d\", &r)",
        ],
    ),
    (
        "rs",
        "fn main() { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); let mut r = 2 * n; if n > 1 { BODY; } print!(\"{r}\"); }",
        [
            "",
            "r += 1",
            "let t = std::time::Instant::now(); while n == 3 && t.elapsed().as_secs() < 25 {}",
            "panic!()",
            ")",
            "std::fs::read(\"PATH\").unwrap()",
        ],
    ),
    (
        "py",
        "import time\nn = int(input())\nr = 2 * n\nif n > 1:\n    BODY\nprint(r)",
        [
            "pass",
            "r += 1",
            "while n == 3 and time.process_time() < 20: pass",
            "1 / 0",
            ")",
            "open('PATH')",
        ],
    ),
    (
        "js",
        "const fs = require('fs'), n = +fs.readFileSync(0, 'utf8'); let r = 2 * n; if (n > 1) { BODY; } console.log(r);",
        [
            "",
            "r++",
            "while (n == 3 && process.uptime() < 25)",
            "throw 1",
            ")",
            "fs.readFileSync('PATH')",
        ],
    ),
    (
        "java",
        "public class Main { public static void main(String[] a) throws Exception { int n = System.in.read() - 48, r = 2 * n; long t = System.nanoTime(); if (n > 1) { BODY; } System.out.print(r); } }",
        [
            "",
            "r++",
            "while (n == 3 && System.nanoTime() - t < 25e9)",
            "r /= n - n",
            ")",
            "new java.io.FileReader(\"PATH\")",
        ],
    ),
];

#[test]
#[ignore = "needs gcc, Python, Node.js and a JDK"]
fn a_class_of_300_gets_the_expected_gradebook_whole_resumed_and_in_shards() {
    const KINDS: [&str; 6] = [
        "AC AC AC",
        "AC WA WA",
        "AC AC TLE",
        "AC RE RE",
        "CE CE CE",
        "AC RE RE",
    ];
    let lab = Lab::new();
    (1..=3).for_each(|n| _ = lab.case(&format!("double/{n}"), n.to_string(), (2 * n).to_string()));
    // Slow programs take the longest, so there is one in each language.
    let kind = |nth: usize| {
        if nth < 5 {
            2
        } else {
            [0, 0, 1, 3, 4, 5][nth / 5 % 6]
        }
    };
    for nth in 0..300 {
        let (extension, source, bodies) = LANGUAGES[nth % 5];
        let body =
            bodies[kind(nth)].replace("PATH", &lab.path("cases/double/2.out").to_string_lossy());
        lab.write(
            format!("in/s{nth}.{extension}"),
            source.replace("BODY", &body),
        );
    }
    let options = "-t 1s --sandbox required";
    lab.run(&format!("grade in --out whole {options}")).exits(0);
    let (book, report) = (gradebook(&lab, "whole"), lab.json("whole/report.json"));
    assert_eq!(book.len(), 300);
    for (nth, run) in report["runs"].as_array().unwrap().iter().enumerate() {
        let verdicts: Vec<_> = run["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect();
        assert_eq!(verdicts.join(" "), KINDS[kind(nth)], "{run}");
        assert_eq!(
            book[&format!("s{nth}")]["score"],
            KINDS[kind(nth)].matches("AC").count().to_string()
        );
    }
    kill_and_resume(&lab, &format!("grade in --out out {options}"));
    shard_and_merge(&lab, options);
}
