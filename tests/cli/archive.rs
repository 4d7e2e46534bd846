//! Problems of a testcase.ac archive, as a folder and as a git URL.

use crate::support::*;

const PROBLEM: &str = "archive/testcase/boj/7";
const SUM: &str = "input(); print(sum(map(int, input().split())))";
/// It forgets the sevens.
const WRONG: &str = "input(); print(sum(n for n in map(int, input().split()) if n != 7))";

/// The sum of a list. `harness.toml` makes `.cpp` a script, so that no compiler is needed.
fn archive() -> Lab {
    let lab = Lab::new();
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nprint(30)\nprint(*random.choices(range(1, 10), k=30))";
    let validator = "n = int(input()); row = list(map(int, input().split()))\nassert 0 < n == len(row) and min(row) > 0";
    for (name, text) in [
        (
            "metadata.yaml",
            "title: Sum\ntimeLimitMs: 1000\nmemoryLimitMb: 128\n",
        ),
        ("correct_a.py", SUM),
        ("rejected_sevens.py", WRONG),
        ("generator_random.py", generator),
        ("singlegen_long.py", "print(500); print(*[1] * 500)"),
        ("validator.cpp", validator),
        ("sample_1.in", "2\n1 2\n"),
        ("sample_1.out", "3\n"),
        ("testcase_1.txt", "1\n5\n"),
    ] {
        lab.write(format!("{PROBLEM}/{name}"), text);
    }
    lab.write("harness.toml", "archive = 'archive'\ncount = 3\n[language.script]\nextensions = ['cpp']\nrun = 'python3 {source}'\n");
    lab.write("right.py", SUM).write("wrong.py", WRONG);
    lab
}

#[test]
#[ignore = "needs Python"]
fn a_problem_is_a_full_judge_with_its_sites_allowances() {
    let lab = archive();
    let ran = lab.judge("--problem boj/7 right.py --seed 5");
    ran.verdicts("AC AC AC AC AC AC")
        .says("not the official ones");
    assert_eq!(
        ran.column("id"),
        [
            "sample_1",
            "testcase_1.txt",
            "generator_random/5",
            "generator_random/6",
            "generator_random/7",
            "singlegen_long"
        ]
    );
    assert_eq!(ran.figure("time_limit_ms"), 5000.0);
    let ran = lab.judge("--problem boj/7 wrong.py");
    ran.verdicts("AC AC WA WA WA AC").exits(1);
    lab.judge(ran.after("rerun: harness ")).verdicts("WA");
    lab.judge(&format!("{PROBLEM} -s right.py --count 0"))
        .verdicts("AC AC AC");
    lab.run("audit --problem boj/7")
        .exits(0)
        .says("as stated: all of 2 solutions");
}

#[test]
#[ignore = "needs Python"]
fn a_checker_sees_no_blanks_at_the_end_of_a_line() {
    let lab = archive();
    let checker = "import sys\nsys.exit(any(open(name, 'rb').read() != b' 1  2\\n\\n3' for name in sys.argv[2:4]))";
    lab.write(format!("{PROBLEM}/checker.cpp"), checker)
        .write(format!("{PROBLEM}/sample_1.out"), " 1  2 \n\n3\n")
        .write("right.py", r"print(' 1  2\t \r\n \n3 \n')")
        .write("wrong.py", r"print('1  2\n\n3')");
    for (solver, verdict) in [("right.py", "AC"), ("wrong.py", "WA")] {
        lab.judge(&format!("--problem boj/7 {solver} --filter sample_1"))
            .verdicts(verdict);
    }
}

#[test]
#[ignore = "needs Python"]
fn empty_metadata_draws_a_warning() {
    archive()
        .write(format!("{PROBLEM}/metadata.yaml"), "")
        .run("--problem boj/7 right.py --count 0")
        .warns("metadata.yaml is empty");
}

#[test]
#[ignore = "needs Python"]
fn cases_are_made_once_and_again_when_their_programs_change() {
    let lab = archive();
    let generator = format!("{PROBLEM}/generator_random.py");
    lab.write(
        &generator,
        "import random; print(1); print(random.randrange(1, 10 ** 15))",
    );
    let outputs = || {
        lab.judge("--problem boj/7 -s cat --filter generator_random")
            .column("output")
            .join(" ")
    };
    let first = outputs();
    assert_eq!(first, outputs());
    lab.write(&generator, "print(1); print(4)");
    assert_eq!(outputs(), "1 4 1 4 1 4");
    lab.write(format!("{PROBLEM}/correct_a.py"), "print(1, 4)");
    lab.judge("--problem boj/7 -s cat --filter generator_random")
        .verdicts("AC AC AC");
}

#[test]
#[ignore = "needs Python"]
fn a_failure_is_shrunk_with_no_options() {
    for command in ["--shrink", "stress --runs 3"] {
        archive()
            .run(&format!("{command} --problem boj/7 wrong.py"))
            .exits(1)
            .says("input:\n    │ 1\n    │ 7\n");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_jurys_program_that_fails_is_named_and_never_charged_to_the_solver() {
    for (name, code, named) in [
        (
            "generator_random.py",
            "raise SystemExit(3)",
            "the generator failed: `generator_random.py 1`",
        ),
        (
            "generator_random.py",
            "print(0); print()",
            "the validator validator.cpp rejects it",
        ),
        (
            "generator_random.py",
            "(",
            "the generator generator_random.py does not compile",
        ),
        (
            "generator_random.py",
            "open(__file__.replace('generator_random.py', 'sample_1.out'))",
            "PermissionError",
        ),
        (
            "correct_a.py",
            "1 / 0",
            "the reference failed: correct_a.py: RE",
        ),
    ] {
        let lab = archive();
        lab.write(format!("{PROBLEM}/{name}"), code);
        lab.judge("--problem boj/7 right.py --filter /generator_random/1 --shrink")
            .verdicts("JE")
            .exits(2)
            .says(named)
            .never("--shrink needs");
    }
}

#[test]
#[ignore = "needs Python and git"]
fn from_a_url_one_problem_is_fetched_and_then_works_offline() {
    let lab = archive();
    lab.write("archive/testcase/boj/8/metadata.yaml", "outputOnly: true")
        .write("archive/testcase/boj/8/correct.py", "print(8)");
    lab.write(
        format!("{PROBLEM}/harness.toml"),
        "skip = 'the archive says so'",
    );
    let commit = "git add . && git -c user.name=t -c user.email=t@example.org commit -qm more";
    finish(&mut lab.shell(&format!(
        "cd archive && git init -q && git config uploadpack.allowFilter true && {commit}"
    )))
    .exits(0);
    let url = format!("file://{}", lab.path("archive").display());
    let judge = |args: &str| finish(lab.with_own_cache(args).env("HARNESS_ARCHIVE", &url));
    lab.write(
        "harness.toml",
        lab.read("harness.toml").replace("archive = 'archive'", ""),
    );
    judge("--problem boj/7 right.py").says("6 of 6 passed");
    assert_eq!(
        files(&lab.path("../cache"))
            .iter()
            .filter(|path| path.ends_with("metadata.yaml"))
            .count(),
        1
    );
    judge("--problem boj/8 -s 'echo 8'").says("1 of 1 passed");
    judge("--problem boj/9 right.py")
        .exits(2)
        .warns("has no problem boj/9");
    finish(&mut lab.shell(&format!(
        "cd archive && cp -r testcase/boj/8 testcase/boj/9 && {commit}"
    )))
    .exits(0);
    judge("--problem boj/9 -s 'echo 8'").says("1 of 1 passed");
    std::fs::remove_dir_all(lab.path("archive")).unwrap();
    judge("--problem boj/7 right.py").says("6 of 6 passed");
    judge("--problem boj/10 right.py")
        .exits(2)
        .warns("can't fetch boj/10");
}

#[test]
#[ignore = "needs Python and git"]
fn from_a_url_links_are_followed_within_the_repository() {
    let lab = archive();
    lab.write("archive/shared/any [1].cpp", "pass")
        .write("secret.txt", "1\n5\n");
    let script = "cd archive/testcase/boj
        ln -s '../../../shared/any [1].cpp' 7/checker.cpp
        ln -s 7 8; ln -s boj ../mirror
        for n in 20 21 22 23 24; do mkdir $n; cp 7/metadata.yaml $n; done
        ln -s ../../../../secret.txt 20/1.in; ln -s \"$PWD/../../../secret.txt\" 21/1.in
        ln -s gone 22/1.in; ln -s 1.in 23/1.in; ln -s . 24/again
        cd ../..; git init -q; git config uploadpack.allowFilter true
        git add .; git -c user.name=t -c user.email=t@example.org commit -qm all";
    finish(&mut lab.shell(script)).exits(0);
    let url = format!("file://{}", lab.path("archive").display());
    let judge = |id| {
        let args = format!("--archive {url} --problem {id} wrong.py");
        finish(&mut lab.with_own_cache(&args))
    };
    for id in ["boj/7", "boj/8", "mirror/8", "boj/7"] {
        judge(id).exits(0).says("6 of 6 passed");
    }
    for (id, fault) in [
        ("boj/20", "leads out of the repository"),
        ("boj/21", "leads out of the repository"),
        ("boj/22", "leads nowhere"),
        ("boj/23", "loop"),
        ("boj/24", "loop"),
    ] {
        judge(id).exits(2).warns(fault);
    }
}

#[test]
#[ignore = "needs g++, and testlib.h from the Python package p2d"]
fn testlib_programs_get_the_archives_header_and_the_newest_standard() {
    let lab = archive();
    let program = |body: &str| {
        format!(
            "#include \"testlib.h\"\nstatic_assert(__cplusplus > 202002L && BOJ);\nint main(int argc, char** argv) {{ {body} }}"
        )
    };
    std::fs::remove_file(lab.path(format!("{PROBLEM}/generator_random.py"))).unwrap();
    lab.write("harness.toml", "archive = 'archive'\ncount = 2")
        .write(
            format!("{PROBLEM}/generator.cpp"),
            program("registerGen(argc, argv, 1); println(1); println(rnd.next(1, 6));"),
        )
        .write(
            format!("{PROBLEM}/validator.cpp"),
            program(
                "registerValidation(argc, argv); inf.readLine(); inf.readLine(); inf.readEof();",
            ),
        );
    let args = "--problem boj/7 right.py --filter generator";
    lab.judge(args)
        .verdicts("JE JE")
        .says("third_party/testlib/");
    let header = std::fs::read(python_package_file("p2d", "testlib/testlib.h")).unwrap();
    lab.write("archive/third_party/testlib/testlib.h", header);
    finish(&mut lab.with_own_cache(args)).says("2 of 2 passed");
    assert_eq!(
        files(&lab.path("../cache"))
            .iter()
            .filter(|path| path.ends_with("testlib.h.gch"))
            .count(),
        1
    );
}

#[test]
fn a_problem_that_is_not_there_says_what_to_do() {
    let lab = Lab::new();
    lab.run("--problem boj/1 -s cat")
        .exits(2)
        .warns("--archive");
    lab.run("--problem ../../etc --archive . -s cat")
        .exits(2)
        .warns("such as boj/1000");
    lab.run("--problem boj/1 --archive . -s cat")
        .exits(2)
        .warns("has no problem boj/1");
    lab.run("--problem boj/1 --archive nowhere -s cat")
        .exits(2)
        .warns("neither a folder nor a git URL");
}

#[test]
fn a_solver_in_an_unknown_language_says_what_to_do() {
    archive()
        .write("main.cs", "class Program {}")
        .run("--problem boj/7 main.cs")
        .exits(2)
        .warns("add a [language.NAME]");
}

#[test]
fn plain_pairs_are_not_taken_for_a_package() {
    for (name, text) in [
        ("metadata.yaml", "title: x"),
        ("task.yaml", "steps: []"),
        ("config.yml", "theme: dark"),
        ("problem.xml", "<problem/>"),
        ("correct.py", ""),
    ] {
        let lab = Lab::new();
        lab.write("p/input/1.txt", "1\n2\n")
            .write("p/output/1.txt", "1 2\n")
            .write(format!("p/{name}"), text);
        lab.judge("p -s cat").verdicts("WA").never("official");
    }
    let lab = Lab::new();
    lab.write("p/1.in", "1 \n2\n")
        .write("p/1.out", "1 2\n")
        .write("p/metadata.yaml", "timeLimitMs: 1000");
    lab.judge("p -s cat").verdicts("AC");
}
