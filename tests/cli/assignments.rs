//! The teacher's files, a project's own build, unit tests, and the students' kit.

use crate::grading::{assignment, gradebook};
use crate::support::*;

const GRADE: &str = "grade in --out out";

/// Of the hanging, the partly right, the right and the uncompilable submission.
#[track_caller]
fn example(name: &str, options: &str, scores: [&str; 4], verdicts: [&str; 4]) -> Lab {
    let lab = Lab::new();
    lab.copy(&format!("examples/assignments/{name}"), "");
    let ran = lab.judge(&format!("grade submissions --out out {options}"));
    ran.exits(0);
    assert_eq!(
        Vec::from_iter(
            gradebook(&lab, "out")
                .values()
                .map(|row| row["score"].as_str())
        ),
        scores,
        "{ran}"
    );
    for (run, wanted) in ran.report["runs"].as_array().unwrap().iter().zip(verdicts) {
        let got = run["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["verdict"].as_str().unwrap());
        assert_eq!(Vec::from_iter(got).join(" "), wanted, "{}", run["name"]);
    }
    lab.run("grade --out out")
        .exits(0)
        .says("judged 0 cases now")
        .never("changed");
    lab
}

/// Runs the kit on a copy of a submission, and gives the score and the maximum.
fn self_check(lab: &Lab, options: &str, work: &str) -> String {
    lab.run(&format!("kit --out ../kit {options}")).exits(0);
    finish(&mut lab.shell(&format!("cp -R {work}/* ../kit"))).exits(0);
    let ran = lab.judge_with(lab.command("").current_dir(lab.path("../kit")));

    format!(
        "{} of {}",
        ran.report["runs"][0]["score"], ran.report["runs"][0]["max_score"]
    )
}

#[test]
#[ignore = "needs gcc and make"]
fn a_unix_utility() {
    let verdicts = [
        "TLE TLE TLE TLE",
        "AC AC WA AC",
        "AC AC AC AC",
        "CE CE CE CE",
    ];
    let lab = example("number", "", ["0", "4", "5", "0"], verdicts);
    assert_eq!(self_check(&lab, "", "submissions/partly"), "4 of 5");
}

#[test]
#[ignore = "needs gcc"]
fn a_c_library_with_a_driver() {
    let verdicts = ["TLE TLE TLE", "WA AC AC", "AC AC AC", "CE CE CE"];
    let lab = example(
        "stack",
        "--overrides marks.csv",
        ["0", "5.5", "10", "1"],
        verdicts,
    );
    assert!(
        lab.read("out/feedback/uncompilable.html")
            .contains("the function pop is missing")
    );
    assert_eq!(self_check(&lab, "", "submissions/partly"), "2 of 2");
    assert!(!lab.path("../kit/solution").exists() && !lab.path("../kit/cases/edges").exists());
    lab.write("support/driver.c", "int main() { return absent(); }")
        .run("grade --out out")
        .exits(2)
        .says("4 unjudged");
}

#[test]
#[ignore = "needs pytest"]
fn pytest() {
    let verdicts = [
        "TLE TLE TLE TLE",
        "WA AC AC AC",
        "AC AC AC AC",
        "CE CE CE CE",
    ];
    let lab = example("leap", "", ["0", "4", "6", "0"], verdicts);
    assert!(
        files(&lab.path("out/feedback"))
            .iter()
            .all(|page| !std::fs::read_to_string(page).unwrap().contains("1900"))
    );
    assert_eq!(self_check(&lab, "", "submissions/right"), "2 of 2");
    assert!(!lab.path("../kit/hidden/test_centuries.py").exists());
    lab.run("kit --out ../other --provide support").exits(0);
    assert!(!lab.read("../kit/harness.toml").contains("centur"));
}

#[test]
#[ignore = "needs a JDK, and Debian's junit5"]
fn junit() {
    example(
        "account",
        "",
        ["0", "1", "4", "0"],
        ["TLE TLE", "AC WA", "AC AC", "CE CE"],
    );
}

#[test]
#[ignore = "needs g++ and GoogleTest"]
fn googletest() {
    let lab = Lab::new();
    let tests = "#include <gtest/gtest.h>\nint half(int);\nTEST(Half, Even) { EXPECT_EQ(half(4), 2); }\nTEST(Half, Odd) { EXPECT_EQ(half(5), 2); }";
    let settings = "solver = 'solution'\nprovide = 'support'\nunit-tests = './tests --gtest_output=xml:{junit}'\n\
                    build = 'g++ -o tests *.cpp -lgtest -lgtest_main -pthread'";
    lab.write("harness.toml", settings)
        .write("support/tests.cpp", tests)
        .write("solution/half.cpp", "int half(int n) { return n / 2; }");
    lab.write("in/kim.cpp", "int half(int n) { return n - 2; }")
        .write("in/lee.cpp", "int half(int n) { __builtin_trap(); }");
    lab.run(GRADE)
        .exits(0)
        .says("1 / 2  1 of 2 failed (1 WA)")
        .says("0 / 2  2 of 2 failed (2 RE)");
}

/// Each word of a student's `tests` is a test that passes.
fn unit_tested() -> Lab {
    let lab = Lab::new();
    lab.write("support/run.sh", "for name in $(sh work.sh); do echo \"<testcase classname='m.T' name='$name'/>\"; done > $1");
    lab.write(
        "harness.toml",
        format!(
            "solver = 'solution'\nprovide = 'support'\nunit-tests = 'sh run.sh {{junit}}'\n{SH}"
        ),
    );
    lab.write("solution/work.sh", "echo a b1 b2");
    lab
}

#[test]
fn the_reference_fixes_the_tests_and_groups_take_them_by_name() {
    let lab = unit_tested();
    lab.add_settings("[group.'b*']\npoints = 10")
        .write("in/kim/work.sh", "echo a b1 own")
        .write("in/lee/work.sh", "exit 1");
    lab.write(
        "in/lee/run.sh",
        "echo \"<testcase classname='m.T' name='a'/>\" > $1",
    );
    lab.run(GRADE).exits(0).says("6 / 11").says("0 / 11");
    assert_eq!(lab.run("list").stdout, "m.T/a\nm.T/b1\nm.T/b2\n");
    lab.judge("-s in/kim --filter b2")
        .verdicts("RE")
        .says("the test did not run");
    lab.run("grade in --out whole").exits(0);
    crate::grading::shard_and_merge(&lab, "");
    lab.add_settings("\n[group.absent]\npoints = 1")
        .run(GRADE)
        .exits(2)
        .warns("the group absent names no test");
    lab.write("harness.toml", "unit-tests = 'x {junit}'")
        .run(GRADE)
        .exits(2)
        .warns("needs a right `solver`");
}

#[test]
fn each_program_is_built_once_under_the_teachers_files() {
    let lab = assignment();
    let settings = "provide = 'support'\nbuild = 'sh build.sh'\nrun = './made'\n";
    lab.write(
        "harness.toml",
        settings.to_string() + &lab.read("harness.toml"),
    );
    lab.write("support/build.sh", "sh -n work.sh && (echo '#!/bin/sh'; cat work.sh; echo; echo \"# $(date +%N)\") > made && chmod +x made && cp -p made copy");
    lab.write("in/kim/hw/work.sh", "cat")
        .write("in/kim/hw/build.sh", "exit 1")
        .write("in/lee/work.sh", "if");
    let built = || {
        finish(&mut lab.with_own_cache(GRADE))
            .exits(0)
            .says("3 of 3 passed")
            .says("3 CE");
        std::fs::remove_dir_all(lab.path("out")).unwrap();
        Vec::from_iter(
            files(&lab.path("../cache"))
                .iter()
                .filter(|path| path.ends_with("made"))
                .map(|path| std::fs::read(path).unwrap()),
        )
    };
    let first = built();
    assert_eq!((first.len(), &built()), (1, &first));
    lab.write("support/build.sh", "no-such-builder work.sh")
        .run(GRADE)
        .exits(2)
        .says("`no-such-builder` is needed");
    lab.write("support/build.sh", "true").run(GRADE).exits(0);
    assert!(
        lab.read("out/feedback/kim.html")
            .contains("the build made no ./made")
    );
}

#[test]
#[ignore = "needs gcc and a JDK"]
fn ordinary_projects_need_no_build() {
    let lab = Lab::new();
    let main = "#include <stdio.h>\n#include <one.h>\nint main() { printf(\"%d\", one()); }";
    lab.case("1", "", "1")
        .write("in/c/include/one.h", "int one();")
        .write("in/c/src/main.c", main);
    lab.write(
        "in/c/src/one.c",
        "#include \"one.h\"\nint one() { return 1; }\nint main() { return 9; }",
    );
    let class = |name: &str, body: &str| {
        format!(
            "class {name} {{ static int one = 1; public static void main(String[] a) {{ {body} }} }}"
        )
    };
    lab.write(
        "in/maven/src/main/java/App.java",
        class("App", "System.out.println(One.one);"),
    );
    lab.write("in/maven/src/main/java/One.java", class("One", ""));
    lab.write(
        "in/maven/src/test/java/AppTest.java",
        "import org.junit.jupiter.api.Test; class AppTest {}",
    );
    lab.write("in/none.c", "int f() { return 1; }")
        .write("in/None.java", "class None {}");
    lab.run(GRADE)
        .says("2 ambiguous")
        .says("student,file\n")
        .says("c,src/main.c\n");
    lab.write(
        "out/overrides.csv",
        "student,file\nc,src/main.c\nmaven,App.java",
    )
    .run(GRADE)
    .exits(0)
    .says("mean score 0.5");
    for name in ["none", "None"] {
        let page = files(&lab.path("out/feedback")).into_iter().find(|path| {
            path.file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .starts_with(name)
        });
        assert!(
            std::fs::read_to_string(page.unwrap())
                .unwrap()
                .contains("the program has no main")
        );
    }
}

#[test]
fn a_kit_has_nothing_private_and_gives_the_graders_points() {
    let lab = assignment();
    lab.case("echo/hid/1", "classified", "classified")
        .write("right.sh", "cat # classified")
        .write("wrong.sh", "# classified");
    let private = "[suite.echo]\nsolver = 'right.sh'\nchecker = 'check'\nwrong.x = { solver = 'wrong.sh', note = 'classified' }\n\
                   [suite.echo.group.hid]\nhidden = true\n[suite.echo.case.late]\nstdout = 'classified'\nhidden = true";
    lab.script("check", "cmp -s $2 $3")
        .add_settings(private)
        .write("in/kim/main.sh", "tr -d 2");
    assert_eq!(self_check(&lab, "", "in/kim"), "6.666666 of 10");
    assert!(files(&lab.path("../kit")).iter().all(|path| {
        !std::fs::read_to_string(path)
            .unwrap()
            .contains("classified")
    }));
    assert!(lab.path("../kit/.github/workflows/harness.yml").exists());
    lab.run("kit --out ../kit").exits(2).warns("is not empty");
    lab.write("support/copy", "classified")
        .write("support/notes", "for all")
        .run("kit --out ../other --provide support")
        .exits(0);
    assert!(lab.path("../other/support/notes").exists());
    assert!(!lab.path("../other/support/copy").exists());
}

#[test]
fn one_wrong_student_does_not_stop_the_grading() {
    let lab = Lab::new();
    let settings = format!("solver = 'right'\nprovide = 'support'\n{SH}extensions = ['sh']");
    lab.write("harness.toml", settings)
        .case("1", "", "4")
        .write("support/data.txt", "")
        .write("right/main.sh", "echo 4")
        .write("class/ann/main.sh", "echo 4")
        .write("class/bob/main.sh", "echo 6");
    lab.judge("grade class --out grades")
        .exits(0)
        .says("ann")
        .never("changed during");
    let runs = &lab.json("grades/report.json")["runs"];
    assert_eq!([&runs[0]["score"], &runs[1]["score"]], [1.0, 0.0]);
}

#[test]
fn a_build_may_record_its_own_folder() {
    if !cfg!(target_os = "linux") {
        return;
    }
    let lab = Lab::new();
    lab.case("1", "", "one\none\nwhole")
        .case("2", "", "one\none\nwhole")
        .write("work/data", "one\n");
    let build = "mkdir sub; ln -s $PWD/data sub/link; printf 'PK\\3\\4%s' $PWD > a.jar; cksum a.jar > sum; \
        echo \"cat $PWD/data sub/link; cksum a.jar | cmp - sum && echo whole\" > start";
    let settings = format!("build = '''{build}'''\nrun = 'sh start'");
    lab.write("harness.toml", settings);
    // The second run takes the build from the cache, and the third has a longer scratch path.
    lab.judge("-s work -j2").verdicts("AC AC");
    lab.judge("-s work -j2").verdicts("AC AC");
    lab.write("../tmp/longer/x", "");
    let mut moved = lab.command("-s work");
    lab.judge_with(moved.env("TMPDIR", lab.path("../tmp/longer")))
        .verdicts("AC AC");
}

#[test]
#[ignore = "needs gcc"]
fn a_program_finds_the_shared_library_that_was_built_with_it() {
    let lab = Lab::new();
    lab.case("1", "", "7").case("2", "", "7");
    lab.write("work/seven.c", "int seven(void) { return 7; }");
    let main = "#include <stdio.h>\nint seven(void);\nint main(void) { printf(\"%d\", seven()); }";
    lab.write("work/main.c", main);
    let build =
        "cc -shared -fPIC -o libseven.so seven.c && cc -o a main.c -L. -lseven -Wl,-rpath,$PWD";
    lab.write("harness.toml", format!("build = '{build}'\nrun = './a'"));
    for _ in 0..2 {
        lab.judge("-s work").verdicts("AC AC");
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_path_that_was_compiled_in_pieces_is_never_the_students_failure() {
    let lab = Lab::new();
    lab.case("1", "", "7").write("work/k.txt", "7");
    // The copy from an array's initialiser is made by instructions that each hold eight bytes.
    let main = "#include <stdio.h>\nint main(void) { char path[256] = DATA \"/k.txt\"; FILE *file = fopen(path, \"r\"); putchar(file ? fgetc(file) : 'x'); }";
    lab.write("work/main.c", main);
    let settings =
        |data: &str| format!("build = 'cc -g -DDATA=\\\"{data}\\\" -o a main.c'\nrun = './a'");
    lab.write("harness.toml", settings("$PWD")).run("-s work");
    // This run takes the build from the cache, so its scratch folder is another.
    let ran = lab.judge("-s work");
    ran.verdicts("JE").says("compiled its folder's path into a");
    lab.write("harness.toml", settings("."));
    lab.judge("-s work").verdicts("AC");
    // Debug information holds the path too, and excuses nothing.
    lab.write("work/k.txt", "8").judge("-s work").verdicts("WA");
}
