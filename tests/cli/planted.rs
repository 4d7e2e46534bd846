//! Bugs planted by seed in right solvers, and how often the line at fault is found.
//!
//! A comment in a solver marks what can be cut out of it. Subscripts and divisors are found by pattern.

use std::ops::RangeInclusive;

use regex::Regex;

use crate::support::*;

const PROBLEMS: [(&str, &str, &str); 3] = [
    ("maze", "3 4\n0 0 1 0\n1 0 0 0\n0 0 1 0\n", "5\n"),
    ("digits", "3 10\n1234 99 1000000\n", "10 35\n18 9\n1 1000\n"),
    ("stairs", "80 1000 2\n1 2\n", "906\n"),
];
/// Of the bugs in subscripts and divisors, so many are taken for each problem.
const DRAWN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Index,
    Zero,
    Recursion,
    Endless,
    Slow,
}

struct Bug {
    kind: Kind,
    code: String,
    /// Where it crashes, or the loop or function that it stays in.
    lines: RangeInclusive<usize>,
}

impl Kind {
    fn may_be_told_as(self, text: &str) -> bool {
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        match self {
            // In C++, what is read from outside an array can keep a recursion from ending.
            Self::Index => has(&[
                "index ",
                "past the end",
                "outside",
                "calling itself",
                "recursion by",
            ]),
            Self::Zero => has(&["by zero"]),
            Self::Recursion => has(&["calls itself", "calling itself", "recursion by"]),
            Self::Endless => has(&["looks endless", "endless or far too slow"]),
            Self::Slow => has(&["too slow", "looks slow"]),
        }
    }
}

/// The nearest block above line `at` whose heading `fits`. Lines count from 0 here.
fn block(lines: &[&str], at: usize, fits: impl Fn(&str) -> bool) -> RangeInclusive<usize> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let start = (0..at).rfind(|&nth| fits(lines[nth].trim())).unwrap();
    let body = lines[start + 1..]
        .iter()
        .take_while(|line| depth(line) > depth(lines[start]));
    start + 1..=start + 2 + body.count()
}

fn plant(right: &str, rng: &mut fastrand::Rng) -> Vec<Bug> {
    let lines: Vec<_> = right.lines().collect();
    let with = |at: usize, new: &[&str]| {
        [&lines[..at], new, &lines[at + new.len()..]]
            .concat()
            .join("\n")
    };
    let subscript = Regex::new(r"\b(?:walls|steps|queue|values|sizes)\[[a-z]+\b").unwrap();
    let divisor = Regex::new(r"[/%] (base|modulus|columns)").unwrap();
    let (mut cuts, mut slips) = (Vec::new(), Vec::new());
    for (at, line) in lines.iter().enumerate() {
        let function = || block(&lines, at, |heading| heading.contains("ways("));
        if line.ends_with("ends the loop") {
            let indent = &line[..line.len() - line.trim_start().len()];
            let nothing = format!("{indent}{}", if line.contains('#') { "pass" } else { "" });
            let is_loop =
                |heading: &str| heading.starts_with("while") || heading.starts_with("for");
            cuts.push(Bug {
                kind: Kind::Endless,
                code: with(at, &[&nothing]),
                lines: block(&lines, at, is_loop),
            });
        } else if line.ends_with("ends the recursion") {
            cuts.push(Bug {
                kind: Kind::Recursion,
                code: with(at, &["", ""]),
                lines: function(),
            });
        } else if line.ends_with("saves time") {
            cuts.push(Bug {
                kind: Kind::Slow,
                code: with(at, &["", ""]),
                lines: function(),
            });
        }
        let mut slip = |kind, new: String| {
            slips.push(Bug {
                kind,
                code: with(at, &[&new]),
                lines: at + 1..=at + 1,
            })
        };
        for found in subscript
            .find_iter(line)
            .filter(|found| !line[found.end()..].starts_with("++"))
            .filter(|_| !line.contains("length - 1") && !line.contains("len(steps)"))
        {
            let by = [120, 5000, 90_000_000][rng.usize(..3)];
            slip(
                Kind::Index,
                format!("{} + {by}{}", &line[..found.end()], &line[found.end()..]),
            );
        }
        if let Some(found) = divisor.captures(line) {
            let zero = format!("{} ({1} / 9999)", &found[0][..1], &found[1]);
            let zero = if right.contains("def ") || right.contains("input()") {
                zero.replace(" / 9", " // 9")
            } else {
                zero
            };
            slip(Kind::Zero, line.replacen(&found[0], &zero, 1));
        }
    }
    cuts.extend(rng.choose_multiple(slips, DRAWN));
    cuts
}

/// How many timeouts there were, and how many got their line.
fn timeouts_in(extension: &str) -> (usize, usize) {
    let (lab, mut rng) = (Lab::new(), fastrand::Rng::with_seed(2812));
    // Crashes, then timeouts.
    let (mut tally, mut planted) = ([(0, 0); 2], 0);
    // The JVM needs some of that to start.
    let limit = if extension == "java" { 1.5 } else { 0.5 };
    for (problem, input, answer) in PROBLEMS {
        let right =
            std::fs::read_to_string(format!("{REPO}/tests/data/planted/{problem}.{extension}"))
                .unwrap();
        let judge = |code: &str| {
            lab.write(format!("main.{extension}"), code).judge(&format!(
                "cases/{problem} main.{extension} --time-limit {limit}"
            ))
        };
        lab.case(&format!("{problem}/1"), input, answer);
        judge(&right).exits(0);
        for bug in plant(&right, &mut rng) {
            let ran = judge(&bug.code);
            let (case, verdict) = (&ran.cases()[0], ran.column("verdict")[0]);
            assert_ne!(verdict, "CE", "{ran}");
            if extension == "py" {
                let args = format!("cases/{problem} main.py --time-limit {limit}");
                crate::warm::judged_both_ways(&lab, &args);
            }
            let findings = case["detail"]["findings"].as_array().into_iter().flatten();
            for finding in findings.filter(|finding| finding["aside"] != true) {
                assert!(
                    bug.kind.may_be_told_as(finding["text"].as_str().unwrap()),
                    "{:?}: {ran}",
                    bug.kind
                );
            }
            let line = case["detail"]["at"]["line"].as_u64();
            let is_right = line.is_some_and(|line| bug.lines.contains(&(line as usize)));
            println!(
                "{problem} {:?} {verdict} {is_right} {line:?} {}",
                bug.kind, case["detail"]["findings"][0]["text"]
            );
            if let Some(kind) = ["RE", "TLE"].iter().position(|kind| *kind == verdict) {
                tally[kind] = (tally[kind].0 + 1, tally[kind].1 + usize::from(is_right));
            }
            planted += 1;
        }
    }
    let [crashes, timeouts] = tally;
    println!("{extension}: {planted} bugs; crashes {crashes:?}, timeouts {timeouts:?}");
    assert!(planted >= 12 && crashes.0 > 0 && timeouts.0 > 0);
    assert!(
        crashes.1 * 10 >= crashes.0 * 9 && timeouts.1 * 2 > timeouts.0,
        "{extension}: {tally:?}"
    );
    timeouts
}

#[test]
#[ignore = "needs Python, g++ with its sanitizers, Java, addr2line and Go"]
fn most_get_their_line_and_none_a_false_cause() {
    // Where samples fall depends on the processor, and one language has too few timeouts for a share.
    let timeouts = ["py", "cpp", "java", "rs", "go"].map(timeouts_in);
    let (all, right): (Vec<_>, Vec<_>) = timeouts.into_iter().unzip();
    assert!(
        right.iter().sum::<usize>() * 10 >= all.iter().sum::<usize>() * 8,
        "{timeouts:?}"
    );
}
