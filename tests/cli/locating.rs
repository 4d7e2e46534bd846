//! The line at fault, the usual slips, and `--suggest`.

use crate::support::*;

/// Judges `code` on one case, and wants `words` said of `line`, or of no line if that is 0.
#[track_caller]
fn tells(name: &str, code: &str, (input, answer): (&str, &str), line: u64, words: &str) {
    let lab = Lab::new();
    lab.case("1", input, answer).write(name, code);
    let ran = lab.judge(&format!("{name} --time-limit 0.5"));
    ran.exits(1).says(words);
    let found = &ran.cases()[0]["detail"]["findings"][0];
    assert_eq!(found["at"]["line"].as_u64().unwrap_or(0), line, "{ran}");
}

const SUM: (&str, &str) = ("1 2\n", "3\n");
const PANICS: &str = "fn main() {\n    let all = vec![0; 3];\n    let line = std::io::stdin().lines().next().unwrap().unwrap();\n    \
    println!(\"{}\", all[line.len()]);\n}\n";

#[test]
fn a_crash_shows_its_line_and_changes_no_result() {
    let lab = Lab::new();
    lab.case("1", "1234567", "0")
        .case("2", "12345", "0")
        .case("3", "1", "0")
        .write("main.rs", PANICS);
    let ran = lab.judge("main.rs");
    ran.verdicts("RE RE AC")
        .says("main.rs:4: index 5 of an array of 3")
        .says("all[line.len()]");
    assert_eq!(
        ran.cases()[1]["detail"]["at"],
        serde_json::json!({"file": "main.rs", "line": 4})
    );
    assert!(
        ran.cases()[0]["detail"]["at"].is_null(),
        "only the smallest is looked into"
    );
    lab.judge("main.rs --no-diagnosis")
        .verdicts("RE RE AC")
        .never("of an array");
    finish(lab.command("main.rs").env("GITHUB_ACTIONS", "true"))
        .says("::error file=main.rs,line=4,");
}

#[test]
fn a_hidden_case_is_not_looked_into_and_a_student_is_shown_the_line() {
    let lab = Lab::new();
    lab.case("sum/secret/1", "12345", "0")
        .case("sum/open/1", "1", "0")
        .write("in/kim.rs", PANICS);
    lab.write("harness.toml", "[suite.sum.group.secret]\nhidden = true\n");
    lab.run("in/kim.rs").exits(1).never("index");
    lab.run("grade in --out out").exits(0);
    assert!(!lab.read("out/feedback/kim.html").contains("index 5"));
    lab.case("sum/open/2", "123456", "0")
        .run("grade in --out out")
        .exits(0);
    assert!(
        lab.read("out/feedback/kim.html")
            .contains("index 6 of an array of 3")
    );
}

#[test]
fn an_edit_is_suggested_only_if_everything_passes_with_it() {
    let code = "fn main() {\n    let n: u32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\n    \
        println!(\"{}\", n < 7);\n}\n";
    let lab = Lab::new();
    lab.case("1", "7", "true")
        .case("2", "8", "false")
        .case("3", "6", "true")
        .write("in/kim.rs", code);
    lab.run("in/kim.rs").exits(1).never("suggestion");
    let ran = lab.judge("in/kim.rs --suggest");
    let found = &ran.exits(1).verdicts("WA AC AC").report["runs"][0]["suggestion"];
    assert_eq!(
        (&found["line"], &found["after"]),
        (&3.into(), &"    println!(\"{}\", n <= 7);".into())
    );
    assert_eq!(lab.read("in/kim.rs"), code);
    lab.run("grade in --out out").exits(0);
    assert!(
        !lab.read("out/feedback/kim.html")
            .contains("every case passes")
    );
    lab.run("grade in --out out --suggest").exits(0);
    assert!(
        lab.read("out/feedback/kim.html")
            .contains("every case passes")
    );
}

#[test]
#[ignore = "needs Python"]
fn a_suggestion_must_pass_fresh_cases_too() {
    let lab = Lab::shipped();
    let right = lab.read("examples/new-game-2/right.py");
    lab.write("main.py", right.replace(">= 4", "> 4"));
    lab.run("cases/new-game-2 main.py --suggest --time-scale 4")
        .says("every case passes")
        .says(">= 4");
    let lab = Lab::new();
    lab.case("1", "2 2", "4").write(
        "main.py",
        "a, b = map(int, input().split())\nprint(a - b)\n",
    );
    lab.run("main.py --suggest").says("print(a + b)");
    lab.script("gen", "echo 3 $1")
        .script("product", "read a b; echo $((a * b))");
    lab.write("harness.toml", "gen = './gen'\nagainst = './product'");
    lab.run("main.py --suggest").exits(1).never("a + b");
}

#[test]
#[ignore = "needs Python"]
fn pythons_usual_slips_are_named() {
    let read = "a, b = map(int, input().split())\n";
    for (code, line, words) in [
        (
            "print('debug', a)\nprint(a + b)",
            2,
            "send debug prints to stderr",
        ),
        ("print('Sum: ', a + b, sep='')", 2, "a prompt or label"),
        (
            "row = [3, 4]\nprint(row[a - b])",
            3,
            "index -1 of a list of 2 wraps round",
        ),
        ("row = [3, 4]\nprint(row[b])", 3, "index 2 of a list of 2"),
        (
            "def f(n):\n    return n and f(n - 1)\nf(5000)",
            3,
            "sys.setrecursionlimit",
        ),
        ("input()", 2, "after the end of the input"),
        (
            "import sys\nwhile sys.stdin.readline() != '0':\n    pass",
            3,
            "input that never comes",
        ),
        ("while a < b:\n    a += 0", 2, "looks endless"),
        ("for i in range(10**10): pass", 2, "slow, not endless"),
        ("import time\ntime.sleep(9)", 3, "sleeps or waits"),
    ] {
        tells("main.py", &format!("{read}{code}\n"), SUM, line, words);
    }
    let unreset = "total = 0\nfor _ in range(int(input())):\n    total += sum(map(int, input().split()))\n    print(total)\n";
    tells(
        "main.py",
        unreset,
        ("2\n1 2\n3 4\n", "3\n7\n"),
        0,
        "sub-case 2 is wrong here and right by itself",
    );
}

#[test]
#[ignore = "needs g++ with its sanitizers"]
fn the_usual_slips_of_c_and_cpp_are_named() {
    let start =
        "#include <stdio.h>\nint row[100];\nint main() {\n int a, b; scanf(\"%d %d\", &a, &b);\n";
    for (name, code, words) in [
        (
            "main.c",
            "printf(\"%d\", row[a * 100]);",
            "index 100 of an array of 100",
        ),
        (
            "main.cpp",
            "printf(\"%lld\", (long long)(b * 2000000000));",
            "overflows the type int",
        ),
        (
            "main.cpp",
            "if (a = b) printf(\"%d\", a + b);",
            "the compiler warns",
        ),
    ] {
        tells(name, &format!("{start} {code}\n}}\n"), SUM, 5, words);
    }
    let lab = Lab::new();
    lab.case("1", SUM.0, SUM.1)
        .write("a.cpp", start.replace("scanf", "scanf_s") + "}");
    lab.run("a.cpp").says("CE").says("Visual");
    lab.write("a.cpp", "void main() {}")
        .run("a.cpp")
        .says("int main");
    lab.write("a.cpp", format!("{start} printf(\"%d\", a - b);\n}}"));
    lab.run("a.cpp --suggest").says("printf(\"%d\", a + b);");
}

#[test]
#[ignore = "needs gcc"]
fn with_no_sanitizer_the_verdict_stands_and_one_line_says_what_to_install() {
    let lab = Lab::new();
    lab.script("bin/cc-without", "case \"$*\" in *-fsanitize*) echo 'ld: cannot find -lasan' >&2; exit 1;; esac\nexec gcc \"$@\"");
    let compile = format!(
        "{} -o {{output}} {{sources}}",
        lab.path("bin/cc-without").display()
    );
    lab.write("harness.toml", format!("language.c.compile = '{compile}'"));
    lab.case("1", "", "")
        .write("main.c", "int main() { return *(volatile int *)0; }");
    lab.judge("main.c")
        .exits(1)
        .verdicts("RE")
        .warns("to see the line, install");
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_has_lines_too() {
    tells(
        "main.js",
        "const grid = [[1]];\nconsole.log(grid[1][0]);\n",
        SUM,
        2,
        "of undefined",
    );
    tells(
        "main.js",
        "let a = 0;\nwhile (a < 1) a *= 2;\n",
        SUM,
        2,
        "in the loop from line 2",
    );
}

#[test]
#[ignore = "needs addr2line"]
fn an_endless_loop_is_found_where_the_optimiser_has_inlined_it() {
    let code = include_str!("../data/planted/digits.rs").replace("low = middle;", "");
    let case = ("1 10\n1234\n", "10 35\n");
    tells("main.rs", &code, case, 12, "looks endless");
}

#[test]
#[ignore = "needs Python, and g++ with addr2line"]
fn a_timeout_shows_the_whole_nest() {
    let cpp = "volatile long sum;\nint main() {\n  for (long n = 6; n != 1; n += 2 * sum) {\n    sum = 1;\n\n\n\n    for (int i = 0; i < 100000; i++) {\n      sum = sum + 1;\n    }\n  }\n}\n";
    let lab = Lab::new();
    lab.case("1", "", "1").write("main.cpp", cpp);
    let ran = lab.judge("main.cpp -t 500ms");
    ran.says("3 │   for (long n").says("8 │     for (int i");
    let found = &ran.cases()[0]["detail"]["findings"][0];
    let names_outer = found["at"]["line"] == 3
        || found["text"]
            .as_str()
            .unwrap()
            .contains("the loop from line 3 has no fixed count");
    assert!(names_outer && found["at"]["line"] != 10, "{ran}");

    let python = "def work(n):\n    s = 0\n    for i in range(n):\n        if i % 2:\n            if i % 3:\n                s += 1\n        elif i % 5:\n            if i % 7:\n                s += 2\n    return s\ntotal = 0\nfor _ in range(100000):\n    total += work(20000)\n";
    lab.write("main.py", python).run("main.py -t 500ms").says(
        "in the loop from line 3, called from line 13, in the loop from line 12; it looks slow",
    );
}

#[test]
#[ignore = "needs g++ with its sanitizers"]
fn a_read_that_fails_is_named_before_the_crash_that_follows() {
    let code = "#include <iostream>\n#include <vector>\nint main() {\n  int big, at = 563;\n  std::cin >> big >> at;\n  std::cout << std::vector<int>(3).at(at);\n}";
    tells(
        "main.cpp",
        code,
        ("5000000000 1\n", "0"),
        5,
        "too large for an int",
    );
    tells("main.cpp", code, ("2147483647\n", "0"), 6, "index 563");
}

#[test]
#[ignore = "needs Python and g++"]
fn a_debug_print_with_no_words_gets_its_line() {
    let python = "a, b = map(int, input().split())\nif a < 0: print(b)\nprint(a, b)\nprint(a + b)";
    tells("main.py", python, SUM, 3, "send debug prints to stderr");
    let cpp = "#include <cstdio>\nint main() {\n  for (int i = 0; i < 2; i++) printf(\"%d\\n\", i);\n  printf(\"%d\\n\", 3);\n}";
    tells("main.cpp", cpp, SUM, 3, "send debug prints to stderr");
    // With one statement for both kinds of line, none can be taken out.
    tells(
        "main.py",
        "for n in 1, 2, 3: print(n)",
        SUM,
        0,
        "so are others",
    );
}

#[test]
#[ignore = "needs Python"]
fn an_edit_on_a_line_that_runs_is_found_with_no_diagnosis_too() {
    let lab = Lab::new();
    let idle = "    if a < b: print(a - 1, b + 2, a * b)\n".repeat(30);
    lab.case("1", SUM.0, SUM.1).case("2", "5 7", "12");
    lab.write(
        "main.py",
        format!("a, b = map(int, input().split())\nif a is None:\n{idle}print(a - b)"),
    );
    lab.run("main.py --suggest --no-diagnosis")
        .says("+ print(a + b)");
}

#[test]
#[ignore = "needs Python"]
fn a_loop_whose_progress_cant_be_seen_is_not_called_endless() {
    for start in [
        "class C: pass\nc = C(); c.n = 0\nwhile c.n < 10**10: c.n += 1",
        "\nit = iter(range(10**10))\nwhile next(it) >= 0: pass",
        "\nfrom random import randrange\nwhile randrange(10**12): pass",
    ] {
        let lab = Lab::new();
        lab.case("1", "", "1").write("main.py", start);
        lab.run("main.py -t 500ms")
            .says("TLE")
            .never("looks endless");
    }
}

#[test]
#[ignore = "needs Python"]
fn an_edit_must_pass_the_cases_of_a_generator_beside_the_solver() {
    let lab = Lab::new();
    lab.case("1", "1 5", "6")
        .write(
            "main.py",
            "a = [*map(int, input().split())]\ns = 0\nfor i in range(1, 2): s += a[i]\nprint(s)",
        )
        .write("gen.py", "import sys; print(int(sys.argv[1]) % 7, 3)")
        .write("brute.py", "print(sum(map(int, input().split())))");
    lab.run("--suggest").says("+ for i in range(0, 2)");
}
