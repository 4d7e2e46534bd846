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
