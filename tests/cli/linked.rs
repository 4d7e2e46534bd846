//! Folders whose README links to a problem, alone and as a whole repository.

use crate::support::*;

const ADD: &str = "def solution(a, b): return a + b";
const SUM: &str = "read a b; echo $((a + b))";
const SHELL: &str = "[language.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";

fn programmers(number: u32, words: &str, rows: &str) -> String {
    let link = format!("https://school.programmers.co.kr/learn/courses/30/lessons/{number}");
    format!(
        "# 합\n\n[문제 링크]({link})\n\n{words}\n\n##### 입출력 예\n\n| a | b | result |\n|-|-|-|\n{rows}\n"
    )
}

fn baekjoon(number: u32) -> String {
    format!("# 합\n\n[문제 링크](https://www.acmicpc.net/problem/{number})\n")
}

/// An archive beside the project, with a sum under each number.
fn with_archive(numbers: &[u32]) -> Lab {
    let lab = Lab::new();
    for number in numbers {
        let file = |name: &str| format!("../archive/testcase/boj/{number}/{name}");
        lab.write(
            file("metadata.yaml"),
            "title: Sum\ntimeLimitMs: 1000\nmemoryLimitMb: 128\n",
        )
        .write(file("sample_1.in"), format!("{number} 1\n"))
        .write(file("sample_1.out"), format!("{}\n", number + 1));
    }
    lab.write("harness.toml", format!("archive = '../archive'\n{SHELL}"));
    lab
}

#[test]
#[ignore = "needs Python and Node.js"]
fn a_repository_ends_with_a_row_for_each_solution() {
    let lab = with_archive(&[7]);
    lab.write(
        "README.md",
        "- [7](https://boj.kr/7)\n- [8](https://boj.kr/8)\n",
    )
    .write("백준/Bronze/7.\u{2005}합/README.md", baekjoon(7))
    .write("백준/Bronze/7.\u{2005}합/합.sh", SUM)
    .write("백준/Bronze/8. 곱/README.md", baekjoon(8))
    .write("백준/Bronze/8. 곱/곱.sh", SUM)
    .write(
        "프로그래머스/1/README.md",
        programmers(1, "", "| 1 | 2 | 3 |"),
    )
    .write("프로그래머스/1/합.py", ADD)
    .write("프로그래머스/1/합.js", "const solution = (a, b) => a - b;")
    .write(
        "프로그래머스/2/README.md",
        programmers(2, "", "| 1 | 2 | 3 |"),
    )
    .write("프로그래머스/2/합.sql", "SELECT 1")
    .write(
        "프로그래머스/3/README.md",
        programmers(3, "", "| 1 | 2 | 3 |\n| 1 | 10^5 | 3 |"),
    )
    .write("프로그래머스/3/합.py", ADD);
    let ran = lab.judge("");
    ran.verdicts("AC SKIP WA AC SKIP SKIP")
        .exits(1)
        .says("AC   백준/Bronze/7. 합")
        .says("the archive has no problem boj/8; paste a case")
        .says("README.md:12: `10^5` is not a value")
        .says("6 solutions: 2 AC, 1 WA, 3 SKIP")
        .never("2005");
    lab.judge(ran.after("rerun: harness ")).verdicts("WA");
    lab.judge_with(lab.command("").current_dir(lab.path("프로그래머스/1")))
        .verdicts("WA AC");
    std::fs::create_dir(lab.path("cases")).unwrap();
    assert_eq!(lab.judge("").cases().len(), 6);
    lab.case("1", "", "");
    lab.judge_with(lab.command("").current_dir(lab.path("백준")))
        .verdicts("AC SKIP");
    lab.judge("백준").verdicts("AC SKIP").exits(0);
}

#[test]
fn with_no_archive_one_message_gives_the_line_and_nothing_passes() {
    let lab = Lab::new();
    lab.write("harness.toml", SHELL);
    for number in [7, 8] {
        lab.write(format!("{number}/README.md"), baekjoon(number))
            .write(format!("{number}/a.sh"), SUM);
    }
    let ran = lab.run("");
    ran.exits(2).says("SKIP");
    let line = "export HARNESS_ARCHIVE=https://github.com/testcase-ac/testcase-ac";
    assert_eq!(ran.stderr.matches(line).count(), 1, "{ran}");
}

#[test]
fn a_problem_is_named_by_an_address_a_number_or_a_key() {
    let lab = with_archive(&[7, 1912]);
    lab.write("a.sh", SUM);
    for name in ["7", "boj/7", "https://www.acmicpc.net/problem/7"] {
        lab.judge(&format!("--problem {name} a.sh")).verdicts("AC");
    }
    lab.run("--problem two-sum a.sh").exits(2).warns("boj/1000");
    lab.run("init boj/1912").exits(0);
    lab.write("boj/1912/a.sh", SUM);
    let settings = format!("problem = 'boj/1912'\narchive = '../../../archive'\n{SHELL}");
    assert!(
        lab.read("boj/1912/harness.toml")
            .starts_with("problem = \"boj/1912\"")
    );
    lab.write("boj/1912/harness.toml", settings);
    lab.judge_with(lab.command("").current_dir(lab.path("boj/1912")))
        .verdicts("AC");
    lab.run("init week/1").exits(0);
    assert!(!lab.read("week/1/harness.toml").contains("problem ="));

    let lab = with_archive(&[7]);
    lab.case("sum/own", "1 1", "3")
        .write("a.sh", SUM)
        .add_settings("[suite.sum]\nproblem = '7'\n");
    lab.judge("").verdicts("WA AC");
}

#[test]
fn own_cases_count_unless_they_are_another_problems() {
    let lab = with_archive(&[7, 8]);
    lab.write("README.md", baekjoon(7)).write("a.sh", SUM);
    lab.feed("add", "2 2\n---\n5\n").exits(0).says("cases/1.in");
    lab.case("edges/big", "9 9", "18");
    for args in ["", "a.sh", "--problem 7 a.sh"] {
        let ran = lab.judge(args);
        ran.exits(1);
        let mut verdicts = ran.column("verdict");
        verdicts.sort_unstable();
        assert_eq!(verdicts, ["AC", "AC", "WA"], "{ran}");
    }
    lab.judge("--problem 8 a.sh").verdicts("AC");
    let settings = lab.read("harness.toml");
    lab.write("harness.toml", format!("problem = ''\n{settings}"));
    assert_eq!(lab.judge("a.sh").cases().len(), 2);
}

#[test]
fn a_problem_with_no_reference_is_judged_on_the_case_that_it_asks_for() {
    let lab = with_archive(&[]);
    lab.write("../archive/testcase/boj/9/metadata.yaml", "title: Sum\n")
        .write("a.sh", SUM);
    lab.run("--problem 9 a.sh").exits(2).says("harness add");
    lab.feed("add", "2 2\n---\n4\n").exits(0);
    lab.judge("--problem 9 a.sh").verdicts("AC").exits(0);
}

#[test]
fn a_readme_never_decides_what_a_class_is_graded_on() {
    let lab = with_archive(&[7]);
    lab.write("README.md", baekjoon(7))
        .case("1", "1 1", "2")
        .write("class/kim.sh", SUM);
    lab.judge("grade class --out out").verdicts("AC");
}

#[test]
fn a_link_to_a_built_in_problem_uses_its_engine() {
    let lab = Lab::new();
    lab.write("harness.toml", SHELL)
        .write("README.md", baekjoon(17837))
        .write("a.sh", "echo -1");
    let ran = lab.judge("--no-diagnosis");
    ran.exits(1).never("HARNESS_ARCHIVE");
    assert!(
        ran.column("id")
            .iter()
            .all(|id| id.starts_with("new-game-2/"))
    );
    assert!(ran.column("verdict").contains(&"AC") && ran.column("verdict").contains(&"WA"));
}

#[test]
#[ignore = "needs Python"]
fn a_phrase_makes_another_answer_unknown_and_never_a_pass() {
    let lab = Lab::new();
    let rows = "| 1 | 2 | [1, 2] |\n| 2 | 1 | [1, 2] |\n| 5 | 6 | [1, 2] |\n| 0 | 0 | [1, 2] |";
    lab.write(
        "README.md",
        programmers(1, "Return them in any\norder.", rows),
    )
    .write("a.py", "def solution(a, b): return [a // a * a, b]");
    lab.judge("")
        .verdicts("AC NA NA RE")
        .says("\"in any order\"");
    lab.judge("--compare any-order").verdicts("AC AC WA RE");
    lab.judge("--compare json").verdicts("AC WA WA RE");
    lab.judge("--filter example-2").exits(2);
    lab.write("README.md", programmers(1, "Return them in order.", rows));
    lab.judge("").verdicts("AC WA WA RE");
}

#[test]
#[ignore = "needs Python"]
fn a_string_for_a_tables_bare_number_is_not_known_to_be_wrong() {
    let lab = Lab::new();
    lab.write(
        "README.md",
        programmers(1, "", "| 1 | 2 | 3 |\n| 1 | 2 | 4 |"),
    )
    .write("a.py", "def solution(a, b): return str(a + b)");
    lab.judge("").verdicts("NA WA").says("quotation marks");
}

#[test]
#[ignore = "needs Python"]
fn a_python_timeout_on_baekjoon_names_pypy() {
    let lab = with_archive(&[7]);
    lab.write("a.py", "for _ in range(10**10): pass")
        .case("1", "", "1");
    lab.run("a.py --problem 7 --time-scale 0.05 --no-diagnosis")
        .says("--dialect pypy3");
    lab.run("a.py -t 200ms --no-diagnosis")
        .says("TLE")
        .never("pypy");
}

#[test]
fn an_archives_problem_with_several_answers_and_no_checker_is_not_called_wrong() {
    let lab = with_archive(&[7]);
    lab.write(
        "../archive/testcase/boj/7/metadata.yaml",
        "title: Any\nisSpecialJudge: true\n",
    );
    lab.judge("--problem 7 -s 'echo 1'").verdicts("NA").exits(2);
    lab.judge("--problem 7 -s 'echo 8'").verdicts("AC");
    lab.judge("--problem 7 -s 'echo 1' --compare lines")
        .verdicts("WA");
}

#[test]
#[ignore = "needs Python"]
fn generating_is_announced_and_an_interrupted_run_keeps_what_it_made() {
    let lab = with_archive(&[7, 8, 9]);
    for number in [7, 8, 9] {
        let file = |name: &str| format!("../archive/testcase/boj/{number}/{name}");
        let pause = if number == 7 { 0 } else { 5 };
        lab.write(file("correct.py"), "print(sum(map(int, input().split())))")
            .write(
                file("generator.py"),
                format!("import time; time.sleep({pause}); print({number}, 2)"),
            )
            .write(format!("{number}/README.md"), baekjoon(number))
            .write(format!("{number}/a.sh"), SUM);
    }
    let running = Running::piped(&mut lab.with_own_cache("--count 1"));
    eventually("the first problem's case was kept", || {
        let is_input = |path: &_| std::fs::read(path).is_ok_and(|bytes| bytes == b"7 2\n");
        let entries = walkdir::WalkDir::new(lab.path("../cache/builds"))
            .into_iter()
            .flatten();
        let mut kept = entries.filter(|entry| !entry.path().to_string_lossy().contains("builds/."));
        kept.any(|entry| is_input(entry.path()))
    });
    running
        .signal(rustix::process::Signal::INT)
        .warns("generating cases for 3 problems");
    finish(&mut lab.with_own_cache("--count 1"))
        .exits(0)
        .warns("generating cases for 2 problems");
    finish(&mut lab.with_own_cache("--count 1"))
        .exits(0)
        .never("generating");
}

#[test]
#[ignore = "needs g++"]
fn a_second_run_builds_nothing() {
    let lab = Lab::new();
    lab.write("README.md", programmers(1, "", "| 1 | 2 | 3 |"))
        .write("a.cpp", "int solution(int a, int b) { return a + b; }");
    let builds = || {
        finish(&mut lab.with_own_cache("")).exits(0);
        let is_program =
            |path: &std::path::PathBuf| std::fs::read(path).unwrap().starts_with(b"\x7fELF");
        let programs = files(&lab.path("../cache/builds"))
            .into_iter()
            .filter(is_program);
        Vec::from_iter(programs.map(|path| (path.metadata().unwrap().modified().unwrap(), path)))
    };
    let first = builds();
    assert_eq!(first.len(), 1);
    assert_eq!(builds(), first);
}
