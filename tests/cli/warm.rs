//! A search forks Python from a warm interpreter. That must change nothing that a user sees.

use crate::support::*;

/// True only in a run that was forked.
const IS_WARM: &str = "'_socket' in __import__('sys').modules";

/// Judges with ordinary starts and with warm ones, and wants the same verdicts and outputs.
#[track_caller]
pub fn judged_both_ways(lab: &Lab, args: &str) -> Ran {
    let args = format!("{args} --no-diagnosis -j1");
    let cold = lab.judge(&args);
    let warm = lab.judge_with(lab.command(&args).env("HARNESS_ALWAYS_WARM", "1"));
    let facts = |ran: &Ran| {
        let of_case = |case: &serde_json::Value| (case["verdict"].clone(), case["output"].clone());
        Vec::from_iter(ran.cases().iter().map(of_case))
    };
    assert_eq!(facts(&cold), facts(&warm), "{cold}\n{warm}");
    warm
}

fn with_three_cases(code: &str) -> Lab {
    let lab = Lab::new();
    for id in ["1", "2", "3"] {
        lab.case(id, format!("{id}\n"), id);
    }
    lab.write("main.py", code);
    lab
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[ignore = "needs Python"]
fn a_verdict_comes_from_an_ordinary_start_and_the_test_can_force_a_warm_one() {
    let lab = with_three_cases(&format!("print(0 if {IS_WARM} else input())"));
    lab.judge("main.py").verdicts("AC AC AC");
    lab.judge_with(lab.command("main.py").env("HARNESS_ALWAYS_WARM", "1"))
        .verdicts("WA WA WA");
}

#[test]
#[ignore = "needs Python"]
fn a_program_does_the_same_warm_and_cold_however_it_behaves() {
    #[rustfmt::skip]
    let table = [
        ("print(open(0).read().strip())", "AC"),
        ("print(open('/dev/stdin').read().strip())", "AC"),
        ("import sys; sys.stdin.read(); sys.stdin.seek(0); sys.stdout.buffer.write(sys.stdin.buffer.read())", "AC"),
        ("out = open(1, 'w'); out.write(input())", "AC"),
        ("import atexit; atexit.register(print, input())", "AC"),
        ("import threading, time; threading.Thread(target=lambda: (time.sleep(0.05), print(input()))).start()", "AC"),
        ("import sys; print(input()); sys.stdout.close()", "AC"),
        ("import sys\nif __name__ == '__main__' and sys.argv == [__file__]: print(input()); exit()", "AC"),
        ("import math, os; print(0 if hasattr(math, 'x') or 'X' in os.environ or os.listdir() else input()); math.x = os.environ['X'] = '1'; open('f', 'w')", "AC"),
        ("import os, time\nif os.fork() == 0: os.setsid(); time.sleep(20)\nelse: print(input())", "AC"),
        ("import multiprocessing as m\nif __name__ == '__main__': print(m.Pool(2).map(int, [input()])[0])", "AC"),
        ("import sys; sys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1)\nprint(int(input()) + f(50000))", "AC"),
        ("import os; print(input()); os._exit(0)", "WA"),
        ("print(input()); raise SystemExit('no')", "RE"),
        ("print(input()); exit(3)", "RE"),
        ("print(input()); [][0]", "RE"),
        ("import os; os.abort()", "RE"),
        ("import os; os.kill(0, 15); print(input())", "RE"),
        ("print(open(__file__.replace('main.py', 'cases/' + input() + '.out')).read())", "RE"),
        ("for _ in range(10**10): pass", "TLE"),
        ("import time; time.sleep(20)", "TLE"),
        ("a = b'x' * (200 << 20); print(input())", "MLE"),
        ("for _ in range(10**4): print('x' * 1000)", "OLE"),
    ];
    for (code, verdict) in table {
        let lab = with_three_cases(code);
        let time = if verdict == "TLE" { "100ms" } else { "5s" };
        judged_both_ways(&lab, &format!("main.py -t {time} -m 100 --output-limit 1"))
            .verdicts(&[verdict; 3].join(" "));
        assert_eq!(lab.survivors(), 0, "{code}");
    }
}

#[test]
#[ignore = "needs Python"]
fn one_runs_limit_or_dice_never_reach_the_next() {
    let lab = with_three_cases("n = input()\nfor _ in range(10**10 * (n == '1')): pass\nprint(n)");
    judged_both_ways(&lab, "main.py -t 300ms").verdicts("TLE AC AC");
    lab.write("main.py", "import random; print(random.getrandbits(60))");
    let ran = lab.judge_with(lab.command("main.py -j1").env("HARNESS_ALWAYS_WARM", "1"));
    assert_eq!(
        std::collections::HashSet::<_>::from_iter(ran.column("output")).len(),
        3
    );
    lab.write("main.py", "import heapq; print(heapq.mine())")
        .write("heapq.py", "def mine(): return input()");
    judged_both_ways(&lab, "main.py").verdicts("AC AC AC");
}

#[test]
#[ignore = "needs Python"]
fn stress_shows_and_stores_only_what_an_ordinary_start_does() {
    let lab = Lab::new();
    lab.write("gen.py", "import sys; print(sys.argv[1])")
        .write("brute.py", "print(input())")
        .write("main.py", format!("print(0 if {IS_WARM} else input())"));
    lab.run("stress --runs 6")
        .exits(0)
        .says("no failure on 6 inputs");
    lab.write("main.py", "n = input(); print(0 if n == '4' else n)")
        .write(
            "brute.py",
            format!("n = input(); print(9 if n == '4' and {IS_WARM} else n)"),
        );
    lab.run("stress --runs 6 --save found")
        .exits(1)
        .says("expected 4, got 0");
    assert_eq!(lab.read("found/1.out"), "4\n");
}

#[test]
#[ignore = "needs Python"]
fn stress_finds_a_run_that_is_just_over_the_memory_limit() {
    let lab = with_three_cases("a = b'x' * (40 << 20); print(input())");
    let limit = lab.judge("main.py").figure("memory_kib") as u64 - 700;
    lab.run(&format!("stress main.py --gen echo --runs 1 -m {limit}KiB"))
        .exits(1)
        .says("MLE");
}

#[test]
#[ignore = "needs Python"]
fn a_generator_that_ignores_its_seed_loses_no_failure() {
    let lab = Lab::new();
    lab.write("gen.py", "import random; print(random.getrandbits(60))")
        .write("brute.py", "print(input())")
        .write("main.py", "print(-1)");
    lab.run("stress --runs 1")
        .exits(1)
        .warns("different inputs for one seed");
}
