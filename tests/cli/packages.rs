//! CMS and Polygon packages, and those that are refused.

use crate::support::*;

fn score(ran: &Ran) -> (f64, f64) {
    let run = &ran.report["runs"][0];
    (
        run["score"].as_f64().unwrap(),
        run["max_score"].as_f64().unwrap(),
    )
}

/// It echoes every number but `number`.
fn all_but(number: u32) -> String {
    format!("-s 'sed s/^{number}$/0/'")
}

fn cms(lines: &str) -> Lab {
    let lab = Lab::new();
    lab.write(
        "t/task.yaml",
        "name: echo\ntime_limit: 1.5\nmemory_limit: 64\ninfile: ''\noutfile: ''\n",
    )
    .write("t/gen/GEN", lines)
    .write("t/gen/generator.sh", "echo $1")
    .write("t/gen/validator.sh", "[ $(cat $1) -le $(($2 * 10)) ]")
    .write("t/gen/sample.txt", "1\n")
    .write("t/sol/solution.sh", "cat");
    lab
}

const SUBTASKS: &str =
    "# ST: 20\n#COPY: gen/sample.txt\n2\n#ST: 30\n#STNAME: big\n13\n#ST: 50\n#STDEP: big\n24\n";

#[test]
fn a_cms_task_is_generated_and_scored_by_subtasks() {
    let lab = cms(SUBTASKS);
    let ran = lab.judge(&format!("t {}", all_but(2)));
    assert_eq!(
        ran.verdicts("AC WA AC AC").column("id"),
        ["subtask1/0", "subtask1/1", "big/2", "subtask3/3"]
    );
    assert_eq!(
        (score(&ran), ran.figure("time_limit_ms")),
        ((80.0, 100.0), 1500.0)
    );
    assert_eq!(
        score(&lab.judge(&format!("t {}", all_but(13)))),
        (20.0, 100.0)
    );
    assert_eq!(
        score(&cms("1\n2\n3\n4\n").judge(&format!("t {}", all_but(2)))),
        (75.0, 100.0)
    );
    cms("#ST: 100\n11\n")
        .judge("t -s cat")
        .verdicts("JE")
        .says("gen/validator.sh");
    cms("#ST: many\n1\n")
        .run("t -s cat")
        .exits(2)
        .warns("gen/GEN: line 1");
}

#[test]
fn a_cms_checkers_part_of_a_case_counts_in_the_subtasks_that_need_it() {
    let lab = cms(SUBTASKS);
    lab.write(
        "t/check/checker.sh",
        "[ $(cat $3) = 0 ] && echo 0.5 || echo 1",
    );
    assert_eq!(
        score(&lab.judge(&format!("t {}", all_but(13)))),
        (60.0, 100.0)
    );
}

#[test]
fn a_cms_task_has_named_files_and_compares_tokens_line_by_line() {
    let lab = Lab::new();
    lab.write(
        "t/task.yaml",
        "time_limit: 1\nn_input: 2\nscore_type: GroupMin\nscore_type_parameters: [[3, 1], [4, 1]]",
    );
    for (nth, input) in [" 1   2\n", "1\n2\n"].iter().enumerate() {
        lab.write(format!("t/input/input{nth}.txt"), input)
            .write(format!("t/output/output{nth}.txt"), "1 2\n");
    }
    assert_eq!(
        score(
            lab.judge("t -s 'cp input.txt output.txt'")
                .verdicts("AC WA")
        ),
        (3.0, 7.0)
    );
    std::fs::remove_dir_all(lab.path("t/output")).unwrap();
    lab.write("t/sol/solution.sh", "cat")
        .judge("t -s true")
        .verdicts("JE JE")
        .says("left no file output.txt");
}

#[test]
#[ignore = "needs gcc and Python"]
fn a_cms_grader_is_built_with_the_solver() {
    let lab = cms("5\n");
    std::fs::remove_file(lab.path("t/sol/solution.sh")).unwrap();
    lab.write("t/sol/grader.c", "#include <stdio.h>\n#include \"echo.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }")
        .write("t/sol/echo.h", "int f(int);")
        .write("t/sol/grader.py", "from echo import f\nprint(f(int(input())))")
        .write("t/sol/solution.c", "#include \"echo.h\"\nint f(int n) { return n; }");
    lab.write("mine.c", "int f(int n) { return 5; }")
        .judge("t mine.c")
        .verdicts("AC");
    lab.write("mine.py", "def f(n): return n + 1")
        .judge("t mine.py")
        .verdicts("WA");
    lab.write("mine.c", "int g;")
        .judge("t mine.c")
        .verdicts("CE")
        .says("the function f is missing");
    lab.run("audit t").exits(0).says("all of 1 solution");
}

#[test]
fn audit_holds_a_package_to_what_it_states() {
    let lab = cms(SUBTASKS);
    lab.write(
        "t/sol/small.sh",
        "# @check-accepted: subtask1\n# @check-wrong-answer: big\nsed s/13/0/",
    );
    lab.run("audit t")
        .exits(0)
        .says("20 / 100")
        .says(" of 1.5 s")
        .says("valid: all of 4 inputs");
    lab.write("t/sol/small.sh", "# @check-accepted: *\nsed s/13/0/")
        .run("audit t")
        .exits(1)
        .says("big/2 is WA");
    lab.write("t/sol/small.sh", "cat")
        .write("t/input/input0.txt", "99\n")
        .write("t/output/output0.txt", "99\n");
    lab.run("audit t").exits(1).says("invalid  subtask1/0");
}

fn polygon(assets: &str) -> Lab {
    let lab = Lab::new();
    let xml = format!(
        r#"<problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>1250</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true" group="a" points="4"/>
          <test method="generated" cmd="gen 2" group="a" points="6"/>
          <test method="generated" cmd="gen 3" from-file="extra" group="b" points="10"/>
          <test method="generated" cmd="gen 4" group="b" points="20"/></tests>
        <groups><group name="a" points-policy="each-test"/>
          <group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group></groups>
        </testset></judging>
        <files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
        <assets><checker><source path="files/check.sh"/><testset><tests><test/></tests></testset></checker>{assets}
        <solutions><solution tag="main"><source path="solutions/main.sh"/></solution>
          <solution tag="wrong-answer"><source path="solutions/wa.sh"/></solution></solutions></assets></problem>"#
    );
    lab.write("p/problem.xml", xml)
        .write("p/tests/01", "1\n")
        .write("p/files/gen.sh", "echo $1; echo 3$1 > extra")
        .write(
            "p/files/check.sh",
            "cmp -s $2 $3 && exit 0; grep -q half $2 && echo points 3 >&2 && exit 7; exit 1",
        )
        .write("p/solutions/main.sh", "head -n1")
        .write("p/solutions/wa.sh", "echo 1");
    lab
}

#[test]
fn a_polygon_package_is_generated_and_scored_by_groups() {
    let lab = polygon("");
    let ran = lab.judge(&format!("p {}", all_but(33)));
    assert_eq!(
        ran.verdicts("AC AC WA AC").column("id"),
        ["tests/a/01", "tests/a/02", "tests/b/03", "tests/b/04"]
    );
    assert_eq!(
        (score(&ran), ran.figure("time_limit_ms")),
        ((10.0, 40.0), 1250.0)
    );
    assert_eq!(score(&lab.judge(&format!("p {}", all_but(2)))), (4.0, 40.0));
    assert_eq!(score(&lab.judge("p -s 'sed s/^2$/half/'")), (37.0, 40.0));
    lab.run("audit p").exits(0).says("all of 2 solutions");
    lab.write("p/solutions/wa.sh", "cat")
        .run("audit p")
        .exits(1)
        .says("no case is WA");
    lab.write("p/problem.xml", "<problem><judging>")
        .run("p -s cat")
        .exits(2)
        .warns("p/problem.xml");
}

#[test]
fn a_polygon_package_with_a_second_testset_is_refused_unless_it_is_the_pretests() {
    for (name, verdicts) in [("pretests", "AC AC AC AC"), ("subtask2", "JE")] {
        let lab = polygon("");
        let second = format!("<testset name='{name}'><tests><test/></tests></testset></judging>");
        edit(&lab, "p/problem.xml", "</judging>", &second);
        lab.judge("p -s cat").verdicts(verdicts);
    }
}

fn edit(lab: &Lab, file: &str, old: &str, new: &str) {
    let text = lab.read(file);
    assert!(text.contains(old), "{old}");
    lab.write(file, text.replace(old, new));
}

#[test]
fn a_polygon_checkers_percentages_apply_to_every_test() {
    let lab = polygon("");
    let percent = r#"<judging treat-points-from-checker-as-percent="true""#;
    edit(&lab, "p/problem.xml", "<judging", percent);
    edit(&lab, "p/problem.xml", r#"points="4""#, r#"points="0""#);
    edit(&lab, "p/problem.xml", r#"<dependency group="a"/>"#, "");
    lab.write("p/files/check.sh", "echo points 50 >&2; exit 7");
    let ran = lab.judge("p -s cat");
    assert_eq!(score(ran.verdicts("PC PC PC PC")), (18.0, 36.0));
}

#[test]
fn a_polygon_checkers_own_points_are_read_on_tests_that_have_none() {
    let lab = polygon("");
    for (old, new) in [("4", "0"), ("10", "0"), ("20", "30")] {
        let [old, new] = [old, new].map(|points| format!(r#"points="{points}""#));
        edit(&lab, "p/problem.xml", &old, &new);
    }
    let checker =
        "case $(cat $1) in 1|2) n=6;; 33) n=15;; *) n=30;; esac; echo points $n >&2; exit 7";
    let ran = lab.write("p/files/check.sh", checker).judge("p -s cat");
    assert_eq!(score(ran.verdicts("AC AC PC AC")), (21.0, 36.0));
    lab.write("p/files/check.sh", "echo points 31 >&2; exit 7")
        .judge("p -s cat")
        .verdicts("AC JE JE JE");
}

#[test]
fn a_polygon_checker_is_told_the_group_only_if_it_asks() {
    let lab = polygon("");
    let asks = r#"shift 3; [ "$*" = "--testset tests --group b" ]"#;
    lab.write("p/files/check.sh", asks)
        .judge("p -s cat")
        .verdicts("WA WA AC AC");
    lab.script("mine", "[ $# = 3 ]")
        .judge("p -s cat --checker mine")
        .verdicts("AC AC AC AC");
    lab.judge("p -s cat --compare tokens")
        .verdicts("AC AC AC AC");
    // An old testlib, pasted in, knows the option for validators alone.
    lab.write("p/files/check.sh", "# _TESTLIB_H_ --group\n[ $# = 3 ]")
        .judge("p -s cat")
        .verdicts("AC AC AC AC");
    let lab = polygon(r#"<interactor><source path="files/talk.sh"/></interactor>"#);
    lab.write("p/files/check.sh", asks)
        .write("p/files/talk.sh", "cat $1; read reply; [ $# = 3 ]")
        .judge("p -s 'head -n1'")
        .verdicts("WA WA AC AC");
}

#[test]
fn a_cms_task_may_have_both_names_of_a_key() {
    let lab = cms("1\n");
    let more = "nome_breve: old\ntimeout: 9\noutput_only_testcases: ''\nname:";
    edit(&lab, "t/task.yaml", "name:", more);
    let ran = lab.judge("t -s cat");
    assert_eq!(ran.verdicts("AC").figure("time_limit_ms"), 1500.0);
    for cases in ["0", "'0, 2'"] {
        let task = format!("time_limit: 1\noutput_only_testcases: {cases}");
        lab.write("t/task.yaml", task)
            .judge("t -s cat")
            .verdicts("JE")
            .says("`output_only_testcases` is not supported");
    }
}

const OLD_VALIDATOR: &str = "#!/usr/bin/env python2\nprint 'valid', raw_input()\n";

#[test]
fn a_program_in_python_2_asks_for_it() {
    let lab = cms("1\n");
    lab.write("t/gen/valida.py", OLD_VALIDATOR).script(
        "bin/python2",
        "echo python2: command not found >&2; exit 127",
    );
    let path = std::env::var("PATH").unwrap();
    let path = format!("{}:{path}", lab.path("bin").display());
    lab.judge_with(lab.command("t -s cat").env("PATH", path))
        .verdicts("JE")
        .says("python2")
        .never("is not valid");
}

#[test]
#[ignore = "needs Python"]
fn a_program_in_python_2_is_given_to_python2() {
    let lab = cms("1\n");
    // It passes the check of the syntax, and then finds each input wrong in its own words.
    let stand_in = "case $1 in -*) exit 0;; esac; echo run by two >&2; exit 1";
    lab.write("t/gen/valida.py", OLD_VALIDATOR)
        .script("bin/python2", stand_in);
    let path = std::env::var("PATH").unwrap();
    let path = format!("{}:{path}", lab.path("bin").display());
    let judge = || lab.judge_with(lab.command("t -s cat").env("PATH", &path));
    judge().says("run by two");
    lab.write("t/gen/valida.py", "# ported from python2\nprint(input())");
    judge().verdicts("AC");
}

/// The options that a refusal says to add, up to the end of that sentence.
fn advice<'a>(ran: &'a Ran, first: &str) -> &'a str {
    let message = ran.column("message")[0];
    let start = message.find(first).unwrap_or_else(|| panic!("{ran}"));
    message[start..].split(". ").next().unwrap()
}

#[test]
fn the_step_that_a_refusal_names_works() {
    let lab = Lab::new();
    lab.write("p/config.yml", "sinol_task_id: abc")
        .judge("p -s cat")
        .says("make them with its own tools")
        .never("--input-pattern");
    lab.write("p/all.zip", zip(&[("1.in", b"1\n"), ("1.out", b"1\n")]))
        .judge("p -s cat")
        .says("name p/all.zip");
    lab.judge("p/all.zip -s cat").verdicts("AC");
    for name in ["in/abc1a.in", "out/abc1a.out", "in/abc2.in", "out/abc2.out"] {
        lab.write(format!("p/tests/{name}"), "1\n");
    }
    for path in ["p", "p/tests"] {
        let ran = lab.judge(&format!("{path} -s cat"));
        let options = advice(ran.verdicts("JE").exits(2), "--input-pattern");
        lab.judge(&format!("{path} -s cat {options}"))
            .verdicts("AC AC");
    }
}

#[test]
fn pairs_are_not_judged_without_the_checker_beside_them() {
    let lab = Lab::new();
    lab.write("p/tests/1.in", "1\n")
        .write("p/tests/1.out", "2\n")
        .script("p/checker.sh", "# testlib.h\nexit 0");
    let ran = lab.judge("p -s cat");
    ran.verdicts("JE").exits(2).never("rerun:");
    for (first, verdict) in [("--checker", "AC"), ("--compare", "WA")] {
        lab.judge(&format!("p -s cat {}", advice(&ran, first)))
            .verdicts(verdict);
    }
    let files: &[(&str, &[u8])] = &[("1.in", b"1"), ("1.out", b"1"), ("checker.py", b"pass")];
    lab.write("p.zip", zip(files))
        .judge("p.zip -s cat")
        .says("unpack the zip");
}

#[test]
fn nothing_is_built_for_a_package_that_is_refused() {
    let lab = Lab::new();
    let built = lab.path("built");
    let compile = format!("compile = 'touch {}'", built.display());
    lab.write(
        "harness.toml",
        format!("[language.sh]\n{compile}\nrun = 'sh {{source}}'"),
    )
    .write("p/init.yml", "test_cases: []")
    .write("class/kim.sh", "cat")
    .write("q/1.in", "1\n")
    .write("q/1.out", "1\n");
    lab.judge("p class/kim.sh --sandbox off").verdicts("JE");
    for command in [
        "grade class --cases p --out g --sandbox off",
        "audit p",
        "p -s cat --filter 7",
    ] {
        lab.run(command).exits(2).warns("DMOJ");
    }
    assert!(!built.exists());
    lab.judge("p q class/kim.sh --sandbox off")
        .verdicts("JE AC");
    assert!(built.exists());
}

#[test]
fn audit_says_what_it_checked_and_what_it_is_doing() {
    let lab = Lab::new();
    lab.case("1", "1\n", "1\n")
        .run("audit")
        .exits(0)
        .says("have an expected output: all of 1 case")
        .never("--engine");
    lab.write("cases/2.in", "2\n")
        .run("audit")
        .exits(1)
        .says("2: it has no expected output");
    let lab = cms(SUBTASKS);
    lab.run("audit t")
        .warns("checking the inputs: 0 of 4")
        .warns("trying the solutions: 0 of 4");
    lab.run("audit t -q").exits(0).never("trying");
}

#[test]
fn a_polygon_interactors_log_is_the_answer() {
    let lab = polygon(r#"<interactor><source path="files/talk.sh"/></interactor>"#);
    lab.write(
        "p/files/talk.sh",
        "cat $1; read reply; echo said $reply > $2",
    );
    lab.judge("p -s 'head -n1'").verdicts("AC AC AC AC");
    lab.script("one", "read n; echo 1")
        .judge("p -s one")
        .verdicts("AC WA WA WA");
}

#[test]
fn what_would_get_another_verdict_is_refused_by_name() {
    let refused = |lab: &Lab, path: &str, what: &str| {
        _ = lab
            .judge(&format!("{path} -s cat"))
            .verdicts("JE")
            .exits(2)
            .says(what)
    };
    refused(
        cms("1").write("t/check/manager.cpp", ""),
        "t",
        "communication tasks",
    );
    refused(cms("1").write("t/task.yaml", ""), "t", "it is empty");
    refused(
        cms("1").write("t/task.yaml", "output_only: true"),
        "t",
        "output-only",
    );
    refused(
        cms("1").write(
            "t/task.yaml",
            "n_input: 1\nscore_type: GroupMul\nscore_type_parameters: []",
        ),
        "t",
        "GroupMul",
    );
    let lab = polygon("");
    refused(
        lab.write(
            "p/problem.xml",
            lab.read("p/problem.xml")
                .replace("<judging", "<judging run-count=\"2\""),
        ),
        "p",
        "twice",
    );
    for (file, text, format) in [
        ("init.yml", "test_cases:\n- {in: 1.in}", "DMOJ"),
        ("config.yml", "sinol_task_id: abc", "Sinol"),
    ] {
        let lab = Lab::new();
        refused(
            lab.write("p/1.in", "1\n")
                .write("p/1.out", "1\n")
                .write(format!("p/{file}"), text),
            "p",
            format,
        );
        refused(&lab, "p/1.in", format);
        lab.judge("p -s cat --input-pattern {name}.in --answer-pattern {name}.out")
            .verdicts("AC");
    }
}
