//! What is judged is chosen once, and the choice is on record. `src/resolve/folders.rs` has the table of folders.

use serde_json::json;

use crate::support::*;

#[test]
fn the_report_stores_each_choice_and_debug_prints_it() {
    let lab = Lab::new();
    let driver = "mod sum;\nfn main() { println!(\"{}\", sum::N) }";
    lab.case("1", "", "3")
        .write("main.rs", driver)
        .write("sum.rs", "pub const N: u8 = 3;");
    let ran = lab.judge("sum.rs --compare tokens --debug");
    ran.exits(0)
        .says("sum.rs (run by main.rs)")
        .warns("debug: suite cases: solver: sum.rs, because the command line says so")
        .warns("entry file: main.rs, because it uses the named file");
    let suite_choices = json!([
        {"topic": "cases", "chosen": "cases", "reason": "default"},
        {"topic": "solver", "chosen": "sum.rs", "reason": "command-line"},
        {"topic": "comparison", "chosen": "tokens", "reason": "command-line"},
    ]);
    assert_eq!(ran.report["choices"]["cases"], suite_choices);
    assert_eq!(
        ran.report["runs"][0]["programs"][0]["choices"],
        json!([{"topic": "entry", "chosen": "main.rs", "reason": "driver"}])
    );
    lab.run("").exits(0).never("debug");
}

#[test]
fn every_command_that_judges_prints_its_choices() {
    let lab = Lab::new();
    lab.write("harness.toml", format!("{SH}extensions = ['sh']"))
        .case("1", "1", "1")
        .write("main.sh", "cat")
        .write("class/kim.sh", "cat");
    let comparison = "comparison: lines, because it is the default";
    let solver = "solver: main.sh, because it is the only candidate";
    for (command, line) in [
        ("run", solver),
        ("stress --gen echo --runs 1", solver),
        ("try cases/1.in", solver),
        ("audit", comparison),
        ("kit --out kit", comparison),
        (
            "grade class --out grades",
            "kim: entry file: kim.sh, because",
        ),
    ] {
        lab.run(&format!("{command} --debug")).warns(line);
    }
}

#[test]
fn the_command_in_a_question_settles_it() {
    let lab = Lab::new();
    lab.write("harness.toml", format!("{SH}extensions = ['sh']"))
        .case("1", "1", "1")
        .write("old one.sh", "cat")
        .write("prime_check.sh", "cat");
    let asked = lab.run("");
    asked.exits(2).warns("old one.sh, prime_check.sh");
    let (_, settling) = asked.stderr.rsplit_once("as in: ").unwrap();
    lab.run(settling).exits(0).says("1 of 1 passed");
}

#[test]
fn cases_beside_a_folder_of_cases_are_not_graded_on_a_guess() {
    let lab = Lab::new();
    lab.write("harness.toml", format!("{SH}extensions = ['sh']\n"))
        .case("1", "1", "1")
        .case("edges/1", "2", "2")
        .write("class/kim.sh", "cat");
    lab.run("grade class --out grades")
        .exits(2)
        .warns("[group.\"edges\"]");
    lab.add_settings("[group.\"edges\"]")
        .judge("grade class --out grades")
        .verdicts("AC AC");
}

#[test]
fn stress_asks_which_problem_is_meant() {
    let lab = Lab::new();
    lab.case("a/1", "1", "1").case("b/1", "1", "1");
    lab.run("stress cases -s cat --gen echo")
        .exits(2)
        .warns("harness stress cases/a");
}

#[test]
#[ignore = "needs Python"]
fn a_file_is_the_output_only_if_stdout_went_there_or_nothing_was_printed() {
    let start = "import sys\nsys.stdin = open('input.txt')\nn = input()\n";
    for (rest, verdict) in [
        ("print(0, file=open('debug_out.txt', 'w'))\nprint(n)", "AC"),
        ("print(n, file=open('routes.log', 'w'))\nprint(0)", "WA"),
        ("sys.stdout = open('result.txt', 'w')\nprint(n)", "AC"),
        ("print(n, file=open('result.txt', 'w'))", "AC"),
        (
            "print(n, file=open('a.txt', 'w'))\nopen('b.txt', 'w')",
            "WA",
        ),
    ] {
        let lab = Lab::new();
        lab.case("1", "7", "7")
            .write("a.py", format!("{start}{rest}"));
        lab.judge("--no-diagnosis").verdicts(verdict);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_solvers_own_text_never_chooses_marks() {
    let lab = Lab::new();
    lab.write("cases/1.in", "1 100\n")
        .write("main.py", "T, MARK = input().split()\nprint('#1', MARK)");
    lab.judge("").verdicts("NA");
    lab.run("bless main.py").exits(0);
    assert_eq!(lab.read("cases/1.out"), "#1 100\n");
}

#[test]
#[ignore = "needs gcc"]
fn a_students_unused_file_is_not_held_against_them() {
    let lab = Lab::new();
    let main = "#include <stdio.h>\nint three(void);\nint main() { printf(\"%d\", three()); }";
    lab.case("1", "", "3")
        .write("class/kim/main.c", main)
        .write("class/kim/part.c", "int three(void) { return 3; }")
        .write("class/kim/notes.c", "int draft(void) { return no; }");
    let ran = lab.judge("grade class --out grades");
    ran.verdicts("AC");
    assert_eq!(
        ran.report["runs"][0]["programs"][0]["choices"][1],
        json!({"topic": "left-out", "chosen": "notes.c", "reason": "unused"})
    );
    lab.write("class/kim/part.c", "int three(void) { return no; }")
        .judge("grade class --out grades")
        .verdicts("CE");
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_class_that_is_used_joins_though_it_has_a_main() {
    let lab = Lab::new();
    let main = |body: &str| format!("public static void main(String[] a) {{ {body}; }}");
    let user = main("System.out.println(Calc.three())");
    let own = main("System.out.println(7)");
    lab.case("1", "", "3")
        .write("Main.java", format!("class Main {{ {user} }}"))
        .write(
            "Calc.java",
            format!("class Calc {{ static int three() {{ return 3; }} {own} }}"),
        );
    lab.judge("Main.java -t 20").verdicts("AC");
}

#[test]
fn a_skipped_suite_does_not_take_the_program_from_the_others() {
    let lab = Lab::new();
    lab.case("one/1", "1", "1").case("two/1", "1", "2");
    lab.write("main.sh", "cat");
    lab.write("harness.toml", format!("{SH}[suite.two]\nskip = 'later'"));
    lab.judge("").exits(0).verdicts("AC SKIP");
    // A suite with a solver of its own does: the program at the top may be that one's helper.
    lab.write(
        "harness.toml",
        format!("{SH}[suite.two]\nsolver = 'echo 2'"),
    );
    lab.judge("").verdicts("JE AC");
}
