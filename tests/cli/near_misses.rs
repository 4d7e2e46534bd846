//! A learner who is one step from a verdict is told that step.

use crate::support::*;

#[test]
fn another_valid_answer_gets_a_hint() {
    let lab = Lab::new();
    lab.case("1", "", "1 2 3");
    lab.judge("-s 'echo 3 1 2'")
        .verdicts("WA")
        .says("--compare any-order would pass");
    lab.judge("-s 'echo 3 1 2' --compare any-order")
        .verdicts("AC");
    lab.judge("-s 'echo 3 1 1' --compare any-order")
        .verdicts("WA");
    lab.judge("-s 'echo 0 2 4'")
        .verdicts("WA")
        .says("--checker")
        .never("any-order");
    lab.judge("-s 'echo 6'").verdicts("WA").never("--checker");
}

#[test]
fn a_drivers_marks_are_read_with_a_colon_and_hinted_at_without_the_word() {
    let lab = Lab::new();
    lab.write("cases/1.in", "1 100\n");
    let solver = |line: &str| format!("-s \"echo '{line}'\"");
    lab.judge(&(solver("#1 : 100") + " --compare marks"))
        .verdicts("AC");
    lab.judge(&(solver("#1 : 0") + " --compare marks"))
        .verdicts("WA");
    lab.judge(&solver("#1 100"))
        .verdicts("NA")
        .says("--compare marks");
    lab.judge(&solver("#1 37"))
        .verdicts("NA")
        .never("--compare marks");
}

#[test]
fn a_table_with_korean_headings_gives_function_cases() {
    let lab = Lab::new();
    lab.feed("add", "숫자\t목표\t결과\n[1, 2]\t3\t5\n")
        .exits(0)
        .says("function");
    assert_eq!(lab.read("cases/1.in"), "[1, 2]\n3\n");
    let lab = Lab::new();
    lab.feed("add", "철수\t영희\n1\t2\n---\n영희\n")
        .exits(0)
        .never("function");
    assert_eq!(lab.read("cases/1.in"), "철수\t영희\n1\t2\n");
}

#[test]
#[ignore = "needs Python"]
fn stress_finds_the_generator_and_the_reference_beside_the_solver() {
    let lab = Lab::new();
    lab.write("main.py", "print(min(int(input()), 5))")
        .write("gen.py", "import sys; print(int(sys.argv[1]) % 10)")
        .write("brute.py", "print(input())");
    lab.run("stress")
        .exits(1)
        .says("WA")
        .warns("gen.py")
        .warns("brute.py");
    lab.run("stress main.py --against main.py --runs 12")
        .exits(0);
    lab.write("naive.py", "print(0)")
        .run("stress")
        .exits(2)
        .warns("--against");
}

#[test]
fn another_tools_command_or_flag_gets_the_nearest_of_ours() {
    let lab = Lab::new();
    for (args, advice) in [
        ("test", "`harness` alone judges"),
        ("submit", "it submits nothing"),
        ("stres", "harness stress"),
        ("stress --count 5", "--runs"),
    ] {
        lab.run(args).exits(2).warns(advice);
    }
    lab.write("test/1.in", "1").write("test/1.out", "1");
    lab.judge("test -s cat").verdicts("AC");
}

#[test]
#[ignore = "needs Python"]
fn a_wide_space_in_a_files_name_is_shown_as_a_space() {
    let lab = Lab::new();
    lab.case("1", "", "1")
        .write("두\u{2005}수.py", "print(1 // 0)");
    lab.judge("")
        .verdicts("RE")
        .says("두 수.py:1:")
        .says("두 수.py: 1 of 1")
        .warns("judging 두 수.py");
}

#[test]
#[ignore = "needs g++"]
fn reading_into_a_pointer_names_the_standard_that_allows_it() {
    let lab = Lab::new();
    let code =
        "#include <iostream>\nchar s[9];\nint main() { std::cin >> s + 1; std::cout << s + 1; }";
    lab.case("1", "a", "a").write("a.cpp", code);
    lab.judge("").verdicts("CE").says("--dialect cpp17");
    lab.judge("--dialect cpp17").verdicts("AC");
    lab.write("a.cpp", code.replace(">> s + 1", ">> std::endl"));
    lab.judge("").verdicts("CE").never("--dialect");
}

#[test]
#[ignore = "needs Java"]
fn a_java_function_is_called_or_its_shape_is_named() {
    for (input, method, verdict) in [
        ("", "int solution() { return 2; }", "AC"),
        (
            "[1, 2]",
            "int solution(LinkedList<Integer> a) { return a.getLast(); }",
            "AC",
        ),
        ("[1, 2]", "int solution(Scanner a) { return 2; }", "JE"),
    ] {
        let code = format!("import java.util.*;\nclass Solution {{ public {method} }}");
        let lab = Lab::new();
        lab.case("1", input, "2").write("a.java", code);
        lab.judge("--function solution").verdicts(verdict);
    }
}
