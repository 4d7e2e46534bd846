//! Solvers that open their input by name.

use crate::support::*;

const WARNING: &str = "A judge will not";

#[test]
#[ignore = "needs g++, Java, Node.js and Python"]
fn the_case_is_given_under_that_name_with_one_warning() {
    for (name, code) in [
        (
            "a.c",
            r#"#include <stdio.h>
int main() { freopen("a.txt", "r", stdin); freopen("b.txt", "w", stdout); putchar(getchar()); }"#,
        ),
        (
            "a.cpp",
            r#"#include <fstream>
int main() { std::ifstream in("C:\\Users\\me\\input (1).txt"); printf("%c", in.get()); }"#,
        ),
        (
            "a.py",
            "import sys\n# open('old_input.txt')\nsys.stdin = open(r'res/input.txt', 'r')\nprint(input())",
        ),
        (
            "a.js",
            "console.log(require('fs').readFileSync('./input.txt', 'utf8').trim())",
        ),
        (
            "A.java",
            r#"class A { public static void main(String[] a) { try {
System.setIn(new java.io.FileInputStream("res/1.txt")); System.out.println((char) System.in.read());
} catch (Exception e) { e.printStackTrace(); } } }"#,
        ),
    ] {
        let lab = Lab::new();
        let ran = lab
            .case("1", "1", "1")
            .case("2", "2", "3")
            .write(name, code)
            .judge("");
        assert_eq!(
            ran.verdicts("AC WA")
                .says("expected 3, got 2")
                .stderr
                .matches(WARNING)
                .count(),
            1
        );
        assert_ne!(
            lab.judge("--input-file -").never(WARNING).column("verdict")[0],
            "AC"
        );
        lab.feed("try", "7\n").exits(0).says("7");
    }
}

#[test]
#[ignore = "needs g++ and Python"]
fn a_solver_that_can_do_without_is_run_as_a_judge_would() {
    for (name, code) in [
        (
            "a.cpp",
            "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\nputchar(getchar()); }",
        ),
        (
            "a.py",
            "import os, sys\nif os.path.exists('input.txt'):\n    sys.stdin = open('input.txt')\n    print('local')\nprint(input())",
        ),
    ] {
        Lab::new()
            .case("1", "1", "1")
            .write(name, code)
            .judge("")
            .verdicts("AC")
            .never(WARNING);
    }
}

const READS: &str = r#"fn main() { print!("{}", std::fs::read_to_string("input.txt").unwrap()) }"#;

#[test]
fn a_class_gets_it_only_when_asked() {
    let lab = Lab::new();
    lab.case("1", "1", "1").write("class/kim.rs", READS);
    lab.judge("grade class --out out").verdicts("RE");
    lab.judge("grade class --out out --input-file auto")
        .verdicts("AC");
}

#[test]
fn a_name_outside_its_folder_is_explained() {
    let lab = Lab::new();
    lab.case("1", "1", "1")
        .write("a.rs", READS.replace("input", "../input"));
    lab.judge("")
        .verdicts("RE")
        .says("../input.txt, which is outside");
}

#[test]
fn what_a_solver_wrote_last_time_is_not_its_answer() {
    let lab = Lab::new();
    lab.write("input.txt", "1\n")
        .write("output.txt", "1\n")
        .write("a.rs", READS)
        .judge("")
        .verdicts("AC");
    let writes = READS.replace(
        "print!",
        r#"std::fs::File::create("output.txt").unwrap(); print!"#,
    );
    lab.write("a.rs", writes)
        .judge("")
        .verdicts("NA")
        .warns("output.txt is what a.rs writes");
}

#[test]
fn a_solver_is_run_on_the_input_that_it_names() {
    let lab = Lab::new();
    lab.write("res/input_1.txt", "1")
        .write("res/output_1.txt", "1")
        .write("res/input_2.txt", "2")
        .write("res/output_2.txt", "3");
    lab.write("src/one.rs", READS.replace("input", "res/input_1"))
        .write("src/two.rs", READS.replace("input", "./res/input_2"));
    lab.judge("src/one.rs").verdicts("AC");
    lab.judge("src/two.rs").verdicts("WA");
    let lab = Lab::new();
    lab.write("inp.txt", "seven")
        .write("a.rs", READS.replace("input", "inp"))
        .judge("")
        .verdicts("NA")
        .says("seven");
}
