//! A bare `harness` in a learner's folder, as it lies.

use crate::support::*;

const RIGHT: &str = "read a b; echo $((a + b))";
const WRONG: &str = "read a b; echo $((a - b))";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("harness.toml", format!("{SH}extensions = ['sh']"));
    lab
}

/// With a right solver at `source`, and then with a wrong one, whose command to rerun must work.
#[track_caller]
fn passes_then_fails(lab: &Lab, source: &str, right: &str, wrong: &str) -> Ran {
    let passed = lab.write(source, right).judge("");
    passed.exits(0).warns("note: judging");
    let failed = lab.write(source, wrong).run("");
    let rerun = failed.exits(1).says("WA").after("rerun: harness");
    lab.run(rerun).exits(1).says("1 of 1 failed");
    passed
}

#[test]
fn pairs_are_found_where_tools_and_people_keep_them() {
    for (input, answer, source) in [
        ("cases/1.in", "cases/1.out", "sum.sh"),
        ("test/sample-1.in", "test/sample-1.out", "main.sh"),
        ("tests/in/1.txt", "tests/out/1.txt", "a.sh"),
        ("1.in", "1.ans", "1000.sh"),
        ("sample_input.txt", "sample_output.txt", "풀이.sh"),
        ("res/input.txt", "res/output.txt", "src/day1/sum.sh"),
    ] {
        let lab = lab();
        lab.write(input, "1 2\n").write(answer, "3\n");
        passes_then_fails(&lab, source, RIGHT, WRONG)
            .verdicts("AC")
            .warns(source);
        lab.run(source).exits(1);
        finish(lab.command("project").current_dir(lab.path(".."))).exits(2);
        finish(
            lab.command("project --config project/harness.toml")
                .current_dir(lab.path("..")),
        )
        .exits(1);
    }
}

#[test]
fn a_choice_is_asked_about_and_helpers_are_no_choice() {
    let lab = lab();
    lab.write("test/1.in", "1 2").write("test/1.out", "3");
    lab.write("gen.sh", "")
        .write("brute.sh", WRONG)
        .write("one.sh", RIGHT)
        .run("")
        .exits(0);
    lab.write("two.sh", WRONG)
        .run("")
        .exits(2)
        .warns("which of 2 programs")
        .warns("one.sh");
    lab.run("two.sh").exits(1);
    lab.run("-s 'sh one.sh'").exits(0);
    lab.feed("add", "2 2\n---\n4\n").says("test/2.in");
    // The solver under test must not write its own answers.
    std::fs::remove_file(lab.path("two.sh")).unwrap();
    lab.write("test/3.in", "1 1")
        .run("bless")
        .exits(2)
        .warns("there is no solver for");
    lab.run("bless one.sh").exits(0).says("test/3.out");
}

#[test]
fn a_source_beats_an_engine_unless_the_command_names_the_engine() {
    let lab = Lab::new();
    lab.run("init new-game-2").exits(0);
    lab.run("-q").exits(0).says("built-in engine");
    lab.add_settings(&format!("{SH}extensions = ['sh']"))
        .write("main.sh", "echo 0");
    lab.run("-q --no-diagnosis").exits(1).says("main.sh");
    lab.run("-q --engine new-game-2")
        .exits(0)
        .says("built-in engine");
}

#[test]
#[ignore = "needs Python"]
fn the_file_that_was_named_is_the_one_that_runs() {
    let lab = Lab::new();
    lab.case("1", "1 2", "3")
        .write("a.py", "print(0)")
        .write("main.py", "a = [1, 2]\na.sort()\nprint(sum(a))");
    lab.judge("a.py").verdicts("WA");
}

#[test]
fn a_setting_beats_a_lone_source() {
    let lab = lab();
    lab.case("1", "1\n", "1\n").write("main.sh", WRONG);
    lab.write(
        "harness.toml",
        format!("solver = 'cat'\n{}", lab.read("harness.toml")),
    );
    lab.run("").exits(0).never("judging");
}

#[test]
fn a_contest_is_several_problems() {
    for names in [
        ["A_1", "A_2", "B_1", "C_1"],
        ["test/a1", "test/a2", "test/b1", "test/c1"],
        ["cases/A/1", "cases/A/2", "cases/B/1", ""],
    ] {
        let lab = lab();
        for (name, answer) in names
            .iter()
            .zip(["3", "3", "1 2", "0"])
            .filter(|(name, _)| !name.is_empty())
        {
            lab.write(format!("{name}.in"), "1 2")
                .write(format!("{name}.out"), answer);
        }
        let passed = passes_then_fails(lab.write("A.sh", RIGHT), "B.sh", "cat", WRONG);
        if !names[3].is_empty() {
            passed
                .verdicts("AC AC AC SKIP")
                .says("no source is named C");
            lab.judge("A.sh").verdicts("AC AC");
            lab.write("D.sh", "")
                .run("D.sh")
                .exits(2)
                .warns("no cases for D.sh");
            // A folder that is named has always been one problem.
            lab.judge(". A.sh").verdicts("AC AC WA WA");
        }
    }
}

#[test]
fn a_contest_may_have_a_folder_for_each_problem() {
    let lab = lab();
    for (name, answer) in [("a", "3"), ("b", "1 2")] {
        lab.write(format!("{name}/tests/1.in"), "1 2")
            .write(format!("{name}/tests/1.out"), answer);
    }
    let passed = passes_then_fails(lab.write("a/main.sh", RIGHT), "b/main.sh", "cat", WRONG);
    assert_eq!(passed.column("id"), ["a/tests/1", "b/tests/1"]);
    finish(lab.command("").current_dir(lab.path("a")))
        .exits(0)
        .says("1 of 1 passed");
    lab.judge("b/main.sh").verdicts("WA");
}

#[test]
fn cph_keeps_cases_for_each_source() {
    let lab = lab();
    let problem = |answer: &str| {
        format!(
            r#"{{"tests": [{{"input": "1 2", "output": "{answer}"}}, {{"input": "", "output": ""}}], "timeLimit": 3000, "memoryLimit": 64}}"#
        )
    };
    lab.write(".cph/.my_sum.sh_0a1b.prob", problem(r" 3 \r\n"))
        .write(".cph/echo.sh_2c3d.prob", problem("1 2"));
    lab.write(".cph/.gone.sh_4e5f.prob", problem("0"))
        .write("other.sh", "")
        .write("echo.sh", "cat");
    let passed = passes_then_fails(&lab, "my_sum.sh", RIGHT, WRONG);
    assert_eq!(passed.column("id"), ["echo/1", "my_sum/1"]);
    assert_eq!(passed.report["suites"][0]["time_limit_ms"], 3000);
    lab.judge("echo.sh").verdicts("AC");
    lab.write(".cph/echo.sh_2c3d.prob", "{")
        .run("")
        .exits(2)
        .warns("echo.sh_2c3d.prob");
}

#[test]
fn cph_trims_the_output_and_each_line_and_nothing_else() {
    let lab = lab();
    let outputs = ["\n  1 2 \n\t3\n\n", "1  2\n3", "1 2\n\n3", "1 2 3"];
    let tests = outputs.map(|text| serde_json::json!({"input": text, "output": "1 2\n3"}));
    lab.write(
        ".cph/.a.sh_0a.prob",
        serde_json::json!({"tests": tests}).to_string(),
    )
    .write("a.sh", "cat")
    .judge("")
    .verdicts("AC WA WA WA");
}

#[test]
fn a_cph_problem_is_judged_by_its_checker_or_refused() {
    let lab = lab();
    let problem = |checker: &str| {
        let tests = [serde_json::json!({"input": "1", "output": "2"})];
        let file = serde_json::json!({"tests": tests, "srcPath": r"c:\cp\a.sh", "customCheckerPath": checker});
        lab.write(".cph/.a.sh_0a.prob", file.to_string())
    };
    let checker = "[ $# = 2 ] && cmp $1 $2";
    lab.write("a.sh", "cat").write("tools/same.sh", checker);
    problem(r"c:\cp\tools\same.sh").judge("").verdicts("AC");
    problem(" ").judge("").verdicts("WA");
    // A file of the same name is no proof that it is that checker.
    lab.write("same.sh", checker);
    problem(r"c:\elsewhere\same.sh")
        .judge("")
        .verdicts("JE")
        .exits(2)
        .says("--checker FILE --protocol cph");
    lab.judge("--checker same.sh --protocol cph").verdicts("AC");
    lab.judge("--compare lines").verdicts("WA");
}

#[test]
fn a_case_of_cargo_compete_has_its_own_match_and_limit() {
    let lab = Lab::new();
    let file = "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n\
        - {in: x, out: '1 2'}\n\
        - {in: x, out: '1 2', match: SplitWhitespace}\n\
        - {in: x, out: '1  2', timelimit: 7s}\n\
        extend: [{type: Text, path: ./a, match: SplitWhitespace, timelimit: 5s}]";
    lab.write("testcases/a.yml", file)
        .write("testcases/a/in/1.txt", "x")
        .write("testcases/a/out/1.txt", "1 2")
        .write("src/bin/a.rs", "fn main() { println!(\"1  2\") }");
    let limits =
        |ran: &Ran| Vec::from_iter(ran.cases().iter().map(|it| it["time_limit_ms"].clone()));
    assert_eq!(
        limits(lab.judge("").verdicts("WA AC AC AC")),
        [2000, 2000, 7000, 5000]
    );
    lab.write("harness.toml", "time-limit = 3\ncompare = 'lines'");
    assert_eq!(limits(lab.judge("").verdicts("WA WA AC WA")), [3000; 4]);
}

#[test]
fn cargo_compete_has_a_file_for_each_program_of_a_package_with_crates() {
    let lab = Lab::new();
    let manifest =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    lab.write("Cargo.toml", manifest("abc") + "[dependencies]\nmine = { path = '../mine' }\n[[bin]]\nname = 'abc-a'\npath = 'src/bin/a.rs'\n");
    lab.write("../mine/Cargo.toml", manifest("mine"))
        .write("../mine/src/lib.rs", "pub const HALF: f64 = 0.5;");
    let copies = r#"fn main() { std::fs::copy("Cargo.toml", std::env::var("OUT_DIR").unwrap() + "/copy").unwrap(); }"#;
    lab.write("../mine/build.rs", copies);
    let cases = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-3\ncases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.5001\nextend:\n  - type: Text\n    path: ./a\n";
    lab.write("testcases/a.yml", cases)
        .write("testcases/b.yml", cases)
        .write("src/bin/b.rs", "fn main() { println!(\"0.5\") }");
    let source = |sign| format!("fn main() {{ println!(\"{{}}\", {sign}mine::HALF) }}");
    let passed = passes_then_fails(&lab, "src/bin/a.rs", &source(""), &source("-"));
    assert_eq!(passed.column("id"), ["a/sample1", "b/sample1"]);
    assert_eq!(passed.report["suites"][0]["time_limit_ms"], 2500);
    lab.write("../mine/src/lib.rs", "pub const HALF: f64 = -0.5;")
        .judge("src/bin/a.rs")
        .verdicts("AC");
    lab.write("src/bin/a.rs", source("nothing + "))
        .judge("")
        .verdicts("CE AC")
        .says("`nothing`");
}

#[test]
fn a_rust_program_is_named_by_any_of_its_files() {
    let lab = Lab::new();
    lab.case("1", "", "3").write(
        "main.rs",
        "mod sum;\nfn main() { println!(\"{}\", sum::N) }",
    );
    passes_then_fails(
        &lab,
        "sum.rs",
        "pub const N: u8 = 3;",
        "pub const N: u8 = 4;",
    );
    lab.judge("sum.rs").verdicts("WA");
}

#[test]
#[ignore = "needs g++, Java, Go and Python"]
fn a_program_of_several_files_is_named_by_any_of_them() {
    for (main, code, part, right, stranger) in [
        (
            "main.cpp",
            "#include <cstdio>\nint sum(int a);\nint main() { printf(\"%d\", sum(1)); }",
            "sum.cpp",
            "int sum(int a) { return 3; }",
            "int solution() { return no; }",
        ),
        (
            "Main.java",
            "import java.util.*;\nclass Main { public static void main(String[] a) { new Stack<Long>(); System.out.println(Sum.N); } }",
            "Sum.java",
            "class Sum { static int N = 3; }",
            "class Stack {}",
        ),
        (
            "main.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(sum()) }",
            "sum.go",
            "package main\nfunc sum() int { return 3 }",
            "package main\nfunc other() { no }",
        ),
        (
            "main.py",
            "from part import N\nprint(N)",
            "part.py",
            "N = 3",
            "",
        ),
    ] {
        let lab = Lab::new();
        lab.case("1", "", "3").write(main, code).write(
            std::path::Path::new(main)
                .with_file_name("Stack")
                .with_extension(main.split('.').nth(1).unwrap()),
            stranger,
        );
        passes_then_fails(&lab, part, right, &right.replace('3', "4"));
        lab.judge(part).verdicts("WA");
        lab.write(part, right).judge(part).verdicts("AC");
    }
}

const DRIVER: &str = r##"#include <stdio.h>
extern int twice(int n);
int main() {
    freopen("sample_input.txt", "r", stdin);
    int T, MARK, n, answer;
    scanf("%d %d", &T, &MARK);
    for (int k = 1; k <= T; k++) {
        scanf("%d %d", &n, &answer);
        printf("#%d %d\n", k, twice(n) == answer ? MARK : 0);
    }
}"##;

#[test]
#[ignore = "needs g++"]
fn the_professional_test_is_judged_by_its_own_marks() {
    let lab = Lab::new();
    lab.write("main.cpp", DRIVER)
        .write("sample_input.txt", "3 100\n2 4\n3 6\n0 0\n");
    let right = "#include <stdio.h>\nint twice(int n) { printf(\"debug \"); return n + n; }";
    passes_then_fails(
        &lab,
        "user.cpp",
        right,
        "int twice(int n) { return n * n; }",
    );
    lab.run("user.cpp")
        .exits(1)
        .says("2 of 3 numbered cases get 100 marks, wrong: #2")
        .never("bless");
    lab.run("bless user.cpp")
        .exits(2)
        .says("would let `#1 0` pass");
    let greedy = "int twice(int n) { volatile char room[2 << 20]; for (auto& c : room) c = n; return n + room[9]; }";
    lab.write("user2.cpp", greedy)
        .run("")
        .exits(2)
        .warns("several files define twice. Name one of user.cpp, user2.cpp");
    lab.judge("user2.cpp").verdicts("AC");
    lab.judge("user2.cpp --stack-limit 1MB")
        .verdicts("RE")
        .says("the stack is limited to 1 MiB");
}

#[test]
fn marks_can_be_asked_for() {
    let lab = Lab::new();
    lab.write("cases/1.in", "2 50\n");
    for (output, verdict) in [
        (r"#1 50\n#2 50", "AC"),
        (r"#1 50", "WA"),
        (r"#1 50\n#2 50\n#2 0", "WA"),
        (r"#1 100\n#2 100", "WA"),
    ] {
        lab.judge(&format!("--compare marks -s \"printf '{output}'\""))
            .verdicts(verdict);
    }
    lab.write("cases/1.in", "x\n")
        .judge("--compare marks -s cat")
        .verdicts("JE");
}

#[test]
fn try_shows_all_that_a_solver_prints() {
    let lab = lab();
    lab.write("main.sh", "seq 100000; seq 50000 >&2; cat")
        .write("1.in", "last\n");
    for ran in [
        lab.run("try main.sh 1.in"),
        lab.feed("try", "last\n"),
        lab.run("try 1.in"),
    ] {
        ran.exits(0).warns("\n50000\nended well");
        assert!(ran.stdout.lines().count() == 100_001 && ran.stdout.ends_with("last\n"));
    }
    lab.write("main.sh", "exit 3")
        .run("try")
        .exits(1)
        .warns("RE exit code 3");
    lab.write("main.sh", "if").run("try").exits(1).warns("CE");
    lab.run("try main.sh 2.in").exits(2);
}

#[test]
fn stress_needs_no_reference_for_a_crash_and_doubts_a_generator() {
    let lab = lab();
    lab.write(
        "harness.toml",
        format!("gen = 'gen.sh'\n{}", lab.read("harness.toml")),
    );
    lab.write("gen.sh", "echo $1")
        .write("main.sh", "read n; [ $n != 7 ]");
    lab.run("stress")
        .exits(1)
        .says("fails input 7")
        .warns("no --against")
        .never("seed it");
    lab.write("gen.sh", "echo 1")
        .run("stress --runs 9")
        .exits(0)
        .warns("the same input for each seed");
    lab.write("gen.sh", "od -An -N8 -tx /dev/urandom | tr -d ' '")
        .run("stress --runs 2")
        .warns("different inputs for one seed");
}
