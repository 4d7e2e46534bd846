//! Problems that ask for a function.

use crate::support::*;

const TABLE: &str = "입출력 예\nwords\tgrid\tbig\tflag\treturn\n[\"가 \\\"\", \"b\"]\t[[1, 2], []]\t5000000000\ttrue\t[\"가 \\\"\", \"5000000002\"]\n[\"\\uac00\\n\"]\t[[0, -1]]\t0\tfalse\t[\"가\\n\", \"0\"]\n\n입출력 예 설명\n";

#[test]
#[ignore = "needs g++, Java, Node.js and Python"]
fn a_function_is_called_in_each_language_and_its_prints_are_kept_apart() {
    for (name, code) in [
        (
            "a.py",
            "def solution(words, grid, big, flag):\n    print('debug')\n    return words[0], str(big + grid[0][1] if flag else 0)\nprint(solution(['x'], [[1, 1]], 1, True))",
        ),
        (
            "a.js",
            "const solution = (words, grid, big, flag) => { console.log('debug'); return [words[0], String(flag ? big + grid[0][1] : 0)]; };",
        ),
        (
            "a.java",
            "package day1;\nimport java.util.*;\nclass Node {}\nclass Solution { public List<String> solution(String[] words, int[][] grid, long big, boolean flag) { System.out.println(\"debug\"); return List.of(words[0], \"\" + (flag ? big + grid[0][1] : 0)); } }",
        ),
        (
            "a.cpp",
            "#include <string>\n#include <vector>\n#include <cstdio>\nusing namespace std;\nvector<string> solution(vector<string> words, const vector<vector<int>>& grid, long long big, bool flag) { puts(\"debug\"); return {words[0], to_string(flag ? big + grid[0][1] : 0)}; }\nint main() { return 1; } // no newline",
        ),
    ] {
        let lab = Lab::new();
        lab.feed("add", TABLE)
            .exits(0)
            .says("cases/2.out")
            .says("wrote harness.toml");
        lab.write(name, code).judge("").verdicts("AC AC");
        lab.write(name, code.replace("big + ", "big - "))
            .judge("")
            .verdicts("WA AC")
            .says(r#"at [1]: expected "5000000002", got "4999999998""#)
            .says("│ debug");
        let verdict = if name == "a.cpp" { "CE CE" } else { "RE RE" };
        lab.judge("--function other")
            .says("other")
            .verdicts(verdict);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_function_that_is_run_as_a_program_gets_a_hint_and_a_class_is_graded_by_its_name() {
    let lab = Lab::new();
    lab.case("1", "1\n2\n", "3").write(
        "class/kim.py",
        "def solution(a, b): return a + b\ndef other(a, b): return 0",
    );
    lab.judge("class/kim.py")
        .verdicts("WA")
        .says("--function solution");
    lab.judge("grade class --out out --function solution")
        .verdicts("AC");
    lab.judge("grade class --out out --function other")
        .verdicts("WA");
}

#[test]
fn a_table_is_taken_as_it_is_pasted() {
    for table in [
        "a\tb\tresult\n1\t\"x y\"\t[1, 2]\n",
        "| a | b | result |\n|---|---|---|\n| 1 | “x y” | [1, 2] |\r\n",
        "a b return\n\n1 'x y' [1, 2]",
    ] {
        let lab = Lab::new();
        lab.feed("add", table).exits(0);
        assert_eq!(
            [lab.read("cases/1.in"), lab.read("cases/1.out")],
            ["1\n\"x y\"\n", "[1, 2]\n"]
        );
    }
    let lab = Lab::new();
    lab.feed("add", "a\tresult\n1\t2\n1\t2\t3\n")
        .exits(2)
        .warns("line 3: this row has 3 values");
    lab.feed("add", "a\tresult\nabc\t2\n1\t2\n")
        .exits(2)
        .warns("line 2");
    assert!(!lab.path("cases").exists());
    lab.feed("add", "the answer\n1 2\n---\n3\n").exits(0);
    assert_eq!(lab.read("cases/1.in"), "the answer\n1 2\n");
}

#[test]
fn an_answer_that_is_no_json_is_not_the_solvers_fault() {
    let lab = Lab::new();
    lab.case("1", "[1.0]", "[ 1 ]")
        .case("2", "\"a\"", "a")
        .judge("-s cat --compare json")
        .verdicts("AC JE");
    lab.write("a.rs", "fn main() {}")
        .run("a.rs --function solution")
        .exits(2)
        .warns("the solver is in rust");
}
